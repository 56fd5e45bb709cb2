package ollama

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"

	"heddle/internal/chat"
)

// LibraryError is the failure of a pull because the server cannot reach the place that the model comes from.
type LibraryError struct{ *chat.Failure }

// Unwrap returns the failure.
func (e LibraryError) Unwrap() error { return e.Failure }

// progressLine hides its error from stream, since the words of a failed pull mean other things than a chat's.
type progressLine struct {
	api.ProgressResponse
	Error string `json:"error"`
}

func (progressLine) problem() string { return "" }

// Pull has the server download a model, and reports bytes summed over its layers.
// The server checks the digests and keeps what a cancelled pull fetched, so pulling again resumes.
func (c *Client) Pull(ctx context.Context, name string, progress func(step string, done, total int64)) error {
	if !model.ParseName(name).IsValid() {
		return &chat.Failure{Fault: chat.ModelMissing, Cause: fmt.Sprintf("%q is not a model's name.", name), Fix: "A name looks like qwen3:8b."}
	}
	layers := map[string]api.ProgressResponse{}
	refusal, err := c.follow(ctx, "/api/pull", api.PullRequest{Model: name}, func(next api.ProgressResponse) {
		if next.Digest == "" {
			progress(fmt.Sprintf("%s: %s", name, next.Status), 0, 0)
			return
		}
		layers[next.Digest] = next
		var done, total int64
		for _, layer := range layers {
			done, total = done+layer.Completed, total+layer.Total
		}
		progress("Downloading "+name, done, total)
	})
	if refusal == "" {
		return err
	}
	return c.explainPull(name, refusal)
}

func (c *Client) explainPull(name, refusal string) error {
	has := func(phrase string) bool { return strings.Contains(refusal, phrase) }
	switch {
	case has("file does not exist"), has("manifest unknown"):
		return &chat.Failure{
			Fault: chat.ModelMissing, Cause: fmt.Sprintf("The library has no model %q.", name), Fix: "Check the name, or pick one with /model.",
		}
	case has("version of Ollama"), has("requires ollama version"):
		// The library did answer, although this refusal names the manifest too.
	case has("pull model manifest"), has("max retries exceeded"), has("dial tcp"), has("tls:"), has("proxyconnect"):
		return LibraryError{&chat.Failure{
			Cause: fmt.Sprintf("Ollama cannot reach its model library (%s).", c.server.Quote(refusal)),
			Fix:   "Check the network; behind a proxy, start Ollama with HTTPS_PROXY set.",
		}}
	}
	return c.server.Refused(0, refusal, "")
}

// Recipe is a model to be made from a GGUF file.
type Recipe struct {
	Name string
	// Weights is the file's content, and SHA256 its digest in hexadecimal.
	Weights           io.Reader
	SHA256            string
	Template, License string
	Stop              []string
}

// Import uploads a recipe's weights, unless the server has them, and creates the model.
func (c *Client) Import(ctx context.Context, recipe Recipe) error {
	digest := "sha256:" + recipe.SHA256
	present, err := c.api.HeadBlob(ctx, digest)
	if err == nil && !present {
		err = c.api.CreateBlob(ctx, digest, recipe.Weights)
	}
	if err != nil {
		return c.explain(ctx, err, "")
	}
	refusal, err := c.follow(ctx, "/api/create", api.CreateRequest{
		Model: recipe.Name, Files: map[string]string{"model.gguf": digest},
		Template: recipe.Template, License: recipe.License, Parameters: map[string]any{"stop": recipe.Stop},
	}, func(api.ProgressResponse) {})
	if refusal != "" {
		return c.server.Refused(http.StatusInternalServerError, refusal, "")
	}
	return err
}

// follow reads a stream of progress, which must end in "success". It returns the words of an error line apart.
func (c *Client) follow(ctx context.Context, path string, body any, report func(api.ProgressResponse)) (refusal string, err error) {
	err = stream(ctx, c, path, "", body, func(next progressLine) bool {
		if refusal = next.Error; refusal != "" || next.Status == "success" {
			return true
		}
		report(next.ProgressResponse)
		return false
	})
	if errors.Is(err, errUnfinished) {
		err = c.server.Broken(ctx, err)
	}
	return refusal, err
}
