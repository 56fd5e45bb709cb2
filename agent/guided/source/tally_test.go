package source

import "testing"

func TestTally(t *testing.T) {
	const orders = "town,state,crates\nAyr,paid,2\nAyr,open,3.5\nRye,paid,4\n"
	for question, want := range map[string]string{
		"Sum the crates":                     "`crates` adds up to 9.5 over the 3 rows of `a.csv`.",
		"How many crates went to Ayr?":       "`crates` adds up to 5.5 over the 2 rows of `a.csv` where `town` is `Ayr`.",
		"What is the average of paid crates": "`crates` averages 3 over the 2 rows of `a.csv` where `state` is `paid`.",
		"How many are paid in Rye?":          "Rows of `a.csv` where `town` is `Rye` and `state` is `paid`: 1.",
		"Count the distinct towns":           "`town` has 2 different values in the 3 rows of `a.csv`.",
		"How many are not paid?":             "",
		"Total crates for Ayr and Rye":       "",
		"How many have 3 crates?":            "",
		"Total crates per town":              "",
		"Who runs the town?":                 "",
	} {
		if got := New("a.csv", orders).Tally(question); got != want {
			t.Errorf("%q: got %q, want %q", question, got, want)
		}
	}
}

func TestATableWithAnUnreadableRowIsNotTallied(t *testing.T) {
	if got := New("a.csv", "town,crates\nAyr,2\nRye\n").Tally("Sum the crates"); got != "" {
		t.Error(got)
	}
}
