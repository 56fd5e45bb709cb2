package config

import (
	"cmp"
	"errors"
	"path/filepath"
	"runtime"
)

// ProjectFile is the name of a project's config file.
const ProjectFile = ".heddle.yaml"

// Folders are Heddle's own folders. They may not exist yet.
type Folders struct{ Config, Data string }

// Locate finds Heddle's folders from the environment.
func Locate(getenv func(string) string) (Folders, error) { return locate(runtime.GOOS, getenv) }

// UserFile is the path of the user's config file.
func (f Folders) UserFile() string { return filepath.Join(f.Config, "config.yaml") }

// Private lists the folders that no tool call may change unasked.
func (f Folders) Private() []string { return []string{f.Config, f.Data} }

func locate(goos string, getenv func(string) string) (Folders, error) {
	under := func(variable string, parts ...string) string {
		// A relative folder would follow Heddle into the project, which is not trusted.
		if base := getenv(variable); filepath.IsAbs(base) {
			return filepath.Join(base, filepath.Join(parts...), "heddle")
		}
		return ""
	}
	usual := Folders{under("HOME", ".config"), under("HOME", ".local", "share")}
	if goos == "windows" {
		usual = Folders{under("APPDATA"), under("LOCALAPPDATA")}
	}
	folders := Folders{cmp.Or(under("XDG_CONFIG_HOME"), usual.Config), cmp.Or(under("XDG_DATA_HOME"), usual.Data)}
	if folders.Config == "" || folders.Data == "" {
		return Folders{}, errors.New("cannot find your home folder; set HOME, or XDG_CONFIG_HOME and XDG_DATA_HOME, to absolute paths")
	}
	return folders, nil
}
