package cli

import (
	"bytes"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// loggedBytes is the most that the debug log keeps of one body.
const loggedBytes = 4 << 20

// debugTransport logs each exchange with the model server as JSON lines. It logs no header, and blanks out
// the request's key wherever else it turns up, such as in a server's refusal.
type debugTransport struct {
	next  http.RoundTripper
	log   *slog.Logger
	count atomic.Int64
}

func newDebugTransport(next http.RoundTripper, out io.Writer) *debugTransport {
	return &debugTransport{next: next, log: slog.New(slog.NewJSONHandler(out, nil))}
}

func (d *debugTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	log, start := d.log.With("exchange", d.count.Add(1)), time.Now()
	key := strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer ")
	hide := func(text string) string {
		if key == "" {
			return text
		}
		return strings.ReplaceAll(text, key, "(key)")
	}
	log.Info("request", "method", request.Method, "url", hide(request.URL.Redacted()), "body", hide(bodyOf(request)))
	response, err := d.next.RoundTrip(request)
	if err != nil {
		log.Info("failure", "ms", time.Since(start).Milliseconds(), "error", hide(err.Error()))
		return nil, err
	}
	waited := time.Since(start)
	body := &recordedBody{ReadCloser: response.Body}
	body.report = func(text string) {
		log.Info("response", "status", response.StatusCode, "firstByteMs", waited.Milliseconds(),
			"ms", time.Since(start).Milliseconds(), "body", hide(text))
	}
	response.Body = body
	return response, nil
}

// bodyOf copies a body that is held in memory. One that streams, such as a model's weights, is left out.
func bodyOf(request *http.Request) string {
	if request.GetBody == nil {
		return ""
	}
	body, err := request.GetBody()
	if err != nil {
		return ""
	}
	defer body.Close()
	data, _ := io.ReadAll(io.LimitReader(body, loggedBytes))
	return string(data)
}

// recordedBody reports what was read of it when it is closed, which another goroutine may do during a read.
type recordedBody struct {
	io.ReadCloser
	mutex  sync.Mutex
	seen   bytes.Buffer
	report func(text string)
}

func (b *recordedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.seen.Write(p[:min(n, loggedBytes-b.seen.Len())])
	return n, err
}

func (b *recordedBody) Close() error {
	b.mutex.Lock()
	if b.report != nil {
		b.report(b.seen.String())
		b.report = nil
	}
	b.mutex.Unlock()
	return b.ReadCloser.Close()
}
