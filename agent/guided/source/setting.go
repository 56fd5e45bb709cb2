package source

import (
	"maps"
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
	// Label is what else tells it from its namesakes: the name of its object, or the key that its line begins with.
	Label string
}

var (
	// settingLine captures the head, key, value and tail of a setting.
	settingLine = words.Pattern(`^(\s*(?:- )?(?:(?:export )?(?:const|let|var|export|ENV) )?["']?([A-Za-z_][\w.-]*)["']?(?:\s+[\w.]+)?\s*(?::=|==|=|:)\s*)` +
		`([^\s#{(].*?)([,;]?(?:\s+(?:#|//) .*)?)$`)
	// directive is the same for "listen 80;", and inlinePair finds the settings of an object that is written on one line.
	directive  = words.Pattern(`^(\s*([A-Za-z_][\w.-]*)\s+)([^\s#{=][^{}]*?)(;?(?:\s+# .*)?)$`)
	inlinePair = words.Pattern(`["']?([A-Za-z_][\w.-]*)["']?: ?(-?\d[\d.]*|"[^"]*"|'[^']*'|\[[^\[\]{}]*\]|(?i:true|false))(?:,| ?\})`)
	// raises and lowers tell a maximum from a minimum.
	raises       = words.Matcher(`(?i)\b(max\w*|allow|up to|at most|cap|limit)\b`)
	lowers       = words.Matcher(`(?i)\b(min|minimum|at least|floor)\b`)
	namesObject  = words.Set(`name id Name ID`)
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
	section, names := "", map[int]string{} // names holds the name of the object at each margin
	for i, line := range f.Lines {
		if Blank(line) || CommentLine(line) {
			continue
		}
		open = slices.DeleteFunc(open, func(parent string) bool { return len(IndentOf(parent)) >= len(IndentOf(line)) })
		if !f.IsCode() && strings.HasPrefix(line, "[") {
			section = line
		}
		maps.DeleteFunc(names, func(margin int, _ string) bool { return margin > len(IndentOf(line)) })
		for _, s := range f.settingsIn(i) {
			s.Parents, s.Label = slices.DeleteFunc(append([]string{section}, open...), Blank), s.Label+names[len(IndentOf(line))]
			if found = append(found, s); namesObject(s.Key) && strings.Trim(s.Tail, ",") == "" && IndentOf(line) != "" {
				names[strings.IndexFunc(line, func(r rune) bool { return !strings.ContainsRune(" \t-", r) })] = s.Value
			}
		}
		open = append(open, line)
	}
	return found
}

func (f *File) settingsIn(at int) []Setting {
	line := f.Lines[at]
	m := settingLine().FindStringSubmatch(line)
	if m == nil && (f.Language() == "conf" || strings.HasSuffix(f.Path, "_config")) {
		m = directive().FindStringSubmatch(line)
	}
	if m != nil && Balanced(m[3]) && f.setsLiteral(m[1], m[3]) && !strings.HasPrefix(m[3], "[{") {
		return []Setting{{File: f, Line: at, Head: m[1], Key: m[2], Value: m[3], Tail: m[4]}}
	}
	const longestLine = 300 // past that it is data
	opening := strings.Index(line, "{")
	if opening < 0 || len(line) > longestLine || f.IsProse() || strings.Contains(line[:opening], "(") || strings.Contains(line, "return ") {
		return nil
	}
	var found []Setting
	for _, span := range inlinePair().FindAllStringSubmatchIndex(line, -1) {
		if span[0] > opening {
			found = append(found, Setting{File: f, Line: at, Head: line[:span[4]], Key: line[span[2]:span[3]], Value: line[span[4]:span[5]], Tail: line[span[5]:], Label: line[:opening]})
		}
	}
	return found
}

// Is reports whether two settings are the same one, perhaps in two versions of its file.
func (s Setting) Is(other Setting) bool {
	return s.File.Path == other.File.Path && s.Line == other.Line && s.Key == other.Key
}

// With returns the file's text with another value for the setting.
func (s Setting) With(value string) string {
	return s.File.Line(s.Line).Replaced([]string{s.Head + value + s.Tail})
}

// ValueIn reads the value from a model's rest of the setting's line.
func (s Setting) ValueIn(rest string) (value string, ok bool) {
	if strings.Contains(s.Tail, "}") {
		m := inlinePair().FindStringSubmatch("key: " + rest + ",")
		if m == nil {
			return "", false
		}
		return m[2], true
	}
	m := settingLine().FindStringSubmatch("key = " + rest)
	if m == nil || !Balanced(m[3]) {
		return "", false
	}
	return m[3], true
}

// Balanced reports whether a text closes as many brackets as it opens.
func Balanced(text string) bool {
	return strings.Count(text, "[") == strings.Count(text, "]") && strings.Count(text, "(") == strings.Count(text, ")") && strings.Count(text, "{") == strings.Count(text, "}")
}

// Rate says how clearly a request means a setting: 0 for not at all.
func Rate(r words.Spoken, s Setting) float64 {
	said, unsaid := r.Covers(s.Key)
	around, _ := r.Covers(strings.Join(s.Parents, " ") + " " + s.Label)
	named, _ := r.Covers(s.File.Path)
	if offersAlike(r.Text, words.Unquoted(s.Value)) {
		said, unsaid = said+2, 0 // "send alerts to ops@example.org" need not say "recipient"
	}
	// One word of a long value is no sign that the value is meant.
	const shortValue = 3
	quoted := (said > 0 || len(words.All(s.Value)) <= shortValue) && slices.ContainsFunc(words.All(s.Value), func(word string) bool {
		return len(word) > 1 && Opposites[word] == "" && !words.Common(word) && words.Has(strings.ToLower(r.Text), strings.ToLower(word)) && !strings.Contains(s.Value, "."+word)
	})
	if generic := said+unsaid == 0; generic && around == 0 || !generic && said+min(said, around, 1) <= unsaid && (!quoted || said+around == 0 && s.File.IsCode()) {
		return 0
	}
	score := float64(2*said-unsaid+2*around) + float64(named)/2 + 1
	if quoted {
		score += 2
	}
	if key := words.Stems(s.Key); key["max"] && raises(r.Text) || key["min"] && lowers(r.Text) {
		score += 0.5
	}
	if words.Has(r.Text, s.Key) && words.CodeLike(s.Key) {
		score += 3
	}
	return max(score, 1)
}

// OnlyByValue reports whether a request points to a setting by a word of its value, and says nothing of its name.
func (s Setting) OnlyByValue(r words.Spoken) bool {
	said, unsaid := r.Covers(s.Key)
	inValue, _ := r.Covers(s.Value)
	return said == 0 && unsaid > 0 && inValue > 0
}

// SharesNumber reports whether a number that a text quotes from a setting's value stands on another line too.
func (s Setting) SharesNumber(text string) bool {
	return slices.ContainsFunc(words.All(s.Value), func(word string) bool {
		return words.Number(word) && words.Has(text, word) && len(words.Indexes(s.File.Text, word)) > len(words.Indexes(s.Value, word))
	})
}

// setsLiteral tells a setting in code from a computation or a comparison.
func (f *File) setsLiteral(head, value string) bool {
	return !f.IsCode() || !strings.Contains(head, "==") && (f.Language() == Shell || literalValue(value))
}
