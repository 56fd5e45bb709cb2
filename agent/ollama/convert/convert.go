// Package convert turns a Llama model's published weights into an 8-bit GGUF file, which every Ollama can import.
//
// Ollama's own converter will not do: it records the wrong pre-tokenizer, it strands two full-size copies of
// the weights in the server's store, and from version 0.40 it converts for Apple's MLX only.
package convert

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/ollama/ollama/fs/safetensors"
)

// Llama is what the weights and the tokenizer do not say about themselves.
type Llama struct {
	Window, Heads, KeyValueHeads uint32
	RopeBase, NormEpsilon        float32
	// PreTokenizer is llama.cpp's name for the way that text is split before merging.
	PreTokenizer string
	// Begin and End are the IDs of the tokens around a sequence. Neither is added to prompts.
	Begin, End uint32
}

// WriteGGUF converts a safetensors file of bfloat16 weights and a byte-level BPE tokenizer.json.
// It holds one attention head or one row in memory. Before the first byte it calls begin with the output's size.
func (l Llama) WriteGGUF(weightsPath, tokenizerPath string, begin func(size int64) io.Writer) error {
	tokenizer, err := readTokenizer(tokenizerPath)
	if err != nil {
		return fmt.Errorf("reading the tokenizer: %w", err)
	}
	weights, err := safetensors.OpenForExtraction(weightsPath)
	if err != nil {
		return fmt.Errorf("reading the weights: %w", err)
	}
	defer weights.Close()
	sources, err := weights.ExtractAll()
	if err != nil {
		return fmt.Errorf("reading the weights: %w", err)
	}
	tensors := make([]tensor, len(sources))
	for i, source := range sources {
		if tensors[i], err = l.plan(source); err != nil {
			return err
		}
	}
	head, size := header(append(l.metadata(tensors), l.vocabulary(tokenizer)...), tensors)
	out := bufio.NewWriterSize(begin(size), 1<<20)
	if _, err := out.Write(head); err != nil {
		return err
	}
	for _, t := range tensors {
		if err := t.write(out); err != nil {
			return err
		}
	}
	return out.Flush()
}

// tensorNames maps the publisher's names to llama.cpp's.
var tensorNames = map[string]string{
	"model.embed_tokens": "token_embd", "model.norm": "output_norm", "lm_head": "output",
	"input_layernorm": "attn_norm", "post_attention_layernorm": "ffn_norm",
	"self_attn.q_proj": "attn_q", "self_attn.k_proj": "attn_k", "self_attn.v_proj": "attn_v", "self_attn.o_proj": "attn_output",
	"mlp.gate_proj": "ffn_gate", "mlp.up_proj": "ffn_up", "mlp.down_proj": "ffn_down",
}

func (l Llama) plan(source *safetensors.TensorData) (tensor, error) {
	part, block := strings.TrimSuffix(source.Name, ".weight"), ""
	if rest, ok := strings.CutPrefix(part, "model.layers."); ok {
		block, part, _ = strings.Cut(rest, ".")
		block = "blk." + block + "."
	}
	name, known := tensorNames[part]
	t := tensor{name: block + name + ".weight", source: source.Reader(), rows: 1, group: 1}
	switch {
	case !known || source.Dtype != "BF16":
	case len(source.Shape) == 1:
		t.columns = int(source.Shape[0])
		return t, nil
	case len(source.Shape) == 2 && source.Shape[1]%blockSize == 0:
		t.rows, t.columns, t.quantized = int(source.Shape[0]), int(source.Shape[1]), true
		if heads := map[string]uint32{"attn_q": l.Heads, "attn_k": l.KeyValueHeads}[name]; heads > 0 {
			t.group = t.rows / int(heads)
		}
		if t.group > 0 && t.rows%t.group == 0 {
			return t, nil
		}
	}
	return t, fmt.Errorf("the tensor %s (%s %v) is not one of this Llama model", source.Name, source.Dtype, source.Shape)
}

func (l Llama) metadata(tensors []tensor) []entry {
	var blocks, embedding, feedForward, vocabulary uint32
	for _, t := range tensors {
		switch {
		case t.name == "token_embd.weight":
			vocabulary, embedding = uint32(t.rows), uint32(t.columns)
		case strings.HasSuffix(t.name, ".ffn_up.weight"):
			blocks, feedForward = blocks+1, uint32(t.rows)
		}
	}
	const mostlyQ8, quantizationVersion = 7, 2
	return []entry{
		text("general.architecture", "llama"),
		number("general.file_type", mostlyQ8),
		number("general.quantization_version", quantizationVersion),
		number("llama.vocab_size", vocabulary),
		number("llama.context_length", l.Window),
		number("llama.block_count", blocks),
		number("llama.embedding_length", embedding),
		number("llama.feed_forward_length", feedForward),
		number("llama.attention.head_count", l.Heads),
		number("llama.attention.head_count_kv", l.KeyValueHeads),
		fraction("llama.attention.layer_norm_rms_epsilon", l.NormEpsilon),
		number("llama.rope.dimension_count", embedding/l.Heads),
		fraction("llama.rope.freq_base", l.RopeBase),
	}
}

type tokenizer struct {
	tokens, merges []string
	kinds          []int32
}

func readTokenizer(path string) (tokenizer, error) {
	var file struct {
		Added []struct{ ID int } `json:"added_tokens"`
		Model struct {
			Vocab  map[string]int
			Merges []string
		}
	}
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &file)
	}
	if err != nil {
		return tokenizer{}, err
	}
	const normal, control = 1, 3
	size := len(file.Model.Vocab)
	out := tokenizer{make([]string, size), file.Model.Merges, make([]int32, size)}
	for token, id := range file.Model.Vocab {
		if id < 0 || id >= size {
			return out, fmt.Errorf("the token %q lies outside the vocabulary", token)
		}
		out.tokens[id], out.kinds[id] = token, normal
	}
	for _, added := range file.Added {
		if added.ID < 0 || added.ID >= size {
			return out, fmt.Errorf("the added token %d lies outside the vocabulary", added.ID)
		}
		out.kinds[added.ID] = control
	}
	return out, nil
}

func (l Llama) vocabulary(t tokenizer) []entry {
	return []entry{
		text("tokenizer.ggml.model", "gpt2"),
		text("tokenizer.ggml.pre", l.PreTokenizer),
		texts("tokenizer.ggml.tokens", t.tokens),
		integers("tokenizer.ggml.token_type", t.kinds),
		texts("tokenizer.ggml.merges", t.merges),
		number("tokenizer.ggml.bos_token_id", l.Begin),
		number("tokenizer.ggml.eos_token_id", l.End),
		off("tokenizer.ggml.add_bos_token"),
		off("tokenizer.ggml.add_eos_token"),
	}
}
