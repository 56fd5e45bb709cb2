// Screenshot drives the real binary through one turn on a pseudo-terminal, and saves the screen as an SVG.
// Run it from the repository's root. Without -host, the scripted test server plays the model.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/x/vt"

	"heddle/internal/e2e/terminal"
	"heddle/internal/ollamatest"
)

const columns, rows = 120, 35

func main() {
	out := flag.String("out", filepath.Join("docs", "screenshot.svg"), "the file to write")
	host := flag.String("host", "", "a real server to use instead of the scripted one")
	model := flag.String("model", "", "the model to use on -host")
	flag.Parse()
	if err := run(*out, *host, *model); err != nil {
		fmt.Fprintln(os.Stderr, "screenshot:", err)
		os.Exit(1)
	}
}

func run(out, host, model string) (err error) {
	scratch, err := os.MkdirTemp("", "heddle")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()

	caption := "Heddle with " + model
	if host == "" {
		server, err := ollamatest.New(script())
		if err != nil {
			return err
		}
		defer server.Stop()
		host, model, caption = server.URL, scriptedModel, "Heddle, with a scripted server playing the model"
	}
	heddle, err := prepare(scratch, host, model)
	if err != nil {
		return err
	}
	screen, err := terminal.Start(heddle, columns, rows)
	if err != nil {
		return err
	}
	defer screen.Close()
	if err := playTurn(screen, model); err != nil {
		return err
	}
	var picture string
	screen.Inspect(func(emulator *vt.Emulator) { picture = svg(emulator, caption) })
	return os.WriteFile(out, []byte(picture), 0o644)
}

// prepare builds Heddle and a small project, and returns the command that runs one in the other.
func prepare(scratch, host, model string) (*exec.Cmd, error) {
	binary, project := filepath.Join(scratch, "heddle"), filepath.Join(scratch, "retry")
	if output, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building Heddle: %w\n%s", err, output)
	}
	if err := os.CopyFS(project, projectFiles); err != nil {
		return nil, err
	}
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		return nil, err
	}
	heddle := exec.Command(binary, "--host", host, "--model", model, "--mode", "edits")
	heddle.Dir = project
	heddle.Env = []string{
		"HOME=" + filepath.Join(scratch, "home"), "PATH=" + os.Getenv("PATH"), "GOCACHE=" + strings.TrimSpace(string(cache)),
		"TERM=xterm-256color", "COLORTERM=truecolor",
	}
	return heddle, nil
}

// playTurn sends the request, allows the project's tests and nothing else, and ends with the edit in the pane.
func playTurn(screen *terminal.Terminal, model string) error {
	const question, working = "Waiting for you", "esc stop"
	screen.Timeout *= 10 // a real model may be slow
	if err := errors.Join(screen.WaitFor(model), screen.Type(request+terminal.Enter), screen.WaitFor("┃ "+request[:20])); err != nil {
		return err
	}
	for {
		var shown string
		err := screen.WaitUntil(func(now string) bool {
			shown = now
			return strings.Contains(now, "n  No") || strings.Contains(now, "f1 help") && !strings.Contains(now, working)
		})
		if err != nil {
			return err
		}
		if !strings.Contains(shown, question) {
			return errors.Join(screen.Type(terminal.Tab+terminal.Up), screen.WaitFor("› Tools", "esc back"))
		}
		if !onlyTests.MatchString(shown) {
			return fmt.Errorf("the model asked for something other than the tests:\n%s", shown)
		}
		answered := func(now string) bool { return !strings.Contains(now, question) }
		if err := errors.Join(screen.Type("y"), screen.WaitUntil(answered)); err != nil {
			return err
		}
	}
}
