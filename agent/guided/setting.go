package guided

import (
	"cmp"
	"slices"
	"strings"

	"heddle/prompt"
)

// setting is a line that gives a name a value, in a config file or in code.
type setting struct {
	file *file
	line int
	// head runs up to the value, and tail holds the comma or comment after it.
	head, key, value, tail string
	// parents are the lines that open the sections and objects around it, outermost first.
	parents []string
	score   float64
}

var (
	settingLine = pattern(`^(\s*(?:- )?(?:(?:export )?(?:const|let|var|export|ENV) )?["']?([A-Za-z_][\w.-]*)["']?(?:\s+[\w.]+)?\s*(?::=|=|:)\s*)` +
		`([^\s#{(].*?)([,;]?(?:\s+(?:#|//) .*)?)$`)
	literalValue = matcher(`^(-?\d|["'\[]|(?i:true|false)$|None$|null$|\w+\.[A-Z]\w*$)`)
	// genericParts say what kind of value a key holds, which requests tend to leave out.
	genericParts = wordSet(`max min default num number count enabl enabled is us on ms sec second minut hour day mb kb byt valu of per`)
	restructures = matcher(`(?i)\b(add|append|insert|include|allow|remove|delete|drop|comment|rename|new|as well|also)\b`)
	turnsOff     = matcher(`(?i)\b(off|disabl\w*|no|not|false|stop|without|never|don['’]t)\b`)
	turnsOn      = matcher(`(?i)\b(turn|switch)\b.*\bon\b|\b(enabl\w*|true)\b`)
	inEveryFile  = matcher(`(?i)\b(every|everywhere|all|both|each)\b`)
	opposites    = map[string]string{"true": "false", "false": "true", "True": "False", "False": "True"}
)

func (f *file) settings() []setting {
	if f.language() == "markdown" {
		return nil
	}
	var found []setting
	var open []string
	section := ""
	for i, line := range f.lines {
		if blank(line) || commentLine(line) {
			continue
		}
		open = slices.DeleteFunc(open, func(parent string) bool { return len(indentOf(parent)) >= len(indentOf(line)) })
		if !f.isCode() && strings.HasPrefix(line, "[") {
			section = line
		}
		if m := settingLine().FindStringSubmatch(line); m != nil && balanced(m[3]) && (!f.isCode() || f.language() == shell || literalValue(m[3])) {
			parents := slices.DeleteFunc(append([]string{section}, open...), blank)
			found = append(found, setting{file: f, line: i, head: m[1], key: m[2], value: m[3], tail: m[4], parents: parents})
		}
		open = append(open, line)
	}
	return found
}

func balanced(text string) bool {
	return strings.Count(text, "[") == strings.Count(text, "]") && strings.Count(text, "(") == strings.Count(text, ")") && strings.Count(text, "{") == strings.Count(text, "}")
}

// spoken is what a request says, with neighbours also run together, so that "source maps" finds sourcemap.
type spoken struct {
	text  string
	stems map[string]bool
}

func listen(text string) spoken {
	said := spoken{text, stems(text)}
	words := partPattern().FindAllString(text, -1)
	for i := 1; i < len(words); i++ {
		said.stems[stem(words[i-1]+words[i])] = true
	}
	return said
}

// covers counts the parts of a name that were said, and those that matter and were not.
func (r spoken) covers(name string) (said, unsaid int) {
	for part := range stems(name) {
		matches := r.stems[part]
		for word := range r.stems {
			matches = matches || holds(map[string]bool{part: true}, word)
		}
		switch {
		case matches && !stopWords()[part]:
			said++
		case !genericParts()[part] && !stopWords()[part]:
			unsaid++
		}
	}
	return said, unsaid
}

// rate says how clearly a request means a setting: 0 for not at all.
func (r spoken) rate(s setting) float64 {
	said, unsaid := r.covers(s.key)
	around, _ := r.covers(strings.Join(s.parents, " "))
	named, _ := r.covers(s.file.path)
	quoted := slices.ContainsFunc(wordPattern().FindAllString(s.value, -1), func(word string) bool {
		return len(word) > 1 && opposites[word] == "" && !stopWords()[word] && hasWord(r.text, word) && !strings.Contains(s.value, "."+word)
	})
	if generic := said+unsaid == 0; generic && around == 0 || !generic && said <= unsaid && (!quoted || said+around == 0 && s.file.isCode()) {
		return 0
	}
	score := float64(2*said-unsaid+2*around) + float64(named)/2 + 1
	if quoted {
		score += 2
	}
	if hasWord(r.text, s.key) && codeLike(s.key) {
		score += 3
	}
	return max(score, 1)
}

