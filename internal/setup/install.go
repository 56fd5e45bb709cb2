package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"heddle/internal/chat"
)

const installerPage = "https://ollama.com/download"

// installCommand returns the command of the first package manager that is present, or nil.
func (j *job) installCommand(ctx context.Context) []string {
	present := func(program string) bool { _, err := exec.LookPath(program); return err == nil }
	pacman := []string{"pacman", "-S", "--needed", "--noconfirm", "ollama"}
	// On Windows pacman is MSYS2's, which has no Ollama.
	arch := runtime.GOOS == "linux" && present("pacman")
	switch {
	case present("brew"):
		return []string{"brew", "install", "ollama"}
	case present("winget"):
		return []string{"winget", "install", "--exact", "--id", "Ollama.Ollama", "--accept-source-agreements", "--accept-package-agreements"}
	case arch && os.Geteuid() == 0:
		return pacman
	// The install has no terminal, so sudo could not ask for a password.
	case arch && exec.CommandContext(ctx, "sudo", "-n", "true").Run() == nil:
		return append([]string{"sudo", "-n"}, pacman...)
	}
	build := "ollama=*=cpu*"
	if present("nvidia-smi") {
		build = "ollama"
	}
	for _, conda := range []string{"micromamba", "mamba", "conda"} {
		if present(conda) {
			return []string{conda, "create", "--yes", "--prefix", j.condaPrefix(), "--override-channels", "--channel", "conda-forge", build}
		}
	}
	return nil
}

func (j *job) install(ctx context.Context) error {
	command := j.installCommand(ctx)
	if command == nil {
		fix := "Install it from " + installerPage
		if _, err := exec.LookPath("pacman"); err == nil {
			fix += " or with `sudo pacman -S ollama`"
		}
		return &chat.Failure{Fault: chat.Unreachable, Cause: "Ollama, which runs the models, is not installed.", Fix: fix + ", then start Heddle again."}
	}
	shown := commandLine(command)
	byHand := fmt.Sprintf("Run `%s` yourself or use the installer at %s, then start Heddle again.", shown, installerPage)
	if !j.user.Confirm(ctx, "Install Ollama?", "Heddle needs Ollama to run models, and it is not installed. This command installs it:\n\n"+shown) {
		return declined(ctx, &chat.Failure{Fault: chat.Unreachable, Cause: "Ollama is not installed.", Fix: byHand})
	}
	unlock, err := j.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if err := j.runInstaller(ctx, command); err != nil {
		return declined(ctx, &chat.Failure{Cause: fmt.Sprintf("Installing Ollama failed: %v.", err), Fix: byHand})
	}
	j.user.Say("Installed Ollama.")
	return nil
}

func (j *job) runInstaller(ctx context.Context, command []string) error {
	// Another Heddle may have installed it meanwhile.
	if _, found := j.program(); found {
		return nil
	}
	j.user.Progress("Installing Ollama", 0, 0)
	logPath := filepath.Join(j.DataDir, "install.log")
	installer := exec.CommandContext(ctx, command[0], command[1:]...)
	installer.Env, installer.WaitDelay = j.environment(), 5*time.Second
	installer.Cancel = func() error { return terminate(installer.Process) }
	exited, err := j.launch(installer, logPath)
	if err != nil {
		return err
	}
	if err := <-exited; err != nil {
		// Half an install would be taken for a whole one next time.
		if slices.Contains(command, j.condaPrefix()) {
			_ = os.RemoveAll(j.condaPrefix())
		}
		return fmt.Errorf("%w, after %q; see %s", err, lastLine(logPath), logPath)
	}
	if _, found := j.program(); !found {
		return errors.New("the command succeeded, but ollama is not on PATH")
	}
	return nil
}

// commandLine writes a command so that it can be pasted into a shell.
func commandLine(command []string) string {
	words := slices.Clone(command)
	for i, word := range words {
		switch {
		case !strings.ContainsAny(word, " \t\n*?$&|;<>()[]{}'\"`!#"):
		case runtime.GOOS == "windows":
			words[i] = `"` + word + `"`
		default:
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
