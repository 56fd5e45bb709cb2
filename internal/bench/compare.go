package main

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"heddle/internal/e2e/terminal"
	"heddle/internal/ollamatest"
)

const (
	// idleAfter lets start-up work end, and idleFor is how long the idle program is then watched.
	idleAfter, idleFor = 3 * time.Second, 10 * time.Second
	headlessTimeout    = 5 * time.Minute
)

var (
	toInput       = measure{"Exec to a usable input (ms)", 0, 0.5}
	oneShot       = measure{"Headless one-shot (ms)", 0, 0.5}
	idleMemory    = measure{"Idle memory (MiB)", 1, 0.5}
	streamCPU     = measure{"CPU for a 4,000-token reply (s)", 2, 0.25}
	streamMemory  = measure{"Peak memory in that stream (MiB)", 1, 0.5}
	idleCPU       = measure{"Idle CPU in 10 s (ms)", 0, 0}
	idleWakeUps   = measure{"Idle wake-ups in 10 s", 0, 0}
	installedSize = measure{"Installed size (MiB)", 1, 0.5}
	promptBytes   = measure{"Request for \"hi\" (bytes)", 0, 0.5}
)

// contest takes one program's figures against the scripted server.
type contest struct {
	*user
	samples
	server *server
}

// compare prints the table of Heddle beside its peers.
func (b *bench) compare(ctx context.Context) error {
	scripted, err := newServer()
	if err != nil {
		return err
	}
	defer scripted.Stop()
	var columns []column
	var failed failures
	for _, p := range b.programs(b.peers...) {
		u, err := b.newUser(ctx, p, scripted.URL, ollamatest.ModelName)
		if err != nil {
			return err
		}
		c := contest{u, samples{}, scripted}
		columns = append(columns, column{u.title(ctx), c.samples})
		failed.attempt(p.name+": first run", func() error { return contest{u, samples{}, scripted}.start(ctx) })
		for _, section := range []struct {
			name string
			runs int
			once func(context.Context) error
		}{{"start", b.repeat, c.start}, {"idle", b.long, c.idle}, {"stream", b.long, c.stream}, {"size", 1, c.size}} {
			if b.wants(section.name) {
				failed.attempt(p.name+": "+section.name, func() error { return times(section.runs, func() error { return section.once(ctx) }) })
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
		}
	}
	fmt.Print(markdown("Beside the peers, on a scripted server", comparison([]measure{
		toInput, oneShot, idleMemory, streamCPU, streamMemory, idleCPU, idleWakeUps, installedSize, promptBytes,
	}, columns)))
	return failed.err()
}

func (c contest) start(ctx context.Context) error {
	took, err := c.sayHi(ctx)
	if err != nil {
		return err
	}
	c.addTime(oneShot, took)
	return c.onScreen(ctx, func(_ *screen, ready time.Duration) error {
		c.addTime(toInput, ready)
		return nil
	})
}

func (c contest) sayHi(ctx context.Context) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, headlessTimeout)
	defer cancel()
	start := time.Now()
	output, err := c.ask(ctx, "hi").CombinedOutput()
	if err != nil || !bytes.Contains(output, []byte(shortReply)) {
		return 0, fmt.Errorf("no reply (%v): %s", err, output) //nolint:errorlint // The error may be nil.
	}
	return time.Since(start), nil
}

func (c contest) idle(ctx context.Context) error {
	return c.onScreen(ctx, func(s *screen, _ time.Duration) error {
		if err := pause(ctx, idleAfter); err != nil {
			return err
		}
		before, after, err := s.loadAround(func() error { return pause(ctx, idleFor) })
		if err != nil {
			return err
		}
		c.add(idleMemory, float64(before.resident)/1024)
		c.addTime(idleCPU, after.cpu-before.cpu)
		// A thread that ends takes its count with it.
		c.add(idleWakeUps, float64(max(after.wakeUps-before.wakeUps, 0)))
		return nil
	})
}

func (c contest) stream(ctx context.Context) error {
	return c.onScreen(ctx, func(s *screen, _ time.Duration) error {
		if err := s.compose(ctx, streamRequest, idleAfter); err != nil {
			return err
		}
		before, after, err := s.loadAround(func() error {
			if _, err := s.timeUntil(terminal.Enter, streamEnd); err != nil {
				return err
			}
			return pause(ctx, 2*time.Second) // The last half second of tokens and the final drawing count too.
		})
		if err != nil {
			return err
		}
		c.add(streamCPU, (after.cpu - before.cpu).Seconds())
		c.add(streamMemory, float64(after.peak)/1024)
		return nil
	})
}

func (s *screen) loadAround(work func() error) (before, after load, err error) {
	if before, err = measureLoad(s.process.Pid); err != nil {
		return before, after, err
	}
	if err = work(); err != nil {
		return before, after, err
	}
	after, err = measureLoad(s.process.Pid)
	return before, after, err
}

func (c contest) size(ctx context.Context) error {
	installed, err := c.installedBytes()
	if err != nil {
		return err
	}
	c.add(installedSize, float64(installed)/(1<<20))
	c.server.takeLargest()
	if _, err := c.sayHi(ctx); err != nil {
		return err
	}
	c.add(promptBytes, float64(c.server.takeLargest()))
	return nil
}
