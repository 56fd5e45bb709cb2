package mcp

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"heddle/internal/child"
)

const maxComplaint = 400

// wire is the way to a server.
type wire struct {
	transport sdk.Transport
	// hangUp tells a local server to end.
	hangUp func()
	// close frees everything, and adds what the server last said to the cause.
	close func(cause error) error
}

func dial(server Server, project string, hidden []string) (wire, error) {
	if server.URL == "" {
		return launch(server, project, hidden)
	}
	address, err := url.Parse(server.URL)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return wire{}, errors.New("url must start with http:// or https://")
	}
	client := &http.Client{Transport: sameOrigin{address, server.Headers}}
	return wire{
		transport: &sdk.StreamableClientTransport{Endpoint: server.URL, HTTPClient: client},
		hangUp:    func() {},
		close:     server.withoutURL,
	}, nil
}

// withoutURL takes the address out of an error, since it may hold a key.
func (s Server) withoutURL(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	if s.URL == "" {
		return err
	}
	return errors.New(strings.ReplaceAll(err.Error(), s.URL, "url"))
}

// sameOrigin adds the headers, and follows no redirect to a server that the user did not name.
type sameOrigin struct {
	origin  *url.URL
	headers map[string]string
}

func (s sameOrigin) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme != s.origin.Scheme || request.URL.Host != s.origin.Host {
		return nil, fmt.Errorf("it redirects to %s://%s; set url to that if you trust it", request.URL.Scheme, request.URL.Host)
	}
	request = request.Clone(request.Context())
	for name, value := range s.headers {
		request.Header.Set(name, value)
	}
	return http.DefaultTransport.RoundTrip(request)
}

func launch(server Server, project string, hidden []string) (wire, error) {
	dir := server.Cwd
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(project, dir)
	}
	cmd := child.Command(dir, hidden, server.Command, server.Args...)
	for name, value := range server.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	stdin, toServer, errIn := os.Pipe()
	fromServer, stdout, errOut := os.Pipe()
	complaints, stderr, errErr := os.Pipe()
	defer closeAll(stdin, stdout, stderr)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr
	var family *child.Family
	err := cmp.Or(errIn, errOut, errErr)
	if err == nil {
		family, err = child.Start(cmd)
	}
	if err != nil {
		closeAll(toServer, fromServer, complaints)
		return wire{}, err
	}
	said := make(chan string, 1)
	drained := make(chan struct{})
	go func() {
		said <- lastWords(complaints)
		close(drained)
	}()
	return wire{
		transport: &sdk.IOTransport{Reader: messagesOnly(fromServer), Writer: toServer},
		hangUp:    func() { closeAll(toServer) },
		close: func(cause error) error {
			closeAll(toServer)
			pause(family.Exited)
			family.Terminate()
			pause(family.Exited)
			family.Kill()
			pause(drained)
			closeAll(fromServer, complaints)
			if words := <-said; words != "" {
				return fmt.Errorf("%w. It said: %s", cause, words)
			}
			return cause
		},
	}, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

// lastWords reads to the end and returns the last of it, on one line.
func lastWords(stream io.Reader) string {
	var kept []byte
	for buffer := make([]byte, 4096); ; {
		size, err := stream.Read(buffer)
		kept = append(kept[max(0, len(kept)-maxComplaint):], buffer[:size]...)
		if err != nil {
			return strings.Join(strings.Fields(string(kept[max(0, len(kept)-maxComplaint):])), " ")
		}
	}
}

// messages reads a server's output without the banners and logs that many print between their messages.
type messages struct {
	io.Closer
	lines             *bufio.Reader
	pending           []byte
	midLine, skipping bool
}

func messagesOnly(stream io.ReadCloser) io.ReadCloser {
	return &messages{Closer: stream, lines: bufio.NewReader(stream)}
}

func (m *messages) Read(into []byte) (int, error) {
	for len(m.pending) == 0 {
		piece, err := m.lines.ReadSlice('\n')
		if len(piece) == 0 {
			return 0, err
		}
		if !m.midLine {
			m.skipping = piece[0] != '{'
		}
		if m.midLine = errors.Is(err, bufio.ErrBufferFull); !m.skipping {
			m.pending = piece
		}
	}
	size := copy(into, m.pending)
	m.pending = m.pending[size:]
	return size, nil
}
