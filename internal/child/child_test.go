//go:build unix

package child

import (
	"context"
	"io"
	"os"
	"testing"
)

func TestRunLeavesNothingRunning(t *testing.T) {
	for script, cancelled := range map[string]bool{"sleep 3600 & echo": false, "sleep 3600 & echo; wait": true} {
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		defer reader.Close()
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		if cancelled {
			go func() {
				_, _ = reader.Read(make([]byte, 1))
				cancel()
			}()
		}
		cmd := Command(t.TempDir(), nil, "sh", "-c", script)
		cmd.Stdout = writer
		if err := Run(ctx, cmd); (err != nil) != cancelled {
			t.Errorf("%q ended with %v", script, err)
		}
		writer.Close()
		// The pipe ends only once sleep, which holds it too, is gone.
		if _, err := io.ReadAll(reader); err != nil {
			t.Error(err)
		}
	}
}
