package guided

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// hit is a block and how well it matches.
type hit struct {
	block
	score float64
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
	// maxRankedFiles bounds the files that are split into blocks.
	maxRankedFiles = 60
	definesBonus   = 4
	exactBonus     = 2
	pathShare      = 0.6
)

// rank returns the blocks of some files that match a text, best first.
func rank(files []*file, text string) []hit {
	q := query{weights: map[string]float64{}, words: map[string]bool{}, exact: quotes(text)}
	for _, word := range wordPattern().FindAllString(text, -1) {
		if q.words[word] = true; codeLike(word) {
			q.exact = appendNew(q.exact, word)
		}
	}
	terms := keywords(text)
	q.terms = terms
	var hits []hit
	var blockStems []map[string]bool
	for _, f := range likeliest(files, terms) {
		for _, b := range f.blocks() {
			hits, blockStems = append(hits, hit{block: b}), append(blockStems, stems(b.text()))
		}
	}
	for _, term := range terms {
		holders := 0
		for _, set := range blockStems {
			if holds(set, term) {
				holders++
			}
		}
		q.weights[term] = math.Log(1 + float64(len(hits)+1)/float64(max(holders, 1)))
	}
	for i := range hits {
		hits[i].score = q.score(hits[i].block, blockStems[i])
	}
	hits = slices.DeleteFunc(hits, func(h hit) bool { return h.score == 0 })
	sortHits(hits)
	return hits
}

func sortHits(hits []hit) {
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(b.score, a.score) })
}

// holds also accepts the short forms that code is full of: "env" for "environment", "max" for "maximum".
func holds(set map[string]bool, term string) bool {
	for length := len(term); length >= 3 || length == len(term); length-- {
		if set[term[:length]] && (length == len(term) || length <= len(term)-3) {
			return true
		}
	}
	return false
}

func (q query) score(b block, set map[string]bool) float64 {
	pathStems := stems(b.file.path)
	score := 0.0
	for _, term := range q.terms {
		weight := q.weights[term]
		if holds(set, term) {
			score += weight
		}
		if holds(pathStems, term) {
			score += weight * pathShare
		}
	}
	for _, phrase := range q.exact {
		if hasWord(b.text(), phrase) {
			score += exactBonus
		}
	}
	// What a block defines counts for more than what it merely uses.
	defined := 0.0
	for _, name := range b.names() {
		parts, bonus := stems(name), 0.0
		for _, term := range q.terms {
			if holds(parts, term) {
				bonus += q.weights[term] / float64(len(parts))
			}
		}
		if q.words[name] && !stopWords()[name] && (b.name != "" || codeLike(name)) {
			bonus += definesBonus
		}
		defined = max(defined, bonus)
	}
	return score + defined
}

// likeliest narrows a large project by plain substring counts, which are cheap.
func likeliest(files []*file, terms []string) []*file {
	if len(files) <= maxRankedFiles {
		return files
	}
	holders := map[string][]*file{}
	for _, f := range files {
		lower := strings.ToLower(f.path + "\n" + f.text)
		for _, term := range terms {
			if strings.Contains(lower, term) {
				holders[term] = append(holders[term], f)
			}
		}
	}
	scores := map[*file]float64{}
	for _, term := range terms {
		for _, f := range holders[term] {
			scores[f] += math.Log(float64(len(files)) / float64(len(holders[term])))
		}
	}
	files = slices.Clone(files)
	slices.SortStableFunc(files, func(a, b *file) int { return cmp.Compare(scores[b], scores[a]) })
	return files[:maxRankedFiles]
}

// filesOf lists the files of some hits, best first.
func filesOf(hits []hit) []*file {
	var files []*file
	for _, h := range hits {
		if !slices.Contains(files, h.file) {
			files = append(files, h.file)
		}
	}
	return files
}

// bestLine returns the index of the line in a block that shares most words with a text.
func (b block) bestLine(text string) int {
	terms := keywords(text)
	sets := make([]map[string]bool, len(b.lines()))
	holders := map[string]float64{}
	for i, line := range b.lines() {
		sets[i] = stems(line)
		for _, term := range terms {
			if holds(sets[i], term) {
				holders[term]++
			}
		}
	}
	best, most := b.start, 0.0
	for i, line := range b.lines() {
		score := 0.0
		for _, term := range terms {
			if holds(sets[i], term) {
				score += 1 + 1/holders[term]
			}
		}
		if b.file.isCode() && commentLine(line) {
			score /= 2
		}
		if score > most {
			best, most = b.start+i, score
		}
	}
	return best
}

// within narrows a block that exceeds a number of tokens to the lines around its best match.
func (s *solver) within(b block, text string, tokens int) block {
	if s.host.Tokens(b.text()) <= tokens {
		return b
	}
	centre := b.bestLine(text)
	narrow := block{file: b.file, start: centre, end: centre + 1}
	for narrow.end-narrow.start < b.end-b.start {
		wider := block{file: b.file, start: max(narrow.start-1, b.start), end: min(narrow.end+1, b.end)}
		if s.host.Tokens(wider.text()) > tokens {
			break
		}
		narrow = wider
	}
	return narrow
}
