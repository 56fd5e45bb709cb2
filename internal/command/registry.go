package command

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"heddle/agent"
	"heddle/prompt"
)

// Registry is the table of commands, in the order in which they are shown.
type Registry struct {
	commands []Command
}

// NewRegistry returns a registry of exactly these commands. Of two with one name, the first is found.
func NewRegistry(commands ...Command) *Registry { return &Registry{commands: commands} }

// List returns all commands. The slice is shared.
func (r *Registry) List() []Command { return r.commands }

// Hints returns what the model is told: each command's name, and its hint if it has one.
func (r *Registry) Hints() []prompt.Hint {
	var hints []prompt.Hint
	for _, command := range r.commands {
		hints = append(hints, prompt.Hint{Command: "/" + command.Names[0], Text: command.Hint})
	}
	return hints
}

// Parse finds the command that a typed line runs. Without a command or an error the line is a message,
// as is one that starts with a path. The error for a mistyped command suggests the nearest.
func (r *Registry) Parse(line string) (command *Command, args string, err error) {
	name, slashed := strings.CutPrefix(strings.TrimSpace(line), "/")
	if !slashed {
		return nil, "", nil
	}
	name, args = word(name)
	if command := r.find(name); command != nil {
		return command, args, nil
	}
	if !isName(name) || isRootFolder(name) {
		return nil, "", nil
	}
	if nearest := r.nearest(strings.ToLower(name)); nearest != "" {
		return nil, "", fmt.Errorf("there is no command /%s; did you mean /%s?", name, nearest)
	}
	if strings.ContainsFunc(args, unicode.IsSpace) {
		return nil, "", nil // A sentence about a route, such as "/api returns 500".
	}
	return nil, "", fmt.Errorf("there is no command /%s; /help lists them", name)
}

func (r *Registry) find(name string) *Command {
	for i, command := range r.commands {
		if slices.ContainsFunc(command.Names, func(known string) bool { return strings.EqualFold(known, name) }) {
			return &r.commands[i]
		}
	}
	return nil
}

const longestName = 64

// isName reports whether a command could have this name, which a path of several parts or a file's name cannot.
func isName(name string) bool {
	return name != "" && len(name) <= longestName && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_:", r)
	})
}

// isRootFolder tells "/tmp is full" from a mistyped command.
func isRootFolder(name string) bool {
	_, err := os.Lstat("/" + strings.TrimSuffix(name, ":"))
	return err == nil
}

// nearest returns the name that starts with what was typed, else the one fewest slips away, else "".
func (r *Registry) nearest(typed string) (best string) {
	const tolerated = 2
	fewest := min(tolerated, len(typed)/2) + 1
	for _, command := range r.commands {
		for _, name := range command.Names {
			slips := levenshtein.ComputeDistance(typed, name)
			if strings.HasPrefix(name, typed) {
				slips = 0
			}
			if slips < fewest {
				best, fewest = name, slips
			}
		}
	}
	return best
}

// Expand returns the message that a line stands for where there is no screen: that of a command which only sends
// one, or else the line itself.
func (r *Registry) Expand(ctx context.Context, line string) (string, error) {
	command, args, err := r.Parse(line)
	if command == nil {
		return line, err
	}
	if !command.Message {
		return "", fmt.Errorf("/%s works only on the screen; start heddle without `run`", command.Names[0])
	}
	outcome, err := command.Run(ctx, args)
	send, _ := outcome.(Send)
	submit, _ := send.Op.(agent.Submit)
	return submit.Text, err
}
