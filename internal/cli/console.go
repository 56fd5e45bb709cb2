package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"heddle/internal/termtext"
)

// console is the chat.Dialogue of `heddle setup`.
type console struct {
	out io.Writer
	in  *bufio.Reader
	// yes answers every question.
	yes bool
	// redraws says that out is a terminal, on which progress overwrites itself.
	redraws bool
	// step and percent are the progress last shown. Pending says that its line is unfinished.
	step    string
	percent int64
	pending bool
}

// remark writes untrusted text, unless it is empty, on stderr.
func remark(text string) {
	if text != "" {
		fmt.Fprintln(os.Stderr, termtext.Clean(text))
	}
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func (c *console) Say(text string) {
	c.endProgress()
	fmt.Fprintln(c.out, termtext.Clean(text))
}

func (c *console) Confirm(ctx context.Context, question, detail string) bool {
	c.Say(termtext.Visible(strings.TrimSpace(question + "\n" + detail)))
	if c.yes {
		return true
	}
	fmt.Fprint(c.out, "[y/N] ")
	typed := make(chan string, 1)
	go func() {
		line, err := c.in.ReadString('\n')
		if line == "" && err != nil {
			c.Say("\nNobody answered. Pass --yes to agree beforehand.")
		}
		typed <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-typed:
		return answer == "y" || answer == "yes"
	case <-ctx.Done():
		return false
	}
}

// Progress redraws a line for each percent on a terminal, and elsewhere adds one for every ten.
func (c *console) Progress(step string, done, total int64) {
	percent := int64(-1)
	if total > 0 {
		percent = min(100*done/total, 100)
		if !c.redraws {
			percent -= percent % 10
		}
	}
	if step == c.step && percent == c.percent {
		return
	}
	if step != c.step {
		c.endProgress()
	}
	c.step, c.percent = step, percent
	line := strings.Join(strings.Fields(termtext.Clean(step)), " ")
	if percent >= 0 {
		const cells = 20
		filled := int(percent) * cells / 100
		line += fmt.Sprintf(" [%-*s] %3d%%", cells, strings.Repeat("#", filled), percent)
	}
	c.pending = c.redraws
	if c.redraws {
		fmt.Fprint(c.out, "\r"+line)
	} else {
		fmt.Fprintln(c.out, line)
	}
}

func (c *console) endProgress() {
	if c.pending {
		c.pending = false
		fmt.Fprintln(c.out)
	}
}
