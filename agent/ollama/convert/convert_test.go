package convert

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/ollama/ollama/fs/gguf"
	"github.com/x448/float16"
)

func TestOllamaReadsWhatIsWritten(t *testing.T) {
	const rows = 8
	weight := func(row, column int) float32 { return float32((column - 20) * (row + 1)) }
	index := fmt.Sprintf(`{"model.layers.0.self_attn.q_proj.weight":{"dtype":"BF16","shape":[%d,32],"data_offsets":[0,%d]}}`, rows, rows*64)
	weights := appendText(nil, index)
	for i := range rows * 32 {
		weights = little.AppendUint16(weights, uint16(math.Float32bits(weight(i/32, i%32))>>16))
	}
	folder := t.TempDir()
	path := func(name string) string { return filepath.Join(folder, name) }
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(os.WriteFile(path("weights"), weights, 0o600))
	must(os.WriteFile(path("tokenizer"), []byte(`{"added_tokens":[{"id":0}],"model":{"vocab":{"a":1,"<s>":0},"merges":["a a"]}}`), 0o600))
	out, err := os.Create(path("gguf"))
	must(err)
	var promised int64
	must(Llama{Heads: 2, PreTokenizer: "smollm"}.WriteGGUF(path("weights"), path("tokenizer"), func(size int64) io.Writer { promised = size; return out }))
	written, _ := out.Seek(0, io.SeekCurrent)
	must(out.Close())

	file, err := gguf.Open(path("gguf"))
	must(err)
	defer file.Close()
	vocabulary := fmt.Sprint(file.KeyValue("tokenizer.ggml.pre").String(), file.KeyValue("tokenizer.ggml.tokens").Strings(), file.KeyValue("tokenizer.ggml.token_type").Ints())
	if vocabulary != "smollm[<s> a] [3 1]" || written != promised {
		t.Errorf("vocabulary %s; %d of %d bytes", vocabulary, written, promised)
	}
	_, reader, err := file.TensorReader("blk.0.attn_q.weight")
	must(err)
	for _, row := range []int{0, 2, 1, 3, 4, 6, 5, 7} {
		block := make([]byte, 34)
		_, err := io.ReadFull(reader, block)
		must(err)
		scale := float16.Frombits(little.Uint16(block)).Float32()
		for column, step := range block[2:] {
			if got := scale * float32(int8(step)); math.Abs(float64(got-weight(row, column))) > 0.6*float64(scale) {
				t.Fatalf("row %d, column %d is %v, want %v", row, column, got, weight(row, column))
			}
		}
	}
}
