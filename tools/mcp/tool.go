package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"heddle/internal/chat"
	"heddle/internal/termtext"
	"heddle/tools"
)

const (
	defaultTimeout = 120
	// maxName leaves room for a suffix within the 64 characters that servers allow.
	maxName        = 60
	maxDescription = 1000
)

// tool is one of a server's tools.
type tool struct {
	spec    chat.ToolSpec
	remote  string
	server  Server
	session *sdk.ClientSession
}

func newTool(serverName string, server Server, session *sdk.ClientSession, remote *sdk.Tool) tool {
	name := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, serverName+"_"+remote.Name)
	spec := chat.ToolSpec{
		Name:        name[:min(len(name), maxName)],
		Description: tidy(cmp.Or(remote.Description, remote.Title)),
		Params:      paramsOf(chat.JSON(remote.InputSchema)),
	}
	return tool{spec, remote.Name, server, session}
}

// tidy puts a description on one line of bounded length.
func tidy(description string) string {
	return fmt.Sprintf("%.*s", maxDescription, strings.Join(strings.Fields(termtext.Clean(description)), " "))
}

func (t tool) Spec() chat.ToolSpec { return t.spec }

// Prepare calls every tool External: a server's own claim to be read-only proves nothing.
func (t tool) Prepare(_ context.Context, in tools.Input) (tools.Action, error) {
	return tools.Action{Effect: chat.External, Run: func(ctx context.Context, _ tools.Runtime) chat.Result {
		answer, err := t.call(ctx, in.Args)
		if err != nil {
			return chat.Result{Status: chat.Failed, Text: in.Clip(termtext.Clean(t.spec.Name + " failed: " + err.Error())), Summary: "failed"}
		}
		result := chat.Result{Status: chat.OK, Text: in.Clip(cmp.Or(termtext.Clean(textOf(answer)), "[No output]"))}
		if answer.IsError {
			result.Status, result.Summary = chat.Failed, "failed"
		}
		return result
	}}, nil
}

// call returns when ctx ends even if the server has stopped reading, which blocks the SDK's write.
func (t tool) call(ctx context.Context, args json.RawMessage) (*sdk.CallToolResult, error) {
	seconds := cmp.Or(t.server.Timeout, defaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, time.Duration(seconds)*time.Second, fmt.Errorf("no answer in %ds", seconds))
	defer cancel()
	if len(args) == 0 {
		args = chat.Object()
	}
	var answer *sdk.CallToolResult
	done := make(chan error, 1)
	go func() {
		var err error
		answer, err = t.session.CallTool(ctx, &sdk.CallToolParams{Name: t.remote, Arguments: args})
		done <- err
	}()
	select {
	case err := <-done:
		if err == nil {
			return answer, nil
		}
		if ctx.Err() == nil {
			return nil, t.server.withoutURL(err)
		}
	case <-ctx.Done():
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return nil, errors.New("interrupted")
	}
	return nil, context.Cause(ctx)
}

func textOf(answer *sdk.CallToolResult) string {
	var parts []string
	for _, content := range answer.Content {
		switch c := content.(type) {
		case *sdk.TextContent:
			parts = append(parts, c.Text)
		case *sdk.ResourceLink:
			parts = append(parts, c.URI)
		case *sdk.EmbeddedResource:
			if c.Resource != nil {
				parts = append(parts, cmp.Or(c.Resource.Text, "["+c.Resource.URI+" not shown]"))
			}
		case *sdk.ImageContent:
			parts = append(parts, "["+c.MIMEType+" not shown]")
		case *sdk.AudioContent:
			parts = append(parts, "["+c.MIMEType+" not shown]")
		}
	}
	if len(parts) == 0 && answer.StructuredContent != nil {
		return string(chat.JSON(answer.StructuredContent))
	}
	return strings.Join(parts, "\n")
}
