package cli

import (
	"errors"
	"io"
	"os/exec"
	"strings"
	"testing"
	"time"
)

func TestTimeoutFlag(t *testing.T) {
	for text, want := range map[string]time.Duration{"90": 90 * time.Second, "1.5": 1500 * time.Millisecond, "5m": 5 * time.Minute, "0": 0, "-3s": 0, "NaN": 0, "soon": 0} {
		var got seconds
		if err := got.Set(text); time.Duration(got) != want || (err == nil) != (want > 0) {
			t.Errorf("%q gave %s, %v", text, &got, err)
		}
	}
}

func TestEvalWithoutASandboxNeedsLeave(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs sh")
	}
	for _, variable := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"} {
		t.Setenv(variable, t.TempDir())
	}
	t.Setenv("HEDDLE_SANDBOX", "none")
	t.Chdir(t.TempDir())
	run := func(more ...string) (string, error) {
		var out strings.Builder
		root := rootCommand()
		root.SetOut(&out)
		root.SetErr(io.Discard)
		root.SetArgs(append([]string{"eval", "--agent", "echo Marisol", "ask-text-notes"}, more...))
		err := root.ExecuteContext(t.Context())
		return out.String(), err
	}
	out, err := run()
	if refusal, _ := errors.AsType[exit](err); refusal.code != exitUsage || out != "" || !strings.Contains(err.Error(), "--unconfined") {
		t.Errorf("without the flag: %q, %v", out, err)
	}
	if out, err := run("--unconfined"); err != nil || !strings.Contains(out, "1 of 1 solved") {
		t.Errorf("with the flag: %q, %v", out, err)
	}
}
