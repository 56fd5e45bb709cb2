// Package prompt builds everything that Heddle says to a model. It is pure: it reads no file, clock or
// environment, so the same Input gives the same bytes and the server's cache stays warm.
//
// The system prompt is made of layers:
//
//  1. the base prompt;
//  2. the provider's note, which tells a local model that the user's data stays on their machine;
//  3. the model's config, a [ModelConfig], whose override replaces layers 1 and 2.
//
// To these come the automatic additions (tools as text, working folder, command hints, AGENTS.md) and the
// user's own [Config]. [Compose] puts it all together, and [Create] is the short way to a prompt alone.
package prompt
