package repair

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"heddle/internal/chat"
)

// translate rewrites arguments that say in another agent's terms exactly what one of ours says.
func (m *mender) translate(args value) []member {
	members := slices.Clone(args.members)
	switch m.spec.Name {
	case chat.ReadFile:
		members = m.lineRange(members)
	case chat.Bash:
		if i := args.find("command cmd"); i >= 0 && members[i].kind == arrayKind {
			members[i].value = m.commandLine(members[i].value)
		}
		if i := args.find("timeoutms"); i >= 0 {
			if milliseconds, ok := whole(members[i].value); ok {
				m.note("timeout in seconds")
				members[i] = member{"timeout", integer((milliseconds + 999) / 1000)}
			}
		}
	case chat.SearchFiles:
		// JSON reads the word boundary \b as a backspace.
		if i := args.find("pattern " + argumentAliases["pattern"]); i >= 0 && strings.Contains(members[i].text, "\b") {
			m.note(`unescaped \b`)
			members[i].text = strings.ReplaceAll(members[i].text, "\b", `\b`)
		}
	}
	return members
}

// lineRange turns a last line into a number of lines.
func (m *mender) lineRange(members []member) []member {
	if i := object(members...).find("viewrange linerange"); i >= 0 && len(members[i].members) == 2 {
		ends := members[i].members
		members = slices.Replace(members, i, i+1, member{"offset", ends[0].value}, member{"end_line", ends[1].value})
	}
	args := object(members...)
	i := args.find("endline lineend toline lastline end")
	if i < 0 {
		return members
	}
	first := int64(1)
	if j := args.find("offset " + argumentAliases["offset"]); j >= 0 {
		first, _ = whole(members[j].value) // a bad offset is reported with the other types
	}
	const toTheEnd = -1
	switch last, ok := whole(members[i].value); {
	case ok && last == toTheEnd:
		return args.without(i).members
	case ok && last >= first:
		m.note("last line → limit")
		members[i] = member{"limit", integer(last - max(first, 1) + 1)}
	}
	return members
}

// commandLine joins an argument vector. It returns one that it cannot join as it was.
func (m *mender) commandLine(vector value) value {
	var words, quoted []string
	for _, item := range vector.members {
		word, err := syntax.Quote(item.text, syntax.LangBash)
		if err != nil || !item.isText() {
			return vector
		}
		words, quoted = append(words, item.text), append(quoted, word)
	}
	m.note("command as a list")
	switch {
	case len(words) == 1:
		return textOf(words[0])
	case len(words) == 3 && among(words[0], "bash sh /bin/bash /bin/sh") && among(words[1], "-c -lc"):
		return textOf(words[2])
	case len(words) == 0 || strings.Contains(words[0], " ") || slices.ContainsFunc(words, func(word string) bool { return among(word, "| && || ; > >> <") }):
		return vector
	}
	return textOf(strings.Join(quoted, " "))
}

func integer(n int64) value { return value{kind: numberKind, text: strconv.FormatInt(n, 10)} }
