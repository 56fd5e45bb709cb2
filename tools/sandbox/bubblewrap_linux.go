package sandbox

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"heddle/tools/permit"
)

func mechanisms() []mechanism { return []mechanism{&bubblewrap{}, &landlocked{}} }

type bubblewrap struct{ program string }

func (*bubblewrap) name() string { return Bubblewrap }

func (*bubblewrap) describe() string {
	return "commands write only to the project, a private /tmp and build caches; no network but their own loopback; " +
		".git is read-only; credentials and the project's untracked secrets are hidden"
}

func (b *bubblewrap) probe() (permit.Guarantees, error) {
	var err error
	if b.program, err = exec.LookPath("bwrap"); err != nil {
		return permit.Guarantees{}, errors.New("not installed")
	}
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	err = try(exec.CommandContext(ctx, b.program, append(isolation(), "/bin/sh", "-c", ":")...))
	return permit.Guarantees{Writes: true, Git: true, Network: true, Signals: true, OwnTmp: true}, err
}

func isolation() []string {
	args := strings.Fields("--die-with-parent --new-session --unshare-pid --unshare-net --unshare-ipc --unshare-uts " +
		"--ro-bind / / --dev /dev --proc /proc --cap-drop ALL")
	if os.Geteuid() == 0 {
		// Root could otherwise mount the protections away. It keeps what it needs for a project that is not its own.
		args = append(args, "--cap-add", "CAP_CHOWN", "--cap-add", "CAP_DAC_OVERRIDE", "--cap-add", "CAP_FOWNER")
	}
	return args
}

// mount is one of bubblewrap's file system options. An empty source makes an empty folder.
type mount struct{ option, source, target string }

func (b *bubblewrap) wrap(cmd *exec.Cmd, l layout) {
	mounts := l.mounts(cmd.Path)
	// A deeper mount refines a shallower one. Among equals, the later wins.
	slices.SortStableFunc(mounts, func(a, b mount) int { return cmp.Compare(len(a.target), len(b.target)) })
	args, sealed := isolation(), []string{}
	for i, m := range mounts {
		switch {
		case slices.ContainsFunc(mounts[i+1:], func(later mount) bool { return later.target == m.target }):
		case m.source == "":
			args, sealed = append(args, m.option, m.target), append(sealed, "--remount-ro", m.target)
		default:
			args = append(args, m.option, m.source, m.target)
		}
	}
	prepend(cmd, b.program, slices.Concat(args, sealed, []string{"--"})...)
}

func (l *layout) mounts(program string) []mount {
	var mounts []mount
	add := func(option string, paths ...string) {
		for _, path := range paths {
			mounts = append(mounts, mount{option, path, path})
		}
	}
	// The sockets of ssh-agent, Docker, D-Bus and X11 are in these two.
	if isFolder("/tmp") {
		mounts = append(mounts, mount{"--bind", l.temp, resolve("/tmp")})
	}
	if isFolder("/run") {
		mounts = append(mounts, mount{option: "--tmpfs", target: resolve("/run")})
	}
	add("--ro-bind", l.stranded(program)...)
	add("--ro-bind", l.readable...)
	add("--bind", append([]string{l.project, l.temp}, l.caches...)...)
	readOnly, secrets := l.survey()
	add("--ro-bind", readOnly...)
	shown := slices.Clone(mounts)
	for _, path := range slices.Concat(l.hidden, secrets, l.sockets()) {
		switch {
		case !visible(path, shown):
		case isFolder(path):
			shown = append(shown, mount{option: "--tmpfs", target: path})
		default:
			shown = append(shown, mount{"--ro-bind", os.DevNull, path})
		}
	}
	return shown
}

// visible reports whether the machine's own path shows through the mounts.
func visible(path string, mounts []mount) bool {
	var deepest mount
	for _, m := range mounts {
		if permit.Within(path, m.target) && len(m.target) >= len(deepest.target) {
			deepest = m
		}
	}
	return deepest.source == deepest.target
}

// stranded lists what a command needs of /tmp and /run: the folders around a project, home or toolchain there.
func (l *layout) stranded(program string) []string {
	var folders []string
	for _, path := range append(filepath.SplitList(l.variable("PATH")), l.project, l.home, program) {
		for _, path := range []string{filepath.Clean(path), resolve(path)} {
			if below, ok := strings.CutPrefix(path, "/tmp/"); ok {
				top, _, _ := strings.Cut(below, "/")
				folders = append(folders, "/tmp/"+top)
			} else if strings.HasPrefix(path, "/run/") {
				folders = append(folders, strings.TrimSuffix(path, "/bin"))
			}
		}
	}
	slices.Sort(folders)
	var outermost []string
	for _, folder := range folders {
		if _, err := os.Stat(folder); err == nil && !permit.WithinAny(folder, outermost) {
			outermost = append(outermost, folder)
		}
	}
	return outermost
}

// sockets lists the Unix sockets that are in use outside the project. A read-only mount does not close them.
func (l *layout) sockets() []string {
	table, _ := os.ReadFile("/proc/net/unix")
	var paths []string
	for line := range strings.Lines(string(table)) {
		if _, path, ok := strings.Cut(strings.TrimSuffix(line, "\n"), " /"); ok {
			paths = append(paths, "/"+path)
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(existing(slices.Compact(paths)), func(path string) bool {
		info, err := os.Lstat(path)
		return err != nil || info.Mode().Type() != fs.ModeSocket || permit.WithinAny(path, []string{l.project, l.temp, "/dev"})
	})
}
