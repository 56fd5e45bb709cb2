//go:build linux

package setup

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"heddle/internal/ollamatest"
)

func TestInstallAndStart(t *testing.T) {
	options, server := serving(t, ollamatest.Options{})
	server.Stop()
	options.Endpoint.Host = strings.Replace(server.URL, "127.0.0.1", "0.0.0.0", 1)
	programs := t.TempDir()
	t.Setenv("PATH", programs)
	expect := func(err error, words string) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Fatalf("got %v, want %q", err, words)
		}
	}
	_, err := Ensure(t.Context(), options, &user{})
	expect(err, installerPage)

	// The package manager installs an Ollama that only tells where it would listen.
	script := "#!/bin/sh\nPATH=/bin:/usr/bin\nmkdir -p \"$4/bin\"\nprintf '#!/bin/sh\\necho $1 on $OLLAMA_HOST' > \"$4/bin/ollama\"\nchmod +x \"$4/bin/ollama\"\n"
	if err := os.WriteFile(filepath.Join(programs, "micromamba"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	_, err = Ensure(t.Context(), options, &user{})
	expect(err, "conda-forge 'ollama=*=cpu*'")
	_, err = Ready(t.Context(), options, nil)
	expect(err, "not installed")
	_, err = Ensure(t.Context(), options, &user{answers: []bool{true}})
	expect(err, "stopped as it started (serve on "+strings.TrimPrefix(server.URL, "http://"))
}
