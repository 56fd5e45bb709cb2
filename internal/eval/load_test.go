package eval

import (
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
)

func TestBadTasksAreNamed(t *testing.T) {
	const head = "request: x\ncheck: 'true'\n"
	for text, want := range map[string]string{
		"":                                 "no `request:`",
		"request: x":                       "nothing judges it",
		head + "anwser: [a]":               "anwser",
		head + "answer: ['(']":             "missing closing )",
		head + "changes: {'[': ''}":        "syntax error in pattern",
		head + "-- ../up --\n":             "not a plain path",
		head + "-- check: /etc/x --\n":     "not a plain path",
		head + "-- .git/config --\n":       "not a plain path",
		head + "-- a --\n-- b --\n-- a --": "appears twice",
	} {
		_, err := loadAll(fstest.MapFS{"mine/bad.txtar": {Data: []byte(text)}})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "mine/bad.txtar") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	if _, err := loadAll(fstest.MapFS{"notes.md": {}, "._a.txtar": {}}); err == nil || !strings.Contains(err.Error(), "no tasks") {
		t.Errorf("a folder without tasks: %v", err)
	}
}

func TestTaskSavedOnWindows(t *testing.T) {
	if got, want := parsed(t, "\ufeff"+strings.ReplaceAll(sample, "\n", "\r\n")), parsed(t, sample); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestSelect(t *testing.T) {
	tasks := []Task{{Name: "sum", Set: "a", Language: "go"}, {Name: "logo", Set: "a", Kind: "fix"}, {Name: "sums", Set: "b"}}
	for _, c := range []struct{ set, filters, want string }{
		{"", "", "sum, logo, sums"},
		{"b", "", "sums"},
		{"", "Go", "sum"},
		{"", "sums fix log", "logo, sums"},
		{"c", "", `there is no set "c" (sets: a, b)`},
		{"a", "sum sums", `no task matches "sums": give part of a name, a kind (fix) or a language (go)`},
	} {
		chosen, err := Select(tasks, c.set, strings.Fields(c.filters))
		got := distinct(chosen, func(task Task) string { return task.Name })
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func FuzzParseTask(f *testing.F) {
	f.Add(sample, "port 9")
	f.Fuzz(func(t *testing.T, text, answer string) {
		task, err := parseTask([]byte(text))
		if err != nil {
			return
		}
		judgeAnswer(&task, answer)
		for name, content := range task.Files {
			if harm := damage(content, append([]byte{}, content...), task.loose(name)); harm != "" {
				t.Errorf("%s is untouched, yet %s", name, harm)
			}
		}
	})
}
