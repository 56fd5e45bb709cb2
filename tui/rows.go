package tui

// paragraphs puts an empty row between the parts that have any rows.
func paragraphs(parts ...[]string) []string {
	var rows []string
	for _, part := range parts {
		if len(rows) > 0 && len(part) > 0 {
			rows = append(rows, "")
		}
		rows = append(rows, part...)
	}
	return rows
}

func lastRows(rows []string, n int) []string { return rows[max(len(rows)-n, 0):] }

// padded cuts or fills rows to exactly a height.
func padded(rows []string, height int) []string {
	if len(rows) >= height {
		return rows[:height]
	}
	return append(rows, make([]string, height-len(rows))...)
}

func indented(rows []string, columns int) []string {
	indent := spaces(columns)
	for i, row := range rows {
		if row != "" {
			rows[i] = indent + row
		}
	}
	return rows
}

// beside joins two columns of rows, the left one at a fixed width.
func beside(left []string, width int, between string, right []string) []string {
	height := max(len(left), len(right))
	left, right = padded(left, height), padded(right, height)
	for i := range left {
		left[i] = fit(left[i], width) + between + right[i]
	}
	return left
}
