package headless

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// InputLimit is the most bytes of piped input, well above what the largest window holds.
const InputLimit = 8 << 20

// Prompt joins the command line's text with the input, if that is a pipe or a file.
// Any other input, such as a terminal or a socket that a parent process left open, is not touched.
func Prompt(ctx context.Context, line string, input fs.File) (string, error) {
	piped, err := readPiped(ctx, input)
	if err != nil {
		return "", err
	}
	prompt := strings.TrimSpace(line)
	if strings.TrimSpace(piped) != "" {
		prompt = strings.Trim(prompt+"\n\n"+piped, "\n")
	}
	if prompt == "" {
		return "", errors.New(`there is no prompt; give one, as in: heddle run "explain main.go"`)
	}
	return prompt, nil
}

func readPiped(ctx context.Context, input fs.File) (string, error) {
	if !isPiped(input) {
		return "", nil
	}
	var data []byte
	read := make(chan error, 1)
	go func() {
		var err error
		data, err = io.ReadAll(io.LimitReader(input, InputLimit+1))
		read <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-read:
		if err != nil {
			return "", fmt.Errorf("cannot read the piped input: %w", err)
		}
	}
	if len(data) > InputLimit {
		return "", fmt.Errorf("the piped input is over %d MiB; save it to a file and name that in the prompt", InputLimit>>20)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return "", errors.New("the piped input is not text; attach an image by naming it in the prompt, as in @shot.png")
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n"), nil
}

func isPiped(input fs.File) bool {
	info, err := input.Stat()
	return err == nil && (info.Mode().IsRegular() || info.Mode()&fs.ModeNamedPipe != 0)
}
