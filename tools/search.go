package tools

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"heddle/internal/chat"
	"heddle/tools/patch"
)

const (
	maxMatches   = 100
	maxMatchSize = 200
	maxNamed     = 3
	// batchSize is how many neighbouring files a worker takes at a time.
	batchSize = 32
)

type searchArgs struct{ Pattern, Path string }

func (w *workspace) search(ctx context.Context, args searchArgs, in Input) (Action, error) {
	pattern := strings.Trim(args.Pattern, "\r\n")
	if pattern == "" {
		return Action{}, errors.New("pattern is empty. To see file names use list_files")
	}
	if strings.Contains(pattern, "\n") {
		return Action{}, errors.New("pattern has several lines. Search for one of them")
	}
	selected, err := w.selectTree(ctx, args.Path, "")
	if err != nil {
		return Action{}, err
	}
	return reading(selected.at, func(ctx context.Context) chat.Result {
		s := hunt{selection: selected, secret: in.Withheld, matchers: matchersFor(pattern), glob: strings.HasPrefix(pattern, "*")}
		if err := s.run(ctx); err != nil {
			return errorResult(err)
		}
		return s.result(in.Budget)
	}), nil
}

// hunt is one search.
type hunt struct {
	selection
	secret   func(path string) bool
	matchers []*matcher
	// glob says that the pattern was probably meant for names.
	glob bool

	// folder is what the files are relative to.
	folder  string
	files   []string
	partial bool
	batches []findings
	// matches counts the first matcher's lines, so that the search can stop when it has enough.
	matches atomic.Int64
}

// findings are those of one batch of files.
type findings struct {
	// lines holds each matcher's.
	lines         [2][]string
	secret, large []string
}

func (h *hunt) run(ctx context.Context) error {
	base, name, err := h.at.enter()
	if err != nil {
		return err
	}
	defer base.Close()
	switch h.folder = h.at.path; {
	case h.at.info.IsDir():
		h.files, h.partial, err = h.paths(ctx, func(entry fs.DirEntry) bool { return entry.Type().IsRegular() })
		if err != nil {
			return err
		}
	case h.at.info.Mode().IsRegular():
		file := filepath.Base(name)
		h.files, h.prefix = []string{file}, strings.TrimSuffix(h.at.name, file)
		h.folder, name = filepath.Dir(h.folder), filepath.Dir(name)
	}
	root, err := base.OpenRoot(name)
	if err != nil {
		return h.at.explain(err)
	}
	defer root.Close()
	h.scanAll(ctx, root)
	return ctx.Err()
}

// scanAll begins batches in order and always finishes them, so the first matches are the same on every run.
func (h *hunt) scanAll(ctx context.Context, root *os.Root) {
	batches := slices.Collect(slices.Chunk(h.files, batchSize))
	h.batches = make([]findings, len(batches))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(len(batches), runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			files := fileScanner{root: root}
			defer files.leave()
			for ctx.Err() == nil && h.matches.Load() <= maxMatches {
				i := next.Add(1) - 1
				if i >= int64(len(batches)) {
					return
				}
				for _, file := range batches[i] {
					h.scan(&files, file, &h.batches[i])
				}
			}
		})
	}
	workers.Wait()
}

func (h *hunt) scan(files *fileScanner, file string, found *findings) {
	if h.secret != nil && h.secret(h.folder+string(os.PathSeparator)+filepath.FromSlash(file)) {
		found.secret = append(found.secret, h.prefix+file)
		return
	}
	text, tooLarge := files.read(file)
	if tooLarge {
		found.large = append(found.large, h.prefix+file)
	}
	for i, m := range h.matchers {
		if len(found.lines[i]) > maxMatches || i > 0 && h.matches.Load() > 0 {
			continue
		}
		m.each(text, func(number int, line []byte, at int) bool {
			found.lines[i] = append(found.lines[i], fmt.Sprintf("%s:%d:%s", oneLine(h.prefix+file), number, excerpt(line, at)))
			if i == 0 {
				h.matches.Add(1)
			}
			return len(found.lines[i]) <= maxMatches
		})
	}
}

// excerpt returns the line, or of a long one the part around the match.
func excerpt(line []byte, at int) string {
	if len(line) <= maxMatchSize {
		return patch.Show(string(line))
	}
	before := tail(string(line[:at]), maxMatchSize/4)
	text := before + head(string(line[at:]), maxMatchSize-len(before))
	end := at - len(before) + len(text)
	if text = patch.Show(text); len(before) < at {
		text = "…" + text
	}
	if end < len(line) {
		text += "…"
	}
	return text
}

func (h *hunt) result(budget int) chat.Result {
	reading := 0
	if h.matches.Load() == 0 {
		reading = len(h.matchers) - 1
	}
	var lines, secret, large, notes []string
	for _, found := range h.batches {
		lines = append(lines, found.lines[reading]...)
		secret = append(secret, found.secret...)
		large = append(large, found.large...)
	}
	result := chat.Result{Status: chat.OK, Summary: count(len(lines), "match", "matches")}
	if repair := h.matchers[reading].repair; repair != "" && (len(lines) > 0 || reading == 0) {
		result.Repairs, notes = []string{repair}, []string{"[Pattern: " + repair + ".]"}
	}
	notes = slices.Concat(notes, skippedNote("secret", secret), skippedNote("too large", large))
	if h.partial {
		notes = append(notes, partialNote())
	}
	room := budget - noteRoom - len(strings.Join(notes, "\n"))
	if shown := min(maxMatches, max(1, fitting(lines, room))); shown < len(lines) {
		lines = append(lines[:shown], "[More matches not shown. Narrow the pattern or path.]")
		result.Summary = fmt.Sprintf("over %d matches", shown)
	}
	if len(lines) == 0 {
		lines = []string{"No matches."}
		if h.glob {
			lines[0] += " The pattern is looked for within files. To find files by name use list_files."
		}
	}
	result.Text = strings.Join(append(lines, notes...), "\n")
	return result
}

func skippedNote(why string, files []string) []string {
	if len(files) == 0 {
		return nil
	}
	names := oneLine(strings.Join(files[:min(len(files), maxNamed)], ", "))
	if len(files) > maxNamed {
		names += fmt.Sprintf(" and %d more", len(files)-maxNamed)
	}
	return []string{fmt.Sprintf("[Skipped as %s: %s]", why, names)}
}
