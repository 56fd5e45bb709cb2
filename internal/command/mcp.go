package command

import (
	"context"
	"fmt"
	"strings"

	"heddle/agent/window"
	"heddle/internal/chat"
	"heddle/internal/config"
	"heddle/tools/mcp"
)

func (s *Services) mcp(context.Context, string) (Outcome, error) {
	servers := s.Toolbox.Servers()
	if len(servers) == 0 {
		return say("No MCP servers are running. Add them under mcpServers: in %s", s.current().config.Path(config.UserFile)), nil
	}
	var parts []string
	for _, server := range servers {
		parts = append(parts, describeServer(server))
	}
	parts = append(parts, "Every request pays for these tokens. To offer fewer tools, name them under the server's tools key in the config.")
	return Show{Title: "MCP servers", Text: strings.Join(parts, "\n\n")}, nil
}

func describeServer(server mcp.Status) string {
	lines := []string{fmt.Sprintf("%s: %s", server.Name, server.State)}
	if server.Problem != "" {
		lines = append(lines, "  "+server.Problem)
	}
	if len(server.Tools) > 0 {
		lines[0] += fmt.Sprintf(", about %d tokens", window.EstimateTools(server.Tools))
		var rows [][]string
		for _, tool := range server.Tools {
			rows = append(rows, []string{"  " + tool.Name, fmt.Sprintf("%5d", window.EstimateTools([]chat.ToolSpec{tool}))})
		}
		lines = append(lines, Columns(rows))
	}
	if len(server.Unused) > 0 {
		lines = append(lines, "  off: "+strings.Join(server.Unused, ", "))
	}
	return strings.Join(lines, "\n")
}
