package tools

import (
	"fmt"
	"strings"
	"sync"

	"heddle/internal/termtext"
)

const (
	keptHead = 4 << 20
	keptTail = 512 << 10
	// maxLivePiece is the most output shown at a time. What a faster command prints between is skipped.
	maxLivePiece = 8 << 10
)

// capture keeps the two ends of a command's output, however long it is.
type capture struct {
	mutex            sync.Mutex
	head, tail, live []byte
	total            int64
	skipped          bool
	cleaner          termtext.Stream
}

func (c *capture) Write(data []byte) (int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.total += int64(len(data))
	fits := min(len(data), keptHead-len(c.head))
	c.head = append(c.head, data[:fits]...)
	if c.tail = append(c.tail, data[fits:]...); len(c.tail) > 4*keptTail {
		c.tail = keepLast(c.tail, keptTail)
	}
	if c.live = append(c.live, data...); len(c.live) > maxLivePiece {
		c.live, c.skipped = keepLast(c.live, maxLivePiece), true
	}
	return len(data), nil
}

func keepLast(data []byte, size int) []byte { return data[:copy(data, data[len(data)-size:])] }

// fresh returns the output since it was last called.
func (c *capture) fresh() string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	text := string(c.live)
	if c.skipped {
		text = "\n[...]\n" + tail(text, len(text)-1)
	}
	c.live, c.skipped = c.live[:0], false
	return c.cleaner.Clean(text)
}

// text returns the output as a terminal would have left it.
func (c *capture) text() string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	gap := ""
	if lost := c.total - int64(len(c.head)+len(c.tail)); lost > 0 {
		gap = fmt.Sprintf("\n[%d bytes were not kept]\n", lost)
	}
	return strings.TrimRight(termtext.Clean(lastDrafts(string(c.head)+gap+string(c.tail))), "\n")
}

// lastDrafts keeps only the last state of a line that was redrawn, such as a progress bar.
func lastDrafts(text string) string {
	if !strings.Contains(text, "\r") {
		return text
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(line[strings.LastIndexByte(strings.TrimRight(line, "\r\n"), '\r')+1:])
	}
	return out.String()
}
