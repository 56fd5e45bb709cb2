package guided

import (
	"fmt"
	"slices"
	"strings"

	"heddle/internal/chat"
	"heddle/prompt"
)

// run is a command that has run.
type run struct {
	command, output, exit string
	failed                bool
}

// quote shows a short output as it was, since a tiny model's retelling cannot be trusted.
func (r *run) quote() string {
	const mostLines, mostBytes = 12, 1000
	if r == nil || r.command == "" {
		return ""
	}
	outcome := "succeeded"
	if r.failed {
		outcome = "failed (" + r.exit + ")"
	}
	text := fmt.Sprintf("`%s` %s.", r.command, outcome)
	if lines := splitLines(r.output); len(lines) > 0 && len(lines) <= mostLines && len(r.output) <= mostBytes {
		text = fmt.Sprintf("`%s` %s:\n\n    %s", r.command, outcome, strings.Join(lines, "\n    "))
	}
	return text
}

const commandAttempts = 3

var (
	aboutTests   = pattern(`(?i)\b(tests?|unittests?|pytest|specs?|suite)\b|\bTest[A-Z]\w+|\btest_\w+`)
	aboutBuild   = pattern(`(?i)\b(build|builds|compiles?|compiling|compilation)\b`)
	bareCommand  = pattern(`(?:^|\s)((?:go (?:run|test|vet|build|version)|npm (?:run|test|start)|python3? -?[\w./-]+\.py|python3? -m|node [\w./-]+\.[mc]?js|(?:ba)?sh [\w./-]+\.sh|git (?:log|status|diff|branch)|pytest|\./[\w./-]*\w)[^,;?\n]*)`)
	proseWords   = wordSet(`and then to is are was fails fail failed failing for in it on with so but gives give prints print says crashes throws keeps please now has does doesn't outputs output show shows report return exit`)
	exitNote     = pattern(`\[exit \d+\]\s*$`)
	makeTarget   = pattern(`(?m)^([\w-]+):`)
	misuse       = pattern(`(?i)command not found|no such file|usage:|can't open file|cannot find module|syntax error|unexpected|missing script|permission denied|no go files|not in std|are required|invalid option|unrecognized`)
	printsOutput = pattern(`(?i)\b(print|output|show|tell|report|display)`)
	repeats      = pattern(`(?i)\b(re-?run|again)\b`)
	takesInput   = pattern(`(?i)\b(on|with|for|against|using|passing|argument|flag)\b`)
)

func (s *solver) execute(command string) (*run, error) {
	result, err := s.call(chat.Bash, "command", command)
	s.project.refresh()
	s.last = &run{command: command, output: strings.TrimRight(exitNote().ReplaceAllString(result.Text, ""), "\n"), exit: result.Summary, failed: result.Status != chat.OK}
	return s.last, err
}

// runCommand runs what a step asks for: the command that it spells out or implies, else one that the model writes.
func (s *solver) runCommand(st step) error {
	command := s.knownCommand(st)
	var tried []string
	for attempt := range commandAttempts {
		var err error
		if command == "" {
			if command, err = s.writeCommand(st, attempt); err != nil {
				return err
			}
		}
		if command != "" && !slices.Contains(tried, command) {
			tried = append(tried, command)
			ran, err := s.execute(command)
			if err != nil {
				return err
			}
			if !ran.failed || !misuse().MatchString(ran.output) {
				break
			}
		}
		command = ""
	}
	if s.last == nil {
		s.giveUp("The model could not come up with a command. Type one after `!` to run it yourself.")
		return nil
	}
	return s.redraft()
}

// redraft writes the last file anew for as long as the command that tries it fails, or its program prints nothing.
func (s *solver) redraft() error {
	g := s.goal
	bad := func() bool {
		return s.last.failed || blank(s.last.output) && g.before == "" && strings.Contains(s.last.command, g.path) && printsOutput().MatchString(s.request.text)
	}
	if g == nil || s.failed || !bad() {
		return nil
	}
	first := *s.last
	for original := s.textOf(g.path); bad(); {
		text, err := s.next(g)
		if err != nil {
			return err
		}
		if text == "" {
			s.last, s.failed = &first, true
			return s.write(g.path, s.textOf(g.path), original)
		}
		if err := s.write(g.path, s.textOf(g.path), text); err != nil {
			return err
		}
		if _, err := s.execute(first.command); err != nil {
			return err
		}
	}
	return nil
}

