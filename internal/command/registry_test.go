package command

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"heddle/agent/window"
	"heddle/prompt"
)

func TestParseTellsCommandsFromMessagesAndSlips(t *testing.T) {
	commands := New(nil)
	cases := map[string]string{
		"/save":                       "save()",
		"  /EXIT\n":                   "quit()",
		"/compact  the\tparser \n":    "compact(the\tparser)",
		"/compact\nkeep a\nand b":     "compact(keep a\nand b)",
		"save":                        "message",
		"/":                           "message",
		"// a comment":                "message",
		"/etc/hosts is wrong":         "message",
		"/api returns 500":            "message",
		"/main.go fails":              "message",
		"/save/slot1 is a route":      "message",
		"/" + strings.Repeat("x", 99): "message",
		"/svae":                       "there is no command /svae; did you mean /save?",
		"/perm":                       "there is no command /perm; did you mean /permissions?",
		"/Tokns now":                  "there is no command /Tokns; did you mean /tokens?",
		"/xyzzy":                      "there is no command /xyzzy; /help lists them",
	}
	if runtime.GOOS != "windows" {
		cases["/usr is full"] = "message"
	}
	for line, want := range cases {
		got := "message"
		if command, args, err := commands.Parse(line); err != nil {
			got = err.Error()
		} else if command != nil {
			got = command.Names[0] + "(" + args + ")"
		}
		if got != want {
			t.Errorf("Parse(%q) gives %q, want %q", line, got, want)
		}
	}
}

func TestArgumentsArriveWhole(t *testing.T) {
	commands := New(nil)
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		if command, args, err := commands.Parse("/compact " + text); command == nil || err != nil || args != strings.TrimSpace(text) {
			t.Fatalf("got %v, %q, %v", command, args, err)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("/config set a b")
	f.Add("/usr/bin\xff")
	commands := New(nil)
	f.Fuzz(func(t *testing.T, line string) {
		command, _, err := commands.Parse(line)
		if (command != nil || err != nil) && !strings.HasPrefix(strings.TrimSpace(line), "/") {
			t.Errorf("%q was not taken for a message", line)
		}
	})
}

func TestNamesAndKeysAreUnique(t *testing.T) {
	seen := map[string]bool{}
	for _, command := range New(nil).List() {
		for _, trigger := range append([]string{command.Key}, command.Names...) {
			if trigger != "" && seen[trigger] {
				t.Errorf("%s is taken twice", trigger)
			}
			seen[trigger] = true
		}
	}
}

func TestHintsStayTiny(t *testing.T) {
	const budget = 100
	with, without := prompt.Compose(prompt.Input{Hints: Hints()}).System, prompt.Compose(prompt.Input{}).System
	if cost := window.Estimate(with) - window.Estimate(without); cost > budget || !strings.Contains(with, "/save keeps the chat") {
		t.Errorf("the hints cost an estimated %d tokens:\n%s", cost, with)
	}
	for _, command := range New(nil).List() {
		if !slices.Contains(strings.Fields(with), "/"+command.Names[0]) {
			t.Errorf("the model is not told of /%s", command.Names[0])
		}
	}
}

var update = flag.Bool("update", false, "rewrite the table in docs/commands.md")

func TestTheDocsListEveryCommand(t *testing.T) {
	const path, header = "../../docs/commands.md", "| Command | Key | During a turn | What it does |\n|---|---|---|---|\n"
	var table strings.Builder
	for _, command := range New(nil).List() {
		usage := strings.TrimSpace("/" + strings.Join(command.Names, "`, `/") + " " + strings.ReplaceAll(command.Args, "|", `\|`))
		midTurn := map[bool]string{true: "yes", false: "no"}[command.MidTurn]
		fmt.Fprintf(&table, "| `%s` | %s | %s | %s |\n", usage, command.Key, midTurn, command.Help)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	page := strings.ReplaceAll(string(data), "\r\n", "\n")
	before, rest, _ := strings.Cut(page, header)
	_, after, _ := strings.Cut(rest, "\n\n")
	want := before + header + table.String() + "\n" + after
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if page != want {
		t.Error("docs/commands.md is out of date; run: go test ./internal/command -update")
	}
}
