package ollama

import (
	"io"
	"time"
)

// pacedReader lets a fast stream's tokens gather in the socket. Waking for each of them costs more CPU than
// showing them, and on one machine that CPU is the model's.
type pacedReader struct {
	io.Reader
	reads int
	// drained is when a read last found no backlog.
	drained time.Time
}

func (r *pacedReader) Read(buffer []byte) (int, error) {
	const (
		pace = 35 * time.Millisecond
		// The first tokens, and so every short reply, pass at once.
		unpacedReads = 50
		backlog      = 2048
	)
	if r.reads++; r.reads > unpacedReads {
		time.Sleep(time.Until(r.drained.Add(pace)))
	}
	n, err := r.Reader.Read(buffer)
	if n < min(backlog, len(buffer)) {
		r.drained = time.Now()
	}
	return n, err
}