func (s *solver) knownCommand(st step) string {
	if command := s.spelledCommand(st.order); command != "" {
		return command
	}
	if command := s.spelledCommand(st.text); command != "" {
		return command
	}
	if s.last != nil && repeats().MatchString(st.order) {
		return s.last.command
	}
	named, _ := s.project.named(st.text)
	for _, f := range s.open(named) {
		if hits := rank([]*file{f}, st.text); f.language() == "markdown" && len(hits) > 0 && !takesInput().MatchString(st.order) {
			if command := s.spelledCommand(hits[0].text()); command != "" {
				return command
			}
		}
	}
	script := s.script(st)
	order, _, _ := strings.Cut(st.order, " and ")
	switch {
	case aboutTests().MatchString(st.order) && (script == "" || testPath().MatchString(script)):
		return s.testCommand()
	case aboutBuild().MatchString(st.order) && script == "" && s.project.has("go.mod"):
		return "go vet ./..."
	case script != "" && !takesInput().MatchString(order) && !strings.Contains(order, "dry") && ordersRun(order) && !strings.Contains(strings.ToLower(order), "count"):
		commands := []string{s.launcher(script)}
		for _, other := range named {
			if strings.Contains(st.order, " and "+other) && s.launcher(other) != "" {
				commands = appendNew(commands, s.launcher(other))
			}
		}
		return strings.Join(commands, "; ")
	}
	return ""
}

// spelledCommand finds a command that the user typed out, in backticks or bare.
func (s *solver) spelledCommand(text string) string {
	for _, quoted := range quotes(text) {
		program, _, hasArguments := strings.Cut(quoted, " ")
		if strings.Contains(text, "`"+quoted+"`") && (strings.HasPrefix(program, "./") || s.host.Installed(program) && (hasArguments || ordersRun(text))) {
			return quoted
		}
	}
	if match := bareCommand().FindStringSubmatch(text); match != nil {
		words := strings.Fields(match[1])
		end := slices.IndexFunc(words, func(word string) bool { return isProseWord(word) })
		if end >= 0 && (words[end] == "with" || words[end] == "on" || words[end] == "for") {
			return "" // its arguments are in words
		} else if end > 0 {
			words = words[:end]
		}
		for i, word := range words {
			if trimmed := strings.TrimRight(word, ".:!"); trimmed != word && strings.Trim(word, "./") != "" {
				return strings.Join(append(words[:i], trimmed), " ")
			}
		}
		return strings.Join(words, " ")
	}
	if s.project.has("Makefile") {
		for _, target := range makeTarget().FindAllStringSubmatch(s.textOf("Makefile"), -1) {
			if hasWord(text, "make "+target[1]) || hasWord(text, target[1]+" target") {
				return "make " + target[1]
			}
		}
	}
	return ""
}

// isProseWord reports whether a word after a bare command is the sentence going on, and no argument.
func isProseWord(word string) bool {
	word = strings.TrimRight(word, ".:!")
	return proseWords()[word] || word != "go" && stopWords()[word] || strings.HasSuffix(word, "wards") || word == "passing" || word == "without"
}

func (s *solver) textOf(name string) string {
	if f := s.project.file(name); f != nil {
		return f.text
	}
	return ""
}

func (s *solver) writeCommand(st step, attempt int) (string, error) {
	const longestCommand, glimpse = 80, 200
	var excerpts []prompt.Excerpt
	start := ""
	script := s.script(st)
	if script != "" && ordersRun(st.order) && !strings.Contains(strings.ToLower(st.order), "count") {
		start = s.launcher(script)
	}
	named, _ := s.project.named(st.text)
	for _, f := range s.open(appendNew(named, script)) {
		b := f.whole()
		if s.launcher(f.path) == "" {
			b.end = min(b.end, 4) // the start of a data file shows its shape
		}
		excerpts = append(excerpts, s.excerpt(s.within(b, "argv args usage flag", glimpse)))
	}
	failure := ""
	if s.last != nil && s.last.failed {
		failure = prompt.Failure(s.last.command, s.clipOutput(s.last.output, glimpse))
	}
	text, cut, err := s.host.Ask(Question{
		Messages: prompt.WriteCommand(s.project.listing(), excerpts, strings.TrimSpace(s.request.text), failure, start),
		Stop:     []string{"\n"}, Tokens: longestCommand, Attempt: attempt,
	})
	if cut {
		return "", err
	}
	command := strings.Trim(strings.TrimPrefix(start+text, "$ "), " `")
	if rest, found := strings.CutPrefix(command, "python "); found {
		command = s.python() + " " + rest
	}
	return command, err
}
