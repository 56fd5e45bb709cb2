package guided

import (
	"cmp"
	"slices"
	"strings"

	"heddle/agent/guided/amend"
	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
	"heddle/prompt"
)

var (
	turnsOff   = words.Matcher(`(?i)\b(off|disabl\w*|no|not|false|stop|without|never|don['’]t)\b`)
	allowsUpTo = english.StartsWith(`(?:allow|include) .*\bto \d\S*`)
	turnsOn    = words.Matcher(`(?i)\b(turn|switch)\b.*\bon\b|\b(is|be) on\W*$|\b(enabl\w*|true)\b`)
)

// meantSettings returns the one setting whose value a step changes, or the same one in several files if it says so.
func (s *solver) meantSettings(st step, files []*source.File) []source.Setting {
	said := words.Listen(source.WithoutNames(st.earlier+st.text, s.open(st.files)))
	const tieBreak = 0.01
	context := words.Listen(s.request.allowed())
	type ratedSetting struct {
		source.Setting
		score float64
	}
	var rated []ratedSetting
	for _, f := range files {
		for _, candidate := range f.Settings() {
			if score := source.Rate(said, candidate); score > 0 && inScope(candidate, st.order) {
				around, _ := context.Covers(f.Path + " " + strings.Join(candidate.Parents, " ") + " " + candidate.Label)
				rated = append(rated, ratedSetting{candidate, score + tieBreak*float64(around)})
			}
		}
	}
	slices.SortStableFunc(rated, func(a, b ratedSetting) int { return cmp.Compare(b.score, a.score) })
	if len(rated) == 0 {
		return soleNumberUnder(st, said, files)
	}
	isRepair := english.Fixes(st.text) && (rated[0].File.IsCode() || english.AboutTests(st.text) && !newValue().MatchString(st.order))
	if english.Restructures(st.order) && !strings.HasPrefix(rated[0].Value, "[") && !allowsUpTo(st.order) || isRepair {
		return nil
	}
	best := rated[0]
	if english.InEveryFile(st.text) {
		var same []source.Setting
		for _, other := range rated {
			if slices.Equal(words.Keywords(other.Key), words.Keywords(best.Key)) && (other.score >= best.score-1 || other.File != best.File && other.Value == best.Value) {
				same = append(same, other.Setting)
			}
		}
		return same
	}
	if best.OnlyByValue(said) && best.SharesNumber(st.text) {
		return nil
	}
	// Two orders in one breath, or a tie, are left to a rewrite of the block.
	if len(rated) > 1 && (rated[1].score == best.score || rated[1].File == best.File && strings.Contains(st.order, " and ")) {
		return nil
	}
	return []source.Setting{best.Setting}
}

// inScope reports whether an order can mean a value: one within a function if it gives a number, and any other unless it is about a function.
func inScope(setting source.Setting, order string) bool {
	if slices.ContainsFunc(setting.Parents, func(line string) bool { return source.DefinedBy(line) != "" }) {
		return newValue().MatchString(order)
	}
	return !strings.Contains(order, "(") || !slices.ContainsFunc(definedIn(setting.File), func(name string) bool { return words.Has(order, name+"(") })
}

// soleNumberUnder finds the setting for "workshops can take 32 now": the only number in the section that is named.
func soleNumberUnder(st step, said words.Spoken, files []*source.File) (found []source.Setting) {
	if !hasNumber(st.order) || english.Restructures(st.order) || english.AddsEntry(st.order) {
		return nil
	}
	for _, f := range files {
		found = append(found, slices.DeleteFunc(f.Settings(), func(s source.Setting) bool {
			return f.IsCode() || len(s.Parents) == 0 || !words.Number(s.Value) || !said.Names(s.Parents[len(s.Parents)-1])
		})...)
	}
	if len(found) != 1 {
		return nil
	}
	return found
}

// assignment is a part of a step that gives one setting a value.
type assignment struct {
	step     step
	settings []source.Setting
}

