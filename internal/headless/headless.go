// Package headless runs one turn without a screen: the answer goes to stdout and progress to stderr.
package headless

import (
	"context"
	"io"

	"heddle/agent"
)

// Agent is the part of an agent that a headless run drives.
type Agent interface {
	Run(ctx context.Context)
	Send(agent.Op)
	Events() <-chan agent.Event
}

// Options describe one run.
type Options struct {
	Open     agent.Open
	Settings agent.Settings
	Prompt   string
	// JSON replaces the answer and the progress by one JSON object a line on Stdout.
	JSON           bool
	Stdout, Stderr io.Writer
}

// printer shows a run in one of the two formats.
type printer interface {
	// event and done, which prints the last output, return the first error met in writing to stdout.
	event(agent.Event) error
	done(agent.TurnEnded) error
}

func newPrinter(options Options) printer {
	if options.JSON {
		return &jsonPrinter{out: options.Stdout, log: options.Stderr}
	}
	return &textPrinter{out: options.Stdout, log: options.Stderr}
}

// Run runs the agent for one turn, which ctx interrupts, and returns once the agent has shut down.
// Its error is about the output alone: a failed turn has been reported, and shows in the ending.
func Run(ctx context.Context, worker Agent, options Options) (agent.Ending, error) {
	running, stop := context.WithCancel(ctx)
	defer stop()
	worker.Send(options.Open)
	worker.Send(agent.Reconfigure{Settings: options.Settings})
	worker.Send(agent.Submit{Text: options.Prompt})
	go worker.Run(running)

	show := newPrinter(options)
	var end agent.TurnEnded
	for event := range worker.Events() {
		if show.event(event) != nil {
			stop() // Nobody reads the output any more.
		}
		if ended, ok := event.(agent.TurnEnded); ok {
			end = ended
			stop()
		}
	}
	if end.Ending == "" {
		end = unfinished(ctx, "The message was not sent.")
	}
	return end.Ending, show.done(end)
}

// Fail reports, in the format of the options, a run that broke off before its turn began.
func Fail(ctx context.Context, options Options, cause error) (agent.Ending, error) {
	end := unfinished(ctx, cause.Error())
	return end.Ending, newPrinter(options).done(end)
}

func unfinished(ctx context.Context, problem string) agent.TurnEnded {
	if ctx.Err() != nil {
		return agent.TurnEnded{Ending: agent.Interrupted}
	}
	return agent.TurnEnded{Ending: agent.Failed, Problem: problem}
}
