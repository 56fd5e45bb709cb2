package tools

import (
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strings"

	"heddle/internal/chat"
	"heddle/tools/patch"
)

// maxLineSize keeps one minified line from filling a page.
const maxLineSize = 8000

type readArgs struct {
	Path          string
	Offset, Limit int
}

func (w *workspace) read(ctx context.Context, args readArgs, in Input) (Action, error) {
	at, err := w.existing(ctx, args.Path)
	if err != nil {
		return Action{}, err
	}
	if at.info.IsDir() {
		return w.list(ctx, listArgs{Path: args.Path}, in)
	}
	return reading(at, func(ctx context.Context) chat.Result {
		p := page{first: max(1, args.Offset), limit: args.Limit, budget: in.Budget}
		if err := p.read(ctx, at); err != nil {
			return errorResult(err)
		}
		return p.result(at)
	}), nil
}

// page is a run of a file's lines. They have no numbers, which cost tokens and end up in edits.
type page struct {
	first, limit, budget int

	lines   []string
	size    int
	full    bool
	clipped bool
	// total counts the lines met, which is all of them once there is a digest.
	total  int
	digest string
}

// read goes through the file once, in bounded memory. It stops after the page only if the file is too large to change.
func (p *page) read(ctx context.Context, at place) error {
	file, info, err := at.open()
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	reader := bufio.NewReaderSize(decoded(io.TeeReader(file, hash)), 64<<10)
	if start, _ := reader.Peek(sniffSize); isBinary(start) {
		return at.binary()
	}
	for continued := false; ctx.Err() == nil; {
		piece, err := reader.ReadSlice('\n')
		if len(piece) > 0 && !continued {
			p.total++
			p.add(piece)
		}
		switch continued = errors.Is(err, bufio.ErrBufferFull); {
		case errors.Is(err, io.EOF):
			p.digest = digestText(hash.Sum(nil))
			return nil
		case err != nil && !continued:
			return at.explain(err)
		case p.full && info.Size() > maxFileSize:
			return nil
		}
	}
	return ctx.Err()
}

func (p *page) add(raw []byte) {
	if p.full || p.total < p.first {
		return
	}
	const cutNote = " [line cut]\n"
	line, room := patch.Show(string(raw)), p.budget-noteRoom
	longest := min(maxLineSize, room)
	cut := len(line) > longest
	if cut {
		line = head(line, longest-len(cutNote)) + cutNote
	}
	if p.size+len(line) > room || p.limit > 0 && len(p.lines) == p.limit {
		p.full = true
		return
	}
	p.lines, p.size, p.clipped = append(p.lines, line), p.size+len(line), p.clipped || cut
}

func (p *page) result(at place) chat.Result {
	if p.first > max(1, p.total) {
		return errorResult(fmt.Errorf("%s has only %s. Use a smaller offset", at.name, count(p.total, "line", "lines")))
	}
	last := p.first + len(p.lines) - 1
	result := chat.Result{Status: chat.OK, Text: strings.Join(p.lines, ""), Summary: count(p.total, "line", "lines")}
	if p.digest != "" && !p.clipped {
		result.View = &chat.View{Path: at.path, Digest: p.digest, First: p.first, Last: last, End: !p.full}
	}
	switch {
	case p.total == 0:
		result.Text = "[Empty file]"
	case p.full || p.first > 1:
		result.Summary = fmt.Sprintf("lines %d-%d", p.first, last)
		if p.digest != "" {
			result.Summary += fmt.Sprintf(" of %d", p.total)
		}
		next := "End of file."
		if p.full {
			next = fmt.Sprintf("For more use offset=%d.", last+1)
		}
		result.Text = fmt.Sprintf("%s\n[Showing %s. %s]", strings.TrimSuffix(result.Text, "\n"), result.Summary, next)
	}
	return result
}
