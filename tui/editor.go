package tui

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	tea "charm.land/bubbletea/v2"
)

// editInEditor hands the terminal to the user's editor, and puts what they save into the input.
func editInEditor(text string) tea.Cmd {
	return func() tea.Msg {
		file, err := os.CreateTemp("", "heddle-*.md")
		if err != nil {
			return editorFailed(err)
		}
		_, err = file.WriteString(text)
		if err = errors.Join(err, file.Close()); err != nil {
			_ = os.Remove(file.Name())
			return editorFailed(err)
		}
		return tea.ExecProcess(editorCommand(file.Name()), func(err error) tea.Msg {
			return edited(file.Name(), err)
		})()
	}
}

func editorCommand(path string) *exec.Cmd {
	editor := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")))
	if runtime.GOOS == "windows" {
		words := append(strings.Fields(cmp.Or(editor, "notepad")), path)
		return exec.Command(words[0], words[1:]...)
	}
	// As git does, let the shell read the variable, which may hold quotes and flags.
	return exec.Command("sh", "-c", cmp.Or(editor, "vi")+` "$1"`, "editor", path)
}

func edited(path string, err error) tea.Msg {
	defer func() { _ = os.Remove(path) }()
	if err != nil {
		return editorFailed(err)
	}
	saved, err := os.ReadFile(path)
	if err != nil {
		return editorFailed(err)
	}
	text := strings.ReplaceAll(strings.TrimPrefix(string(saved), "\ufeff"), "\r\n", "\n")
	return recalled(strings.TrimRight(text, "\n"))
}

func editorFailed(err error) tea.Msg {
	return problem(fmt.Sprintf("The editor failed (%v), so your text is unchanged. Check VISUAL or EDITOR.", err))
}
