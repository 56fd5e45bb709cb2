package chat

import (
	"bytes"
	"encoding/json"
)

// The names of the built-in tools.
const (
	ReadFile    = "read_file"
	WriteFile   = "write_file"
	EditFile    = "edit_file"
	Bash        = "bash"
	ListFiles   = "list_files"
	SearchFiles = "search_files"
)

// ToolSpec is what a model is told about a tool.
type ToolSpec struct {
	Name        string  `json:"name"`
	Description string  `json:"description"`
	Params      []Param `json:"params,omitempty"`
}

// Param is one argument of a tool.
type Param struct {
	Name string `json:"name"`
	// Type is a JSON Schema type name, or empty when several are allowed.
	Type        string `json:"type,omitempty"`
	Description string `json:"description,omitempty"`
	Required    bool   `json:"required,omitempty"`
	// Schema, when set, is the argument's whole schema, for shapes that Type cannot express.
	Schema json.RawMessage `json:"schema,omitempty"`
}

// Schema returns the JSON Schema of the tool's arguments, with the properties in declared order.
func (s ToolSpec) Schema() json.RawMessage {
	var properties []Field
	var required []string
	for _, p := range s.Params {
		schema := p.Schema
		if schema == nil {
			schema = JSON(struct {
				Type        string `json:"type,omitempty"`
				Description string `json:"description,omitempty"`
			}{p.Type, p.Description})
		}
		properties = append(properties, Field{p.Name, schema})
		if p.Required {
			required = append(required, p.Name)
		}
	}
	return JSON(struct {
		Type       string          `json:"type"`
		Properties json.RawMessage `json:"properties"`
		Required   []string        `json:"required,omitempty"`
	}{"object", Object(properties...), required})
}

// Field is one member of a JSON object.
type Field struct {
	Name  string
	Value json.RawMessage
}

// Object encodes fields as a JSON object in the order given.
func Object(fields ...Field) json.RawMessage {
	out := []byte{'{'}
	for i, f := range fields {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(append(out, JSON(f.Name)...), ':'), f.Value...)
	}
	return append(out, '}')
}

// JSON encodes a value of a type that always encodes. It leaves <, > and & alone, since models copy what they see.
func JSON(value any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

// Effect is the kind of thing that a call does, which decides whether it needs permission.
type Effect string

// The effects of a call.
const (
	Read     Effect = "read"
	Write    Effect = "write"
	Exec     Effect = "exec"
	External Effect = "external"
)

// Mode is how much the agent may do without asking.
type Mode string

// The modes, from the most careful.
const (
	ModePlan  Mode = "plan"
	ModeAsk   Mode = "ask"
	ModeEdits Mode = "edits"
	ModeAuto  Mode = "auto"
)

// Modes lists the modes in the order in which the user cycles through them.
var Modes = []Mode{ModePlan, ModeAsk, ModeEdits, ModeAuto}

// Status is how a call ended.
type Status string

// The endings of a call.
const (
	OK     Status = "ok"
	Failed Status = "error"
	Denied Status = "denied"
)

// Result is the outcome of a call. A failure is a result too.
type Result struct {
	Status Status `json:"status"`
	// Text is what the model reads.
	Text string `json:"text"`
	// Summary is a few words for the user, such as "42 lines" or "exit 1".
	Summary string `json:"summary,omitempty"`
	// Diff is the unified diff of what a file tool changed.
	Diff string `json:"diff,omitempty"`
	// Repairs says what the tool had to mend, such as a loose match.
	Repairs []string `json:"repairs,omitempty"`
	// Images are pictures that the user attached.
	Images [][]byte `json:"images,omitempty"`
	// View is the part of a file that the model knows for as long as this result is in its context.
	View *View `json:"view,omitempty"`
}

// View records that the model has seen lines First to Last of one version of a file.
type View struct {
	Path   string `json:"path"`
	Digest string `json:"digest"`
	First  int    `json:"first"`
	Last   int    `json:"last"`
	// Base, set by an edit, is the version that was edited: the view counts only while that one is known whole.
	Base string `json:"base,omitempty"`
	// End says that Last is the file's last line.
	End bool `json:"end,omitempty"`
}
