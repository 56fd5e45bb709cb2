package tools

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"heddle/tools/permit"
)

const instructionsFile = "AGENTS.md"

// Instructions returns the project's AGENTS.md, or "" when it has none. Past limit bytes it is cut, at a line's end if it can be.
func Instructions(project string, limit int) (text string, cut bool, err error) {
	file, err := loadUnasked(project, instructionsFile, maxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return "", false, nil
	}
	if text = shown(file.text); len(text) <= limit {
		return text, false, err
	}
	return head(text, limit), true, nil
}

// ReadText returns a whole file of the project as the model sees it: valid UTF-8, with LF and no byte order mark.
// It refuses a file that is secret, outside the project, binary or over limit bytes.
func ReadText(project, relative string, limit int) (string, error) {
	file, err := loadUnasked(project, relative, limit)
	return shown(file.text), err
}

// ReadPermitted is ReadText for a file that read_file has been allowed to read, so it may be a secret one.
func ReadPermitted(project, relative string) (string, error) {
	at, err := newWorkspace(project).locate(relative)
	if err != nil {
		return "", err
	}
	file, err := at.load()
	return shown(file.text), err
}

// loadUnasked loads a file only if read_file would need no permission for it.
func loadUnasked(project, relative string, limit int) (textFile, error) {
	w := newWorkspace(project)
	at, err := w.locate(relative)
	switch {
	case err != nil:
	case !at.inside:
		err = fmt.Errorf("%s leads outside the project", relative)
	case permit.Secret(at.path) || permit.Secret(filepath.Join(w.project, relative)) || strings.Contains("/"+at.name, "/.git/"):
		err = fmt.Errorf("%s may hold secrets", relative)
	case at.info != nil && at.info.Size() > int64(limit):
		err = fmt.Errorf("%s is over %d bytes", relative, limit)
	default:
		return at.load()
	}
	return textFile{}, err
}
