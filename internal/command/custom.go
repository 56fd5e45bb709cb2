package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v4"

	"heddle/agent"
	"heddle/tools"
)

const (
	// projectCommands is where a project keeps its commands.
	projectCommands = ".heddle/commands"
	// customBytes and customFiles bound what start-up reads from one folder of commands.
	customBytes = 256 << 10
	customFiles = 1000
	placeholder = "$ARGUMENTS"
)

// template is a command that the user wrote as a Markdown file.
type template struct {
	Description string `yaml:"description"`
	// Arguments is a node because people write [file], which YAML takes for a list.
	Arguments yaml.Node `yaml:"argument-hint"`
	body      string
}

// AddCustom adds the Markdown commands in the user's config folder, then the project's. A name that is taken stays
// with its first owner, so that no file can stand in for a built-in command. It returns why files were left out.
func (r *Registry) AddCustom(configDir, project string) []error {
	own := filepath.Join(configDir, "commands")
	problems := r.addFolder(own, func(name string) (string, error) {
		// The user's own files may be links, as into a repository of dotfiles.
		file, err := filepath.EvalSymlinks(filepath.Join(own, name))
		if err != nil {
			return "", err
		}
		return tools.ReadText(filepath.Dir(file), filepath.Base(file), customBytes)
	})
	shared := filepath.Join(project, projectCommands)
	if target, err := filepath.EvalSymlinks(shared); err == nil && !inside(project, target) {
		return append(problems, fmt.Errorf("%s was left out: it links to a folder outside the project", shared))
	}
	return append(problems, r.addFolder(shared, func(name string) (string, error) {
		return tools.ReadText(project, path.Join(projectCommands, name), customBytes)
	})...)
}

func inside(folder, target string) bool {
	relative, err := filepath.Rel(folder, target)
	return err == nil && filepath.IsLocal(relative)
}

func (r *Registry) addFolder(folder string, read func(name string) (string, error)) (problems []error) {
	seen := -1 // The walk begins with the folder itself.
	// Every error is dealt with where it is met, so the walk itself returns none.
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if seen++; seen > customFiles {
			problems = append(problems, fmt.Errorf("%s has over %d files; the rest were left out", folder, customFiles))
			return fs.SkipAll
		}
		if err == nil && !entry.IsDir() && strings.EqualFold(path.Ext(name), ".md") && !strings.HasPrefix(entry.Name(), ".") {
			err = r.addFile(name, read)
		}
		if err != nil && (name != "." || errors.Is(err, fs.ErrPermission)) {
			problems = append(problems, fmt.Errorf("%s was left out: %w", filepath.Join(folder, name), err))
		}
		return nil
	})
	return problems
}

func (r *Registry) addFile(file string, read func(name string) (string, error)) error {
	name := strings.NewReplacer("/", ":", " ", "-").Replace(strings.TrimSuffix(file, path.Ext(file)))
	if !isName(name) {
		return fmt.Errorf("a command's name has up to %d letters, digits, - and _; rename the file", longestName)
	}
	if r.find(name) != nil {
		return fmt.Errorf("there is a command /%s already; rename the file", name)
	}
	load := func() (template, error) {
		text, err := read(file)
		if err != nil {
			return template{}, err
		}
		return parseTemplate(text)
	}
	first, err := load()
	if err != nil {
		return err
	}
	r.commands = append(r.commands, Command{
		Names: []string{name}, Args: first.args(), Help: first.help(), MidTurn: true, Message: true,
		Run: func(_ context.Context, args string) (Outcome, error) {
			// Reading the file again lets the user tune a command without a restart.
			current, err := load()
			if err != nil {
				return nil, fmt.Errorf("/%s: %w", name, err)
			}
			return Send{agent.Submit{Text: current.expand(args)}}, nil
		},
	})
	return nil
}

func parseTemplate(text string) (template, error) {
	var parsed template
	if rest, opened := strings.CutPrefix(text, "---\n"); opened {
		if matter, body, closed := strings.Cut("\n"+rest+"\n", "\n---\n"); closed {
			if err := yaml.Unmarshal([]byte(matter), &parsed); err != nil {
				return parsed, fmt.Errorf("its front matter is not valid: %w", err)
			}
			text = body
		}
	}
	if parsed.body = strings.TrimSpace(text); parsed.body == "" {
		return parsed, errors.New("it holds no message")
	}
	return parsed, nil
}

func (t template) help() string {
	first, _, _ := strings.Cut(t.body, "\n")
	return label(cmp.Or(t.Description, strings.TrimLeft(first, "# ")))
}

func (t template) args() string {
	hint := t.Arguments.Value
	for _, item := range t.Arguments.Content {
		hint += " [" + item.Value + "]"
	}
	if hint == "" && strings.Contains(t.body, placeholder) {
		return "[text]"
	}
	return label(hint)
}

// expand puts the arguments in place of the placeholder or, without one, after the text, so that they are never lost.
func (t template) expand(args string) string {
	if strings.Contains(t.body, placeholder) {
		return strings.ReplaceAll(t.body, placeholder, args)
	}
	return strings.TrimSpace(t.body + "\n\n" + args)
}
