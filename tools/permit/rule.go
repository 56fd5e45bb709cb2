package permit

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
)

type ruleKind string

const (
	bashRule ruleKind = "bash"
	readRule ruleKind = "read"
	editRule ruleKind = "edit"
	mcpRule  ruleKind = "mcp"
)

const maxRuleBytes = 1000

func (k ruleKind) with(pattern string) string { return string(k) + "(" + pattern + ")" }

// rule is a parsed permission. A path rule is split into a literal folder and a glob below it.
type rule struct {
	source  string
	kind    ruleKind
	pattern string
	base    string
}

func (u rule) refusal() string { return "the rule " + u.source + " denies it" }

// CheckRule explains what is wrong with a rule, or returns nil.
func CheckRule(text string) error {
	_, err := parseRule(text)
	return err
}

func parseRule(text string) (rule, error) {
	text = strings.TrimSpace(text)
	fail := func(problem string) (rule, error) {
		return rule{}, fmt.Errorf("rule %.80q %s; rules look like bash(go test *), edit(src/**), read(~/notes/**) or mcp(server_tool)", text, problem)
	}
	name, rest, opened := strings.Cut(text, "(")
	pattern, closed := strings.CutSuffix(rest, ")")
	u := rule{source: text, kind: ruleKind(strings.ToLower(strings.TrimSpace(name))), pattern: strings.TrimSpace(pattern)}
	isPath := u.kind == readRule || u.kind == editRule
	switch {
	case !isPath && u.kind != bashRule && u.kind != mcpRule:
		return fail("does not start with bash, edit, read or mcp")
	case !opened || !closed || u.pattern == "":
		return fail("needs a pattern in parentheses")
	case len(text) > maxRuleBytes:
		return fail(fmt.Sprintf("is longer than %d bytes", maxRuleBytes))
	case !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl):
		return fail("is not one line of text")
	case isPath && !doublestar.ValidatePattern(u.pattern):
		return fail("has an unclosed [ or {")
	}
	return u, nil
}

func (p Policy) parseRules(texts []string, deny bool) []rule {
	var rules []rule
	for _, text := range texts {
		u, err := parseRule(text)
		if err != nil {
			continue
		}
		if u.kind == readRule || u.kind == editRule {
			u.base, u.pattern = p.anchor(u.pattern, deny)
			// Paths arrive resolved, so a rule must also be known by the real name of its folder.
			if p.Files.Resolve != nil && (deny || !Within(u.base, p.Project)) {
				resolved := u
				resolved.base = p.Files.Resolve(u.base)
				rules = append(rules, resolved)
			}
		}
		rules = append(rules, u)
	}
	return rules
}

// anchor splits a path pattern. A denied name without a slash is denied at any depth, as in .gitignore.
func (p Policy) anchor(pattern string, deny bool) (base, glob string) {
	root := p.Project
	if rest, ok := strings.CutPrefix(pattern+"/", "~/"); ok {
		root, pattern = p.Home, "./"+rest
	} else if deny && pattern != "." && pattern != ".." && !strings.Contains(strings.TrimSuffix(pattern, "/"), "/") {
		pattern = "**/" + pattern
	}
	base, glob = doublestar.SplitPattern(path.Clean(pattern) + "/")
	if base = filepath.FromSlash(base); !filepath.IsAbs(base) {
		base = filepath.Join(root, base)
	}
	return base, strings.TrimSuffix(glob, "/")
}

// covers reports whether a path rule matches a path or a folder above it.
func (u rule) covers(file string) bool {
	if !Within(file, u.base) {
		return false
	}
	below := strings.TrimPrefix(filepath.ToSlash(file[len(u.base):]), "/")
	return u.pattern == "" || doublestar.MatchUnvalidated(u.pattern, below) ||
		doublestar.MatchUnvalidated(u.pattern+"/**", below)
}

// names reports whether a path rule singles a file out, and does not merely sweep over it.
func (u rule) names(file string) bool {
	if u.pattern == "" {
		return file == u.base
	}
	return strings.Trim(path.Base(u.pattern), "*") != "" && u.covers(file)
}

// wildcard matches text against a pattern in which * stands for anything and \* for a star.
// A final " *" also matches nothing, so that "go test *" covers "go test".
func wildcard(pattern, text string) bool {
	if stem, ok := strings.CutSuffix(pattern, " *"); ok && matchPieces(splitStars(stem), text) {
		return true
	}
	return matchPieces(splitStars(pattern), text)
}

func splitStars(pattern string) []string {
	pieces := strings.Split(strings.ReplaceAll(pattern, `\*`, "\x00"), "*")
	for i, piece := range pieces {
		pieces[i] = strings.ReplaceAll(piece, "\x00", "*")
	}
	return pieces
}

func matchPieces(pieces []string, text string) bool {
	last := len(pieces) - 1
	if last == 0 {
		return text == pieces[0]
	}
	text, ok := strings.CutPrefix(text, pieces[0])
	for _, piece := range pieces[1:last] {
		if ok {
			_, text, ok = strings.Cut(text, piece)
		}
	}
	return ok && strings.HasSuffix(text, pieces[last])
}

func escapeStars(text string) string { return strings.ReplaceAll(text, "*", `\*`) }

func escapeGlob(text string) string {
	var escaped strings.Builder
	for _, c := range []byte(text) {
		if strings.IndexByte(`*?[]{}\`, c) >= 0 {
			escaped.WriteByte('\\')
		}
		escaped.WriteByte(c)
	}
	return escaped.String()
}
