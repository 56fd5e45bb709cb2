package eval

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/tools/txtar"
)

// Task is one job for an agent, with the means to judge it. docs/eval.md describes its file.
type Task struct {
	// Name is the file's name without its extension, and Set is the folder that holds the file.
	Name string `yaml:"-"`
	Set  string `yaml:"-"`

	Request  string `yaml:"request"`
	Kind     string `yaml:"kind"`
	Language string `yaml:"language"`
	// Several marks a task that takes more than one action.
	Several bool `yaml:"several"`
	// Needs lists the programs without which the task is skipped.
	Needs []string `yaml:"needs"`
	// Changes maps each path or glob that may be touched to a pattern for the old lines that may go.
	Changes map[string]string `yaml:"changes"`
	// Check is a shell script that must succeed in the folder afterwards.
	Check string `yaml:"check"`
	// Answer holds patterns that the answer must all match, and Wrong those that it must not.
	Answer   []string `yaml:"answer"`
	Wrong    []string `yaml:"wrong"`
	Solution Solution `yaml:"solution"`

	// Files is the project as the agent finds it. Hidden is added only for the check.
	Files  Files `yaml:"-"`
	Hidden Files `yaml:"-"`
}

// Files maps slash-separated paths to contents.
type Files map[string][]byte

// Solution is one right way to do a task. It serves to prove the check, and no agent sees it.
type Solution struct {
	// Edits holds triples of a path, a text and what replaces it everywhere in that file.
	Edits [][3]string `yaml:"edits"`
	Files Files       `yaml:"-"`
	// Run is a shell script whose output joins Answer.
	Run    string `yaml:"run"`
	Answer string `yaml:"answer"`
}

// parseTask reads a txtar archive whose leading text is YAML.
func parseTask(data []byte) (Task, error) {
	data = bytes.ReplaceAll(bytes.TrimPrefix(data, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
	archive := txtar.Parse(data)
	task := Task{Files: Files{}, Hidden: Files{}, Solution: Solution{Files: Files{}}}
	if len(bytes.TrimSpace(archive.Comment)) > 0 {
		decoder := yaml.NewDecoder(bytes.NewReader(archive.Comment))
		decoder.KnownFields(true)
		if err := decoder.Decode(&task); err != nil {
			return Task{}, err
		}
	}
	task.Request = strings.TrimSpace(task.Request)
	for _, file := range archive.Files {
		if err := task.add(file); err != nil {
			return Task{}, err
		}
	}
	return task, task.validate()
}

func (t *Task) add(file txtar.File) error {
	into, name := t.Files, file.Name
	if rest, ok := strings.CutPrefix(name, "check:"); ok {
		into, name = t.Hidden, strings.TrimSpace(rest)
	} else if rest, ok := strings.CutPrefix(name, "solution:"); ok {
		into, name = t.Solution.Files, strings.TrimSpace(rest)
	}
	top, _, _ := strings.Cut(name, "/")
	if !fs.ValidPath(name) || !filepath.IsLocal(name) || name == "." || strings.EqualFold(top, ".git") {
		return fmt.Errorf("%q is not a plain path inside the project, such as src/main.go", name)
	}
	if _, twice := into[name]; twice {
		return fmt.Errorf("%q appears twice", file.Name)
	}
	into[name] = file.Data
	return nil
}

func (t *Task) validate() error {
	if t.Request == "" {
		return errors.New("it has no `request:`")
	}
	if strings.TrimSpace(t.Check) == "" && len(t.Answer) == 0 {
		return errors.New("nothing judges it: give it a `check:` or an `answer:`")
	}
	for glob := range t.Changes {
		if _, err := path.Match(glob, ""); err != nil {
			return fmt.Errorf("changes: %q: %w", glob, err)
		}
	}
	for _, pattern := range slices.Concat(t.Answer, t.Wrong, slices.Collect(maps.Values(t.Changes))) {
		if _, err := regexp.Compile(pattern); err != nil {
			return err
		}
	}
	return nil
}

// missing lists the programs that the task needs and this machine lacks.
func (t *Task) missing() []string {
	needs := slices.Clone(t.Needs)
	if t.Check != "" {
		needs = append(needs, shell)
	}
	return slices.DeleteFunc(needs, func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	})
}

// loose returns the patterns for the lines that may go from a file, and none if the file may not be touched.
func (t *Task) loose(name string) []string {
	var patterns []string
	for glob, pattern := range t.Changes {
		if matched, _ := path.Match(glob, name); matched || glob == name {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}
