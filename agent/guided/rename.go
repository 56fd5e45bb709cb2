package guided

import (
	"path"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"heddle/internal/chat"
)

var (
	renaming = pattern(`(?i)\b(renam\w+|rebrand\w*|replace|(be|is now|are now) (called|named)|call it|name it|is an? (\w+ ){1,2}name|(better|new) name|the name of|call the|change the (key|variable|function|class|method|field|type|word|name)|misspel\w+)\b` +
		`|\bmove (it|the file|\S+\.\w+) (to|into)\b`)
	// farReaching also fits other changes, so it speaks for a renaming only to a name that the project lacks.
	farReaching   = pattern(`(?i)\b(everywhere|wherever|throughout|across|callers|call sites|becom\w+|all (the )?(files|docs|occurrences|references)|every (file|occurrence|mention|reference))\b`)
	followsRename = pattern(`(?i)\b(it|them|its|there|callers?|calls?|uses?|usages?|references?|imports?|everywhere|accordingly|too|tests?|docs?|rest|match)\b`)
	everywhere    = pattern(`(?i)\b(everywhere|throughout|across|all|every|callers?|call sites?|uses?|usages?|references?|imports?|wherever|other)\b`)
	connectives   = wordSet(`becomes becoming become to with into as called named be now -> => → it`)
	renameVerbs   = wordSet(`rename renamed replace change call`)
	setsValue     = pattern(`(?i)\b(set|default|value)\b`)
	nameToken     = pattern("`[^`\n]+`|\"[^\"\n]+\"|'[^'\\s][^'\n]*'|[-=]>|→|[\\pL\\pN_$@./:-]*[\\pL\\pN_/]")
	fillerWords   = wordSet(`rename renamed replace move variable constant const class method type struct field key property parameter argument module package name
		product project word text string occurrence occurrences mention mentions every everywhere helper bad better docs ve throughout across spelled spelling`)
)

// rename does a renaming or a replacement by itself: it is exact work that a model could only get wrong.
func (s *solver) rename(st step) (done bool, err error) {
	old, replacement := s.renamed(st.text)
	switch {
	case old == "":
		return false, nil
	case s.project.lookUp(old) != "" && (path.Ext(old) == path.Ext(replacement) || strings.HasSuffix(replacement, "/") || fileName().MatchString(replacement)):
		return true, s.move(s.project.lookUp(old), replacement)
	}
	files := s.project.searchable()
	if named := s.open(st.files); len(named) > 0 && !everywhere().MatchString(st.text) &&
		(hasWord(st.text, "only") || !slices.ContainsFunc(named, func(f *file) bool { return declares(f, old) })) {
		files = named
	}
	return true, s.replaceIn(files, func(f *file) string { return replaceWord(f.text, old, replacement) }, old, replacement)
}

// declares reports whether a file defines a name that other files could use.
func declares(f *file, name string) bool {
	_, found := f.definition(name)
	return found || f.isCode() && (codeLike(name) || strings.ToLower(name) != name)
}

// renamed finds the old and the new name: the new one follows a word such as "to", and the old one is in the project.
func (s *solver) renamed(text string) (old, replacement string) {
	tokens := nameToken().FindAllString(text, -1)
	if (addsName().MatchString(text) || wantsNew().MatchString(text)) && !slices.ContainsFunc(tokens, func(token string) bool { return renameVerbs()[strings.ToLower(token)] && token != "call" }) {
		return "", "" // in "add a file, to be called x", x is nothing's new name
	}
	wording := renameWording{
		said:    renaming().MatchString(text),
		implied: farReaching().MatchString(text) && !addsName().MatchString(text) && !setsValue().MatchString(text),
	}
	// The old name is most often the first one after the verb.
	object := slices.IndexFunc(tokens, func(token string) bool { return renameVerbs()[strings.ToLower(token)] })
	for object >= 0 && object < len(tokens) && ordinary(tokens[object]) {
		object++
	}
	best := 0
	for i := 1; i < len(tokens); i++ {
		to, joined := unquoted(tokens[i]), connectives()[strings.ToLower(tokens[i-1])]
		if ordinary(tokens[i]) || !joined && (!wording.said && !wording.implied || distinction(tokens[i]) == 0 || !codeLike(to) && i < len(tokens)-1) {
			continue
		}
		for j := i - 1; j >= 0; j-- {
			from := unquoted(tokens[j])
			if ordinary(tokens[j]) || from == to || !s.renames(wording, tokens, j, i) {
				continue
			}
			if score := prominence(tokens, j, object) + distinction(tokens[i]); score > best {
				old, replacement, best = from, to, score
			}
		}
	}
	return old, replacement
}

