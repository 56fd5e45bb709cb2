package command

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"heddle/internal/termtext"
)

// labelLength is the most characters that a label has.
const labelLength = 120

// Columns lines up rows of cells.
func Columns(rows [][]string) string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		// Writing to a Builder cannot fail.
		_, _ = fmt.Fprintln(table, strings.TrimRight(strings.Join(row, "\t"), "\t"))
	}
	_ = table.Flush()
	return strings.TrimSuffix(out.String(), "\n")
}

// Age says how long ago something was, or gives the date once that is more than a week.
func Age(now, then time.Time) string {
	const day = 24 * time.Hour
	switch age := now.Sub(then); {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return fmt.Sprintf("%d min ago", age/time.Minute)
	case age < day:
		return fmt.Sprintf("%d h ago", age/time.Hour)
	case age < 7*day:
		return fmt.Sprintf("%d d ago", age/day)
	default:
		return then.Format(time.DateOnly)
	}
}

// label makes untrusted text fit for one row of a list.
func label(text string) string {
	start := fmt.Sprintf("%.*s", labelLength, strings.TrimSpace(text))
	return strings.Join(strings.Fields(termtext.Clean(start)), " ")
}

func dotted(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// word splits off the first word of a command's arguments.
func word(args string) (first, rest string) {
	end := strings.IndexFunc(args, unicode.IsSpace)
	if end < 0 {
		return args, ""
	}
	return args[:end], strings.TrimSpace(args[end:])
}
