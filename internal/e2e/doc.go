// Package e2e holds the tests that drive the real binary, headless and on a terminal, against a scripted server.
//
// The build tag stress adds the slow cases at full size. The tag live adds tests against the Ollama
// at HEDDLE_LIVE_HOST, which must have smollm2:135m.
package e2e
