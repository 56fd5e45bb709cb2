// Package mcp offers the tools of Model Context Protocol servers as Heddle's own.
package mcp

import (
	"errors"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Server is one entry of mcpServers. It has either a Command or a URL. Its texts may use ${NAME} and ${NAME:-default}.
type Server struct {
	// Type may be left out. It is "stdio" for a command, and "http" or "streamable-http" for a URL.
	Type    string            `yaml:"type,omitempty"`
	Command string            `yaml:"command,omitempty"`
	Args    []string          `yaml:"args,omitempty"`
	Env     map[string]string `yaml:"env,omitempty"`
	// Cwd is relative to the project.
	Cwd     string            `yaml:"cwd,omitempty"`
	URL     string            `yaml:"url,omitempty"`
	Headers map[string]string `yaml:"headers,omitempty"`
	// Tools are the names or globs of the tools to offer. None means all.
	Tools []string `yaml:"tools,omitempty"`
	// Timeout is how many seconds a call may take.
	Timeout  int  `yaml:"timeout,omitempty"`
	Disabled bool `yaml:"disabled,omitempty"`
}

// Validate reports a server that cannot be started as it is described.
func (s Server) Validate() error {
	types := []string{"", "stdio"}
	if s.URL != "" {
		types = []string{"", "http", "streamable-http", "streamableHttp"}
	}
	switch {
	case (s.Command == "") == (s.URL == ""):
		return errors.New("give either command or url")
	case !slices.Contains(types, s.Type):
		return fmt.Errorf("type %q is not supported here; use stdio with a command, or http with a url", s.Type)
	case s.Timeout < 0:
		return errors.New("timeout must be a positive number of seconds")
	}
	return nil
}

func (s Server) enables(tool string) bool {
	return len(s.Tools) == 0 || slices.ContainsFunc(s.Tools, func(glob string) bool { return matches(glob, tool) })
}

func matches(glob, name string) bool {
	ok, _ := path.Match(glob, name)
	return ok
}

var reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{(?:env:)?(\w+)(:-[^}]*)?\}`) })

// expanded fills in variables from the environment. The hidden ones are not for any server to have.
func (s Server) expanded(hidden []string) (Server, error) {
	var problem error
	expand := func(text string) string {
		return reference().ReplaceAllStringFunc(text, func(whole string) string {
			match := reference().FindStringSubmatch(whole)
			value, set := os.LookupEnv(match[1])
			switch fallback, has := strings.CutPrefix(match[2], ":-"); {
			case slices.ContainsFunc(hidden, func(name string) bool { return strings.EqualFold(name, match[1]) }):
				problem = fmt.Errorf("%s holds the model server's key, which is not passed on; use another variable", match[1])
			case value == "" && has:
				return fallback
			case !set:
				problem = fmt.Errorf("the environment variable %s is not set", match[1])
			}
			return value
		})
	}
	expandAll := func(values map[string]string) map[string]string {
		out := make(map[string]string, len(values))
		for name, value := range values {
			out[name] = expand(value)
		}
		return out
	}
	s.Command, s.Cwd, s.URL, s.Env, s.Headers = expand(s.Command), expand(s.Cwd), expand(s.URL), expandAll(s.Env), expandAll(s.Headers)
	s.Args = slices.Clone(s.Args)
	for i, arg := range s.Args {
		s.Args[i] = expand(arg)
	}
	return s, problem
}
