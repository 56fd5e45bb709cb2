//go:build !linux && !darwin

package sandbox

func mechanisms() []mechanism { return nil }
