package main

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// program is a coding agent and how to point it at a server. In its texts $URL, $MODEL, $HOME and $PROJECT are filled in.
type program struct {
	name, path string
	// files are written into the home folder.
	files map[string]string
	env   []string
	// screen starts the full-screen interface, and headless answers the prompt that follows.
	screen, headless []string
}

func heddle(path string) program {
	return program{
		name: "Heddle", path: path,
		env:    []string{"OLLAMA_HOST=$URL", "HEDDLE_MODEL=$MODEL"},
		screen: []string{"--new"}, headless: []string{"run"},
	}
}

// peers are set up to skip telemetry, updates and first-run questions wherever they have a switch for that.
func peers() []program {
	return []program{{
		name: "crush",
		files: map[string]string{
			"crush-data/init": "",
			".config/crush/crush.json": `{
				"options": {"data_directory": "$HOME/crush-data", "disable_metrics": true, "disable_provider_auto_update": true},
				"models": {"large": {"provider": "local", "model": "$MODEL"}, "small": {"provider": "local", "model": "$MODEL"}},
				"providers": {"local": {"type": "openai-compat", "base_url": "$URL/v1/",
					"models": [{"id": "$MODEL", "name": "$MODEL", "context_window": 131072, "default_max_tokens": 8192}]}}}`,
		},
		headless: []string{"run", "--quiet"},
	}, {
		name: "pi",
		files: map[string]string{
			".pi/agent/models.json": `{"providers": {"local":
				{"api": "openai-completions", "baseUrl": "$URL/v1", "apiKey": "unused", "models": [{"id": "$MODEL"}]}}}`,
		},
		env:      []string{"PI_OFFLINE=1", "PI_SKIP_VERSION_CHECK=1", "PI_TELEMETRY=0"},
		screen:   []string{"--provider", "local", "--model", "$MODEL"},
		headless: []string{"--provider", "local", "--model", "$MODEL", "-p"},
	}, {
		name: "codex",
		files: map[string]string{
			".codex/config.toml": `
				oss_provider = "ollama"
				check_for_update_on_startup = false
				analytics.enabled = false
				feedback.enabled = false
				features = {daemon_updates = false, in_app_updates = false, plugins = false, remote_plugin = false}
				projects."$PROJECT".trust_level = "trusted"
			`,
		},
		env:      []string{"CODEX_OSS_BASE_URL=$URL/v1"},
		screen:   []string{"--oss", "--model", "$MODEL"},
		headless: []string{"exec", "--oss", "--model", "$MODEL"},
	}}
}

func peerNames() (names []string) {
	for _, peer := range peers() {
		names = append(names, peer.name)
	}
	return names
}

// programs returns Heddle and then those of the named peers that are installed and wanted.
func (b *bench) programs(names ...string) []program {
	found := []program{heddle(b.binary)}
	for _, peer := range peers() {
		if !slices.Contains(names, peer.name) || !slices.Contains(b.peers, peer.name) {
			continue
		}
		var err error
		if peer.path, err = exec.LookPath(peer.name); err != nil {
			progress("%s is not on PATH", peer.name)
			continue
		}
		found = append(found, peer)
	}
	return found
}

// installedBytes is the size of a program's npm package, with its dependencies but without Node, or else of its one file.
func (p program) installedBytes() (total int64, err error) {
	root, err := filepath.EvalSymlinks(p.path)
	if err != nil {
		return 0, err
	}
	if folder := regexp.MustCompile(`^.*/node_modules/(@[^/]+/)?[^/]+`).FindString(filepath.ToSlash(root)); folder != "" {
		root = folder
	}
	err = filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			total += info.Size()
		}
		return err
	})
	return total, err
}

// user is a program set up in a home folder and a project of its own.
type user struct {
	program
	home, project string
	fill          *strings.Replacer
}

// newUser makes the folders. The project is a git repository with two files.
func (b *bench) newUser(ctx context.Context, p program, url, model string) (*user, error) {
	root, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return nil, err
	}
	u := &user{program: p, home: filepath.Join(root, "home"), project: filepath.Join(root, "project")}
	u.fill = strings.NewReplacer("$URL", url, "$MODEL", model, "$HOME", u.home, "$PROJECT", u.project)
	files := map[string]string{".profile": "", "../project/README.md": "# Demo\n", "../project/main.go": "package main\n\nfunc main() {}\n"}
	maps.Copy(files, p.files)
	for name, text := range files {
		if err := writeFile(filepath.Join(u.home, name), u.fill.Replace(text)); err != nil {
			return nil, err
		}
	}
	git := exec.CommandContext(ctx, "git", "init", "--quiet")
	git.Dir, git.Env = u.project, u.environment()
	if output, err := git.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("git init: %w: %s", err, output)
	}
	return u, nil
}

func writeFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o644)
}

func (u *user) filled(texts []string) []string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = u.fill.Replace(text)
	}
	return texts
}

// environment passes on nothing of the real user's but PATH.
func (u *user) environment() []string {
	return append(u.filled(u.env), "PATH="+os.Getenv("PATH"), "HOME="+u.home, "XDG_CONFIG_HOME="+filepath.Join(u.home, ".config"),
		"XDG_DATA_HOME="+filepath.Join(u.home, "data"), "TERM=xterm-256color", "LANG=C.UTF-8", "DO_NOT_TRACK=1")
}

func (u *user) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, u.path, u.filled(args)...)
	cmd.Dir, cmd.Env = u.project, u.environment()
	cmd.Cancel = func() error { return killTree(cmd.Process) }
	return cmd
}

// ask prepares a headless run.
func (u *user) ask(ctx context.Context, args ...string) *exec.Cmd {
	return u.command(ctx, slices.Concat(u.headless, args)...)
}

// title is the program's name and version.
func (u *user) title(ctx context.Context) string {
	output, _ := u.command(ctx, "--version").CombinedOutput() // A table can do without the version.
	versions := regexp.MustCompile(`\d+\.\d+\.\d+`).FindAll(output, -1)
	if versions == nil {
		return u.name
	}
	return u.name + " " + string(versions[len(versions)-1])
}