var (
	nextValue = words.Pattern(`,? and |[,;] |\. `)
	purpose   = words.Pattern(`(?i)\b(wants?|needs?|going|ha(s|ve)|like|trying) to\b`)
	hasNumber = words.Matcher(`(^|[\s$£€])\d`)
	hasValue  = words.Matcher(`(^|[\s$£€])\d|["'` + "`" + `]\w|://|\w@\w|\b(to|be) \w|\b(on|off)\b`)
)

// valueParts cuts a step where it goes on to another value. What is said on the way belongs to the parts that follow.
func valueParts(st step) (parts []step) {
	background, from := "", 0
	for _, span := range append(nextValue().FindAllStringIndex(words.Masked(st.text), -1), []int{len(st.text), len(st.text)}) {
		part := st
		part.order, from = st.text[from:span[0]], span[1]
		if part.text = background + part.order; hasValue(purpose().ReplaceAllString(part.order, "")) {
			parts = append(parts, part)
		} else {
			background = part.text + ". "
		}
	}
	return parts
}

// assignments splits "6 workers and a timeout of 90" into its settings. It returns nothing unless there are several, and each part with a value means one.
func (s *solver) assignments(st step) []assignment {
	var found []assignment
	for _, part := range valueParts(st) {
		found = append(found, assignment{step: part})
	}
	if len(found) < 2 {
		return nil
	}
	files := s.settingFiles(st)
	for i := range found {
		settings := s.meantSettings(found[i].step, files)
		if len(settings) == 0 || slices.ContainsFunc(found[:i], func(other assignment) bool { return other.settings[0].Is(settings[0]) }) {
			return nil
		}
		found[i].settings = settings
	}
	return found
}

// set asks the model for nothing but a setting's new value.
func (s *solver) set(st step, at source.Setting) error {
	f := at.File
	line := f.Line(at.Line)
	if err := s.read(line); err != nil {
		return err
	}
	if flipped, isSwitch := source.Opposites[at.Value]; isSwitch && turnsOn(st.order) != turnsOff(st.order) {
		if turnsOn(st.order) == strings.EqualFold(at.Value, "true") {
			s.report = append(s.report, "`"+at.Key+"` in `"+f.Path+"` is "+at.Value+" already.")
			return nil
		}
		return s.write(f.Path, at.With(flipped))
	}
	if value := cmp.Or(amend.Converted(at.Key, st.order), amend.AsFraction(at.Key, at.Value, st.order)); value != "" && value != at.Value && words.Number(strings.ReplaceAll(at.Value, "_", "")) {
		return s.write(f.Path, at.With(value))
	}
	around := slices.Concat(at.Parents, f.Lines[f.IntroStart(at.Line, 0):at.Line])
	shown := prompt.Excerpt{Path: f.Path, Language: f.Language(), Text: source.Join(append(around, f.Lines[at.Line]))}
	start, onlyByValue := strings.TrimRight(at.Head, " "), at.OnlyByValue(words.Listen(st.text))
	return s.settle(&goal{path: f.Path, before: f.Text, wanted: s.wanted(st, f), write: func(attempt int) (string, error) {
		const growth = 40 // tokens
		if attempt > 0 && onlyByValue {
			return "", nil // the model saw nothing to change, and pressed it would change anything
		}
		text, cut, err := s.ask(Question{
			Messages: prompt.NewValue(s.Custom, shown, st.wording(f), source.Join(at.Parents)+start, attempt),
			Stop:     []string{"\n"}, Tokens: s.host.Tokens(at.Value) + growth, Attempt: attempt,
		})
		value, ok := at.ValueIn(strings.TrimSpace(strings.TrimPrefix(text, start)))
		if cut || !ok || strings.Contains(text, "```") {
			return "", err
		}
		return at.With(amend.Extended(at.Value, value, st.order)), nil
	}})
}
