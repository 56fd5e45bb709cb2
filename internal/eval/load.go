package eval

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

const extension = ".txtar"

//go:embed tasks
var embedded embed.FS

// Builtin returns the tasks that come with Heddle, in the sets "tuning" and "heldout".
func Builtin() ([]Task, error) {
	folder, err := fs.Sub(embedded, "tasks")
	if err != nil {
		return nil, err
	}
	return loadAll(folder)
}

// Load reads every task file in a folder and below, in order of path.
func Load(dir string) ([]Task, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder of tasks", dir)
	}
	tasks, err := loadAll(os.DirFS(dir))
	if err != nil {
		return nil, fmt.Errorf("in %s: %w", dir, err)
	}
	return tasks, nil
}

func loadAll(folder fs.FS) ([]Task, error) {
	var tasks []Task
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		// Editors and file managers leave hidden files, such as ._name, beside the real ones.
		if err != nil || entry.IsDir() || path.Ext(name) != extension || strings.HasPrefix(entry.Name(), ".") {
			return err
		}
		data, err := fs.ReadFile(folder, name)
		if err != nil {
			return err
		}
		task, err := parseTask(data)
		if err != nil {
			return fmt.Errorf("task %s: %w", name, err)
		}
		task.Name = strings.TrimSuffix(entry.Name(), extension)
		if dir := path.Dir(name); dir != "." {
			task.Set = dir
		}
		tasks = append(tasks, task)
		return nil
	})
	if err == nil && len(tasks) == 0 {
		err = errors.New("found no tasks: a task is a file named NAME" + extension)
	}
	return tasks, err
}

// Select keeps the tasks of one set that match any of the filters: a kind, a language, or else part of a name.
// No set means all sets, and no filter all tasks. A set or filter that selects nothing is an error.
func Select(tasks []Task, set string, filters []string) ([]Task, error) {
	if set != "" {
		inSet := matching(tasks, func(t Task) bool { return t.Set == set })
		if len(inSet) == 0 {
			return nil, fmt.Errorf("there is no set %q (sets: %s)", set, distinct(tasks, func(t Task) string { return t.Set }))
		}
		tasks = inSet
	}
	if len(filters) == 0 {
		return tasks, nil
	}
	chosen := map[string]bool{}
	for _, filter := range filters {
		hits := matching(tasks, func(t Task) bool { return strings.EqualFold(t.Kind, filter) || strings.EqualFold(t.Language, filter) })
		if len(hits) == 0 {
			hits = matching(tasks, func(t Task) bool { return strings.Contains(strings.ToLower(t.id()), strings.ToLower(filter)) })
		}
		if len(hits) == 0 {
			return nil, fmt.Errorf("no task matches %q: give part of a name, a kind (%s) or a language (%s)", filter,
				distinct(tasks, func(t Task) string { return t.Kind }), distinct(tasks, func(t Task) string { return t.Language }))
		}
		for _, task := range hits {
			chosen[task.id()] = true
		}
	}
	return matching(tasks, func(t Task) bool { return chosen[t.id()] }), nil
}

func (t *Task) id() string { return path.Join(t.Set, t.Name) }

func matching(tasks []Task, keep func(Task) bool) []Task {
	return slices.DeleteFunc(slices.Clone(tasks), func(t Task) bool { return !keep(t) })
}

// distinct lists the values that a field takes, for an error message.
func distinct(tasks []Task, field func(Task) string) string {
	var values []string
	for _, task := range tasks {
		if value := field(task); value != "" && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	if values == nil {
		return "none"
	}
	return strings.Join(values, ", ")
}