// prominence is how likely a token is to be the old name, by its spelling and its place.
func prominence(tokens []string, at, object int) int {
	score := 2 + distinction(tokens[at])
	switch {
	case at == object || at > 0 && tokens[at-1] == "from":
		score += 3
	case at > 0 && slices.Contains([]string{"in", "of", "on"}, tokens[at-1]):
		score--
	}
	return score
}

// renameWording is how plainly a request speaks of renaming.
type renameWording struct{ said, implied bool }

// renames reports whether two of a request's tokens can be an old name and its new one.
func (s *solver) renames(wording renameWording, tokens []string, old, next int) bool {
	from, to, connective := unquoted(tokens[old]), unquoted(tokens[next]), strings.ToLower(tokens[next-1])
	isFile := s.project.lookUp(from) != "" && strings.Contains(from, ".")
	switch {
	case isFile != (fileName().MatchString(to) || strings.HasSuffix(to, "/")):
		return false
	case isFile:
		return wording.said && connectives()[connective]
	case !interchangeable(from, tokens[next], tokens[next+1:]) || !s.occurs(from):
		return false
	case !connectives()[connective]:
		return !s.occurs(to)
	}
	bothQuoted := from != tokens[old] && to != tokens[next] && old == next-2 && tokens[old][0] != '`'
	return wording.said || bothQuoted || respelled(from, to, connective) || wording.implied && (!s.occurs(to) || distinction(tokens[old]) == 2)
}

// respelled reports whether two identifiers are so alike, or so joined, that one can only be the other's new name.
func respelled(from, to, connective string) bool {
	const slip = 2
	if !codeLike(from) || !codeLike(to) || strings.ContainsAny(from+to, "./: ") {
		return false
	}
	return connective == "->" || connective == "=>" || connective == "→" || levenshtein.ComputeDistance(strings.ToLower(from), strings.ToLower(to)) <= slip ||
		from != strings.ToUpper(from) && to != strings.ToUpper(to) && slices.ContainsFunc(keywords(from), func(part string) bool { return stems(to)[part] })
}

var (
	valueWords = wordSet(`true false on off yes none null nil zero`)
	endsAName  = wordSet(`in everywhere across throughout and then but instead please so wherever because including it the update change fix keep make`)
)

// interchangeable tells "rename size to length" from "set size to 5" and "replace the loop with built-in calls".
func interchangeable(from, to string, rest []string) bool {
	number := func(word string) bool { return strings.TrimLeft(word, "v0123456789") != strings.TrimLeft(word, "v") }
	return number(from) == number(unquoted(to)) && !valueWords()[strings.ToLower(to)] &&
		(distinction(to) > 0 || len(rest) == 0 || endsAName()[strings.ToLower(rest[0])] || distinction(rest[0]) == 1)
}

func ordinary(token string) bool {
	return !codeLike(token) && (stopWords()[strings.ToLower(token)] || fillerWords()[strings.ToLower(token)] || connectives()[token])
}

func unquoted(token string) string { return strings.TrimSuffix(strings.Trim(token, "`\"'"), "()") }

// distinction is how unlike an ordinary word a token looks.
func distinction(token string) int {
	switch {
	case unquoted(token) != token, codeLike(token), strings.ContainsAny(token, "./-"):
		return 2
	case strings.ToLower(token) != token:
		return 1
	}
	return 0
}

func (s *solver) occurs(word string) bool {
	return slices.ContainsFunc(s.project.searchable(), func(f *file) bool { return hasWord(f.text, word) })
}

// replaceIn edits each file whose text a function changes, as one replacement where that comes to the same.
func (s *solver) replaceIn(files []*file, change func(*file) string, old, replacement string) error {
	for _, f := range files {
		after := change(f)
		if after == f.text || slices.Contains(s.request.protected(), f.path) {
			continue
		}
		if s.breaks(f.path, f.text, after) {
			s.giveUp("`%s` is as it was, because replacing `%s` would break its syntax.", f.path, old)
			continue
		}
		var err error
		if after == strings.ReplaceAll(f.text, old, replacement) {
			args := append(fields("path", f.path, "old_string", old, "new_string", replacement), chat.Field{Name: "replace_all", Value: chat.JSON(true)})
			err = s.apply(f.path, chat.EditFile, args)
		} else {
			err = s.write(f.path, f.text, after)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
