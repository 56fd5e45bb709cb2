package tools

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"heddle/internal/atomicfile"
	"heddle/internal/chat"
	"heddle/tools/patch"
	"heddle/tools/syntax"
)

// maxKeptDiff bounds the diff in a result, which is logged. The one shown for approval is whole.
const maxKeptDiff = 1 << 20

// change is a new version of a file, ready to be shown and written.
type change struct {
	at   place
	old  textFile
	edit patch.Edit
	raw  []byte
	// base is the digest of the version that an edit starts from. A whole new text has none.
	base func() string
	// problem is a syntax error that the old version did not have.
	problem string
}

// newChange takes the edit as it was sent, unless that breaks the file's syntax and one of its guesses does not.
func newChange(ctx context.Context, at place, old textFile, edit patch.Edit) *change {
	c := &change{at: at, old: old, edit: edit, problem: syntax.Introduced(ctx, at.path, old.text, edit.Content)}
	for _, guess := range edit.Guesses {
		if c.problem != "" && syntax.Check(ctx, at.path, guess.Content) == "" {
			c.edit, c.problem = guess, ""
		}
	}
	c.raw = old.encode(c.edit.Content)
	return c
}

// action returns the change as an action whose result begins with done.
func (c *change) action(done string) Action {
	if c.old.info != nil && c.old.info.Mode().Perm()&0o200 == 0 {
		return telling(c.at, errorResult(fmt.Errorf("%s is read-only. Ask the user before making it writable", c.at.name)))
	}
	diff := c.diff()
	result := chat.Result{Status: chat.OK, Text: done, Summary: diffSummary(diff), Diff: head(diff, maxKeptDiff)}
	if c.edit.Repair != "" {
		result.Repairs = []string{c.edit.Repair}
		result.Text += " Mended: " + c.edit.Repair + "."
	}
	if c.problem != "" {
		result.Text += "\nSyntax error: " + c.problem
		result.Summary += ", syntax error"
	}
	return Action{Effect: chat.Write, Paths: []string{c.at.path}, Preview: diff, Run: func(ctx context.Context, _ Runtime) chat.Result {
		digest := digestSoon(c.raw)
		if err := c.save(ctx); err != nil {
			return errorResult(fmt.Errorf("%w. Nothing was written", err))
		}
		if result.View = wholeView(c.at, digest(), c.edit.Content); c.base != nil {
			result.View.Base = c.base()
		}
		return result
	}}
}

func (c *change) diff() string {
	name := oneLine(strings.TrimPrefix(c.at.name, "/"))
	from, to := "a/"+name, "b/"+name
	if c.old.info == nil {
		from = "/dev/null"
	}
	return unified(from, to, c.old.text, c.edit.Content)
}

// save writes the file if it still is as Prepare saw it.
func (c *change) save(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	root, name, err := c.at.enter()
	if err != nil {
		return err
	}
	defer root.Close()
	if !c.undisturbed() {
		return fmt.Errorf("%s changed in the meantime. Read it again", c.at.name)
	}
	if c.old.info != nil {
		// A rename needs no right to the file itself, so ask for that right first.
		file, err := root.OpenFile(name, os.O_WRONLY, 0)
		if err != nil {
			return c.at.explain(err)
		}
		file.Close()
	}
	return c.at.explain(atomicfile.WriteIn(root, name, c.raw, 0o666))
}

// undisturbed compares a piece at a time, so a large file is not held once more.
func (c *change) undisturbed() bool {
	file, info, err := c.at.open()
	if err != nil {
		return c.old.info == nil && errors.Is(err, fs.ErrNotExist)
	}
	defer file.Close()
	if c.old.info == nil || info.Mode() != c.old.info.Mode() {
		return false
	}
	buffer := make([]byte, firstRead)
	for rest := c.old.raw; ; {
		size, err := file.Read(buffer)
		var same bool
		if rest, same = bytes.CutPrefix(rest, buffer[:size]); !same || err != nil {
			return same && len(rest) == 0 && errors.Is(err, io.EOF)
		}
	}
}
