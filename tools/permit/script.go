package permit

import (
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	maxCommandBytes = 256 << 10
	maxNesting      = 24
	maxDirs         = 8
	maxCommands     = 2000
	// unknownDir stands for a working folder that cannot be known before the command runs.
	unknownDir = ""

	tooLarge = "it is too long or too deeply nested to judge"
)

// script walks a command line's syntax tree and hands each simple command in it to the review.
type script struct {
	*line
	source string
	depth  int
}

func (l *line) parse(source string, in dirs, depth int) {
	if len(source) > maxCommandBytes || depth > maxNesting {
		l.opaque(tooLarge)
		return
	}
	// The parser takes a carriage return for a space and drops NUL, and the shell does neither.
	if strings.ContainsAny(source, "\r\x00") {
		l.opaque("it holds a control character")
	}
	// On Windows the shell may be PowerShell, to which these mean something else.
	if runtime.GOOS == "windows" && (strings.ContainsAny(source, "\\,") || strings.Contains(strings.ToLower(source), "env:")) {
		l.opaque("its meaning depends on the shell")
	}
	file, err := syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(source), "")
	if err != nil {
		l.opaque("it is not valid shell: " + err.Error())
		return
	}
	(&script{line: l, source: source, depth: depth}).sequence(file.Stmts, in)
}

func (s *script) sequence(statements []*syntax.Stmt, in dirs) outcome {
	out := outcome{ok: in}
	for _, statement := range statements {
		out = s.statement(statement, out.either())
	}
	return out
}

func (s *script) statement(statement *syntax.Stmt, in dirs) outcome {
	if s.commands > maxCommands {
		return outcome{in, in}
	}
	if len(in) == 0 {
		// What looks unreachable is judged all the same.
		in = dirs{s.Project}
	}
	for _, redirect := range statement.Redirs {
		s.inside(redirect, in)
		for _, dir := range in {
			s.redirect(redirect, dir)
		}
	}
	out := s.command(statement, in)
	switch {
	case statement.Background || statement.Coprocess:
		s.unusual()
		return outcome{in, in}
	case statement.Negated || len(statement.Redirs) > 0:
		all := out.either().or(in)
		return outcome{all, all}
	}
	return out
}

func (s *script) command(statement *syntax.Stmt, in dirs) outcome {
	switch command := statement.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		s.inside(command, in)
		return s.call(command, s.input(statement), in)
	case *syntax.BinaryCmd:
		return s.binary(command, in)
	case *syntax.Block:
		return s.sequence(command.Stmts, in)
	case *syntax.Subshell:
		s.sequence(command.Stmts, in)
	default:
		s.unusual()
		return s.compound(command, in)
	}
	return outcome{in, in}
}

func (s *script) binary(command *syntax.BinaryCmd, in dirs) outcome {
	left := s.statement(command.X, in)
	switch command.Op {
	case syntax.AndStmt:
		right := s.statement(command.Y, left.ok)
		return outcome{right.ok, left.failed.or(right.failed)}
	case syntax.OrStmt:
		if len(left.failed) == 0 {
			s.statement(command.Y, in)
			return left
		}
		right := s.statement(command.Y, left.failed)
		return outcome{left.ok.or(right.ok), right.failed}
	default:
		s.statement(command.Y, in)
		return outcome{in, in}
	}
}

// compound covers loops, conditions, functions and declarations, whose statements may run any number of times.
func (s *script) compound(command syntax.Command, in dirs) outcome {
	if after := s.inside(command, in); !slices.Equal(after, in.or(nil)) {
		in = after.or(dirs{unknownDir})
	}
	return outcome{in, in}
}

// inside judges the statements and assignments within a node, and returns where those statements may lead.
func (s *script) inside(node syntax.Node, in dirs) dirs {
	in = in.or(nil)
	if s.depth > maxNesting {
		s.opaque(tooLarge)
		return in
	}
	s.depth++
	defer func() { s.depth-- }()
	syntax.Walk(node, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			in = in.or(s.statement(node, in).either())
			return false
		case *syntax.CmdSubst, *syntax.ProcSubst, *syntax.ArithmExp:
			s.unusual()
		case *syntax.Assign:
			s.assign(node.Name, in, node.Value)
		case *syntax.WordIter:
			s.assign(node.Name, in, node.Items...)
		}
		return true
	})
	return in
}

// assign judges values as it would arguments, since they will be used as such.
func (s *script) assign(name *syntax.Lit, in dirs, values ...*syntax.Word) {
	for _, dir := range in {
		for _, value := range values {
			if value != nil && len(value.Parts) > 0 {
				for _, w := range s.expand(dir, value) {
					s.hint(dir, w.text)
				}
			}
		}
	}
	if name != nil {
		s.assigned[name.Value] = true
	}
}

func (s *script) call(call *syntax.CallExpr, input string, in dirs) outcome {
	var assignments []word
	for _, assign := range call.Assigns {
		assignments = append(assignments, word{text: s.sourceOf(assign), unknown: true})
	}
	var out outcome
	for _, dir := range in {
		c := invocation{assignments: assignments, args: s.expand(dir, call.Args...), dir: dir, input: input, depth: s.depth}
		s.run(c)
		next := s.move(c)
		out = outcome{out.ok.or(next.ok), out.failed.or(next.failed)}
	}
	return out
}

// input returns the text of a statement's here-document or here-string.
func (s *script) input(statement *syntax.Stmt) string {
	for _, redirect := range statement.Redirs {
		if redirect.Op == syntax.WordHdoc {
			return strings.Join(texts(s.expand(unknownDir, redirect.Word)), " ")
		}
		if redirect.Hdoc != nil {
			if text := redirect.Hdoc.Lit(); text != "" {
				return text
			}
			return s.sourceOf(redirect.Hdoc)
		}
	}
	return ""
}

func (s *script) redirect(redirect *syntax.Redirect, dir string) {
	if redirect.N != nil && strings.HasPrefix(redirect.N.Value, "{") {
		s.unusual()
	}
	if redirect.Op == syntax.Hdoc || redirect.Op == syntax.DashHdoc {
		if redirect.Hdoc != nil && !s.predictable(dir, redirect.Hdoc.Parts) {
			s.unusual()
		}
		return
	}
	c := invocation{dir: dir}
	for _, target := range s.expand(dir, redirect.Word) {
		duplicates := redirect.Op == syntax.DplIn || redirect.Op == syntax.DplOut
		switch {
		case target.unknown:
			s.unusual()
			s.touch(c, mentions, target)
		case redirect.Op == syntax.WordHdoc, device(target.text), duplicates && strings.Trim(target.text, "0123456789-") == "":
		case redirect.Op == syntax.RdrIn:
			s.touch(c, reads, target)
		default:
			s.change(planRefusal)
			s.touch(c, redirects, target)
		}
	}
}
