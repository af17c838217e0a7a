package lsp

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"keel/internal/config"
	"keel/internal/sandbox"
	"keel/internal/tool"
	"keel/internal/workspace"
)

// errNoLanguage says that no server is meant for a file, installed or not.
var errNoLanguage = errors.New("no language server is set up for this kind of file. Use grep; the user can add one as [lsp.NAME] in config.toml")

// A language is a server's settings, by their name.
type language struct {
	name string
	config.LanguageServer
}

// A place is all that makes a server what it is. Sessions share one only if theirs are equal.
type place struct {
	language
	project string
	// root is the outermost folder that has a marker, if marked, and else the top of the workspace.
	root   string
	marked bool
	// program is the path that runs it.
	program string
	// view is its own workspace.
	view workspace.Workspace
}

// languages has the user's own first, so that they outrank Keel's, and last those that are off.
func (p *Pool) languages() (all []language) {
	settings := p.Config.Config()
	servers := settings.LanguageServers()
	var own, off []language
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		switch l := (language{name, servers[name]}); {
		case l.Disabled:
			off = append(off, l)
		case len(settings.LSP[name].Extensions) > 0:
			own = append(own, l)
		default:
			all = append(all, l)
		}
	}
	return slices.Concat(own, all, off)
}

func (l language) handles(path string) bool {
	return slices.ContainsFunc(l.Extensions, func(e string) bool { return strings.EqualFold(e, filepath.Ext(path)) })
}

func (l language) timeout() time.Duration { return time.Duration(l.Timeout) * time.Second }

func (l language) idleTime() time.Duration {
	return time.Duration(l.IdleMinutes * float64(time.Minute))
}

func languageOf(all []language, path string) (language, bool) {
	i := slices.IndexFunc(all, func(l language) bool { return l.handles(path) })
	if i < 0 {
		return language{}, false
	}
	return all[i], true
}

// top returns the highest directory that a session's servers see.
func top(ws workspace.Workspace) string {
	lineage := ws.Lineage()
	return lineage[len(lineage)-1]
}

// placeOf works out which server answers for a file, or says why none can.
func (p *Pool) placeOf(env tool.Env, path string) (place, error) {
	ws := env.Workspace
	l, known := languageOf(p.languages(), path)
	switch {
	case !known:
		return place{}, fmt.Errorf("%s: %w", ws.Show(path), errNoLanguage)
	case l.Disabled:
		return place{}, fmt.Errorf("the language server %s is switched off in Keel's settings. Use grep", l.name)
	}
	at := place{language: l, project: env.Created.Project, root: top(ws)}
	from := filepath.Dir(path)
	if !workspace.Contains(at.root, from) { // A library's file is known to the server of the code that uses it.
		from = ws.Dir
	}
	var bins []string
	for dir, highest := from, at.root; workspace.Contains(highest, dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		bins = append(bins, filepath.Join(dir, "node_modules", ".bin"))
		if slices.ContainsFunc(l.Markers, func(name string) bool { return workspace.Exists(filepath.Join(dir, name)) }) {
			at.root, at.marked = dir, true
		}
	}
	if at.program = l.find(bins...); at.program == "" {
		return place{}, fmt.Errorf("there is no language server for %s: %s is not on PATH. %s Until then, use grep", ws.Show(path), l.Command[0], l.remedy())
	}
	if err := sandbox.Available(); err != nil {
		return place{}, fmt.Errorf("language servers run only in the sandbox, and there is none here: %w", err)
	}
	at.view = at.viewOf(ws)
	return at, ws.Check()
}

func (l language) remedy() string {
	if install := dialectOf(l.name).install; install != "" {
		return "The user can install it with `" + install + "`."
	}
	return "The user can install it, or correct [lsp." + l.name + "] in config.toml."
}

// find returns the path that runs a server, or "". It looks on PATH, where go install puts programs, and then in more.
func (l language) find(more ...string) string {
	name := l.Command[0]
	if path, err := exec.LookPath(name); err == nil && filepath.IsAbs(path) && !filepath.IsAbs(name) {
		return filepath.Join(resolve(filepath.Dir(path)), name) // A link keeps its name, by which rustup knows what to be.
	}
	goPath, _, _ := strings.Cut(cmp.Or(os.Getenv("GOPATH"), filepath.Join(workspace.Home(), "go")), string(filepath.ListSeparator))
	paths := []string{workspace.Workspace{}.Expand(name)}
	for _, dir := range append([]string{os.Getenv("GOBIN"), filepath.Join(goPath, "bin")}, more...) {
		paths = append(paths, filepath.Join(dir, name))
	}
	for _, path := range paths {
		if _, err := exec.LookPath(path); err == nil && filepath.IsAbs(path) {
			if slices.Contains(more, filepath.Dir(path)) {
				return path // Only the sandbox may follow a project's links.
			}
			return resolve(path)
		}
	}
	return ""
}

func resolve(path string) string { return workspace.Workspace{}.Follow(path) }

// viewOf returns what a server may use: what the session may read, less what is that
// session's alone, and its own installation. It writes only to the caches of commands.
func (at place) viewOf(ws workspace.Workspace) workspace.Workspace {
	view := ws
	view.Files, view.AgentSkills, view.NoSkills, view.ReadOnly, view.Trusted = ws.Scratch, "", true, true, false
	view.Opened, view.Closed, view.Guarded = nil, nil, nil
	for _, closed := range ws.Closed {
		if closed.Access == workspace.Read {
			view.Closed = append(view.Closed, closed)
		}
	}
	paths := []string{top(ws)}
	for _, opened := range ws.Opened {
		if !workspace.Contains(paths[0], opened.Path) {
			paths = append(paths, opened.Path)
		}
	}
	for _, file := range append([]string{at.program}, at.Command[1:]...) {
		if filepath.IsAbs(file) && !ws.Controls(file) && !workspace.Contains(paths[0], file) { // Or a link could open anything.
			paths = append(paths, installation(resolve(file))...)
		}
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		view.Opened = append(view.Opened, workspace.Place{Path: path})
	}
	return view
}

// installation lists what a program or a script needs to be read with.
func installation(file string) []string {
	const modules = "/node_modules"
	if info, err := os.Stat(file); err != nil || info.IsDir() {
		return nil
	} else if prefix, _, found := strings.Cut(file, modules+"/"); found {
		return []string{prefix + modules}
	}
	return append(slices.DeleteFunc(workspace.Beside(filepath.Dir(file), workspace.Home()), func(path string) bool { return !workspace.Exists(path) }), file)
}
