// Package sandbox confines commands with bubblewrap, Landlock or sandbox-exec, and connects a permit.Policy to
// the real machine.
package sandbox

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"heddle/tools/permit"
)

// The names of the mechanisms, for Settings.Mechanism and the variable HEDDLE_SANDBOX.
const (
	Bubblewrap = "bubblewrap"
	Landlock   = "landlock"
	Seatbelt   = "sandbox-exec"
	None       = "none"
)

// Settings say what a sandbox protects.
type Settings struct {
	// Project is the folder that commands may change. Home defaults to the user's.
	Project, Home string
	// Private lists Heddle's own folders, which commands cannot read.
	Private []string
	// Mechanism is the only one to try. It defaults to HEDDLE_SANDBOX, and then to the best that works.
	Mechanism string
}

// mechanism is one way to confine a command.
type mechanism interface {
	name() string
	// probe finds out whether the mechanism works here, and what it guarantees.
	probe() (permit.Guarantees, error)
	describe() string
	wrap(cmd *exec.Cmd, l layout)
}

type choice struct {
	mechanism  mechanism
	guarantees permit.Guarantees
	// failures say why better mechanisms were passed over.
	failures []string
}

// Sandbox confines the commands of one project. It is safe for concurrent use.
type Sandbox struct {
	settings Settings
	temp     string
	choose   func() choice

	mutex  sync.Mutex
	policy permit.Policy
}

// New returns a sandbox. Mechanisms are tried when one is first needed.
func New(settings Settings) *Sandbox {
	if settings.Home == "" {
		settings.Home, _ = os.UserHomeDir()
	}
	settings.Project, settings.Home = resolve(settings.Project), resolve(settings.Home)
	settings.Private = resolveAll(settings.Private)
	s := &Sandbox{settings: settings, temp: filepath.Join(resolve(os.TempDir()), "heddle-"+rand.Text()[:12])}
	s.choose = sync.OnceValue(s.probe)
	s.Equip(permit.Policy{})
	return s
}

func (s *Sandbox) probe() choice {
	wanted := strings.ToLower(cmp.Or(s.settings.Mechanism, os.Getenv("HEDDLE_SANDBOX")))
	if wanted == "bwrap" {
		wanted = Bubblewrap
	}
	var c choice
	for _, m := range mechanisms() {
		if wanted != "" && wanted != m.name() {
			continue
		}
		guarantees, err := m.probe()
		if err == nil {
			guarantees.Temp = s.temp
			c.mechanism, c.guarantees = m, guarantees
			return c
		}
		c.failures = append(c.failures, m.name()+": "+err.Error())
	}
	switch {
	case wanted == None:
		c.failures = []string{"HEDDLE_SANDBOX turns it off"}
	case wanted != "" && c.failures == nil:
		c.failures = []string{fmt.Sprintf("%q is not a mechanism of this system; check HEDDLE_SANDBOX", wanted)}
	case c.failures == nil:
		c.failures = []string{"this system has no mechanism that Heddle can use"}
	}
	return c
}

// Name returns the mechanism in use, or None.
func (s *Sandbox) Name() string {
	if m := s.choose().mechanism; m != nil {
		return m.name()
	}
	return None
}

// Guarantees returns what the mechanism in use prevents.
func (s *Sandbox) Guarantees() permit.Guarantees { return s.choose().guarantees }

// Describe says in a line what the mechanism in use guarantees, or why there is none.
func (s *Sandbox) Describe() string {
	c := s.choose()
	text := "no sandbox, so auto mode asks before commands"
	if c.mechanism != nil {
		text = c.mechanism.name() + ": " + c.mechanism.describe()
	}
	if len(c.failures) > 0 {
		text += " (" + strings.Join(c.failures, "; ") + ")"
	}
	return text
}

// Confine rewrites a command that is about to start so that it runs in the sandbox. Call restore once it has
// ended: it puts back the settings of git and Heddle that the command changed, and returns their names.
func (s *Sandbox) Confine(cmd *exec.Cmd) (restore func() (putBack []string), err error) {
	m := s.choose().mechanism
	if m == nil {
		return nil, errors.New(s.Describe())
	}
	if cmd.Err != nil {
		return nil, cmd.Err
	}
	if err := os.MkdirAll(s.temp, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the sandbox's temporary folder: %w", err)
	}
	l := s.layout(cmd.Environ())
	restore, err = guard(l.project, s.Guarantees().Git)
	if err != nil {
		return nil, fmt.Errorf("cannot save the settings of git and Heddle: %w", err)
	}
	cmd.Env = l.environment
	m.wrap(cmd, l)
	return restore, nil
}

// Close removes the temporary folder.
func (s *Sandbox) Close() { removeAll(s.temp) }

// prepend makes another program start a command.
func prepend(cmd *exec.Cmd, program string, args ...string) {
	cmd.Args = append(append(append([]string{program}, args...), cmd.Path), cmd.Args[1:]...)
	cmd.Path = program
}

// try runs a probe, and turns what it printed into the error.
func try(cmd *exec.Cmd) error {
	output, err := cmd.CombinedOutput()
	if text, _, _ := strings.Cut(strings.TrimSpace(string(output)), "\n"); err != nil && text != "" {
		return errors.New(text)
	}
	return err
}
