package ollama

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"heddle/internal/chat"
)

const (
	maxLine      = 32 << 20
	maxErrorBody = 64 << 10
)

// errUnfinished means that a stream ended in good order, but before its last line.
var errUnfinished = errors.New("it ended without a last line")

// line is one line of a stream, which may carry an error instead of a value.
type line interface{ problem() string }

type errorLine struct {
	Error string `json:"error"`
}

func (l errorLine) problem() string { return l.Error }

// stream posts a request and hands each line of the answer to last, until that returns true.
//
// It stands in for the API client's own reader, which takes 8 MB for every stream, decodes each line twice,
// and reports a cut connection, garbage and an error line all alike.
func stream[L line](ctx context.Context, c *Client, path, model string, body any, last func(L) bool) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.server.URL.JoinPath(path).String(), bytes.NewReader(chat.JSON(body)))
	if err != nil {
		return c.server.Broken(ctx, err)
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := c.server.HTTP.Do(request)
	if err != nil {
		return c.server.Broken(ctx, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return c.server.Refused(response.StatusCode, errorText(response.Body), model)
	}
	lines := bufio.NewScanner(&pacedReader{Reader: response.Body})
	lines.Buffer(make([]byte, 32<<10), maxLine)
	for ctx.Err() == nil && lines.Scan() {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		var next L
		if err := json.Unmarshal(lines.Bytes(), &next); err != nil {
			return c.server.Broken(ctx, fmt.Errorf("a line could not be read: %w", err))
		}
		if next.problem() != "" {
			return c.server.Refused(0, next.problem(), model)
		}
		if last(next) {
			drain(response.Body, hangUp)
			return nil
		}
	}
	if lines.Err() != nil || ctx.Err() != nil {
		return c.server.Broken(ctx, lines.Err())
	}
	return errUnfinished
}

// drain waits a moment for the end of a body, which lets the next request use the same connection.
func drain(body io.Reader, hangUp func()) {
	const patience = 20 * time.Millisecond
	defer time.AfterFunc(patience, hangUp).Stop()
	_, _ = io.Copy(io.Discard, body)
}

// errorText returns the message in an error's body, which a proxy may have written instead of Ollama.
func errorText(body io.Reader) string {
	text, _ := io.ReadAll(io.LimitReader(body, maxErrorBody))
	var refusal errorLine
	if json.Unmarshal(text, &refusal) == nil && refusal.Error != "" {
		return refusal.Error
	}
	return strings.TrimSpace(string(text))
}
