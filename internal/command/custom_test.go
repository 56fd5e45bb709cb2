package command

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (d *desk) ownCommand(name string) string { return filepath.Join(d.configDir(), "commands", name) }
func (d *desk) projectCommand(name string) string {
	return filepath.Join(d.project, projectCommands, name)
}

func (d *desk) link(target, path string) {
	d.Helper()
	d.check(os.MkdirAll(filepath.Dir(path), 0o755))
	if err := os.Symlink(target, path); err != nil {
		d.Skip("no symlinks here:", err)
	}
}

func (d *desk) addCustom() string {
	if err := errors.Join(d.commands.AddCustom(d.configDir(), d.project)...); err != nil {
		return err.Error()
	}
	return ""
}

func (d *desk) expands(line, want string) {
	d.Helper()
	if got, err := d.commands.Expand(d.Context(), line); got != want || err != nil {
		d.Errorf("Expand(%q) = %q, %v; want %q", line, got, err, want)
	}
}

func TestOwnCommandsExpandTheirArguments(t *testing.T) {
	d := newDesk(t)
	d.write(d.ownCommand("review.md"), "\uFEFF---\r\ndescription: Review a file\r\nargument-hint: [file]\r\nmodel: ignored\r\n---\r\nReview $ARGUMENTS.\r\nOnly $ARGUMENTS.\r\n")
	d.write(d.projectCommand("git/Log it.MD"), "# Show the \x1b[2Jlog\n")
	d.write(d.projectCommand("notes.txt"), "not a command")
	if problems := d.addCustom(); problems != "" {
		t.Fatal(problems)
	}
	d.expands("/review $ARGUMENTS a.go", "Review $ARGUMENTS a.go.\nOnly $ARGUMENTS a.go.")
	d.expands("/git:log-it since May", "# Show the ␛[2Jlog\n\nsince May")
	d.expands("/etc/hosts is odd", "/etc/hosts is odd")
	if review := d.commands.find("review"); review.Help != "Review a file" || review.Args != "[file]" {
		t.Errorf("review is listed as %+v", review)
	}
	if help := d.commands.find("git:log-it").Help; help != "Show the ␛[2Jlog" {
		t.Errorf("the help is %q", help)
	}
	d.write(d.ownCommand("review.md"), "Changed.")
	d.expands("/review", "Changed.")
	if _, err := d.commands.Expand(t.Context(), "/config set model x"); err == nil {
		t.Error("a command for the screen was expanded")
	}
}

func TestAFileNeverTakesANameThatIsTaken(t *testing.T) {
	d := newDesk(t)
	d.write(d.ownCommand("Exit.md"), "mine")
	d.write(d.ownCommand("ship.md"), "mine")
	d.write(d.projectCommand("ship.md"), "theirs")
	d.has(d.addCustom(), d.ownCommand("Exit.md"), d.projectCommand("ship.md"), "already")
	d.expands("/ship", "mine")
	if d.commands.find("exit").Message {
		t.Error("a file replaced /exit")
	}
}

func TestBadFilesAreNamedAndTheRestLoad(t *testing.T) {
	d := newDesk(t)
	bad := map[string]string{
		"empty.md": "\n", "huge.md": strings.Repeat("x", customBytes+1), "binary.md": "\x00\x01\x02",
		"matter.md": "---\n: [\n---\nText", "a.b.md": "Text",
	}
	for name, text := range bad {
		d.write(d.ownCommand(name), text)
	}
	d.write(d.ownCommand("zfine.md"), "Fine.")
	problems := d.addCustom()
	for name := range bad {
		d.has(problems, name)
	}
	d.expands("/zfine", "Fine.")
}

func TestOnlyTheUsersOwnCommandsMayLinkOutside(t *testing.T) {
	d := newDesk(t)
	outside := filepath.Join(d.home, "dotfiles", "private.md")
	d.write(outside, "Private words.")
	d.write(filepath.Join(d.project, ".env"), "KEY=1")
	d.link(outside, d.ownCommand("mine.md"))
	d.link(outside, d.projectCommand("out.md"))
	d.link(filepath.Join(d.project, ".env"), d.projectCommand("env.md"))
	d.write(d.projectCommand("later.md"), "Harmless.")
	d.has(d.addCustom(), "outside the project", "secrets")
	d.expands("/mine", "Private words.")
	d.refuses("/out", "no command")
	d.refuses("/env", "no command")

	d.check(os.Remove(d.projectCommand("later.md")))
	d.link(outside, d.projectCommand("later.md"))
	d.refuses("/later", "outside the project")
}

func TestAProjectsFolderOfCommandsMayNotLinkOutside(t *testing.T) {
	d := newDesk(t)
	d.write(filepath.Join(d.home, "elsewhere", "commands", "private.md"), "Private words.")
	d.link(filepath.Join(d.home, "elsewhere"), filepath.Join(d.project, ".heddle"))
	d.has(d.addCustom(), "outside the project")
	d.refuses("/private", "no command")
}

func TestAFolderHoldsAsManyCommandsAsItsLimit(t *testing.T) {
	d := newDesk(t)
	for n := range customFiles + 1 {
		d.write(d.ownCommand(fmt.Sprintf("c%04d.md", n)), "Text.")
	}
	d.has(d.addCustom(), "over 1000 files")
	d.expands("/c0999", "Text.")
	d.refuses("/c1000", "no command")
}
