package source

import (
	"slices"
	"strings"

	"heddle/agent/guided/words"
)

// Setting is a line that gives a name a value, in a config file or in code.
type Setting struct {
	File *File
	Line int
	// Head runs up to the value, and tail holds the comma or comment after it.
	Head, Key, Value, Tail string
	// Parents are the lines that open the sections and objects around it, outermost first.
	Parents []string
}

var (
	// SettingLine captures the head, key, value and tail of a setting.
	SettingLine = words.Pattern(`^(\s*(?:- )?(?:(?:export )?(?:const|let|var|export|ENV) )?["']?([A-Za-z_][\w.-]*)["']?(?:\s+[\w.]+)?\s*(?::=|==|=|:)\s*)` +
		`([^\s#{(].*?)([,;]?(?:\s+(?:#|//) .*)?)$`)
	literalValue = words.Matcher(`^(-?\d|["'\[]|(?i:true|false)$|None$|null$|\w+\.[A-Z]\w*$)`)
	// Opposites maps each truth value to the other.
	Opposites = map[string]string{"true": "false", "false": "true", "True": "False", "False": "True"}
)

// Settings lists the lines that give a name a literal value.
func (f *File) Settings() []Setting {
	if f.Language() == Markdown {
		return nil
	}
	var found []Setting
	var open []string
	section := ""
	for i, line := range f.Lines {
		if Blank(line) || CommentLine(line) {
			continue
		}
		open = slices.DeleteFunc(open, func(parent string) bool { return len(IndentOf(parent)) >= len(IndentOf(line)) })
		if !f.IsCode() && strings.HasPrefix(line, "[") {
			section = line
		}
		if m := SettingLine().FindStringSubmatch(line); m != nil && Balanced(m[3]) && f.setsLiteral(m[1], m[3]) {
			parents := slices.DeleteFunc(append([]string{section}, open...), Blank)
			found = append(found, Setting{File: f, Line: i, Head: m[1], Key: m[2], Value: m[3], Tail: m[4], Parents: parents})
		}
		open = append(open, line)
	}
	return found
}

// Balanced reports whether a text closes as many brackets as it opens.
func Balanced(text string) bool {
	return strings.Count(text, "[") == strings.Count(text, "]") && strings.Count(text, "(") == strings.Count(text, ")") && strings.Count(text, "{") == strings.Count(text, "}")
}

// Rate says how clearly a request means a setting: 0 for not at all.
func Rate(r words.Spoken, s Setting) float64 {
	said, unsaid := r.Covers(s.Key)
	around, _ := r.Covers(strings.Join(s.Parents, " "))
	named, _ := r.Covers(s.File.Path)
	quoted := slices.ContainsFunc(words.All(s.Value), func(word string) bool {
		return len(word) > 1 && Opposites[word] == "" && !words.Common(word) && words.Has(r.Text, word) && !strings.Contains(s.Value, "."+word)
	})
	if generic := said+unsaid == 0; generic && around == 0 || !generic && said <= unsaid && (!quoted || said+around == 0 && s.File.IsCode()) {
		return 0
	}
	score := float64(2*said-unsaid+2*around) + float64(named)/2 + 1
	if quoted {
		score += 2
	}
	if words.Has(r.Text, s.Key) && words.CodeLike(s.Key) {
		score += 3
	}
	return max(score, 1)
}

// setsLiteral tells a setting in code from a computation or a comparison.
func (f *File) setsLiteral(head, value string) bool {
	return !f.IsCode() || !strings.Contains(head, "==") && (f.Language() == Shell || literalValue(value))
}
