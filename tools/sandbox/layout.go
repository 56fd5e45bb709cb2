package sandbox

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"heddle/tools/permit"
)

// layout is what one command may see and change. Its paths exist, and are absolute with symlinks resolved.
type layout struct {
	project, home, temp string
	caches              []string
	// hidden paths cannot be read, but for the readable folders within them.
	hidden, readable []string
	// withheld tells the files in the project that should not be read.
	withheld    func(path string) bool
	environment []string
}

func (s *Sandbox) layout(environment []string) layout {
	s.mutex.Lock()
	policy := s.policy
	s.mutex.Unlock()
	l := layout{project: policy.Project, home: policy.Home, temp: s.temp, withheld: policy.Withheld()}
	l.environment = append(slices.DeleteFunc(environment, credential), "TMPDIR="+l.temp, "TMP="+l.temp, "TEMP="+l.temp)
	l.readable = existing(policy.Readable)
	l.hidden = slices.Concat(policy.Private, policy.DeniedPaths(), []string{"/etc/shadow", "/etc/gshadow", "/etc/ssl/private", "/run/secrets"})
	if l.home != "" {
		l.hidden = append(l.hidden, permit.Credentials(l.home)...)
	}
	l.hidden = slices.DeleteFunc(existing(l.hidden), func(path string) bool { return path == l.project || path == "/" })
	l.findCaches()
	return l
}

func existing(paths []string) []string {
	paths = resolveAll(slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !filepath.IsAbs(path) || !exists(path) }))
	slices.Sort(paths)
	return slices.Compact(slices.DeleteFunc(paths, func(path string) bool { return !exists(path) }))
}

// variable returns a value from the command's environment.
func (l *layout) variable(name string) string {
	for _, entry := range slices.Backward(l.environment) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// findCaches lists the folders in which build tools keep what they can make again. Folders on PATH and
// settings are not among them.
func (l *layout) findCaches() {
	inHome := func(variable, fallback string) string {
		return cmp.Or(l.variable(variable), filepath.Join(l.home, fallback))
	}
	base := inHome("XDG_CACHE_HOME", ".cache")
	if runtime.GOOS == "darwin" {
		base = filepath.Join(l.home, "Library", "Caches")
	}
	goPath, _, _ := strings.Cut(inHome("GOPATH", "go"), string(filepath.ListSeparator))
	cargo, gradle := inHome("CARGO_HOME", ".cargo"), inHome("GRADLE_USER_HOME", ".gradle")
	caches := []string{
		cmp.Or(l.variable("GOMODCACHE"), filepath.Join(goPath, "pkg", "mod")),
		cargo + "/registry", cargo + "/git", cargo + "/.package-cache", cargo + "/.package-cache-mutate", cargo + "/.global-cache",
		gradle + "/caches", gradle + "/daemon", gradle + "/native", gradle + "/wrapper", gradle + "/.tmp",
		l.home + "/.m2/repository", l.home + "/.nuget/packages", l.home + "/.bun/install/cache", l.variable("CARGO_TARGET_DIR"),
	}
	for name := range strings.FieldsSeq("pip pypoetry yarn pnpm node node-gyp typescript deno sccache bazel clang composer") {
		caches = append(caches, filepath.Join(base, name))
	}
	l.caches = slices.DeleteFunc(existing(caches), l.tooWide)
	// These tools fail when they cannot create their cache, so until it exists they get a temporary one.
	for variable, usual := range map[string]string{
		"GOCACHE": base + "/go-build", "GOLANGCI_LINT_CACHE": base + "/golangci-lint", "STATICCHECK_CACHE": base + "/staticcheck",
		"npm_config_cache": l.home + "/.npm", "UV_CACHE_DIR": base + "/uv", "CCACHE_DIR": base + "/ccache", "ZIG_GLOBAL_CACHE_DIR": base + "/zig",
	} {
		cache := cmp.Or(l.variable(variable), usual)
		if found := existing([]string{cache}); len(found) == 1 && !l.tooWide(found[0]) {
			l.caches = append(l.caches, found[0])
		} else if !permit.Within(cache, l.project) {
			cache = filepath.Join(l.temp, "."+strings.ToLower(variable))
		}
		l.environment = append(l.environment, variable+"="+cache)
	}
}

// tooWide reports whether a supposed cache would open up the home folder, the project's neighbours or a secret.
func (l *layout) tooWide(cache string) bool {
	return permit.Within(l.home, cache) || permit.Within(l.project, cache) ||
		slices.ContainsFunc(l.hidden, func(path string) bool { return permit.Within(path, cache) || permit.Within(cache, path) })
}

// credential reports whether an entry of the environment holds a secret, or leads to an agent that does.
func credential(entry string) bool {
	name, value, _ := strings.Cut(entry, "=")
	name = strings.ToUpper(name)
	for _, part := range strings.Split(name, "_") {
		if slices.Contains([]string{"AUTH", "PASS", "PAT", "DSN", "DBUS", "COOKIE", "CREDS"}, part) {
			return true
		}
		for _, ending := range []string{"TOKEN", "SECRET", "SECRETS", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL", "CREDENTIALS", "APIKEY", "ASKPASS"} {
			if strings.HasSuffix(part, ending) {
				return true
			}
		}
	}
	_, address, _ := strings.Cut(value, "://")
	authority, _, _ := strings.Cut(address, "/")
	user, _, hasUser := strings.Cut(authority, "@")
	return hasUser && strings.Contains(user, ":") || strings.HasSuffix(name, "_KEY") || strings.HasSuffix(name, "_PWD") ||
		strings.Contains(name, "ACCESS_KEY") || strings.Contains(name, "API_KEY") || strings.HasSuffix(name, "_SESSION") ||
		slices.Contains([]string{"GPG_AGENT_INFO", "DOCKER_HOST", "KUBECONFIG", "XAUTHORITY", "DISPLAY", "WAYLAND_DISPLAY", "TMUX"}, name)
}
