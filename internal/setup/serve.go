package setup

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"heddle/internal/chat"
	"heddle/internal/child"
)

var errNotInstalled = &chat.Failure{Fault: chat.Unreachable, Cause: "Ollama is not running, and it is not installed.", Fix: "Run `heddle setup`."}

// startable reports whether a plain `ollama serve` on this machine would answer at the configured address.
func (j *job) startable() bool {
	if j.ollama == nil || j.ollama.Remote() {
		return false
	}
	address := j.ollama.Address()
	return address.Scheme == "http" && address.Path == ""
}

func (j *job) condaPrefix() string { return filepath.Join(j.DataDir, "ollama") }

// program finds Ollama: on PATH, in Heddle's own install, or where its installer puts it without changing PATH for a running shell.
func (j *job) program() (string, bool) {
	places := []string{"ollama", filepath.Join(j.condaPrefix(), "bin", "ollama")}
	switch runtime.GOOS {
	case "darwin":
		places = append(places, "/Applications/Ollama.app/Contents/Resources/ollama")
	case "windows":
		places = append(places,
			filepath.Join(j.condaPrefix(), "Library", "bin", "ollama"),
			filepath.Join(os.Getenv("LOCALAPPDATA"), "Programs", "Ollama", "ollama"))
	}
	for _, place := range places {
		if path, err := exec.LookPath(place); err == nil && filepath.IsAbs(path) {
			return path, true
		}
	}
	return "", false
}

// start runs a server that outlives Heddle, and waits until it answers.
func (j *job) start(ctx context.Context) error {
	program, found := j.program()
	if !found {
		return errNotInstalled
	}
	j.user.Progress("Starting Ollama", 0, 0)
	unlock, err := j.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	// Another Heddle may have started it meanwhile.
	if j.answers(ctx) {
		return nil
	}
	logPath := filepath.Join(j.DataDir, "ollama.log")
	server := exec.Command(program, "serve")
	server.Env = append(j.environment(), "OLLAMA_HOST="+j.listenAddress())
	exited, err := j.launch(server, logPath)
	if err != nil {
		return &chat.Failure{Cause: fmt.Sprintf("Ollama could not be started (%v).", err), Fix: "Run `ollama serve` yourself."}
	}
	deadline := time.After(2 * patience)
	for !j.answers(ctx) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-exited:
			return &chat.Failure{Cause: fmt.Sprintf("Ollama stopped as it started (%s).", lastLine(logPath)), Fix: "Its log is " + logPath + "."}
		case <-deadline:
			return &chat.Failure{Cause: "Ollama was started but does not answer.", Fix: "Its log is " + logPath + "."}
		case <-time.After(25 * time.Millisecond):
		}
	}
	j.user.Say(fmt.Sprintf("Started Ollama at %s (process %d). It keeps running after Heddle quits; its log is %s.",
		j.address(), server.Process.Pid, logPath))
	return nil
}

// listenAddress is always on loopback: startable has checked the host, and 0.0.0.0 was turned into 127.0.0.1.
func (j *job) listenAddress() string {
	address := j.ollama.Address()
	host := address.Hostname()
	if net.ParseIP(host) == nil {
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, cmp.Or(address.Port(), "80"))
}

// environment is Heddle's own without the API key.
func (j *job) environment() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return j.Endpoint.KeyVariable != "" && strings.HasPrefix(variable, j.Endpoint.KeyVariable+"=")
	})
}

func (j *job) answers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	_, err := j.ollama.Version(ctx)
	return err == nil
}

// launch starts a program away from the terminal and the project, with its output in a fresh log. The channel gets how it ended.
func (j *job) launch(program *exec.Cmd, logPath string) (<-chan error, error) {
	log, err := os.OpenFile(logPath, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	program.Dir, program.Stdout, program.Stderr, program.SysProcAttr = j.DataDir, log, log, child.Detached()
	if err := program.Start(); err != nil {
		return nil, err
	}
	exited := make(chan error, 1)
	go func() { exited <- program.Wait() }()
	return exited, nil
}

// lock keeps two Heddles from starting, installing or downloading at once. It makes the data folder.
func (j *job) lock(ctx context.Context) (unlock func(), err error) {
	lock, held := flock.New(filepath.Join(j.DataDir, "setup.lock")), false
	if err = os.MkdirAll(j.DataDir, 0o700); err == nil {
		held, err = lock.TryLock()
	}
	if err == nil && !held {
		j.user.Progress("Waiting for another Heddle's setup", 0, 0)
		_, err = lock.TryLockContext(ctx, 100*time.Millisecond)
	}
	if err != nil {
		return nil, declined(ctx, j.storageFailure(err))
	}
	return func() { _ = lock.Unlock() }, nil
}

func (j *job) storageFailure(err error) error {
	return &chat.Failure{
		Cause: fmt.Sprintf("Heddle cannot write to its data folder (%v).", err),
		Fix:   fmt.Sprintf("Free some space for %s, or set XDG_DATA_HOME to a folder that has it.", j.DataDir),
	}
}

func lastLine(path string) string {
	log, _ := os.ReadFile(path)
	text := strings.TrimSpace(string(log))
	return cmp.Or(strings.TrimSpace(text[strings.LastIndexAny(text, "\r\n")+1:]), "it printed nothing")
}
