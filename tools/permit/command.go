package permit

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"heddle/internal/chat"
)

const planRefusal = "plan mode runs only read-only commands"

// line is the review of one command line.
type line struct {
	*review
	// free says that a command needs no rule to run: auto mode, confined or told to do without.
	free bool
	// unapproved has, for each part that needs a rule and has none, the rule to offer.
	unapproved []string
	assigned   map[string]bool
	// expanded and commands count the arguments and simple commands seen.
	expanded, commands int
}

// invocation is one simple command.
type invocation struct {
	assignments, args []word
	dir               string
	// input is the text of its here-document.
	input string
	depth int
}

// program is the command's name without its folder.
func (c invocation) program() string {
	if len(c.args) == 0 {
		return ""
	}
	return path.Base(c.args[0].text)
}

// standard reports whether the program is the system's, and runs in an unchanged environment.
func (c invocation) standard() bool {
	folder, _ := path.Split(c.args[0].text)
	return len(c.assignments) == 0 && (folder == "" || listed(folder, "/bin/ /usr/bin/"))
}

// join makes a path absolute without cleaning it, since ".." after a symlink is not a step back.
func (c invocation) join(name string) string {
	if filepath.IsAbs(name) || strings.HasPrefix(name, "/") {
		return name
	}
	return c.dir + string(filepath.Separator) + name
}

func (c invocation) text() string { return spell(slices.Concat(c.assignments, c.args)) }

func (p Policy) judgeCommand(command string) Verdict {
	var sandbox Guarantees
	if p.Mode == chat.ModeAuto && !p.Unconfined && p.Sandbox != nil {
		sandbox = p.Sandbox()
	}
	l := p.reviewLine(command, sandbox)
	why := "it is not a read-only command"
	switch {
	case sandbox.Writes && l.lifted:
		// The whole line will run outside the sandbox, so no part of it may count on one.
		l, why = p.reviewLine(command, Guarantees{}), "it would run outside the sandbox"
	case sandbox.Writes:
		why = "undo does not cover commands in a home folder"
	case p.Mode == chat.ModeAuto:
		why = "there is no sandbox here (in a container, pass --unconfined)"
	}
	for _, rule := range l.unapproved {
		l.ask(why, rule)
	}
	return l.verdict()
}

func (p Policy) reviewLine(command string, sandbox Guarantees) *line {
	l := &line{review: p.newReview(), assigned: map[string]bool{}}
	l.sandbox = sandbox
	l.free = p.Mode == chat.ModeAuto && (p.Unconfined || sandbox.Writes && !Within(p.Home, p.Project))
	l.parse(command, dirs{p.Project}, 0)
	return l
}

// needsApproval notes a part that is not read-only, with the rule that would cover it.
func (l *line) needsApproval(rule string) {
	l.change(planRefusal)
	if !l.free {
		l.unapproved = append(l.unapproved, rule)
	}
}

// unusual notes shell syntax that is never read-only, and that no rule covers.
func (l *line) unusual() { l.needsApproval("") }

// opaque notes a part whose effect cannot be told.
func (l *line) opaque(reason string) {
	l.change(planRefusal)
	l.ask(reason, "")
}

// run judges one simple command, and those that it starts.
func (l *line) run(c invocation) {
	if len(c.args) == 0 {
		l.unusual()
		return
	}
	if l.commands++; l.commands > maxCommands || c.depth > maxNesting {
		l.opaque(tooLarge)
		return
	}
	if c.args[0].unknown && strings.ContainsAny(c.program(), "$`)") {
		l.opaque("the program that it runs cannot be told in advance")
		return
	}
	l.checkDenied(c)
	use := l.usageOf(c)
	for _, t := range use.touches {
		l.touch(c, t.access, t.word)
	}
	if use.readOnly && c.standard() && !anyUnknown(c.args) && c.dir != unknownDir {
		return
	}
	l.change(planRefusal)
	l.lifted = l.lifted || use.unconfined
	covered, exactly := l.covered(c)
	exactRule := bashRule.with(escapeStars(c.text()))
	switch {
	case use.danger != "" && !exactly:
		l.ask(use.danger, exactRule)
	case covered:
	case use.caution != "":
		l.ask(use.caution, suggestRule(c, exactRule))
	default:
		l.needsApproval(suggestRule(c, exactRule))
	}
}

// covered reports whether an allow rule matches a command, and whether one spells it out in full.
// A wildcard does not cover arguments that are only known when the command runs.
func (l *line) covered(c invocation) (covered, exactly bool) {
	text := c.text()
	for _, u := range l.allow {
		if u.kind == bashRule && wildcard(u.pattern, text) {
			exactly = exactly || len(splitStars(u.pattern)) == 1
			covered = covered || exactly || !anyUnknown(c.args)
		}
	}
	return covered, exactly
}

// checkDenied matches deny rules broadly: by the program's bare name, and with any further arguments.
func (l *line) checkDenied(c invocation) {
	bare := slices.Concat([]word{{text: c.program()}}, c.args[1:])
	spellings := []string{c.text(), spell(c.args), spell(bare), strings.Join(texts(bare), " ")}
	if c.program() == "git" {
		_, rest := splitGit(c.args[1:])
		spellings = append(spellings, "git "+spell(rest))
	}
	firstUnknown := slices.IndexFunc(bare, func(w word) bool { return w.unknown })
	for _, u := range l.deny {
		if u.kind != bashRule {
			continue
		}
		if slices.ContainsFunc(spellings, func(text string) bool { return wildcard(u.pattern, text) || wildcard(u.pattern+" *", text) }) {
			l.refuse(u.refusal())
		} else if firstUnknown > 0 && strings.HasPrefix(u.pattern, spell(bare[:firstUnknown])+" ") {
			l.ask("it may turn out to match the deny rule "+u.source, "")
		}
	}
}

// suggestRule widens "always" to further arguments for build tools, whose subcommand says what they do.
func suggestRule(c invocation, exact string) string {
	args, keep := texts(c.args), 0
	switch name := c.program(); {
	case anyUnknown(c.args):
	case listed(name, "pytest jest vitest tsc eslint prettier ruff mypy gofmt rustfmt mkdir touch timeout time nice"):
		keep = 1
	case len(args) > 2 && (listed(name, "npm pnpm yarn bun uv poetry") && args[1] == "run" || listed(name, "python python3") && args[1] == "-m"):
		keep = 3
	case len(args) > 1 && listed(name, "go cargo git npm pnpm yarn bun make task just dotnet gradle gradlew mvn mix swift zig golangci-lint"):
		keep = 2
	}
	if keep == 0 || keep > 1 && (strings.HasPrefix(args[keep-1], "-") || listed(args[keep-1], "exec run dlx x")) {
		return exact
	}
	c.args = c.args[:keep]
	return bashRule.with(escapeStars(c.text()) + " *")
}
