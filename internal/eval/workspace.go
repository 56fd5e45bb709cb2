package eval

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// workspace is the throwaway folder of a run. Every task gets the same paths in it, because the project's
// path is in the prompt, and a server reuses its work only on a prompt that starts like the last one.
type workspace struct{ root string }

// newWorkspace takes the first free name in a series, so that repeated runs send the same prompts too.
func newWorkspace() (workspace, error) {
	temp, err := filepath.Abs(os.TempDir())
	if err == nil {
		temp, err = filepath.EvalSymlinks(temp)
	}
	if err != nil {
		return workspace{}, err
	}
	for n := 1; ; n++ {
		root := filepath.Join(temp, "eval"+strconv.Itoa(n))
		if err := os.Mkdir(root, 0o700); !errors.Is(err, fs.ErrExist) {
			return workspace{root}, err
		}
	}
}

func (w workspace) project() string { return filepath.Join(w.root, "project") }
func (w workspace) state() string   { return filepath.Join(w.root, "state") }

// reset leaves only the given files in the project, committed to a new repository where git is installed.
func (w workspace) reset(ctx context.Context, files Files) error {
	for _, dir := range []string{w.project(), w.state()} {
		if err := removeAll(dir); err != nil {
			return err
		}
		if err := os.Mkdir(dir, 0o755); err != nil {
			return err
		}
	}
	if err := files.write(w.project()); err != nil {
		return err
	}
	return commit(ctx, w.project())
}

// removeAll also removes folders that an agent made read-only.
func removeAll(dir string) error {
	_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700) // RemoveAll reports what this could not cure.
		}
		return nil
	})
	return os.RemoveAll(dir)
}

// write puts the files in a folder in place of whatever has their names. No link leads it out of the folder.
func (f Files) write(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for name, content := range f {
		mode := fs.FileMode(0o644)
		if strings.HasPrefix(string(content), "#!") {
			mode = 0o755
		}
		if err := errors.Join(root.RemoveAll(name), root.MkdirAll(path.Dir(name), 0o755)); err != nil {
			return err
		}
		if err := root.WriteFile(name, content, mode); err != nil {
			return err
		}
	}
	return nil
}

func commit(ctx context.Context, dir string) error {
	for _, args := range [][]string{
		{"init", "--quiet", "--template="},
		{"config", "user.name", "Eval"},
		{"config", "user.email", "eval@example.invalid"},
		{"add", "--all"},
		{"-c", "maintenance.auto=false", "commit", "--quiet", "--allow-empty", "--message", "Start"},
	} {
		git := exec.CommandContext(ctx, "git", args...)
		git.Dir = dir
		git.Env = append(environment(), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull)
		output, err := git.CombinedOutput()
		if errors.Is(err, exec.ErrNotFound) {
			return nil
		} else if err != nil {
			return fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, output)
		}
	}
	return nil
}

// environment leaves out git's variables, which inside a hook would point at the user's own repository.
func environment() []string {
	return slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "GIT_") })
}
