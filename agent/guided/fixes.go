package guided

import (
	"iter"
	"slices"
	"strings"
	"time"

	"heddle/agent/guided/amend"
	"heddle/agent/guided/source"
)

// fix is a file's new text, or the error that came instead.
type fix struct {
	file *source.File
	text string
	err  error
	// drafted says that the model wrote it, and blind that it is one of many small changes tried in turn.
	drafted, blind bool
}

// fixesFor yields what to try. The reversal of common slips comes after the model's likeliest fix, since its later ones are slow and wilder.
func (s *solver) fixesFor(suspects []source.Block, request, evidence string, failure *run) iter.Seq[fix] {
	return func(yield func(fix) bool) {
		refused := func(f fix) bool { return !yield(f) }
		told := s.clipOutput(source.Join(failure.telling()), failureTokens)
		slips := func(b source.Block) []string {
			if b.File.IsCode() {
				return append(amend.Respellings(b, evidence), amend.Mutants(b)...)
			}
			return amend.Echoes(b, told, s.dataAround(b))
		}
		attempts, written := map[source.Block]int{}, s.written
		for try, place := range repairOrder {
			suspect := suspects[place%len(suspects)]
			if s.written-written >= draftTokens {
				break
			}
			if attempts[suspect] == 0 && refused(fix{file: suspect.File, text: s.mended(suspect, failure.output)}) {
				return
			}
			text, err := s.rewriter(suspect, request, evidence)(attempts[suspect])
			if attempts[suspect]++; refused(fix{file: suspect.File, text: text, err: err, drafted: true}) {
				return
			}
			if try == 0 && slices.ContainsFunc(s.blindFixes(suspects, failure, slips), refused) {
				return
			}
		}
		slices.Values(s.blindFixes(suspects, failure, amend.Negations))(yield)
	}
}

// blindFixes are small changes that are tried without a reason, where nobody has to approve them and the command is quick.
func (s *solver) blindFixes(suspects []source.Block, failure *run, changes func(source.Block) []string) []fix {
	const mostSuspects, fewestTries, patience, quickest = 3, 24, 15 * time.Second, time.Second / 8
	if !s.Unattended || failure.command == "" || failure.took >= quickCheck {
		return nil
	}
	var fixes []fix
	tries := max(int(patience/max(failure.took, quickest)), fewestTries)
	for i, suspect := range suspects[:min(len(suspects), mostSuspects)] {
		texts := changes(suspect)
		share := (tries - len(fixes)) / min(len(suspects)-i, 2) // half of what is left, so that the next gets its turn
		for _, text := range texts[:min(len(texts), share)] {
			fixes = append(fixes, fix{file: suspect.File, text: text, blind: true})
		}
	}
	return fixes
}

// dataAround is the text of the data files that share most words with a block, up to a bound.
func (s *solver) dataAround(b source.Block) string {
	const mostBytes = 32 << 10
	var text strings.Builder
	for _, f := range s.neighbours(b) {
		if !f.IsCode() && f.Path != b.File.Path && text.Len()+len(f.Text) <= mostBytes {
			text.WriteString(f.Text + "\n")
		}
	}
	return text.String()
}

// mended makes the fixes that need no model: a missing or spare import, JSON's commas, a forgotten export, a misspelled path.
func (s *solver) mended(suspect source.Block, output string) string {
	f := suspect.File
	if text := s.repointed(suspect, s.clipOutput(output, failureTokens)); text != "" {
		return text
	}
	if match := notExported().FindStringSubmatch(output); match != nil && f.Language() == source.JavaScript {
		if _, found := f.Definition(match[1] + match[2]); found {
			return amend.Exported(f.Text, match[1]+match[2])
		}
	}
	return amend.Tidied(f.Path, "", f.Text)
}
