// Package chat holds the value types that the other packages share. It imports nothing of Heddle's.
package chat

import "encoding/json"

// Role says who wrote a message.
type Role string

// The roles of a conversation.
const (
	System    Role = "system"
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// Message is one message as a model sees it.
type Message struct {
	Role     Role     `json:"role"`
	Text     string   `json:"text,omitempty"`
	Thinking string   `json:"thinking,omitempty"`
	Calls    []Call   `json:"calls,omitempty"`
	Images   [][]byte `json:"images,omitempty"`
	// CallID and ToolName tie a Tool message to the call that it answers.
	CallID   string `json:"callId,omitempty"`
	ToolName string `json:"toolName,omitempty"`
}

// Call is a request to run a tool.
type Call struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Args is a JSON object. It stays raw so that the model's key order, and so the server's cache, survives.
	Args json.RawMessage `json:"args"`
	// Repairs says, in a few words each, what had to be mended before the call was valid.
	Repairs []string `json:"repairs,omitempty"`
}

// Usage is a server's token count for one request.
type Usage struct {
	Prompt int `json:"prompt"`
	Output int `json:"output"`
}

// Size is an uncalibrated measure of a prompt, split into the parts that models count differently.
type Size struct {
	// Plain is the estimated tokens of ASCII text, and Wide those of all other text.
	Plain int `json:"plain"`
	Wide  int `json:"wide,omitempty"`
	// PastThought is the thinking of earlier turns, which some templates leave out.
	PastThought int `json:"pastThought,omitempty"`
	Messages    int `json:"messages"`
	Pictures    int `json:"pictures,omitempty"`
}
