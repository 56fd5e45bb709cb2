//go:build unix

package sandbox

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"heddle/tools/permit"
)

// A survey runs before every command, so it stops at these limits, having seen the shallowest folders.
const (
	surveyEntries = 20_000
	surveyFinds   = 200
)

// survey finds what to carve out of the writable project: repositories and settings, to be read-only,
// and secrets, to be hidden.
func (l *layout) survey() (readOnly, secrets []string) {
	// Keys in these are test data or a dependency's, and builds need them.
	passedOver := strings.Fields("node_modules vendor venv .venv site-packages target testdata fixtures __fixtures__")
	seen := 0
	for queue := []string{l.project}; len(queue) > 0 && seen < surveyEntries && len(readOnly)+len(secrets) < surveyFinds; queue = queue[1:] {
		entries, _ := os.ReadDir(queue[0])
		seen += len(entries)
		for _, entry := range entries {
			switch name, path := entry.Name(), filepath.Join(queue[0], entry.Name()); {
			case name == ".git" || slices.Contains(permit.Settings(), name):
				readOnly = append(readOnly, path)
			case slices.Contains(l.hidden, path):
			case entry.IsDir() && !slices.Contains(passedOver, name):
				queue = append(queue, path)
			case entry.Type().IsRegular() && l.withheld(path):
				secrets = append(secrets, path)
			}
		}
	}
	readOnly = slices.DeleteFunc(existing(readOnly), func(path string) bool { return !permit.Within(path, l.project) })
	return readOnly, untracked(l.project, secrets)
}

// untracked drops the files that git tracks. Those can be read from .git anyway, and git fails without them.
func untracked(project string, files []string) []string {
	if len(files) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=", "--literal-pathspecs", "ls-files", "-z", "--"}, files...)...)
	cmd.Dir = project
	output, _ := cmd.Output()
	for name := range strings.SplitSeq(string(output), "\x00") {
		files = slices.DeleteFunc(files, func(file string) bool { return file == filepath.Join(project, name) })
	}
	return files
}

const probeTimeout = 10 * time.Second
