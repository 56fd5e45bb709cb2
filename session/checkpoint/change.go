package checkpoint

import "io/fs"

// Change is the difference that one call made to one path.
type Change struct {
	// Path is absolute.
	Path   string `json:"path"`
	Before State  `json:"before,omitzero"`
	After  State  `json:"after,omitzero"`
}

// State is one version of a path. The zero State means that nothing is there.
type State struct {
	Digest string      `json:"digest,omitempty"`
	Mode   fs.FileMode `json:"mode,omitempty"`
}
