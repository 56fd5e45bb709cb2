package checkpoint

import (
	"encoding/json"
	"io/fs"
	"strings"
	"unicode/utf8"
)

// Change is the difference that one call made to one path.
type Change struct {
	// Path is absolute.
	Path   string `json:"path"`
	Before State  `json:"before,omitzero"`
	After  State  `json:"after,omitzero"`
}

// State is one version of a path. The zero State means that nothing is there.
type State struct {
	// Digest is the SHA-256 of a file's content or a link's target, and empty for a folder.
	// For a file too large or closed to be saved, it is "unsaved:" with the file's size and time.
	Digest string      `json:"digest,omitempty"`
	Mode   fs.FileMode `json:"mode,omitempty"`
}

const (
	unsavedPrefix = "unsaved:"
	// elsewhere is the digest, before its move, of a file that came from a place that no snapshot covers.
	elsewhere = unsavedPrefix + "elsewhere"
)

func (s State) exists() bool  { return s != State{} }
func (s State) isLink() bool  { return s.Mode.Type() == fs.ModeSymlink }
func (s State) unsaved() bool { return strings.HasPrefix(s.Digest, unsavedPrefix) }

type plainChange Change

// storedChange adds the bytes of a path that is not UTF-8, which a JSON string cannot hold.
type storedChange struct {
	plainChange
	RawPath []byte `json:"rawPath,omitempty"`
}

// MarshalJSON keeps every byte of the path.
func (c Change) MarshalJSON() ([]byte, error) {
	stored := storedChange{plainChange: plainChange(c)}
	if !utf8.ValidString(c.Path) {
		stored.RawPath = []byte(c.Path)
	}
	return json.Marshal(stored)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (c *Change) UnmarshalJSON(data []byte) error {
	var stored storedChange
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	*c = Change(stored.plainChange)
	if stored.RawPath != nil {
		c.Path = string(stored.RawPath)
	}
	return nil
}
