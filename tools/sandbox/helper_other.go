//go:build !linux

package sandbox

// Init must be the first call in main. It has work to do only on Linux.
func Init() {}
