package source

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"heddle/agent/guided/words"
)

// Hit is a block and how well it matches.
type Hit struct {
	Block
	Score float64
}

// query is a text to find places for, with rarer words weighing more.
type query struct {
	terms   []string
	weights map[string]float64
	// words are the text's whole words, and exact those of its phrases and names that should appear verbatim.
	words map[string]bool
	exact []string
}

const (
	// MaxRankedFiles bounds the files that are split into blocks.
	MaxRankedFiles = 60
	definesBonus   = 4
	exactBonus     = 2
	// nameShare is added for a file that is named after the word.
	nameShare = 0.5
	pathShare = 0.6
)

// Rank returns the blocks of some files that match a text, best first.
func Rank(files []*File, text string) []Hit {
	q := query{weights: map[string]float64{}, words: map[string]bool{}, exact: words.Quotes(text)}
	for _, word := range words.All(text) {
		if q.words[word] = true; words.CodeLike(word) {
			q.exact = words.AppendNew(q.exact, word)
		}
	}
	terms := words.Keywords(text)
	q.terms = terms
	var hits []Hit
	var blockStems []map[string]bool
	for _, f := range Likeliest(files, terms) {
		for _, b := range f.Blocks() {
			hits, blockStems = append(hits, Hit{Block: b}), append(blockStems, words.Stems(b.Text()))
		}
	}
	for _, term := range terms {
		holders := 0
		for _, set := range blockStems {
			if words.Holds(set, term) {
				holders++
			}
		}
		q.weights[term] = math.Log(1 + float64(len(hits)+1)/float64(max(holders, 1)))
	}
	for i := range hits {
		hits[i].Score = q.score(hits[i].Block, blockStems[i])
	}
	hits = slices.DeleteFunc(hits, func(h Hit) bool { return h.Score == 0 })
	SortHits(hits)
	return hits
}

// SortHits puts the best first.
func SortHits(hits []Hit) {
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
}

func (q query) score(b Block, set map[string]bool) float64 {
	pathStems, ownStems := words.Stems(b.File.Path), words.Stems(BareName(b.File.Path))
	score := 0.0
	for _, term := range q.terms {
		weight := q.weights[term]
		if words.Holds(set, term) {
			score += weight
		}
		if words.Holds(pathStems, term) {
			score += weight * pathShare
		}
		if len(ownStems) == 1 && ownStems[term] {
			score += weight * nameShare
		}
	}
	for _, phrase := range q.exact {
		if words.Has(b.Text(), phrase) {
			score += exactBonus
		}
	}
	// What a block defines counts for more than what it merely uses.
	defined := 0.0
	for _, name := range b.Names() {
		parts, bonus := words.Stems(name), 0.0
		for _, term := range q.terms {
			if words.Holds(parts, term) {
				bonus += q.weights[term] / float64(len(parts))
			}
		}
		if q.words[name] && !words.Common(name) && (b.Name != "" || words.CodeLike(name)) {
			bonus += definesBonus
		}
		defined = max(defined, bonus)
	}
	return score + defined
}

// Likeliest narrows a large project by plain substring counts, which are cheap.
func Likeliest(files []*File, terms []string) []*File {
	if len(files) <= MaxRankedFiles {
		return files
	}
	holders := map[string][]*File{}
	for _, f := range files {
		if f.lower == "" {
			f.lower = strings.ToLower(f.Path + "\n" + f.Text)
		}
		for _, term := range terms {
			if strings.Contains(f.lower, term) {
				holders[term] = append(holders[term], f)
			}
		}
	}
	scores := map[*File]float64{}
	for _, term := range terms {
		for _, f := range holders[term] {
			scores[f] += math.Log(float64(len(files)) / float64(len(holders[term])))
		}
	}
	files = slices.Clone(files)
	slices.SortStableFunc(files, func(a, b *File) int { return cmp.Compare(scores[b], scores[a]) })
	return files[:MaxRankedFiles]
}

// FilesOf lists the files of some hits, best first.
func FilesOf(hits []Hit) []*File {
	var files []*File
	for _, h := range hits {
		if !slices.Contains(files, h.File) {
			files = append(files, h.File)
		}
	}
	return files
}

// BestLine returns the index of the line in a block that shares most words with a text.
func (b Block) BestLine(text string) int {
	terms := words.Keywords(text)
	sets := make([]map[string]bool, len(b.Lines()))
	holders := map[string]float64{}
	for i, line := range b.Lines() {
		sets[i] = words.Stems(line)
		for _, term := range terms {
			if words.Holds(sets[i], term) {
				holders[term]++
			}
		}
	}
	best, most := b.Start, 0.0
	for i, line := range b.Lines() {
		score := 0.0
		for _, term := range terms {
			if words.Holds(sets[i], term) {
				score += 1 + 1/holders[term]
			}
		}
		if b.File.IsCode() && CommentLine(line) {
			score /= 2
		}
		if score > most {
			best, most = b.Start+i, score
		}
	}
	return best
}

// SoleLine returns the line of a block that a text is about, if no other line shares a word with it that this one lacks.
func (b Block) SoleLine(text string) (line Block, found bool) {
	if b.End-b.Start < 2 {
		return b, false
	}
	at := b.BestLine(text)
	own := words.Stems(b.File.Lines[at])
	terms := words.Keywords(text)
	most := len(words.Held(own, terms))
	for i := b.Start; i < b.End; i++ {
		other := words.Held(words.Stems(b.File.Lines[i]), terms)
		if i != at && (len(other) >= most || slices.ContainsFunc(other, func(term string) bool { return !words.Holds(own, term) })) {
			return b, false
		}
	}
	opensMore := Heading(b.File.Lines[at]) && !b.File.IsProse() || at+1 < b.End && len(IndentOf(b.File.Lines[at+1])) > len(IndentOf(b.File.Lines[at]))
	return b.File.Line(at), !opensMore && !CommentLine(b.File.Lines[at])
}
