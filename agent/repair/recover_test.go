package repair

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"heddle/internal/chat"
)

func TestFound(t *testing.T) {
	const call = `{"name": "ls", "arguments": {}}`
	calls := []chat.Call{{Name: chat.ListFiles, Args: json.RawMessage("{}"), Repairs: []string{textMark, "ls → list_files"}}}
	for content, want := range map[string]Found{
		"<think> hm </think>\nLooking.\n<tool_call>" + call + "</tool_call>\n<tool_response>a": {Calls: calls, Text: "Looking.", Thinking: "hm"},
		"<think>hm.\n" + call:                     {Calls: calls, Thinking: "hm."},
		"hm\n</think>\n\nYes":                     {Text: "Yes", Thinking: "hm"},
		"For example:\n" + call:                   {Text: "For example:\n" + call, Unsure: true},
		"Use `" + call + "`":                      {Text: "Use `" + call + "`"},
		"It ends in </think> or <|im_end|>":       {Text: "It ends in </think> or <|im_end|>"},
		"<|channel|>final<|message|>Hi<|return|>": {Text: "Hi"},
	} {
		if got := Recover(content, offered); !reflect.DeepEqual(got, want) {
			t.Errorf("%q:\n got %+v\nwant %+v", content, got, want)
		}
	}
	if got := WithoutTextMark(calls[0].Repairs); len(got) != 1 || got[0] == textMark {
		t.Errorf("WithoutTextMark = %q", got)
	}
}

func TestXMLTakesItsTypesFromTheSchema(t *testing.T) {
	found := Recover(`<function=tracker_add_issue><parameter=subject>7</parameter><parameter=labels>["a"]</parameter><parameter=parent>7</parameter></function>`, withServer)
	if len(found.Calls) != 1 || string(found.Calls[0].Args) != `{"subject":"7","labels":["a"],"parent":7}` {
		t.Errorf("got %+v", found)
	}
}

var fragments = []string{
	"a", " ", "\n", "\t", `"`, "'", `\`, `\n`, `\d`, "{", "}", "]", ")", ",", "世", "😀", "```", "&lt;", "<", "// ", "<think>", "</think>",
	"<tool_call>", "</tool_call>", "[TOOL_CALLS]", `{"name":"bash","arguments":{"command":"ls"}}`,
}

// writeCall draws a file's content and a call that writes it, in one of the syntaxes.
func writeCall(t *rapid.T) (content, reply string) {
	content = strings.Join(rapid.SliceOf(rapid.SampledFrom(fragments)).Draw(t, "content"), "")
	args := `{"path":"a","content":` + string(chat.JSON(content)) + `}`
	return content, rapid.SampledFrom([]string{
		`{"tool":"write_file","args":` + args + `}`,
		"```json\n" + `{"name":"write_file","arguments":` + string(chat.JSON(args)) + "}\n```",
		"[TOOL_CALLS]write_file[ARGS]" + args,
		fmt.Sprintf("[write_file(path='a', content=%s)]", strconv.Quote(content)),
		"<function=write_file>\n<parameter=path>\na\n</parameter>\n<parameter=content>\n" + content + "\n</parameter>\n</function>",
		"<tool_call>write_file<arg_key>path</arg_key><arg_value>a</arg_value><arg_key>content</arg_key><arg_value>\n" + content + "\n</arg_value></tool_call>",
		`<|tool_call>call:write_file{path:<|"|>a<|"|>,content:<|"|>` + content + `<|"|>}<tool_call|>`,
	}).Draw(t, "reply")
}

func writes(found Found, content string) bool {
	return len(found.Calls) == 1 && sameJSON(found.Calls[0].Args, chat.JSON(map[string]string{"path": "a", "content": content}))
}

func TestContentIsNeverAltered(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		content, reply := writeCall(t)
		if found := Recover(reply, offered); !writes(found, content) {
			t.Fatalf("got %+v", found)
		}
	})
}

func TestACutCallNeverRuns(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		content, reply := writeCall(t)
		for end := range len(reply) {
			if found := Recover(reply[:end], offered); found.Calls != nil && !writes(found, content) {
				t.Fatalf("%q ran %s", reply[:end], found.Calls[0].Args)
			}
		}
	})
}

func TestNoCaseRunsSomethingElseWhenCut(t *testing.T) {
	for _, c := range loadCases(t) {
		whole := Recover(c.Content, offered).Calls
		for end := 0; c.runs() && !strings.HasPrefix(c.Kind, "thinking") && end < len(c.Content); end++ {
			if calls := Recover(c.Content[:end], offered).Calls; calls != nil && !reflect.DeepEqual(calls, whole[:min(len(calls), len(whole))]) {
				t.Errorf("%s: %q ran %s", c.Kind, c.Content[:end], calls[len(calls)-1].Args)
			}
		}
	}
}

func FuzzRecover(f *testing.F) {
	for i, c := range loadCases(f) {
		f.Add(c.Content, uint8(i%7))
	}
	f.Fuzz(func(t *testing.T, content string, size uint8) {
		found := Recover(content, withServer)
		if found.Calls != nil && (found.Problem != "" || found.Unsure) {
			t.Fatalf("got %+v", found)
		}
		for _, call := range found.Calls {
			if again, err := Mend(call, withServer); err != nil || !json.Valid(call.Args) || !sameJSON(again.Args, call.Args) {
				t.Fatalf("%s is not mended: %s, %v", call.Args, again.Args, err)
			}
		}
		if shown, _ := stream(content, int(size)+1); len(shown.Text)+len(shown.Thinking) > len(content) {
			t.Fatalf("the gate made up text: %+v", shown)
		}
	})
}

func FuzzValueAgreesWithJSON(f *testing.F) {
	f.Add(`{"a":["", "\ud83d\ude00\ud83d\u0041\/\b\\'",-1.5e+3,null],"":{}}`)
	f.Fuzz(func(t *testing.T, text string) {
		v, err := parseValue(text)
		if err == nil && !json.Valid(v.encode()) {
			t.Fatalf("encoded as %s", v.encode())
		}
		if sameJSON([]byte(text), []byte(text)) && strings.Count(text, "[")+strings.Count(text, "{") < maxDepth &&
			(err != nil || !sameJSON(v.encode(), []byte(text))) {
			t.Fatalf("read as %s, %v", v.encode(), err)
		}
	})
}

// BenchmarkHostile repeats a fragment to two sizes. Linear time shows as the same MB/s for both.
func BenchmarkHostile(b *testing.B) {
	for _, fragment := range []string{
		"plain words. ", "{", "[{", `{"a":"`, "x <tool_call>", "<tool_call>", "<bash>x\n", "<think>", "</think>\n", "`", "``` ", "```json\n{/*\n```\n",
		"`{/*`\n", "bash(", "Action: x\n", "<a b=\"", " ", `so {"tool":"ls"} `, "x<tool><b>y",
	} {
		for _, size := range []int{1 << 14, 1 << 17} {
			content := "x\n" + strings.Repeat(fragment, size/len(fragment)) + "."
			b.Run(fmt.Sprintf("%q/%d", fragment, size), func(b *testing.B) {
				b.SetBytes(int64(size))
				for b.Loop() {
					Recover(content, offered)
					stream(content, 4)
				}
			})
		}
	}
}
