package workspace

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// systemPaths hold the programs, libraries and settings of the system.
var systemPaths = []string{
	"/bin", "/sbin", "/lib", "/lib32", "/lib64", "/usr", "/etc", "/opt",
	"/var/cache/fontconfig", "/var/lib/dpkg",
	"/nix/store", "/gnu/store", "/snap", "/home/linuxbrew/.linuxbrew",
}

// toolchainParts are what a toolchain keeps beside its directory on PATH. They
// are named because the rest may be private, like ~/.cargo/credentials.toml.
var toolchainParts = []string{
	"bin", "conf", "include", "installs", "lib", "lib64", "libexec", "plugins",
	"pyenv.d", "pyvenv.cfg", "rbenv.d", "share", "version", "versions",
}

// homeToolchains are where installers put what PATH only links to.
var homeToolchains = []string{
	".rustup", ".local/pipx/venvs", ".local/share/pipx/venvs",
	".local/share/mise/installs", ".local/share/uv/python", ".local/share/uv/tools",
}

// ToolchainVariables each name a directory that commands inherit and may read.
var ToolchainVariables = []string{"GOROOT", "JAVA_HOME", "RUSTUP_HOME"}

// CertificateVariables each name the authorities that the user trusts. Commands
// inherit them, and may read what they name.
var CertificateVariables = []string{
	"SSL_CERT_FILE", "SSL_CERT_DIR", "NIX_SSL_CERT_FILE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO",
	"NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "PIP_CERT", "CARGO_HTTP_CAINFO",
}

// GoDownloads returns the part of the user's module cache that can serve as a proxy.
func GoDownloads() string { return filepath.Join(goModules(), "cache", "download") }

func goModules() string {
	first, _, _ := strings.Cut(os.Getenv("GOPATH"), string(filepath.ListSeparator))
	return cmp.Or(os.Getenv("GOMODCACHE"), filepath.Join(cmp.Or(first, filepath.Join(Home(), "go")), "pkg", "mod"))
}

// SystemNames lists the home directory and the system's trees by the names that
// programs know, which may lead through links. Most will not exist.
func SystemNames() []string { return slices.Concat([]string{Home()}, systemPaths, toolchains(Home())) }

// system lists the trees that every session may read: the system's, and the
// toolchains', less what is private in them.
func (w Workspace) system() (trees []string) {
	secrets := append(slices.Clone(keys()), w.Data)
	if os.Geteuid() == 0 { // Even with no capabilities, root owns /etc/shadow and the host's keys.
		secrets = append(secrets, restricted("/etc")...)
	}
	private := w.Private()

	var readable []string
	for _, path := range slices.Concat(systemPaths, toolchains(Home())) {
		// PATH may lead through a workspace, this session's or another's, where a
		// command could have left a link to anything of the user's.
		target, err := filepath.EvalSymlinks(path)
		misleads := InAny(private, target) && filepath.Base(target) != filepath.Base(path)
		if err == nil && filepath.IsAbs(path) && !misleads && !InAny(secrets, target) && !w.Controls(path) {
			readable = append(readable, target)
		}
	}
	slices.Sort(readable)
	for _, tree := range slices.Compact(readable) {
		trees = append(trees, Without(tree, slices.Concat(private, secrets))...)
	}
	return trees
}

// toolchains lists what the programs on PATH may need. Most will not exist.
func toolchains(home string) []string {
	paths := append(under(home, homeToolchains), filepath.Clean(goModules()))
	for _, name := range slices.Concat(ToolchainVariables, CertificateVariables) {
		paths = append(paths, filepath.Clean(os.Getenv(name)))
	}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		dir = filepath.Clean(dir)
		paths = append(append(paths, dir), Beside(dir, home)...)
	}
	return paths
}

// Beside lists what the programs in a directory may have been installed with. Most will not exist.
func Beside(dir, home string) []string {
	switch prefix := filepath.Dir(dir); {
	case prefix == filepath.Clean(home), !slices.Contains([]string{"bin", "shims"}, filepath.Base(dir)):
		return nil
	case prefix == filepath.Join(home, ".local"): // Its share holds every application's data.
		return []string{filepath.Join(prefix, "lib")}
	case resolved(filepath.Join(prefix, "go.env")) != nil: // Go needs its whole tree.
		return resolved(prefix)
	default:
		return under(prefix, toolchainParts)
	}
}

// restricted lists what in a tree is not readable by all.
func restricted(tree string) (paths []string) {
	_ = filepath.WalkDir(tree, func(path string, entry fs.DirEntry, err error) error { // It returns no error.
		if err == nil && entry.Type()&fs.ModeSymlink != 0 {
			return nil
		}
		if info, err := os.Lstat(path); err == nil && info.Mode().Perm()&0o004 == 0 {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// Without covers a tree except for the private paths in it. Landlock can only
// allow, so a directory that holds one is replaced by its other entries.
func Without(tree string, private []string) []string {
	if slices.Contains(private, tree) {
		return nil
	}
	if !holdsAny(tree, private) {
		return []string{tree}
	}
	var parts []string
	entries, _ := os.ReadDir(tree) // What cannot be listed stays closed.
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink == 0 { // A link is judged by its target.
			parts = append(parts, Without(filepath.Join(tree, entry.Name()), private)...)
		}
	}
	return parts
}

// resolved returns the real path of each that exists.
func resolved(paths ...string) (found []string) {
	for _, path := range paths {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			found = append(found, target)
		}
	}
	return found
}

func under(dir string, names []string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.Join(dir, name)
	}
	return paths
}
