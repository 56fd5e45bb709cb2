package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"heddle/internal/ollamatest"
)

const (
	streamTokens, streamRate = 4000, 200
	// streamRequest asks for the long reply, which has streamEnd near its end. Anything else gets shortReply.
	streamRequest = "explain the whole design"
	streamEnd     = "Finis"
	shortReply    = "Greetings"
)

// server is the scripted server that all programs are compared on.
type server struct {
	*ollamatest.Server
	mutex   sync.Mutex
	largest int
}

func newServer() (*server, error) {
	s := &server{}
	var err error
	s.Server, err = ollamatest.New(ollamatest.Options{
		IgnoreWindow: true,
		Respond:      func(request ollamatest.Request) ollamatest.Step { return s.reply(request.Body) },
	})
	if err != nil {
		return nil, err
	}
	s.Handle("POST /v1/responses", s.responses)
	return s, nil
}

func (s *server) reply(body []byte) ollamatest.Step {
	s.mutex.Lock()
	s.largest = max(s.largest, len(body))
	s.mutex.Unlock()
	// Some peers also ask for a title for the conversation, quoting the message.
	var request struct{ Tools []json.RawMessage }
	forTitle := json.Unmarshal(body, &request) != nil || len(request.Tools) == 0 || bytes.Contains(body, []byte("single-line task title"))
	if forTitle || !bytes.Contains(body, []byte(streamRequest)) {
		return ollamatest.Step{Chunks: []string{shortReply}}
	}
	// The mark opens the last paragraph, because crush does not scroll to a reply's very last words.
	const tail = 90
	return ollamatest.Step{Chunks: slices.Concat(prose(1, streamTokens-tail-1), []string{"\n\n" + streamEnd}, prose(2, tail)), Rate: streamRate}
}

// takeLargest returns the size of the largest request since the last call.
func (s *server) takeLargest() (size int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	size, s.largest = s.largest, 0
	return size
}

// responses speaks as much of OpenAI's Responses API as codex needs for a text reply.
func (s *server) responses(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	step := s.reply(body)
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(kind, fields string, texts ...any) {
		fmt.Fprintf(w, "event: response.%[1]s\ndata: {\"type\":\"response.%[1]s\",%s}\n\n", kind, fmt.Sprintf(fields, texts...))
		_ = http.NewResponseController(w).Flush() // A client that has left shows in the context.
	}
	const item = `"output_index":0,"item":{"type":"message","id":"m","role":"assistant","content":[%s]}`
	send("created", `"response":{"id":"r"}`)
	send("output_item.added", item, "")
	start := time.Now()
	for i, chunk := range step.Chunks {
		if pause(r.Context(), time.Until(start.Add(time.Duration(i)*time.Second/streamRate))) != nil {
			return
		}
		send("output_text.delta", `"item_id":"m","output_index":0,"content_index":0,"delta":%q`, chunk)
	}
	send("output_item.done", item, fmt.Sprintf(`{"type":"output_text","text":%q}`, strings.Join(step.Chunks, "")))
	send("completed", `"response":{"id":"r","status":"completed"}`)
}

// prose returns tokens of Markdown such as a model writes: headings, paragraphs, lists and Go code. A seed fixes them.
func prose(seed uint64, tokens int) []string {
	random := rand.New(rand.NewPCG(seed, 0))
	words := strings.Fields("buffer request parser index cache token reader limit value field error batch path result " +
		"state event queue lock frame entry offset width table count line block store window cursor handle")
	// Each | parts two tokens, and each _ becomes a random word.
	const shape = "##| _| and| _|\n\n|The| **|_|**| takes| each| _| from| `|_|`| and| checks| its| _|,| so| that| no| _| is| lost|" +
		" when| the| *|_|*| runs| ahead| of| the| _|.|\n\n|-| keep| the| _| small|\n|-| free| the| _| early|\n|-| log| each| _|\n\n|" +
		"```|go|\n|func| _|(|_| []|string|)| error| {|\n|\tfor| i| :=| range| _| {|\n|\t\tif| err| :=| _|(i|);| err| !=| nil| {|\n|" +
		"\t\t\treturn| err|\n|\t\t}|\n|\t}|\n|\treturn| nil|\n|}|\n|```|\n\n"
	section := strings.Split(shape, "|")
	chunks := make([]string, tokens)
	for i := range chunks {
		token := section[i%len(section)]
		// The rest is a plain paragraph, so that no code fence stays open.
		if i >= tokens-tokens%len(section) {
			token = " _"
		}
		chunks[i] = strings.Replace(token, "_", words[random.IntN(len(words))], 1)
	}
	return chunks
}
