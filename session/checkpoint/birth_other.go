//go:build !linux && !darwin

package checkpoint

func birthOf(string) (int64, bool) { return 0, false }
