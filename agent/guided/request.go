package guided

import (
	"path"
	"slices"
	"strings"
)

// kind is what a clause of a request asks for.
type kind int

const (
	// stating is background, and wishing a statement such as "the limit should be 5".
	stating kind = iota
	wishing
	// requesting asks a favour with a verb that is not known here.
	requesting
	// forbidding names what must be left alone.
	forbidding
	changing
	running
	asking
)

// clause is a sentence, or a part of one that has its own verb.
type clause struct {
	text string
	kind kind
	// files are the project's files that it names, and fresh the file names that do not exist yet.
	files, fresh []string
}

// request is a user's message, taken apart. The patterns read English; for the rest, the model picks the step.
type request struct {
	text    string
	clauses []clause
}

var (
	sentenceEnd = pattern(`[.!?;]+[ \t]+|\n+|\s[-–—]+\s`)
	conjunction = pattern(`(?i)(?:,? (?:and then|and also|then|and|but)|,) `)
	// apposition matches the middle of "in a.py and b.py, change x", where no order begins.
	apposition  = pattern(`^[^, ]*[./][^, ]+,`)
	anotherFile = pattern(`^(an? |another |an empty )?(file )?(called |named )?([\w/-]+\.[a-z]+|[A-Z]{4,})( containing| with | that |:|\W*$)`)
	creates     = startsWith(`create|write|make an?`)
	subordinate = pattern(`(?i)\b(should|must|that|which|so)\b`)
	fileName    = pattern(`^(?:[\w.-]+/)*(?:[\w-][\w.-]*\.(?:` + extensions + `)|\.[a-z][\w.-]{2,}|Makefile|Dockerfile|LICEN[CS]E|CODEOWNERS|Procfile|VERSION)$`)
	dotFile     = pattern(`(?i)\b(gitignore|dockerignore|editorconfig|npmrc|nvmrc|gitattributes)\b`)
	notAFile    = wordSet(`node.js next.js vue.js express.js console.log`)
)

const extensions = `bash|c|cfg|cjs|conf|cpp|cs|css|csv|go|h|html|ini|java|js|json|jsx|kt|lua|md|mjs|php|properties|py|rb|rs|rst|sh|sql|swift|toml|ts|tsv|tsx|txt|xml|yaml|yml`

func parse(text string, p *project) request {
	r := request{text: text}
	for _, sentence := range sentences(text) {
		parts := parts(sentence)
		for i, part := range parts {
			c := clause{text: part, kind: classify(part)}
			// Joined to an order and holding a value, it is an order with a verb that is not known here.
			if c.kind == stating && i+1 < len(parts) && classify(parts[i+1]) == changing && strings.ContainsAny(part, "0123456789") && strings.Contains(sentence, " and ") {
				c.kind = changing
			}
			c.files, c.fresh = p.named(part)
			r.clauses = append(r.clauses, c)
		}
	}
	return r
}

// masked blanks out quotations, so that nothing inside one is taken for the request's own grammar.
func masked(text string) string {
	out := []byte(text)
	for _, span := range quotePattern().FindAllStringSubmatchIndex(text, -1) {
		for group := 2; group < len(span); group += 2 {
			for i := span[group]; i < span[group+1]; i++ {
				out[i] = 'x'
			}
		}
	}
	return string(out)
}

func sentences(text string) []string {
	var found []string
	from := 0
	for _, span := range append(sentenceEnd().FindAllStringIndex(masked(text), -1), []int{len(text), len(text)}) {
		if sentence := text[from:span[1]]; !strings.HasSuffix(sentence, "e.g. ") && !strings.HasSuffix(sentence, "i.e. ") {
			if from = span[1]; !blank(sentence) {
				found = append(found, sentence)
			}
		}
	}
	return found
}

// parts splits a sentence where a second order begins. In "it should read x and write y", none does.
func parts(sentence string) []string {
	var found []string
	plain, from, verb := masked(sentence), 0, "" // verb is the one that "create a.txt and b.txt" leaves out
	for _, span := range conjunction().FindAllStringIndex(plain, -1) {
		before, after := plain[from:span[0]], plain[span[1]:]
		joint := strings.Trim(plain[span[0]:span[1]], ", ")
		newOrder := ordersChange(after) || mayOrderChange(after) || ordersRun(after) || forbids(after) || asks(after)
		switch {
		case anotherFile().MatchString(after) && creates(verb+before):
			found, from, verb = append(found, verb+sentence[from:span[0]]+". "), span[1], "Create "
		case !newOrder, apposition().MatchString(after), strings.HasPrefix(after, "which "), strings.HasPrefix(after, "when "), strings.HasPrefix(after, "where "):
		case joint == "" && classify(before) == stating && classify(plain[from:]) != stating:
		case (joint == "and" || joint == "") && subordinate().MatchString(before) && classify(before) != asking && !ordersRun(after) && !refersBack().MatchString(after):
		default:
			found, from, verb = append(found, verb+sentence[from:span[0]]+". "), span[1], ""
		}
	}
	return append(found, verb+sentence[from:])
}

// refersBack matches an order about what was just made, such as "use it in main.go".
var refersBack = pattern(`(?i)^((use|call|export|import|mention|list) it (in|from)|add an? test|tell me|update)\b`)

// named finds the file names in a text: those of the project, by any tail of their path, and new ones.
func (p *project) named(text string) (files, fresh []string) {
	for _, token := range slices.Concat(quotes(text), tokenPattern().FindAllString(text, -1)) {
		name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(token, "@"), "./"), ":")
		if dotFile().FindString(name) == name && name != "" {
			name = "." + strings.ToLower(name)
		}
		switch found := p.lookUp(name); {
		case found != "":
			files = appendNew(files, found)
		case fileName().MatchString(name) && !notAFile()[strings.ToLower(name)] && !isExtension(name):
			fresh = appendNew(fresh, name)
		}
	}
	return files, fresh
}

// isExtension tells ".log" from ".babelrc".
func isExtension(name string) bool { return name == path.Ext(name) && len(name) <= 5 && name != ".env" }

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func (r request) has(wanted kind) bool {
	return slices.ContainsFunc(r.clauses, func(c clause) bool { return c.kind == wanted })
}

// protected lists the files that the request says to leave alone.
func (r request) protected() []string {
	var files []string
	for _, c := range r.clauses {
		if c.kind == forbidding {
			files = append(files, c.files...)
		}
	}
	return files
}

// all is the whole request as one change.
func (r request) all() step {
	whole := step{kind: changing, text: r.text, order: r.text}
	for _, c := range r.clauses {
		whole.files, whole.fresh = appendNew(whole.files, c.files...), appendNew(whole.fresh, c.fresh...)
	}
	return whole
}
