package syntax

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

const interpreterTimeout = 10 * time.Second

const pythonCheck = `import sys
try: compile(sys.stdin.buffer.read(), "", "exec", dont_inherit=True)
except SyntaxError as e: print("fault", e.lineno or 1, e.msg)`

// ask has an interpreter parse content, and returns what it prints: nothing when it is not installed.
func ask(ctx context.Context, content []byte, program string, args ...string) string {
	ctx, cancel := context.WithTimeout(ctx, interpreterTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	// Away from the project, no version manager lets a file of the project's choose the program.
	cmd.Dir = string(os.PathSeparator)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "NODE_OPTIONS=") })
	cmd.Stdin, cmd.WaitDelay = bytes.NewReader(content), time.Second
	out, _ := cmd.CombinedOutput()
	return strings.ReplaceAll(string(out), "\r\n", "\n")
}

func checkPython(ctx context.Context, content []byte) fault {
	program := "python3"
	if _, err := exec.LookPath(program); err != nil {
		program = "python"
	}
	report, found := strings.CutPrefix(ask(ctx, content, program, "-I", "-S", "-W", "ignore", "-c", pythonCheck), "fault ")
	if !found {
		return fault{}
	}
	number, message, _ := strings.Cut(strings.TrimSpace(report), " ")
	line, _ := strconv.Atoi(number)
	return fault{line, message}
}

// checkJavaScript accepts a .js file that is either kind of module, and else trusts the parse that got further.
func checkJavaScript(ctx context.Context, extension string, content []byte) (worst fault) {
	kinds := map[string][]string{".js": {"module", "commonjs"}, ".mjs": {"module"}, ".cjs": {"commonjs"}}
	for _, kind := range kinds[extension] {
		out := ask(ctx, content, "node", "--check", "--input-type="+kind)
		_, place, _ := strings.Cut(out, "[stdin]:")
		_, message, found := strings.Cut(place, "\nSyntaxError: ")
		// JSX is common in .js files, and is not node's to judge.
		if !found || strings.HasPrefix(message, "Unexpected token '<'") {
			return fault{}
		}
		number, _, _ := strings.Cut(place, "\n")
		if line, _ := strconv.Atoi(number); line > worst.line {
			worst.line = line
			worst.message, _, _ = strings.Cut(message, "\n")
		}
	}
	return worst
}
