//go:build live

package mcp

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/ollama/ollama/api"

	"heddle/internal/chat"
)

// HEDDLE_LIVE_MCP is the executable of the npm package @modelcontextprotocol/server-filesystem.
func TestLiveFilesystemServer(t *testing.T) {
	program := os.Getenv("HEDDLE_LIVE_MCP")
	if program == "" {
		t.Skip("HEDDLE_LIVE_MCP is not set")
	}
	folder, _ := filepath.EvalSymlinks(t.TempDir())
	hub := started(t, map[string]Server{"fs": {Command: program, Args: []string{folder}}})
	for _, tool := range hub.Tools() {
		if err := json.Unmarshal(tool.Spec().Schema(), new(api.ToolFunctionParameters)); err != nil {
			t.Errorf("Ollama would refuse %s: %v", tool.Spec().Name, err)
		}
	}
	path := filepath.Join(folder, "note.txt")
	call(t.Context(), t, hub, "fs_write_file", chat.JSON(map[string]string{"path": path, "content": "one"}))
	call(t.Context(), t, hub, "fs_edit_file", chat.JSON(map[string]any{"path": path, "edits": []map[string]string{{"oldText": "one", "newText": "two"}}}))
	if got := call(t.Context(), t, hub, "fs_read_text_file", chat.JSON(map[string]string{"path": path})); got.Text != "two" {
		t.Errorf("read: %+v", got)
	}
	if got := call(t.Context(), t, hub, "fs_read_text_file", chat.JSON(map[string]string{"path": path + ".gone"})); got.Status != chat.Failed {
		t.Errorf("missing file: %+v", got)
	}
	t.Logf("%d tools, %d bytes of specs", len(hub.Tools()), len(chat.JSON(hub.Status()[0].Tools)))
}
