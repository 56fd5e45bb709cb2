package main

import (
	"context"
	"fmt"

	"heddle/internal/ollamatest"
)

// feature is something that Heddle does, timed at a usual size and at ten times that.
type feature struct {
	section, title, unit string
	usual                int
	measures             []measure
	run                  func(trial, context.Context) error
}

// trial takes a feature's figures at one size.
type trial struct {
	*user
	samples
	server       *ollamatest.Server
	size, repeat int
}

func allFeatures() []feature {
	return []feature{
		{"resume", "A long conversation", "messages", 1000, []measure{firstFrame, keyPress, scroll, resize}, trial.resume},
		{"tree", "A large project", "files", 5000, []measure{search, ripgrep, searchRatio, listing, mention, firstCheckpoint, checkpoint, guidedAnswer, guidedRename}, trial.tree},
		{"file", "A large file", "MB", 1, []measure{reading, editing}, trial.file},
		{"picker", "Many conversations", "conversations", 200, []measure{picking}, trial.picker},
	}
}

// features prints a table for each feature.
func (b *bench) features(ctx context.Context) error {
	var failed failures
	for _, f := range allFeatures() {
		if !b.wants(f.section) {
			continue
		}
		var columns []column
		for _, size := range []int{f.usual, 10 * f.usual} {
			c := column{fmt.Sprintf("%d %s", size, f.unit), samples{}}
			failed.attempt(f.section+": "+c.name, func() error { return b.try(ctx, f, size, c.samples) })
			if ctx.Err() != nil {
				return ctx.Err()
			}
			columns = append(columns, c)
		}
		fmt.Print(markdown(f.title, grid(f.measures, columns, []string{"Growth"}, func(m measure) []string {
			usual, _ := columns[0].median(m)
			large, ok := columns[1].median(m)
			if !ok {
				return []string{"-"}
			}
			return []string{ratio(large, usual)}
		})))
	}
	return failed.err()
}

func (b *bench) try(ctx context.Context, f feature, size int, into samples) error {
	server, err := ollamatest.New(ollamatest.Options{})
	if err != nil {
		return err
	}
	defer server.Stop()
	u, err := b.newUser(ctx, heddle(b.binary), server.URL, ollamatest.ModelName)
	if err != nil {
		return err
	}
	return f.run(trial{u, into, server, size, b.repeat}, ctx)
}