// meantSettings returns the one setting whose value a step changes, or the same one in several files if it says so.
func (s *solver) meantSettings(st step, files []*file) []setting {
	said := listen(withoutNames(st.earlier+st.text, s.open(st.files)))
	var rated []setting
	for _, f := range files {
		for _, candidate := range f.settings() {
			inFunction := slices.ContainsFunc(candidate.parents, func(line string) bool { return definedBy(line) != "" })
			if candidate.score = said.rate(candidate); candidate.score > 0 && (!inFunction || newValue().MatchString(st.order)) {
				rated = append(rated, candidate)
			}
		}
	}
	slices.SortStableFunc(rated, func(a, b setting) int { return cmp.Compare(b.score, a.score) })
	if len(rated) == 0 || restructures(st.order) && !strings.HasPrefix(rated[0].value, "[") || rated[0].file.isCode() && fixes(st.text) {
		return nil
	}
	best := rated[0]
	if inEveryFile(st.text) {
		return slices.DeleteFunc(rated, func(other setting) bool {
			return other.key != best.key || other.score < best.score-1 && (other.file == best.file || other.value != best.value)
		})
	}
	// Two orders in one breath, or a tie, are left to a rewrite of the block.
	if len(rated) > 1 && (rated[1].score == best.score || rated[1].file == best.file && strings.Contains(st.order, " and ")) {
		return nil
	}
	return rated[:1]
}

// set asks the model for nothing but a setting's new value.
func (s *solver) set(st step, at setting) error {
	f := at.file
	line := block{file: f, start: at.line, end: at.line + 1}
	if err := s.read(line); err != nil {
		return err
	}
	if flipped, isSwitch := opposites[at.value]; isSwitch {
		if on := strings.EqualFold(at.value, "true"); turnsOff(st.order) && !turnsOn(st.order) && !on || turnsOn(st.order) && !turnsOff(st.order) && on {
			s.report = append(s.report, "`"+at.key+"` in `"+f.path+"` is "+at.value+" already.")
			return nil
		}
		return s.write(f.path, line.replaced([]string{at.head + flipped + at.tail}))
	}
	around := slices.Concat(at.parents, f.lines[f.introStart(at.line, 0):at.line])
	shown := prompt.Excerpt{Path: f.path, Language: f.language(), Text: joinLines(append(around, f.lines[at.line]))}
	start := strings.TrimRight(at.head, " ")
	return s.settle(&goal{path: f.path, before: f.text, wanted: s.wanted(st, f), write: func(attempt int) (string, error) {
		const growth = 40 // tokens
		text, cut, err := s.host.Ask(Question{
			Messages: prompt.NewValue(s.Custom, shown, st.wording(f), joinLines(at.parents)+start, attempt),
			Stop:     []string{"\n"}, Tokens: s.host.Tokens(at.value) + growth, Attempt: attempt,
		})
		m := settingLine().FindStringSubmatch(at.head + strings.TrimSpace(strings.TrimPrefix(text, start)))
		if cut || m == nil || strings.Contains(text, "```") || !balanced(m[3]) {
			return "", err
		}
		return line.replaced([]string{at.head + m[3] + at.tail}), nil
	}})
}

// unasked takes back the changes that a rewrite made to settings beside the ones that the request means.
func unasked(f *file, text, request string) string {
	after := newFile(f.path, text)
	if len(after.lines) != len(f.lines) {
		return text
	}
	said := listen(withoutNames(request, []*file{f}))
	changed := slices.DeleteFunc(f.settings(), func(s setting) bool { return after.lines[s.line] == f.lines[s.line] })
	if !slices.ContainsFunc(changed, func(s setting) bool { return said.rate(s) > 0 }) {
		return text
	}
	for _, s := range changed {
		if said.rate(s) == 0 && strings.HasPrefix(after.lines[s.line], s.head) {
			after.lines[s.line] = f.lines[s.line]
		}
	}
	return f.whole().replaced(after.lines)
}
