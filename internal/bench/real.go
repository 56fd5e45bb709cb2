package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"heddle/agent/ollama"
	"heddle/internal/chat"
	"heddle/internal/e2e/terminal"
)

const (
	shortQuestion = "what is a mutex for?"
	longQuestion  = "explain at length how a hash table works, and how it deals with collisions"
	// realTimeout bounds one measurement on a real model.
	realTimeout = 10 * time.Minute
)

var (
	coldToken  = measure{"First token, cold, headless (s)", 2, 0.5}
	typedToken = measure{"First token in the TUI, after typing (s)", 2, 0.1}
	tokenRate  = measure{name: "Tokens a second", decimals: 2}
)

// realServer takes figures on a real Ollama.
type realServer struct {
	*bench
	client *ollama.Client
	url    *url.URL
}

// real prints the tables of time to the first token, and of what the screen costs the model.
func (b *bench) real(ctx context.Context) error {
	client, err := ollama.New(chat.Endpoint{Provider: chat.Ollama, Host: b.host}, nil)
	if err != nil {
		return err
	}
	model, err := client.Describe(ctx, b.model)
	if err != nil {
		return err
	}
	address, err := url.Parse(model.Host)
	if err != nil {
		return err
	}
	r := realServer{b, client, address}
	var columns []column
	var failed failures
	for _, p := range b.programs("pi") {
		c := column{p.name, samples{}}
		columns = append(columns, c)
		failed.attempt(p.name+": first token, headless", r.measuring(ctx, p, shortQuestion, c.coldStart))
		failed.attempt(p.name+": first token, typed", r.measuring(ctx, p, shortQuestion, func(ctx context.Context, u *user, via *relay) error {
			return r.send(ctx, u, via, shortQuestion, func(sent time.Time, answer *exchange) error {
				c.add(typedToken, answer.firstToken.Sub(sent).Seconds())
				return nil
			})
		}))
	}
	fmt.Print(markdown("On "+b.model, comparison([]measure{coldToken, typedToken}, columns)))

	shown, bare := column{"In the TUI", samples{}}, column{"Bare API call", samples{}}
	capped := heddle(b.binary)
	capped.files = map[string]string{".config/heddle/config.yaml": "options: {num_predict: 300, seed: 1}\n"}
	failed.attempt("tokens a second", r.measuring(ctx, capped, longQuestion, func(ctx context.Context, u *user, via *relay) error {
		return r.rates(ctx, u, via, shown, bare)
	}))
	fmt.Print(markdown("What the screen costs the model", grid([]measure{tokenRate}, []column{shown, bare}, []string{"Ratio", "Target"},
		func(m measure) []string {
			own, _ := shown.median(m)
			best, _ := bare.median(m)
			return []string{ratio(own, best), "0.97, " + met(own >= 0.97*best)}
		})))
	return failed.err()
}

// measuring returns work that repeats a measurement, each time with the model unloaded and the program newly set up.
func (r realServer) measuring(ctx context.Context, p program, message string, once func(context.Context, *user, *relay) error) func() error {
	return func() error {
		return times(r.long, func() error {
			ctx, cancel := context.WithTimeout(ctx, realTimeout)
			defer cancel()
			via := newRelay(r.url, message)
			defer via.Close()
			u, err := r.newUser(ctx, p, via.URL, r.model)
			if err != nil {
				return err
			}
			if err := r.unload(ctx); err != nil {
				return err
			}
			return once(ctx, u, via)
		})
	}
}

func (r realServer) unload(ctx context.Context) error {
	if err := r.client.Unload(ctx, r.model); err != nil {
		return err
	}
	for {
		if residence, err := r.client.Residence(ctx, r.model); err != nil || !residence.Loaded {
			return err
		}
		if err := pause(ctx, settle); err != nil {
			return err
		}
	}
}

func (c column) coldStart(ctx context.Context, u *user, via *relay) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var output []byte
	ended, start := make(chan struct{}), time.Now()
	go func() {
		output, _ = u.ask(ctx, shortQuestion).CombinedOutput() // It is killed at the first token.
		stop()
		close(ended)
	}()
	answer, err := via.await(ctx)
	stop()
	<-ended
	if err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	c.add(coldToken, answer.firstToken.Sub(start).Seconds())
	return nil
}

func (r *relay) await(ctx context.Context) (*exchange, error) {
	select {
	case answer := <-r.answers:
		return answer, nil
	case <-ctx.Done():
		// A quick program may have had its answer and left.
		if len(r.answers) > 0 {
			return <-r.answers, nil
		}
		return nil, errors.New("no answer began")
	}
}

// send opens the screen, types a message, sends it, and calls then at the answer's first token.
func (r realServer) send(ctx context.Context, u *user, via *relay, message string, then func(sent time.Time, answer *exchange) error) error {
	return u.onScreen(ctx, func(s *screen, _ time.Duration) error {
		if err := s.compose(ctx, message, max(r.typing, settle)); err != nil {
			return err
		}
		sent := time.Now()
		if err := s.Type(terminal.Enter); err != nil {
			return err
		}
		answer, err := via.await(ctx)
		if err != nil {
			return fmt.Errorf("%w; the screen shows:\n%s", err, s.Screen())
		}
		return then(sent, answer)
	})
}

// rates compares a reply that streams to the screen with the same request made when Heddle has gone.
func (r realServer) rates(ctx context.Context, u *user, via *relay, shown, bare column) error {
	var body []byte
	err := r.send(ctx, u, via, longQuestion, func(_ time.Time, answer *exchange) error {
		body = answer.body
		return shown.addRate(<-answer.done)
	})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.url.JoinPath("api/chat").String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	return bare.addRate(reply)
}

// addRate takes the server's own figures from the last line of a reply.
func (c column) addRate(reply []byte) error {
	reply = bytes.TrimSpace(reply)
	last := reply[bytes.LastIndexByte(reply, '\n')+1:]
	var end struct {
		Tokens int           `json:"eval_count"`
		Took   time.Duration `json:"eval_duration"`
	}
	if json.Unmarshal(last, &end) != nil || end.Took == 0 {
		return fmt.Errorf("the reply ends without its timings: %s", last)
	}
	c.add(tokenRate, float64(end.Tokens)/end.Took.Seconds())
	return nil
}
