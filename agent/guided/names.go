package guided

import (
	"slices"
	"strings"

	"heddle/agent/guided/english"
	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

var (
	connectives = words.Set(`becomes becoming become to with into as called named renamed be now -> => → it`)
	arrows      = words.Set(`-> => →`)
	renameVerbs = words.Set(`rename renamed renaming replace replacing change call`)
	namesIt     = words.Set(`rename call name make spell`)
	auxiliary   = words.Set(`been was is got be`)
	locates     = words.Set(`in of on with`)
	determiner  = words.Set(`the our`)
	setsValue   = words.Matcher(`(?i)\b(set|default|value)\b`)
	nameToken   = words.Pattern("`[^`\n]+`|\"[^\"\n]+\"|\\B'[^'\\s][^'\n]*'|[-=]>|→|[\\pL\\pN_$@./:-]*[\\pL\\pN_/]")
	fillerWords = words.Set(`rename renamed replace move variable constant const class method type struct field key property parameter argument module package name
		product project word text string his her occurrence occurrences mention mentions every everywhere helper bad better docs ve throughout across spelled spelling well`)
)

var (
	substitution = words.Pattern(`(^|\s)s/([^/\s]+)/([^/\s]+)/g?`)
	callsAnew    = words.Pattern("(?i)\\bcall the ([`\"']\\S+) \\w+ ([`\"']\\S+)")
	// addsFirst matches an order to add something, and renameVerb the word that may come ahead of it.
	addsFirst  = words.Pattern(`(?i)\b(add|write|implement|define|create|need an?)\b`)
	renameVerb = words.Pattern(`(?i)\b(renam\w+|replace|change)\b`)
	barePair   = words.Matcher("`?\\w+(\\(\\))?`?( in \\S+)? (->|→|becomes|should (be|become)( called)?) `?\\w+`?(\\W*$|\\. )|^((the|its) \\w+ )?`?\\w+`? to `?\\w+`?(\\W*$|\\. )")
	nextPair   = words.Pattern(`[,;]? and |[,;] `)
)

// renamings lists the old and new names in a text, which may give several pairs in a row.
func (s *solver) renamings(text string) (pairs [][2]string) {
	text = substitution().ReplaceAllString(text, "${1}Rename `$2` to `$3`")
	old, replacement := s.renamed(callsAnew().ReplaceAllString(text, "rename $1 to $2"))
	if old == "" {
		return nil
	}
	pairs = [][2]string{{old, replacement}}
	for _, part := range nextPair().Split(text, -1) {
		if words.Has(part, old) || words.Has(part, replacement) || !barePair(part) {
			continue
		}
		// Beside a renaming, another name that is defined here and one that is new are a pair too.
		if from, to := s.renamed("Rename " + part); from != "" && s.project.defines(from) && !s.project.occurs(to) {
			pairs = append(pairs, [2]string{from, to})
		}
	}
	return pairs
}

// renamed finds the old and the new name: the new one follows a word such as "to", and the old one is in the project.
func (s *solver) renamed(text string) (old, replacement string) {
	if onlyAdds(text) {
		return "", ""
	}
	tokens := s.nameTokens(text)
	wording := renameWording{text: text, said: english.Renaming(text), implied: s.impliesRenaming(text)}
	// The old name is most often the first one after the verb.
	object := slices.IndexFunc(tokens, func(token string) bool { return renameVerbs(strings.ToLower(token)) })
	verb := object
	for object >= 0 && object < len(tokens) && ordinary(tokens[object]) {
		object++
	}
	best := 0
	for i := 1; i < len(tokens); i++ {
		to, joined := words.Unquoted(tokens[i]), leadsToName(tokens[:i])
		if ordinary(tokens[i]) || endsAName(to) || !joined && (!wording.said && !wording.implied || distinction(tokens[i]) == 0 || !words.CodeLike(to) && i < len(tokens)-1) {
			continue
		}
		last := i - 1
		if verb > i && joined && !s.project.occurs(to) { // "It is called y now. Replace x"
			last = min(object, len(tokens)-1)
		}
		for j := last; j >= 0; j-- {
			from := words.Unquoted(tokens[j])
			if ordinary(tokens[j]) || from == to || !s.renames(wording, tokens, j, i) {
				continue
			}
			score := prominence(tokens, j, object) + distinction(tokens[i])
			if joined {
				score += bond(tokens, j, i)
			}
			if i < verb { // "I misread exp as Math.exp. Rename it to chance"
				score /= 2
			}
			if score > best {
				old, replacement, best = from, to, score
			}
		}
	}
	return old, replacement
}

// impliesRenaming reports whether a text asks for a change everywhere that is neither an addition nor a new value.
func (s *solver) impliesRenaming(text string) bool {
	named, _ := s.project.named(text)
	adds := english.AddsEntry(text) || english.AddsDefinition(text) || addsFirst().MatchString(text)
	return english.FarReaching(source.WithoutNames(text, s.open(named))) && !adds && !setsValue(text)
}

// onlyAdds reports whether a text is about something new. In "add a file, to be called x", x is nothing's new name.
func onlyAdds(text string) bool {
	adds, renames := addsFirst().FindStringIndex(text), renameVerb().FindStringIndex(text)
	return adds != nil && (renames == nil || adds[0] < renames[0]) || renames == nil && wantsNew(text)
}

// leadsToName reports whether a new name may follow some tokens: "to", or "call it" but not "wherever it".
func leadsToName(before []string) bool {
	last := len(before) - 1
	switch {
	case last > 0 && before[last] == "it":
		return namesIt(strings.ToLower(before[last-1]))
	case last > 0 && before[last] == "renamed":
		return auxiliary(before[last-1])
	}
	return connectives(strings.ToLower(before[last]))
}

var (
	newThenOld = words.Pattern(`(?i)\b(called|named|call it|use|be|now|prefer|go with) (\S+?),?(?: as \w+(?: \w+)? name)? (?:instead of|rather than|over|not|in place of|formerly|no longer) (\S*[\w"'` + "`" + `])`)
	nameKind   = words.Set(`function method class type struct field variable parameter helper`)
	memberKind = words.Set(`field method property attribute key parameter argument option constant`)
)

func oldThenNew(phrase string) string {
	match := newThenOld().FindStringSubmatch(phrase)
	if strings.EqualFold(match[1], "use") { // which may as well be about a call
		return match[3] + " use " + match[2]
	}
	return match[3] + " be " + match[2]
}

// nameTokens splits a request into words, with an old name before its new one and members without their owners.
func (s *solver) nameTokens(text string) []string {
	tokens := nameToken().FindAllString(newThenOld().ReplaceAllStringFunc(strings.ReplaceAll(text, " is now the ", " is now "), oldThenNew), -1)
	for i := len(tokens) - 1; i > 0; i-- { // "Oak Room" is one name
		phrase := tokens[i-1] + " " + tokens[i]
		if isProperNoun(tokens[i]) && isProperNoun(tokens[i-1]) && (strings.Contains(text, " "+phrase) || strings.Contains(text, phrase) && s.project.occurs(phrase)) {
			tokens = slices.Replace(tokens, i-1, i+1, phrase)
		}
	}
	for i, token := range tokens {
		owner, member, dotted := strings.Cut(words.Unquoted(token), ".")
		isPath := fileName(words.Unquoted(token)) || strings.ContainsAny(member, "./@ ")
		called := strings.Contains(text, token+"(")
		switch {
		case ordinary(token) && (called || i > 0 && nameKind(tokens[i-1]) && capitalised(token)) && s.project.occurs(token+"("):
			tokens[i] = "`" + token + "`" // a function may be called Do
		case dotted && (!isPath || called) && (s.project.defines(owner) || s.project.defines(member) && (s.project.folderIn(owner) != "" || s.project.lookUp(owner+".py") != "")):
			tokens[i] = "`" + member + "`"
		case i+2 < len(tokens) && (memberKind(tokens[i+1]) || tokens[i+1] == "s") && !ordinary(tokens[i+2]) && !ordinary(token) && !renameVerbs(strings.ToLower(token)):
			tokens[i] = "the" // "the Book field Writer"
		}
	}
	return tokens
}

var capitalised = words.Matcher(`^\p{Lu}\p{Ll}+(-\pL+)*( |$)`)

func isProperNoun(token string) bool {
	return capitalised(token) && !ordinary(token) && !renameVerbs(strings.ToLower(token))
}

// prominence is how likely a token is to be the old name, by its spelling and its place.
func prominence(tokens []string, at, object int) int {
	score := 2 + distinction(tokens[at])
	switch {
	case at == object || at > 0 && tokens[at-1] == "from",
		at+2 < len(tokens) && memberKind(tokens[at+1]) && tokens[at+2] == "of":
		score += 3
	case at > 0 && locates(tokens[at-1]):
		score--
	case at > 0 && at+1 < len(tokens) && determiner(strings.ToLower(tokens[at-1])) && !ordinary(tokens[at+1]) && distinction(tokens[at+1]) == 0:
		score++ // in "the billing service", the noun only says what kind of thing it is
	}
	return score
}

// bond is how much it counts that a word such as "to" leads to a new name: more when the old one is right before it, as in "the css class a-b to c-d".
func bond(tokens []string, old, next int) int {
	const joined, adjoining = 2, 4
	if old == next-2 && distinction(tokens[old]) == 2 && (old == 0 || !locates(tokens[old-1])) {
		return adjoining
	}
	return joined
}

// renameWording is how plainly a request speaks of renaming.
type renameWording struct {
	text          string
	said, implied bool
}

// renames reports whether two of a request's tokens can be an old name and its new one.
func (s *solver) renames(wording renameWording, tokens []string, old, next int) bool {
	from, to, connective := words.Unquoted(tokens[old]), words.Unquoted(tokens[next]), strings.ToLower(tokens[next-1])
	rest := tokens[next+1:]
	if slices.ContainsFunc([]string{".", ",", ";", ":", " ("}, func(mark string) bool { return words.Has(wording.text, tokens[next-1]+" "+tokens[next]+mark) }) {
		rest = nil
	}
	isFile := s.project.lookUp(from) != "" && strings.Contains(from, ".")
	switch {
	case isFile != (fileName(to) || strings.HasSuffix(to, "/")):
		return false
	case isFile:
		return wording.said && connectives(connective)
	case !interchangeable(from, tokens[next], rest) || !s.project.occurs(from):
		return false
	case !connectives(connective):
		return !s.project.occurs(to)
	}
	if !wording.said && old > 0 && (tokens[old-1] == "for" || tokens[old-1] == "of") {
		return false // "the JSON key for Size should be size_cm"
	}
	if words.CodeLike(from) && strings.Contains(to, " ") && from == tokens[old] && !strings.Contains(from, " ") {
		return false // an identifier cannot become a phrase
	}
	// "The field Wt should be Weight" gives no value, since no name of that spelling exists.
	if old > 0 && old == next-3 && tokens[old+1] == "should" && nameKind(tokens[old-1]) && distinction(tokens[next]) > 0 && to == tokens[next] && !s.project.occurs(to) {
		return true
	}
	if connective == "to" && old == next-2 && words.CodeLike(to) && to == tokens[next] && !s.project.occurs(to) && s.project.occurs(from+"(") && s.project.defines(from) &&
		old > 0 && strings.EqualFold(tokens[old-1], "change") {
		return true // a function has no value to change
	}
	bothQuoted := connective != "becomes" && from != tokens[old] && to != tokens[next] && old == next-2 && tokens[old][0] != '`'
	return wording.said || bothQuoted || respelled(from, to, connective) || wording.implied && (!s.project.occurs(to) || distinction(tokens[old]) == 2)
}

// respelled reports whether two identifiers are so alike, or so joined, that one can only be the other's new name.
func respelled(from, to, connective string) bool {
	if !words.CodeLike(from) || !words.CodeLike(to) || strings.ContainsAny(from+to, "./: ") {
		return false
	}
	akin := from != strings.ToUpper(from) && to != strings.ToUpper(to) && words.HoldsAny(words.Stems(to), words.Keywords(from))
	return arrows(connective) || (words.Near(from, to) || akin) && connective != "to" && connective != "with"
}

var (
	valueWords = words.Set(`true false on off yes none null nil zero`)
	endsAName  = words.Set(`in everywhere across throughout and then but instead please so wherever because including it the update change fix keep make`)
)

// interchangeable tells "rename size to length" from "set size to 5" and "replace the loop with built-in calls".
func interchangeable(from, to string, rest []string) bool {
	numeric := func(word string) bool { return strings.TrimLeft(word, "v0123456789") != strings.TrimLeft(word, "v") }
	return numeric(from) == numeric(words.Unquoted(to)) && !valueWords(strings.ToLower(to)) &&
		(distinction(to) > 0 || len(rest) == 0 || endsAName(strings.ToLower(rest[0])) || distinction(rest[0]) == 1)
}

func ordinary(token string) bool {
	return !words.CodeLike(token) && (words.Common(strings.ToLower(token)) || fillerWords(strings.ToLower(token)) || connectives(token))
}

// distinction is how unlike an ordinary word a token looks.
func distinction(token string) int {
	switch {
	case words.Unquoted(token) != token, words.CodeLike(token), strings.ContainsAny(token, "./-"):
		return 2
	case strings.ToLower(token) != token:
		return 1
	}
	return 0
}
