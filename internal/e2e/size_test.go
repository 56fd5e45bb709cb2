//go:build unix && !stress

package e2e

// The sizes of the quick suite.
const (
	floodBytes    = 256 << 20
	longTaskCalls = 60
)
