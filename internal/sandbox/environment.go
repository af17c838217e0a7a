package sandbox

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"keel/internal/sandbox/git"
	"keel/internal/workspace"
)

var (
	// userVariables name the locale's one by one, as people pass secrets over SSH in LC_*.
	userVariables = []string{"USER", "LOGNAME", "TZ", "LANG", "LANGUAGE", "LC_ALL", "LC_COLLATE", "LC_CTYPE", "LC_MESSAGES", "LC_NUMERIC", "LC_TIME"}
	// mirrorVariables say where packages come from.
	mirrorVariables = []string{
		"GOSUMDB", "GONOSUMDB", "GOPRIVATE", "GONOPROXY", "NPM_CONFIG_REGISTRY", "npm_config_registry", "COREPACK_NPM_REGISTRY",
		"YARN_NPM_REGISTRY_SERVER", "PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX_URL", "RUSTUP_DIST_SERVER",
	}
	// secretWords mark the variables that a command on the host does not get.
	secretWords = []string{"KEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL"}
)

// environment is all that a confined helper and its commands know of Keel's own.
// HOME is real so that "~" keeps its meaning; what tools would keep there goes to
// Scratch. Connections to the direct hosts do not go through the proxy.
func environment(ws workspace.Workspace, proxy *url.URL, direct ...string) []string {
	scratch := func(name string) string { return filepath.Join(ws.Scratch, name) }
	env := []string{
		"PATH=" + cmp.Or(os.Getenv("PATH"), "/usr/local/bin:/usr/bin:/bin"),
		"HOME=" + workspace.Home(),
		"TERM=dumb",
		"TMPDIR=" + ws.Temp(),
		"XDG_CACHE_HOME=" + scratch("cache"),
		"XDG_CONFIG_HOME=" + scratch("config"),
		"XDG_DATA_HOME=" + scratch("data"),
		"XDG_STATE_HOME=" + scratch("state"),
		"CARGO_HOME=" + scratch("cache/cargo"),
		"GOPATH=" + scratch("cache/go"),
		"GOFLAGS=-modcacherw", // Or the cache could not be deleted.
		"GOPROXY=" + goProxy(),
		"GRADLE_USER_HOME=" + scratch("cache/gradle"),
		"npm_config_cache=" + scratch("cache/npm"),
		"npm_config_userconfig=" + scratch("config/npmrc"),
		"npm_config_update_notifier=false",
		"GIT_CONFIG_GLOBAL=" + git.LentConfig(ws),
		"PYTHONUNBUFFERED=1", // Or a script's progress shows only when it ends.
		"NODE_USE_ENV_PROXY=1",
	}
	for name, value := range map[string]string{"http_proxy": proxy.String(), "https_proxy": proxy.String(), "no_proxy": strings.Join(direct, ",")} {
		env = append(env, name+"="+value, strings.ToUpper(name)+"="+value)
	}
	java := fmt.Sprintf("-Dhttp.proxyHost=%[1]s -Dhttp.proxyPort=%[2]s -Dhttps.proxyHost=%[1]s -Dhttps.proxyPort=%[2]s", proxy.Hostname(), proxy.Port())
	env = append(env, fmt.Sprintf("JAVA_TOOL_OPTIONS=%s %q %q", java, "-Djava.io.tmpdir="+ws.Temp(), "-Dmaven.repo.local="+scratch("cache/maven")))

	return append(env, inherited(nil, nil)...)
}

// inherited returns the variables of Keel's that every child gets, and some more: plain ones, and addresses that may hold a login.
func inherited(plain, addresses []string) (env []string) {
	for _, name := range slices.Concat(plain, userVariables, workspace.ToolchainVariables, workspace.CertificateVariables) {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	for _, name := range slices.Concat(mirrorVariables, addresses) {
		if value := mirror(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// mirror returns a variable of Keel's, unless it may hold a login or a token.
func mirror(name string) string {
	if value := os.Getenv(name); !strings.ContainsAny(value, "@?") {
		return value
	}
	return ""
}

// goProxy is the user's GOPROXY, with the user's module cache for when the first
// proxy fails. To ask the cache first would pass its newest version off as the latest.
func goProxy() string {
	proxies := cmp.Or(mirror("GOPROXY"), "https://proxy.golang.org,direct")
	cache := (&url.URL{Scheme: "file", Path: workspace.GoDownloads()}).String()
	if proxies == "off" {
		return cache
	}
	end := strings.IndexAny(proxies+",", ",|")
	return proxies[:end] + "|" + cache + proxies[end:]
}

// hostEnvironment is Keel's own, less Keel's settings and what looks like a secret.
func hostEnvironment(ws workspace.Workspace) []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
		return strings.HasPrefix(name, "KEEL_") || slices.ContainsFunc(secretWords, func(word string) bool { return strings.Contains(name, word) })
	})
	if ws.Trusted {
		return env
	}
	// The user approved a program by its name, and not one that the agent has put in its place.
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool { return !filepath.IsAbs(dir) || ws.Controls(dir) })
	return append(env, "PATH="+strings.Join(path, string(filepath.ListSeparator)))
}
