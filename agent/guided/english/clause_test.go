package english

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestClauses(t *testing.T) {
	names := map[Kind]string{stating: "state", Wishing: "wish", Requesting: "request", Forbidding: "forbid", Changing: "change", Running: "run", Asking: "ask"}
	for request, want := range map[string]string{
		"Write count.js, which prints the total":                 "change",
		"In a.py, add and export a function":                     "change",
		"It is slow, which file sets the delay?":                 "ask",
		"Add a host with a user and Port 22":                     "change",
		"Add f(a, b) that logs x, and add it to the README":      "change change",
		"It should read a.txt and write b.txt":                   "wish",
		"Rename a to b and make sure the project still builds":   "change run",
		"Give Stats a Reset method. Give me the file.":           "change ask",
		"a.py is broken, don't touch the tests":                  "state forbid",
		"Abs returns negative numbers unchanged. The rest stays": "state forbid",
		"Scale the worker to 6":                                  "request",
		"use wc to count the lines":                              "run",
		"`make size` and show me":                                "run ask",
		"Running it gives an error":                              "state",
	} {
		var got []string
		for _, c := range Clauses(request) {
			got = append(got, names[c.Kind])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: %v, want %s", request, got, want)
		}
	}
}

func TestClausesLoseNoWord(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"add ", "run it", ", ", " and ", " then ", ". ", "`a, b`", "(x, y)", "tell me ", "界", ": ", "don't "})
	rapid.Check(t, func(t *rapid.T) {
		request := "fix " + strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "")
		var whole strings.Builder
		for _, c := range Clauses(request) {
			whole.WriteString(c.Joint + c.Text)
		}
		if strings.Join(strings.Fields(whole.String()), "") != strings.Join(strings.Fields(request), "") {
			t.Fatalf("%q became %q", request, whole.String())
		}
	})
}

func TestRequestedName(t *testing.T) {
	for request, want := range map[string]string{
		"Add half(x)":               "half",
		"Add a helper called shout": "shout",
		"Add a count_rows method. The table is called rows.": "count_rows",
		"Add a cache key function for teams, TeamKey, here":  "TeamKey",
		`Create index.js so that require("./a") works`:       "",
		"Add a small helper function":                        "",
	} {
		if got := RequestedName(request); got != want {
			t.Errorf("%q: %q, want %q", request, got, want)
		}
	}
}
