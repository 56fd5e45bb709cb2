package words

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Common reports whether a lower-case word is too common to tell places apart.
var Common = Set(`a about accordingly add after again all also am an and any anything are as at be been before but by call called can change
		code could currently did do does doing don file files find first fix for from function get give go got had has have here how i if in
		instead into is it its just know let like ll m make me method my need new no not now of off on once one only or other our out please re really
		s same set should show so some something still t tell than that the their them then there these they thing this those to too turn up update us
		use used uses ve want was we were what when where whether which while who why will with would yet you your`)

// abbreviations are those that requests use as freely as code does, and irregular verbs.
var abbreviations = map[string]string{
	"production": "prod", "development": "dev", "certificate": "cert", "memory": "mem", "database": "db", "message": "msg", "svc": "service",
	"configuration": "config", "environment": "env", "directory": "dir", "maximum": "max", "minimum": "min", "authentication": "auth",
	"qty": "quantity", "pct": "percent", "percentage": "percent", "tz": "timezone", "language": "lang", "temperature": "temp",
	"english": "en", "spanish": "es", "german": "de", "french": "fr", "portuguese": "pt", "dutch": "nl", "japanese": "ja", "chinese": "zh",
	"kept": "keep", "sent": "send", "held": "hold", "built": "build", "shown": "show", "written": "write", "hidden": "hide", "paid": "pay",
}

// Stem folds the commonest English endings, so that "retries" finds "retry".
func Stem(word string) string {
	word = strings.ToLower(word)
	if short, found := abbreviations[strings.TrimSuffix(word, "s")]; found {
		word = short
	}
	for _, endings := range [][]string{{"ies", "es", "s"}, {"ing", "ion", "ed", "er", "al", "e", "y"}} {
		for _, ending := range endings {
			if root, found := strings.CutSuffix(word, ending); found && len(root) >= 3 && !strings.HasSuffix(word, "ss") {
				word = root
				break
			}
		}
	}
	return word
}

// Stems splits a text into the stems of its words, and of the words within its identifiers.
func Stems(text string) map[string]bool {
	set := map[string]bool{}
	for _, part := range Parts(text) {
		set[Stem(part)] = true
	}
	return set
}

// Keywords are the stems of a request that could tell one place from another.
func Keywords(text string) []string {
	var found []string
	for _, part := range Parts(text) {
		if root := Stem(part); !Common(strings.ToLower(part)) && !slices.Contains(found, root) {
			found = append(found, root)
		}
	}
	return found
}

// Holds also accepts the short forms that code is full of: "env" for "environment", "max" for "maximum".
func Holds(set map[string]bool, term string) bool {
	for length := len(term); length >= 3 || length == len(term); length-- {
		if set[term[:length]] && (length == len(term) || length <= len(term)-3) {
			return true
		}
	}
	return false
}

// HoldsAny reports whether a set of stems holds one of some terms.
func HoldsAny(set map[string]bool, terms []string) bool {
	return slices.ContainsFunc(terms, func(term string) bool { return Holds(set, term) })
}

// Held lists the terms that a set of stems holds.
func Held(set map[string]bool, terms []string) []string {
	return slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return !Holds(set, term) })
}

// genericParts say what kind of value a key holds, which requests tend to leave out.
var genericParts = Set(`max min default num numb count enabl is us on ms sec second minut hour day mb kb byt valu of per`)

// Spoken is what a request says, with neighbours also run together, so that "source maps" finds sourcemap.
type Spoken struct {
	Text          string
	stems, joined map[string]bool
}

// Listen takes in a request.
func Listen(text string) Spoken {
	said := Spoken{text, Stems(text), map[string]bool{}}
	parts := Parts(text)
	for i := 1; i < len(parts); i++ {
		said.joined[Stem(parts[i-1]+parts[i])] = true
	}
	return said
}

// Covers counts the parts of a name that were said, and those that matter and were not.
func (r Spoken) Covers(name string) (said, unsaid int) {
	for part := range Stems(name) {
		matches := r.stems[part] || r.joined[part]
		for word := range r.stems {
			matches = matches || Holds(map[string]bool{part: true}, word)
		}
		switch {
		case matches && !Common(part):
			said++
		case !genericParts(part) && !Common(part):
			unsaid++
		}
	}
	return said, unsaid
}

// Names reports whether every part of a name that matters was said.
func (r Spoken) Names(name string) bool {
	said, unsaid := r.Covers(name)
	return said > 0 && unsaid == 0
}

// Near reports whether one word could be a slip for another. Short words are all near each other, and so never are.
func Near(a, b string) bool {
	const slip, shortest = 2, 4
	return min(len(a), len(b)) >= shortest && levenshtein.ComputeDistance(strings.ToLower(a), strings.ToLower(b)) <= slip
}
