package main

import (
	"regexp"
	"strings"
	"testing/fstest"

	"heddle/internal/chat"
	"heddle/internal/ollamatest"
)

const (
	scriptedModel = "scripted"
	request       = "TestDelay fails: the back-off grows without limit. Cap it at MaxDelay."
)

// onlyTests matches an approval whose command is a plain run of the tests.
var onlyTests = regexp.MustCompile(`Waiting for you.*\n(│.*\w.*\n)+│ +│\n│ go test( \./\.\.\.)? +│\n│ +│\n│ › y`)

var projectFiles = fstest.MapFS{
	"go.mod": {Data: []byte("module retry\n\ngo 1.22\n")},
	"delay.go": {Data: []byte(`package retry

import "time"

const MaxDelay = time.Minute

// Delay is the wait before an attempt.
func Delay(try int) time.Duration {
	return time.Second << try
}
`)},
	"delay_test.go": {Data: []byte(`package retry

import "testing"

func TestDelay(t *testing.T) {
	for try := range 100 {
		if d := Delay(try); d <= 0 || d > MaxDelay {
			t.Fatalf("Delay(%d) = %v", try, d)
		}
	}
}
`)},
}

func script() ollamatest.Options {
	model := ollamatest.DefaultModel()
	model.Name = scriptedModel
	search := ollamatest.Call(chat.SearchFiles, `{"pattern":"MaxDelay"}`)
	search.Thinking = "I should find where the delay is computed, and read it before I change it."
	edit := ollamatest.Call(chat.EditFile, `{"path":"delay.go","old_string":"\treturn time.Second << try",`+
		`"new_string":"\ttry = min(try, 6)\n\twait := time.Second << try\n\treturn min(wait, MaxDelay)"}`)
	edit.Text = "`Delay` doubles for ever, and the shift **overflows** from attempt 34 on. Both need a cap."
	answer := "The back-off now stops at `MaxDelay`:\n\n" +
		"```go\ntry = min(try, 6)\nwait := time.Second << try\nreturn min(wait, MaxDelay)\n```\n\n" +
		"- **Edited** `delay.go`\n- **Checked** with `go test ./...`, which passes"
	return ollamatest.Options{Models: []ollamatest.Model{model}, Steps: []ollamatest.Step{
		search, ollamatest.Call(chat.ReadFile, `{"path":"delay.go"}`), edit,
		ollamatest.Call(chat.Bash, `{"command":"go test ./..."}`),
		{Chunks: strings.SplitAfter(answer, " "), Rate: 40},
	}}
}
