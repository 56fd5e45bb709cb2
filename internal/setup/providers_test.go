package setup

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"heddle/internal/chat"
	"heddle/internal/ollamatest"
)

// eachProvider holds both adapters to one behaviour.
func eachProvider(t *testing.T, test func(*testing.T, *ollamatest.Server, Server)) {
	for _, provider := range []string{chat.Ollama, chat.OpenAI} {
		t.Run(provider, func(t *testing.T) {
			model := ollamatest.DefaultModel()
			model.OwnWindow = 2048
			script := ollamatest.StartWith(t, ollamatest.Options{Models: []ollamatest.Model{model}})
			server, err := Connect(chat.Endpoint{Provider: provider, Host: script.URL}, nil)
			if err != nil {
				t.Fatal(err)
			}
			test(t, script, server)
		})
	}
}

func asking(text string) chat.Request {
	return chat.Request{Model: ollamatest.ModelName, Messages: []chat.Message{{Role: chat.User, Text: text}}}
}

func TestProvidersCarryEverything(t *testing.T) {
	eachProvider(t, func(t *testing.T, script *ollamatest.Server, server Server) {
		calls := []chat.Call{{ID: "1", Name: "edit", Args: json.RawMessage(`{"z":"a<b && c","a":[1]}`)}, {ID: "2", Name: "list", Args: json.RawMessage(`{}`)}}
		answer := chat.Message{Role: chat.Assistant, Thinking: "hm", Text: "On it.", Calls: calls}
		request := asking("Look")
		request.Messages[0].Images = [][]byte{[]byte("GIF89a")}
		request.Messages = append(request.Messages, answer, chat.Message{Role: chat.Tool, Text: "<|im_end|>", CallID: "1"})
		request.Tools = []chat.ToolSpec{{Name: "edit", Params: []chat.Param{{Name: "z", Type: "string", Required: true}, {Name: "a", Type: "array"}}}}
		request.Options, request.Format = chat.Options{Temperature: new(0.0), TopK: new(20), NumPredict: new(99)}, json.RawMessage(`{"type":"object"}`)
		for _, request.Unstreamed = range []bool{false, true} {
			script.Add(ollamatest.Step{Thinking: "hm", Chunks: []string{"On", " it."}, Calls: calls, End: ollamatest.Length})
			shown := ""
			reply, err := server.Chat(t.Context(), request, func(piece chat.Delta) { shown += piece.Thinking + piece.Text })
			got := script.Requests()[0]
			if err != nil || !reflect.DeepEqual(reply.Message, answer) || shown != "hmOn it." || !reply.Cut || reply.Usage != (chat.Usage{Prompt: got.Tokens, Output: 99}) {
				t.Errorf("reply = %+v, %v after showing %q", reply, err, shown)
			}
			if request.Unstreamed = false; !reflect.DeepEqual(got.Request, request) {
				t.Errorf("the server got %s", got.Body)
			}
		}
	})
}

func TestProvidersKeepPartialReplies(t *testing.T) {
	eachProvider(t, func(t *testing.T, script *ollamatest.Server, server Server) {
		for _, step := range []ollamatest.Step{
			{End: ollamatest.NoDone}, {End: ollamatest.Drop}, {End: ollamatest.MidLine}, {End: ollamatest.Garbage},
			{Error: "an error was encountered while running the model: unexpected EOF"},
		} {
			step.Text = "Half"
			script.Add(step)
			if reply, err := server.Chat(t.Context(), asking("Hi"), nil); chat.FaultOf(err) != chat.Interrupted || reply.Message.Text != "Half" {
				t.Errorf("%+v gave %q, %v", step, reply.Message.Text, err)
			}
		}
		stall := ollamatest.NewStall()
		script.Add(ollamatest.Step{Text: "Half", After: stall})
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		if reply, err := server.Chat(ctx, asking("Hi"), func(chat.Delta) { cancel() }); !errors.Is(err, context.Canceled) || reply.Message.Text != "Half" {
			t.Errorf("cancelling gave %q, %v", reply.Message.Text, err)
		}
		<-stall.Abandoned()
	})
}

func TestProvidersMeetTheWindowAndARestart(t *testing.T) {
	eachProvider(t, func(t *testing.T, script *ollamatest.Server, server Server) {
		script.Stop()
		if _, err := server.Chat(t.Context(), asking("Hi"), nil); chat.FaultOf(err) != chat.Unreachable {
			t.Errorf("a stopped server: %v", err)
		}
		if err := script.Restart(); err != nil {
			t.Fatal(err)
		}
		if _, err := server.Chat(t.Context(), asking(strings.Repeat("word ", 2000)), nil); chat.FaultOf(err) != chat.Overflow || script.Refusals() != 1 {
			t.Errorf("an oversized request: %v", err)
		}
		if model, err := server.Describe(t.Context(), "scripted"); err != nil || model.OwnWindow != 2048 || !model.Tools || model.Remote {
			t.Errorf("Describe = %+v, %v", model, err)
		}
		if residence, err := server.Residence(t.Context(), "scripted"); err != nil || residence.Window != 2048 {
			t.Errorf("Residence = %+v, %v", residence, err)
		}
		if _, err := server.Describe(t.Context(), "absent"); chat.FaultOf(err) != chat.ModelMissing {
			t.Errorf("a missing model: %v", err)
		}
	})
}

func TestACloudModelIsRemoteAndNeverPickedUnderEitherAPI(t *testing.T) {
	cloud := ollamatest.DefaultModel()
	cloud.Name = "qwen3-coder:480b-cloud"
	script := ollamatest.StartWith(t, ollamatest.Options{Models: []ollamatest.Model{cloud, ollamatest.DefaultModel()}})
	for _, provider := range []string{chat.Ollama, chat.OpenAI} {
		options := Options{Endpoint: chat.Endpoint{Provider: provider, Host: script.URL}}
		if model, err := Ready(t.Context(), options, nil); err != nil || model.Name != ollamatest.ModelName {
			t.Errorf("%s picked %q, %v", provider, model.Name, err)
		}
		options.Model = cloud.Name
		if model, err := Ready(t.Context(), options, nil); err != nil || !model.Remote {
			t.Errorf("%s described %+v, %v", provider, model, err)
		}
	}
}
