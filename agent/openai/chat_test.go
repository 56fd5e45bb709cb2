package openai

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"heddle/internal/chat"
)

func serving(t *testing.T, pages map[string]string) *Client {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, pages[r.URL.Path]) }))
	t.Cleanup(server.Close)
	client, err := New(chat.Endpoint{Host: server.URL}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestCallsInFragments(t *testing.T) {
	const begun = `{"index":0,"id":"1","function":{"name":"a","arguments":"{\"x\":"}}`
	for _, c := range []struct{ fragments, finish, want string }{
		{begun + `,{"index":1,"id":"2","function":{"name":"b"}},{"index":0,"function":{"arguments":"1}"}}`, "tool_calls", `a{"x":1}b{}`},
		{begun + `,{"function":{"arguments":"1}"}},{"index":0,"id":"2","function":{"name":"b"}}`, "stop", `a{"x":1}b{}`},
		{begun, "length", ""},
		{begun, "tool_calls", "malformed"},
	} {
		body := fmt.Sprintf(": alive\n\ndata: {\"choices\":[{\"delta\":{\"tool_calls\":[%s]},\"finish_reason\":%q}]}\n\ndata: [DONE]\n\n", c.fragments, c.finish)
		reply, err := serving(t, map[string]string{"/v1/chat/completions": body}).Chat(t.Context(), chat.Request{Model: "m"}, nil)
		got := ""
		for _, call := range reply.Message.Calls {
			got += call.Name + string(call.Args)
		}
		if chat.FaultOf(err) == chat.MalformedCall {
			got, err = "malformed", nil
		}
		if got != c.want || err != nil {
			t.Errorf("%s gave %q, %v", c.fragments, got, err)
		}
	}
}

func TestWindowComesFromTheServer(t *testing.T) {
	for _, row := range []string{`"owned_by":"llamacpp"`, `"owned_by":"vllm","max_model_len":8192`, `"owned_by":"organization_owner"`} {
		model, err := serving(t, map[string]string{
			"/v1/models":     `{"data":[{"id":"m",` + row + `}]}`,
			"/props":         `{"default_generation_settings":{"n_ctx":8192}}`,
			"/api/v0/models": `{"data":[{"id":"m","max_context_length":32768,"loaded_context_length":8192}]}`,
		}).Describe(t.Context(), "m")
		if err != nil || model.OwnWindow != 8192 || model.TrainedWindow != 8192 {
			t.Errorf("%s gave %+v, %v", row, model, err)
		}
	}
}

func TestHostedAPIsGetOnlyStandardFields(t *testing.T) {
	client, _ := New(chat.Endpoint{Host: "https://api.invalid"}, nil)
	request := chat.Request{Model: "m", Think: chat.ThinkOn, Options: chat.Options{Temperature: new(0.0), TopK: new(20), NumPredict: new(9)}}
	if body, more := client.encode(request); string(chat.JSON(more)) != `{"max_tokens":9,"temperature":0}` || body.ChatTemplateKwargs != nil {
		t.Errorf("%s %s", chat.JSON(body), chat.JSON(more))
	}
	request.Model = "gpt-5"
	if body, more := client.encode(request); more != (extras{}) || body.MaxCompletionTokens != 9 {
		t.Errorf("%s %s", chat.JSON(body), chat.JSON(more))
	}
}
