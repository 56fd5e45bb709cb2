package tui

import (
	"fmt"
	"strings"
	"time"
)

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// countLines writes how many lines a text has. A final newline adds none.
func countLines(text string) string {
	return count(strings.Count(strings.TrimSuffix(text, "\n"), "\n")+1, "line")
}

// took writes a finished duration.
func took(d time.Duration) string {
	switch {
	case d < time.Millisecond:
		return "<1ms"
	case d < time.Second:
		return d.Truncate(time.Millisecond).String()
	case d < 10*time.Second:
		return d.Truncate(100 * time.Millisecond).String()
	default:
		return clock(d)
	}
}

// clock writes a duration that is still running.
func clock(d time.Duration) string { return max(d, 0).Truncate(time.Second).String() }

func byteSize(n int64) string {
	switch {
	case n >= 1e9:
		return fmt.Sprintf("%.1f GB", float64(n)/1e9)
	case n >= 1e6:
		return fmt.Sprintf("%.1f MB", float64(n)/1e6)
	case n >= 1e3:
		return fmt.Sprintf("%.1f kB", float64(n)/1e3)
	default:
		return fmt.Sprintf("%d B", n)
	}
}
