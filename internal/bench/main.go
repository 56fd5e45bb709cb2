// Bench measures the real Heddle binary, beside any peers on PATH, and prints Markdown tables.
// docs/performance.md describes the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// The sections that compare programs against a scripted server, and those that time Heddle's features.
var (
	peerSections    = []string{"start", "idle", "stream", "size"}
	featureSections = []string{"resume", "tree", "file", "picker"}
	allSections     = slices.Concat(peerSections, featureSections, []string{"real"})
)

// bench is one run and its flags.
type bench struct {
	sections, peers []string
	repeat, long    int
	binary          string
	host, model     string
	typing          time.Duration
	// isolated is set in the copy of this program that runs in a network namespace.
	isolated bool
	// scratch is removed at the end.
	scratch string
}

func main() {
	b, err := parse(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err = b.run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func parse(args []string) (*bench, error) {
	b := &bench{}
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	only := flags.String("only", "", "the `sections` to run, with commas between: "+strings.Join(allSections, ","))
	peers := flags.String("peers", strings.Join(peerNames(), ","), "the `peers` to look for on PATH; empty for none")
	flags.IntVar(&b.repeat, "repeat", 5, "runs of each short measure, of which the median is shown")
	flags.IntVar(&b.long, "long", 1, "runs of each long measure: idle, stream and real")
	flags.StringVar(&b.binary, "binary", "", "measure this Heddle `file` instead of building one")
	flags.StringVar(&b.host, "real", "", "the `address` of a real Ollama, for the section real; its model gets unloaded")
	flags.StringVar(&b.model, "model", "", "the model to use with -real")
	flags.DurationVar(&b.typing, "typing", 15*time.Second, "how long the user types before sending, with -real")
	flags.BoolVar(&b.isolated, "isolated", false, "for internal use")
	_ = flags.Parse(args) // It exits on an error.

	split := func(list string) []string { return strings.FieldsFunc(list, func(r rune) bool { return r == ',' }) }
	b.sections, b.peers = split(*only), split(*peers)
	err := errors.Join(among("section", b.sections, allSections), among("peer", b.peers, peerNames()))
	switch {
	case err != nil:
		return nil, err
	case flags.NArg() > 0:
		return nil, fmt.Errorf("unexpected %q: choose sections with -only", flags.Arg(0))
	case b.repeat < 1 || b.long < 1:
		return nil, errors.New("-repeat and -long must be at least 1")
	case (b.host == "") != (b.model == "") || slices.Contains(b.sections, "real") && b.host == "":
		return nil, errors.New("the section real needs both -real and -model")
	}
	return b, nil
}

func among(what string, given, known []string) error {
	for _, name := range given {
		if !slices.Contains(known, name) {
			return fmt.Errorf("unknown %s %q: choose from %s", what, name, strings.Join(known, ", "))
		}
	}
	return nil
}

// wants reports whether any of the sections is to run.
func (b *bench) wants(sections ...string) bool {
	return len(b.sections) == 0 || slices.ContainsFunc(sections, func(s string) bool { return slices.Contains(b.sections, s) })
}

func (b *bench) run(ctx context.Context) error {
	scratch, err := os.MkdirTemp("", "heddle-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if b.scratch, err = filepath.EvalSymlinks(scratch); err != nil {
		return err
	}
	if err := b.build(ctx); err != nil {
		return err
	}
	if b.isolated {
		if err := raiseLoopback(); err != nil {
			return err
		}
		return b.compare(ctx)
	}
	fmt.Printf("%s/%s, %d cores, %s. Medians of %d runs, and of %d for idle, stream and real.\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), b.repeat, b.long)
	var failures []error
	if b.wants(peerSections...) {
		failures = append(failures, b.compareIsolated(ctx))
	}
	if b.wants(featureSections...) {
		failures = append(failures, b.features(ctx))
	}
	if b.wants("real") && b.host != "" {
		failures = append(failures, b.real(ctx))
	}
	return errors.Join(failures...)
}

// build compiles Heddle as a release does, unless a binary was given.
func (b *bench) build(ctx context.Context) (err error) {
	if b.binary != "" {
		b.binary, err = filepath.Abs(b.binary)
		return err
	}
	progress("building")
	b.binary = filepath.Join(b.scratch, "heddle")
	build := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-trimpath", "-ldflags=-s -w", "-o", b.binary, "heddle")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build Heddle; run this inside its source folder: %w\n%s", err, output)
	}
	return nil
}

// compareIsolated runs the comparison where peers cannot reach the network, as some look for updates regardless.
func (b *bench) compareIsolated(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	child := exec.CommandContext(ctx, self, append(os.Args[1:], "-isolated", "-binary", b.binary)...)
	child.Stdout, child.Stderr = os.Stdout, os.Stderr
	child.Cancel = func() error { return child.Process.Signal(os.Interrupt) }
	if err := startIsolated(child); err != nil {
		fmt.Printf("\nThe network was not cut off (%v), so peers may have looked for updates.\n", err)
		return b.compare(ctx)
	}
	return child.Wait()
}

func progress(format string, args ...any) { fmt.Fprintf(os.Stderr, "... "+format+"\n", args...) }

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
