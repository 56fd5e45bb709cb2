package repair

import (
	"slices"
	"strings"

	"heddle/internal/chat"
)

// toolAliases lists what other agents call the built-in tools.
var toolAliases = [][2]string{
	{chat.ReadFile, "read cat view open view_file open_file get_file show_file cat_file file_read read_text_file get_file_content get_file_contents read_file_content"},
	{chat.WriteFile, "write create create_file write_to_file save_file new_file file_write create_new_file write_text_file overwrite_file"},
	{chat.EditFile, "edit replace str_replace string_replace search_replace search_and_replace find_and_replace replace_in_file replace_string replace_text replace_string_in_file modify_file update_file file_edit patch_file"},
	{chat.Bash, "sh shell run exec execute terminal cmd command run_command execute_command exec_command run_shell run_shell_command shell_command shell_exec execute_shell execute_shell_command run_bash execute_bash bash_command run_terminal_cmd run_terminal_command run_in_terminal run_cmd local_shell"},
	{chat.ListFiles, "ls list dir glob find tree list_dir list_directory list_folder list_file read_dir read_directory find_files find_file glob_files file_search print_tree"},
	{chat.SearchFiles, "grep rg ripgrep search grep_search grep_files search_file search_code code_search search_text text_search search_in_files find_in_files search_file_content search_content find_text"},
}

// editorNames are tools whose "command" argument says which of ours is meant.
const editorNames = "strreplaceeditor strreplacebasededittool texteditor"

// argumentAliases lists, folded, other names for an argument.
var argumentAliases = map[string]string{
	"path":        "filepath file filename pathname targetfile absolutepath relativepath dir directory dirpath directorypath folder folderpath targetdirectory searchpath root",
	"content":     "contents text filetext filecontent filecontents body data code newcontent",
	"old_string":  "old oldstr oldtext oldcontent oldcode search searchstring searchtext find original originaltext",
	"new_string":  "new newstr newtext newcontent newcode replace replacement replacestring replacetext replacewith",
	"replace_all": "all global alloccurrences replacealloccurrences",
	"command":     "cmd script shellcommand bashcommand commandline code",
	"timeout":     "timeoutseconds timeoutsecs timeoutsec timeouts",
	"pattern":     "query regex regexp search searchterm searchpattern searchstring searchquery text term keyword",
	"offset":      "start startline linestart fromline firstline line",
	"limit":       "lines numlines nlines maxlines linecount count",
}

// globAliases are other names for the pattern of list_files only; to a search they would be a filter.
const globAliases = "glob globpattern filepattern filter include"

func holdsFileText(param string) bool { return among(param, "content old_string new_string") }

// toolset is the tools on offer.
type toolset struct {
	specs []chat.ToolSpec
	// keywords are the names that mean a tool even where no markup announces a call.
	keywords []string
}

func newToolset(specs []chat.ToolSpec) toolset {
	t := toolset{specs: specs}
	t.keywords = t.names()
	for _, entry := range toolAliases {
		if _, offered := t.named(entry[0]); !offered {
			continue
		}
		for alias := range strings.FieldsSeq(entry[1]) {
			if strings.Contains(alias, "_") {
				t.keywords = append(t.keywords, alias)
			}
		}
	}
	return t
}

func (t toolset) names() []string {
	names := make([]string, len(t.specs))
	for i, spec := range t.specs {
		names[i] = spec.Name
	}
	return names
}

func (t toolset) named(name string) (chat.ToolSpec, bool) {
	return t.only(func(candidate string) bool { return candidate == name })
}

// only returns the tool whose name matches, if exactly one does.
func (t toolset) only(matches func(name string) bool) (spec chat.ToolSpec, found bool) {
	for _, candidate := range t.specs {
		if matches(candidate.Name) {
			if found {
				return chat.ToolSpec{}, false
			}
			spec, found = candidate, true
		}
	}
	return spec, found
}

// resolve finds the tool that a name means. It never goes by likeness: search_web is not search_files.
func (t toolset) resolve(name string) (chat.ToolSpec, bool) {
	if spec, ok := t.named(name); ok {
		return spec, true
	}
	name = bareName(name)
	folded := fold(name)
	if spec, ok := t.only(func(candidate string) bool { return fold(candidate) == folded }); ok {
		return spec, true
	}
	// An MCP tool's name starts with its server's, which models leave out.
	if spec, ok := t.only(func(candidate string) bool {
		return strings.Contains(name, "_") && strings.HasSuffix(candidate, "_"+name)
	}); ok {
		return spec, true
	}
	for _, entry := range toolAliases {
		if among(folded, strings.ReplaceAll(entry[1], "_", "")) {
			return t.named(entry[0])
		}
	}
	return chat.ToolSpec{}, false
}

// distinct reports whether name means a tool and is no everyday word such as "read".
func (t toolset) distinct(name string) bool { return slices.Contains(t.keywords, bareName(name)) }

// begins reports whether name could be the start of a tool's.
func (t toolset) begins(name string) bool {
	return slices.ContainsFunc(t.keywords, func(keyword string) bool { return strings.HasPrefix(keyword, bareName(name)) })
}

// bareName strips the namespaces, counters and stray tokens that models attach to a name.
func bareName(name string) string {
	name = strings.TrimSpace(name)
	if _, addressee, found := strings.Cut(name, " to="); found {
		name = addressee
	}
	for _, namespace := range []string{"functions.", "functions:", "functions/", "function.", "default_api.", "default_api:", "tools.", "tool.", "tool:", "repo_browser.", "container.", "mcp__"} {
		name = strings.TrimPrefix(name, namespace)
	}
	if i := strings.IndexAny(name, "<[("); i > 0 {
		name = name[:i]
	}
	if head, counter, found := strings.Cut(name, ":"); found && strings.Trim(counter, "0123456789") == "" {
		return head
	}
	return name
}

func paramNames(spec chat.ToolSpec) []string {
	names := make([]string, len(spec.Params))
	for i, param := range spec.Params {
		names[i] = param.Name
	}
	return names
}

// paramFor returns the index of the parameter that key means, or -1.
func paramFor(spec chat.ToolSpec, key string) int {
	folded := fold(key)
	for _, matches := range []func(chat.Param) bool{
		func(p chat.Param) bool { return p.Name == key },
		func(p chat.Param) bool { return folded != "" && fold(p.Name) == folded },
		func(p chat.Param) bool { return among(folded, argumentAliases[p.Name]) },
		func(p chat.Param) bool {
			return spec.Name == chat.ListFiles && p.Name == "pattern" && among(folded, globAliases)
		},
	} {
		if i := slices.IndexFunc(spec.Params, matches); i >= 0 {
			return i
		}
	}
	return -1
}

func isBuiltin(name string) bool {
	return slices.ContainsFunc(toolAliases, func(entry [2]string) bool { return entry[0] == name })
}
