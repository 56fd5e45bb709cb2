package permit

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Credentials lists the files and folders below a home folder that hold keys, tokens or passwords.
func Credentials(home string) []string {
	paths := []string{
		".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".oci", ".password-store", ".pki",
		".netrc", ".git-credentials", ".npmrc", ".pypirc", ".pgpass", ".my.cnf", ".vault-token", ".env", ".Xauthority",
		".cargo/credentials", ".cargo/credentials.toml", ".gem/credentials", ".terraform.d/credentials.tfrc.json",
		".config/gh", ".config/glab-cli", ".config/hub", ".config/gcloud", ".config/git/credentials", ".config/op",
		".config/rclone", ".config/sops", ".config/doctl", ".config/containers/auth.json", ".config/github-copilot",
		".cache/huggingface/token", ".cache/huggingface/stored_tokens", ".ollama/id_ed25519",
		".local/share/keyrings", ".local/share/kwalletd", ".mozilla", ".thunderbird", ".config/google-chrome", ".config/chromium",
		".bash_history", ".zsh_history", ".local/share/fish/fish_history",
		"Library/Keychains", "Library/Cookies", "Library/Application Support/Google/Chrome", "Library/Application Support/Firefox",
	}
	for i, below := range paths {
		paths[i] = filepath.Join(home, below)
	}
	return paths
}

// Secret reports whether a path's name marks it as holding credentials, as .env and private keys do.
// Templates such as .env.example and public keys are not secret.
func Secret(file string) bool {
	file = strings.ToLower(filepath.ToSlash(file))
	for folder := range strings.SplitSeq(file, "/") {
		if folder == ".ssh" || folder == ".gnupg" || folder == ".aws" {
			return true
		}
	}
	name := strings.TrimSuffix(path.Base(file), "~")
	extension := path.Ext(name)
	switch extension {
	case ".example", ".sample", ".template", ".dist", ".defaults", ".schema", ".pub", ".md", ".go", ".py", ".ts", ".js", ".rs":
		return false
	case ".env", ".envrc", ".pem", ".key", ".p12", ".pfx", ".p8", ".ppk", ".jks", ".keystore", ".kdbx", ".tfstate":
		return !slices.Contains([]string{"example.env", "sample.env", "cacert.pem", "cert.pem", "ca.pem", "fullchain.pem"}, name)
	}
	switch name {
	case ".netrc", "_netrc", ".git-credentials", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".vault-token", ".dev.vars",
		"credentials.json", "credentials.toml", "secrets.json", "secrets.yaml", "secrets.yml", "secrets.toml":
		return true
	}
	return hasAnyPrefix(name, ".env.", ".env-", ".env_", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519") ||
		extension == ".json" && hasAnyPrefix(name, "service-account", "service_account", "client_secret")
}

// Settings lists the names in a project that hold Heddle's settings.
func Settings() []string { return []string{".heddle.yaml", ".heddle"} }

// controls reports whether a path is, or lies in, a .git folder or a project's Heddle settings.
func controls(file string) bool {
	for name := range strings.SplitSeq(strings.ToLower(filepath.ToSlash(file)), "/") {
		// Windows drops trailing dots and spaces, and knows .git by a short name too.
		name = strings.TrimRight(name, ". ")
		if name == ".git" || name == "git~1" || slices.Contains(Settings(), name) {
			return true
		}
	}
	return false
}

// Within reports whether a clean path is a folder or lies below it.
func Within(file, folder string) bool {
	rest, ok := strings.CutPrefix(file, folder)
	const separator = string(filepath.Separator)
	return ok && folder != "" && (rest == "" || strings.HasPrefix(rest, separator) || strings.HasSuffix(folder, separator))
}

// WithinAny reports whether a clean path is within one of the folders.
func WithinAny(file string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return Within(file, folder) })
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// listed reports whether a word is in a list separated by spaces.
func listed(word, list string) bool {
	for item := range strings.FieldsSeq(list) {
		if item == word {
			return true
		}
	}
	return false
}
