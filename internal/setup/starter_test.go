package setup

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"text/template"

	"heddle/agent/ollama/convert"
	"heddle/internal/ollamatest"
)

func TestStarterImportLeavesNothingBehind(t *testing.T) {
	const index = `{"model.norm.weight":{"dtype":"BF16","shape":[2],"data_offsets":[0,4]}}`
	for created, want := range map[string]string{`{"status":"success"}`: "<nil>", `{"error":"unsupported"}`: "could not import tiny"} {
		options, server := serving(t, ollamatest.Options{})
		t.Setenv("HF_ENDPOINT", server.URL+"/")
		publish := func(name, content string) published {
			server.Handle("GET /maker/tiny/resolve/main/"+name, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, content) })
			return published{name, int64(len(content)), fmt.Sprintf("%x", sha256.Sum256([]byte(content)))}
		}
		server.Handle("POST /api/blobs/{digest}", func(_ http.ResponseWriter, r *http.Request) {
			if body, _ := io.ReadAll(r.Body); r.PathValue("digest") != fmt.Sprintf("sha256:%x", sha256.Sum256(body)) {
				t.Error("the upload does not match its digest")
			}
		})
		server.Handle("HEAD /api/blobs/{digest}", http.NotFound)
		server.Handle("POST /api/create", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, created) })
		j, _ := begin(options, &user{answers: []bool{true}})
		err := j.offerStarter(t.Context(), starter{
			name: "tiny", repository: "maker/tiny", shape: convert.Llama{Heads: 1},
			tokenizer: publish("tokenizer.json", "{}"),
			weights:   publish("weights", string(binary.LittleEndian.AppendUint64(nil, uint64(len(index))))+index+"abcd"),
		}, nil)
		if left, _ := os.ReadDir(j.downloads()); !strings.Contains(fmt.Sprint(err), want) || len(left) > 0 {
			t.Errorf("%s gave %v and left %v", created, err, left)
		}
	}
}

func TestPullSumsItsLayers(t *testing.T) {
	options, _ := serving(t, ollamatest.Options{Library: []ollamatest.Model{sized("m", 1, "completion")}})
	var most int64
	options.Model = "m"
	_, err := Ensure(t.Context(), options, &user{answers: []bool{true}, progress: func(done, _ int64) { most = max(most, done) }})
	if err != nil || most != 600*megabyte {
		t.Errorf("counted %d bytes, %v", most, err)
	}
}

func TestStarterTemplateEndsInAnOpenReply(t *testing.T) {
	type message struct {
		Role, Content string
		ToolCalls     []struct{}
	}
	parsed := template.Must(template.New("").Funcs(template.FuncMap{"json": fmt.Sprint}).Parse(smolTemplate))
	const begun = "<|im_start|>user\nhi<|im_end|>\n<|im_start|>assistant\n"
	hi, hello := message{Role: "user", Content: "hi"}, message{Role: "assistant", Content: "Hello"}
	for want, messages := range map[string][]message{
		begun:                               {hi},
		begun + "Hello":                     {hi, hello},
		begun + "Hello<|im_end|>\n" + begun: {hi, hello, hi},
		begun + "Hello<|im_end|>\n<|im_start|>user\n<tool_response>\nok\n</tool_response><|im_end|>\n<|im_start|>assistant\n": {
			hi, hello, {Role: "tool", Content: "ok"},
		},
	} {
		var got strings.Builder
		if err := parsed.Execute(&got, map[string]any{"Messages": messages}); err != nil || got.String() != want {
			t.Errorf("got %q, %v; want %q", got.String(), err, want)
		}
	}
}
