package main

import (
	"bytes"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"time"
)

// exchange is a request for the answer to the user's message, and its reply.
type exchange struct {
	body       []byte
	firstToken time.Time
	// done delivers the whole reply.
	done chan []byte
}

// relay stands between a program and a real server. It times the first token there, as programs show it in different ways.
type relay struct {
	*httptest.Server
	// answers delivers the first exchange once its first token has passed.
	answers chan *exchange
}

func newRelay(target *url.URL, message string) *relay {
	r := &relay{answers: make(chan *exchange, 1)}
	proxy := &httputil.ReverseProxy{
		Rewrite:       func(request *httputil.ProxyRequest) { request.SetURL(target) },
		FlushInterval: -1,
		// Programs are killed in the middle of a reply, which is no news.
		ErrorLog: log.New(io.Discard, "", 0),
	}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return
		}
		request.Body = io.NopCloser(bytes.NewReader(body))
		if asksForAnswer(body, message) {
			watched := &watcher{ResponseWriter: w, relay: r, exchange: &exchange{body: body, done: make(chan []byte, 1)}}
			defer func() { watched.exchange.done <- watched.reply }()
			w = watched
		}
		proxy.ServeHTTP(w, request)
	}))
	return r
}

// asksForAnswer is false of a warm-up, and of a request whose reply a schema constrains, which no user gets to read.
func asksForAnswer(body []byte, message string) bool {
	var request struct{ Format any }
	return bytes.Contains(body, []byte(message)) && json.Unmarshal(body, &request) == nil && request.Format == nil
}

// watcher notes a successful reply as it passes. Ollama sends nothing before the first token.
type watcher struct {
	http.ResponseWriter
	relay    *relay
	exchange *exchange
	status   int
	reply    []byte
}

func (w *watcher) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *watcher) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

func (w *watcher) Write(piece []byte) (int, error) {
	if w.status == http.StatusOK && w.exchange.firstToken.IsZero() {
		w.exchange.firstToken = time.Now()
		select {
		case w.relay.answers <- w.exchange:
		default:
		}
	}
	w.reply = append(w.reply, piece...)
	return w.ResponseWriter.Write(piece)
}
