package prompt_test

import (
	"encoding/json"
	"fmt"
	"time"

	"heddle/internal/chat"
	"heddle/prompt"
)

func ExampleCreate() {
	fmt.Println(prompt.Create(prompt.Spec{
		Provider:     "ollama",
		Local:        true,
		Base:         "You review Go code.",
		Instructions: []string{"Name the file and line."},
		Folder:       "/src/shop",
	}))
	// Output:
	// You review Go code.
	//
	// You run locally on the user's machine under ollama; their data stays there.
	//
	// Working folder: /src/shop
	//
	// - Name the file and line.
}

func ExampleCompose() {
	plan := prompt.Compose(prompt.Input{
		Model:   chat.Model{Name: "qwen3:1.7b", Tools: true},
		Config:  prompt.Config{Append: "Answer in French.", Include: prompt.Include{Commands: new(false)}},
		Now:     time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC),
		Context: "The tests need a database.",
	})
	for _, layer := range plan.Layers {
		fmt.Printf("%s (%s)\n", layer.Name, layer.Source)
	}
	fmt.Println(plan.Dialect, *plan.Options.NumCtx, plan.Include.Commands, plan.Applied)
	// Output:
	// base (built in)
	// provider (built in)
	// folder (automatic)
	// context (automatic)
	// append (systemPrompt)
	// native 8192 false [built-in model config qwen3:1.7b*]
}

func ExampleRegistry_Apply() {
	var registry prompt.Registry
	registry.Register(prompt.ModelConfig{
		Pattern:    "terse*",
		Prompt:     prompt.Config{Append: "Use few words."},
		UserPrefix: prompt.UserPrefix{ToolsOn: "[tools]"},
	})
	applied := registry.Apply("acme/Terse:7b", "You fix bugs.", "Why does it crash?", true)
	fmt.Printf("%q\n%q\n%s\n", applied.System, applied.User, applied.Pattern)
	// Output:
	// "You fix bugs.\n\nUse few words."
	// "[tools]\nWhy does it crash?"
	// terse*
}

func ExampleRegistry_Options() {
	registry := prompt.NewRegistry(prompt.ModelConfig{Pattern: "qwen3*", Options: chat.Options{Seed: new(7)}})
	fmt.Println(string(chat.JSON(registry.Options("qwen3:1.7b"))))
	fmt.Println(registry.List()[0].Source())
	// Output:
	// {"num_ctx":8192,"num_predict":2048,"seed":7}
	// your model config qwen3*
}

func ExampleConfig_Merge() {
	top := prompt.Config{Prepend: "Be kind.", Append: "Answer in French."}
	profile := prompt.Config{Append: "Answer in German."}
	fmt.Printf("%q\n", top.Merge(profile).Resolve("You fix bugs."))
	// Output: "Be kind.\n\nYou fix bugs.\n\nAnswer in German."
}

func ExampleConfig_Summary() {
	fmt.Println(prompt.Config{}.Summary(0))
	fmt.Println(prompt.Config{Base: "You are a careful reviewer\nwho reads every line twice before answering."}.Summary(0))
	fmt.Println(prompt.Config{Base: "请用中文回答问题"}.Summary(5))
	fmt.Println(prompt.Config{Prepend: "Hello.", Instructions: []string{"a", "b", "c"}}.Summary(0))
	// Output:
	// [default]
	// You are a careful reviewer who reads every line t…
	// 请用中文…
	// [modifiers: prepend, 3 instructions]
}

func ExampleContractCall() {
	fmt.Println(prompt.ContractCall(chat.Call{Name: "bash", Args: json.RawMessage("{\n  \"command\": \"a && b > c\"\n}")}))
	fmt.Println(prompt.ContractCall(chat.Call{Name: "list_files"}))
	// Output:
	// {"tool":"bash","args":{"command":"a && b > c"}}
	// {"tool":"list_files","args":{}}
}
