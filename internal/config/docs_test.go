package config

import (
	"maps"
	"os"
	"reflect"
	"strings"
	"testing"

	"heddle/internal/chat"
	"heddle/prompt"
)

func TestDocsAreCompleteAndTheirExamplesLoad(t *testing.T) {
	var pages string
	for _, path := range []string{"../../docs/config.md", "../../docs/prompts.md"} {
		data, err := os.ReadFile(path)
		equal(t, err, nil)
		pages += string(data)
	}
	for _, block := range strings.Split(pages, "```yaml")[1:] {
		example, _, _ := strings.Cut(block, "```")
		_, err := decode(example, []byte(example))
		equal(t, err, nil)
	}

	names := fields(reflect.TypeFor[document]())
	maps.Copy(names, fields(reflect.TypeFor[chat.Options]()))
	for _, config := range prompt.NewRegistry().List() {
		names[config.Pattern] = nil
	}
	for name := range names {
		if !strings.Contains(pages, "`"+name+"`") {
			t.Errorf("%s is not documented", name)
		}
	}
}
