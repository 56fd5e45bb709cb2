// Package cli is the command line. It reads the flags and wires the other packages together.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"
)

// The exit codes besides 0.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// shutdownLimit is how long a signal leaves for stopping commands and closing the log.
const shutdownLimit = 10 * time.Second

// version is set when a release is built.
var version string

// exit is an error with its exit code. Without a cause, all has been said already.
type exit struct {
	code  int
	cause error
}

func (e exit) Error() string {
	if e.cause == nil {
		return ""
	}
	return e.cause.Error()
}

func (e exit) Unwrap() error { return e.cause }

// usage marks an error, if there is one, as a fault of the command line or the config.
func usage(err error) error {
	if err == nil {
		return nil
	}
	return exit{exitUsage, err}
}

// Main runs the command line and returns the exit code.
func Main() int {
	ctx, stop := untilSignal()
	defer stop()
	// Cobra's own errors, which are all about usage, come before any command starts.
	started := false
	root := rootCommand()
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case ctx.Err() != nil:
		return exitInterrupted
	case err == nil:
		return 0
	case !started && cmd == root:
		err = usage(fmt.Errorf("%w\nRun `heddle --help` for usage, or `heddle run PROMPT` to send a prompt", err))
	case !started:
		err = usage(fmt.Errorf("%w\nRun `%s --help` for usage", err, cmd.CommandPath()))
	}
	if text := err.Error(); text != "" {
		remark("heddle: " + text)
	}
	if known, ok := errors.AsType[exit](err); ok {
		return known.code
	}
	return exitFailed
}

// untilSignal returns a context that a signal ends. Further signals are ignored, so that none cuts the clean-up short.
func untilSignal() (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	// A closed stdout then fails a write instead of killing Heddle and orphaning its commands.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	disarm := context.AfterFunc(ctx, func() {
		time.Sleep(shutdownLimit)
		os.Exit(exitInterrupted)
	})
	return ctx, func() { disarm(); stop() }
}

func rootCommand() *cobra.Command {
	flags := &flags{}
	root := screenCommand(flags)
	root.Version, root.SilenceErrors, root.SilenceUsage = buildVersion(), true, true
	root.SetVersionTemplate("heddle {{.Version}}\n")
	flags.register(root)
	root.AddCommand(runCommand(flags), promptCommand(flags), setupCommand(flags), doctorCommand(flags), evalCommand(flags), sessionsCommand())
	return root
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}
