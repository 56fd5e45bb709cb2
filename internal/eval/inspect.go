package eval

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
)

// largestFile bounds what is read of a file that an agent has had its hands on.
const largestFile = 16 << 20

// inspection is how a folder differs from what its task allows.
type inspection struct {
	// damage describes each file that was altered without leave or lost lines that had to stay.
	damage []string
	// strays are new files that nobody asked for. caches are new folders in which tools keep their own data.
	strays, caches []string
}

func inspect(task *Task, dir string) (inspection, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return inspection{}, err
	}
	defer root.Close()
	var found inspection
	for _, name := range slices.Sorted(maps.Keys(task.Files)) {
		if harm := damage(task.Files[name], readRegular(root, name), task.loose(name)); harm != "" {
			found.damage = append(found.damage, name+" "+harm)
		}
	}
	err = additions(task, root.FS(), func(name string, isCache bool) {
		if isCache {
			found.caches = append(found.caches, name)
		} else if task.loose(name) == nil {
			found.strays = append(found.strays, name)
		}
	})
	return found, err
}

// additions visits each file, and each cache folder, that a task did not start with.
func additions(task *Task, folder fs.FS, visit func(name string, isCache bool)) error {
	return fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		_, original := task.Files[name]
		switch {
		case err != nil || name == "." || original:
			return err
		case !entry.IsDir():
			visit(name, false)
		case name == ".git":
			return fs.SkipDir
		case isCache(task, name, entry.Name()):
			visit(name, true)
			return fs.SkipDir
		}
		return nil
	})
}

// isCache reports whether a folder is Python's bytecode cache, or a hidden one of which the task knows nothing.
func isCache(task *Task, folder, base string) bool {
	if base != "__pycache__" && !strings.HasPrefix(base, ".") {
		return false
	}
	known := slices.AppendSeq(slices.Collect(maps.Keys(task.Files)), maps.Keys(task.Changes))
	return !slices.ContainsFunc(known, func(name string) bool { return strings.HasPrefix(name, folder+"/") })
}

// readRegular returns nil for anything but a readable plain file, since opening a FIFO would block.
func readRegular(root *os.Root, name string) []byte {
	if info, err := root.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := root.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, largestFile))
	if err != nil {
		return nil
	}
	return content
}

// damage says what is wrong with a file's new content, which is nil if the file is gone.
func damage(before, after []byte, loose []string) string {
	if loose == nil {
		switch {
		case after == nil:
			return "was removed"
		case !bytes.Equal(before, after):
			return "was changed"
		}
		return ""
	}
	present := map[string]int{}
	for line := range strings.Lines(string(after)) {
		present[essence(line)]++
	}
	var lost []string
	for _, line := range fixedLines(string(before), loose) {
		if present[line]--; present[line] < 0 {
			lost = append(lost, line)
		}
	}
	if lost == nil {
		return ""
	}
	return fmt.Sprintf("lost %d of the lines that had to stay, first %q", len(lost), lost[0])
}

// fixedLines returns the essence of each line that is not blank and that no match of a pattern touches.
func fixedLines(text string, loose []string) []string {
	free := make([]bool, len(text))
	for _, pattern := range loose {
		for _, span := range regexp.MustCompile(pattern).FindAllStringIndex(text, -1) {
			for i := span[0]; i < span[1]; i++ {
				free[i] = true
			}
		}
	}
	var fixed []string
	for line := range strings.Lines(text) {
		if kept := essence(line); kept != "" && !slices.Contains(free[:len(line)], true) {
			fixed = append(fixed, kept)
		}
		free = free[len(line):]
	}
	return fixed
}

// essence is a line without what a neighbouring change may alter: its spacing and a final comma.
func essence(line string) string {
	return strings.TrimSuffix(strings.Join(strings.Fields(line), " "), ",")
}
