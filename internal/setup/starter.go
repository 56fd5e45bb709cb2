package setup

import (
	"cmp"
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"heddle/agent/ollama"
	"heddle/agent/ollama/convert"
	"heddle/internal/chat"
)

// smolTemplate shows tools and calls in the form that SmolLM2 was trained on.
//
//go:embed smollm2.tmpl
var smolTemplate string

// starter is a model that can be had from its publisher when Ollama's library is out of reach.
type starter struct {
	name, repository, warning string
	tokenizer, weights        published
	shape                     convert.Llama
}

var smolTokenizer = published{"tokenizer.json", 2_104_556, "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"}

// starters begins with the one that is offered unasked.
var starters = []starter{
	{
		"smollm2:1.7b", "HuggingFaceTB/SmolLM2-1.7B-Instruct",
		"It is a weak model: enough to try Heddle on small, clear tasks, and often wrong.",
		smolTokenizer, published{"model.safetensors", 3_422_777_952, "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8"},
		convert.Llama{Window: 8192, Heads: 32, KeyValueHeads: 32, RopeBase: 130000, NormEpsilon: 1e-5, PreTokenizer: "smollm", Begin: 1, End: 2},
	},
	{
		"smollm2:135m", "HuggingFaceTB/SmolLM2-135M-Instruct",
		"It is a very weak model: it can chat, but it cannot code.",
		smolTokenizer, published{"model.safetensors", 269_060_552, "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c"},
		convert.Llama{Window: 8192, Heads: 9, KeyValueHeads: 3, RopeBase: 100000, NormEpsilon: 1e-5, PreTokenizer: "smollm", Begin: 1, End: 2},
	},
}

// kept is the size after conversion, when 32 weights take 34 bytes instead of 64.
func (s starter) kept() int64 { return s.weights.size / 64 * 34 }

func (s starter) choice() Choice {
	model := chat.Model{Name: s.name, Bytes: s.kept(), TrainedWindow: int(s.shape.Window), Tools: true}
	return Choice{Model: model, Note: "weak, but can be had without Ollama's library"}
}

// offerStarter follows a pull that failed.
func (j *job) offerStarter(ctx context.Context, s starter, pullErr error) error {
	hub := strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	detail := fmt.Sprintf("%s\nIt is %s, under the Apache 2.0 licence. Importing it needs %s of disk for a moment, and %s stay.",
		s.warning, s.repository, size(s.weights.size+2*s.kept()), size(s.kept()))
	if failure, ok := errors.AsType[*chat.Failure](pullErr); ok {
		detail = failure.Cause + "\n\n" + detail
	}
	if !j.user.Confirm(ctx, fmt.Sprintf("Download %s from Hugging Face instead (%s)?", s.name, size(s.weights.size)), detail) {
		return declined(ctx, pullErr)
	}
	unlock, err := j.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	// Another Heddle may have imported it meanwhile.
	if _, err := j.ollama.Describe(ctx, s.name); chat.FaultOf(err) != chat.ModelMissing {
		return err
	}
	folder := filepath.Join(j.downloads(), filepath.Base(s.repository))
	for _, file := range []published{s.tokenizer, s.weights} {
		if err := j.download(ctx, hub+"/"+s.repository+"/resolve/main/"+file.name, file, folder, s.name); err != nil {
			return err
		}
	}
	err = j.importStarter(ctx, s, folder)
	// Only an import that was cut short is worth resuming.
	if fault := chat.FaultOf(err); err == nil || (ctx.Err() == nil && fault != chat.Interrupted && fault != chat.Unreachable) {
		_ = os.RemoveAll(folder)
	}
	if err == nil {
		j.user.Say(fmt.Sprintf("Installed %s. %s", s.name, s.warning))
	}
	return err
}

func (j *job) importStarter(ctx context.Context, s starter, folder string) error {
	converted, err := os.Create(filepath.Join(folder, "model.gguf"))
	if err != nil {
		return j.storageFailure(err)
	}
	defer os.Remove(converted.Name())
	defer converted.Close()
	digest, total := sha256.New(), int64(0)
	err = s.shape.WriteGGUF(filepath.Join(folder, s.weights.name), filepath.Join(folder, s.tokenizer.name), func(size int64) io.Writer {
		total = size
		return io.MultiWriter(converted, digest, j.meter(ctx, "Converting "+s.name, 0, total))
	})
	if err != nil {
		return declined(ctx, j.storageFailure(err))
	}
	err = j.ollama.Import(ctx, ollama.Recipe{
		Name: s.name, SHA256: hex.EncodeToString(digest.Sum(nil)),
		Weights:  io.TeeReader(io.NewSectionReader(converted, 0, total), j.meter(ctx, "Importing "+s.name, 0, total)),
		Template: smolTemplate, Stop: []string{"<|im_start|>", "<|im_end|>"}, License: "Apache License 2.0",
	})
	if failure, ok := errors.AsType[*chat.Failure](err); ok {
		failure.Cause = fmt.Sprintf("The server could not import %s. %s", s.name, failure.Cause)
	}
	return err
}
