package sandbox

import (
	"os"
	"path/filepath"

	"heddle/internal/tree"
	"heddle/tools/permit"
)

// Equip fills in a policy's Project, Home, Private, Sandbox and Files. From then on the sandbox also shows
// commands the policy's Readable folders, and hides what its rules deny as far as the mechanism can.
func (s *Sandbox) Equip(policy permit.Policy) permit.Policy {
	project := s.settings.Project
	policy.Project, policy.Home, policy.Private = project, s.settings.Home, s.settings.Private
	policy.Readable = resolveAll(policy.Readable)
	policy.Sandbox = s.Guarantees
	policy.Files = permit.Files{
		Resolve: resolve, Lstat: os.Lstat, ReadDir: os.ReadDir, ReadFile: readSmallFile,
		Ignored: func(path string) bool {
			relative, err := filepath.Rel(project, path)
			return err != nil || tree.Ignored(project, relative)
		},
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.policy = policy
	return policy
}
