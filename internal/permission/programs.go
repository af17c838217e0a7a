package permission

import (
	"path"
	"slices"
	"strings"
)

// interpreters run whatever their arguments, their input or a file says. To
// allow one for good would be to allow everything.
var interpreters = strings.Fields(`
	sh bash zsh dash ksh ash csh tcsh fish nu pwsh powershell cmd busybox
	eval exec source . command builtin trap coproc
	env xargs parallel sudo doas su runuser pkexec nohup nice ionice chrt taskset timeout time watch setsid stdbuf flock
	script expect screen tmux chroot unshare nsenter strace ltrace gdb lldb valgrind ssh
	python pypy ipython node nodejs deno bun tsx ts-node ruby irb perl php lua luajit tclsh R Rscript julia java jshell groovy
	osascript awk gawk mawk vi vim nvim ex emacs npx bunx pnpx uvx pipx open xdg-open`)

// builders run what the workspace's files say. That is fine in the sandbox,
// but outside it the agent could rewrite what the user once allowed.
var builders = strings.Fields(`
	make gmake cmake ctest ninja meson bazel just task rake
	npm yarn pnpm go cargo pip uv poetry pytest tox nox mvn gradle sbt dotnet swift xcodebuild bundle composer mix
	terraform tofu ansible ansible-playbook vagrant docker-compose direnv nix nix-shell pre-commit sqlite3 psql mysql`)

// subcommands make an interpreter of a program that is otherwise none.
var subcommands = map[string][]string{
	"find":    {"-exec", "-execdir", "-ok", "-okdir"},
	"git":     {"-c", "--config-env", "config", "bisect", "foreach", "-x", "--exec", "--exec-path", "--upload-pack", "--receive-pack"},
	"sed":     {"-f", "--file"},
	"docker":  {"run", "exec", "build", "compose"},
	"podman":  {"run", "exec", "build", "compose"},
	"kubectl": {"exec", "run"},
}

// suites take a subcommand first, so "git stash push" is not "git push".
var suites = strings.Fields(`git gh docker podman kubectl npm pnpm yarn go terraform systemctl`)

// shellChangers change what the commands after them mean.
var shellChangers = strings.Fields(`cd pushd popd set shopt unset alias hash enable read mapfile readarray getopts umask ulimit`)

// interprets reports whether what a call does is decided by more than its words.
func (c call) interprets(kind Kind) bool {
	dir, name := path.Split(c[0])
	name = strings.TrimSuffix(name, ".exe")
	if versionless := strings.TrimRight(name, "0123456789."); versionless != "" {
		name = versionless
	}
	switch {
	case strings.ContainsAny(c[0], unknown+"*?[]{}~") && c[0] != "[":
		return true
	case !slices.Contains([]string{"", "/bin/", "/sbin/", "/usr/bin/", "/usr/sbin/", "/usr/local/bin/"}, dir):
		return true // It may be a script of the agent's own.
	case slices.Contains(interpreters, name), kind == Host && slices.Contains(builders, name):
		return true
	}
	return subcommands[name] != nil && slices.ContainsFunc(c[1:], func(word string) bool {
		option, _, _ := strings.Cut(word, "=")
		return word == unknown || slices.Contains(subcommands[name], option)
	})
}
