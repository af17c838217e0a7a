package shell

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"keel/internal/permission"
	"keel/internal/sandbox/git"
	"keel/internal/workspace"
)

// The kernel does not tell Keel which paths it refused. These are how programs
// word it, in lower case. They only ever choose a hint, and permit nothing.
var (
	missing  = []string{"no such file", "enoent", "not found", "does not exist", "cannot find", "can't cd", "cannot open", "nonexistent", "does not appear to be"}
	denied   = []string{"permission denied", "operation not permitted", "eacces", "eperm"}
	frozen   = []string{"read-only file system", "erofs", "resource busy", "ebusy"}
	writing  = []string{"cannot create", "cannot touch", "cannot remove", "cannot move", "cannot make", "could not create", "unable to create", "failed to create", "mkdir", "tee:", "write"}
	isolated = []string{"eai_again", "could not resolve", "name resolution", "network is unreachable", "protocol not supported", "out of pty devices"}
)

// maxPaths bounds the paths that are looked up for one result.
const maxPaths = 32

// pathHints explains the failures in a command's output that name a path which
// the workspace keeps from it.
func pathHints(ws workspace.Workspace, command, output string) (hints []string) {
	if folded := strings.ToLower(output); strings.Contains(folded, "not a git repository") || strings.Contains(folded, "index.lock") {
		if hint := repositoryHint(ws); hint != "" {
			return []string{hint}
		}
	}
	budget, controls := maxPaths, sync.OnceValue(func() []string { return gitControls(ws) })
	for line := range strings.Lines(output) {
		f := failure{ws, command, strings.ToLower(line)}
		if !f.says(missing) && !f.says(denied) && !f.says(frozen) {
			continue
		}
		if f.says(frozen) && slices.ContainsFunc(controls(), func(name string) bool { return strings.Contains(line, name) }) {
			hints = add(hints, frozenGitHint)
			continue
		}
		for _, path := range f.paths(line) {
			if budget--; budget < 0 {
				return hints
			}
			hints = add(hints, f.hint(path))
		}
	}
	return hints
}

const frozenGitHint = "[The sandbox keeps git's hooks and settings read-only, so those are as they were. Whatever else the command did has happened. " +
	"If they must change, rerun with host true.]"

// gitControls lists the hooks and settings that may be frozen, as git names them.
func gitControls(ws workspace.Workspace) (names []string) {
	for _, tree := range git.Trees(ws) {
		controls, _ := git.Controls(tree) // Only a hint depends on them.
		for _, path := range controls {
			names = append(names, ws.Show(path))
		}
	}
	return names
}

// A failure is a line of a command's output, in lower case, that tells of one.
type failure struct {
	ws            workspace.Workspace
	command, line string
}

func (f failure) says(phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(f.line, phrase) })
}

// paths lists the parts of a line that may be paths. A path with a space in it is
// known by its quotes or colons, and a relative one by being in the command.
func (f failure) paths(line string) (paths []string) {
	ends := func(r rune) bool { return strings.ContainsRune("'\"`‘’:\n", r) }
	for i, part := range strings.FieldsFunc(line, ends) {
		part = strings.TrimSpace(part)
		if i == 0 && strings.HasPrefix(line, part+":") && !strings.Contains(part, " ") { // The program's own name.
			continue
		}
		if filepath.IsAbs(part) || part == "." || part != "" && strings.Contains(f.command, part) {
			paths = append(paths, part)
			continue
		}
		for word := range strings.FieldsFuncSeq(part, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("(),", r) }) {
			if strings.Contains(word, "/") {
				paths = append(paths, word)
			}
		}
	}
	return paths
}

// writes guesses whether the command meant to write a path. If it guesses read
// wrongly, the next failure is unmistakable.
func (f failure) writes(path string) bool {
	if f.says(frozen) || f.says(writing) {
		return true
	}
	for _, after := range strings.Split(f.command, ">")[1:] {
		target, _, _ := strings.Cut(strings.TrimLeft(after, ` "'`), " ")
		if filepath.Base(strings.TrimRight(target, "\"';)&|\n")) == filepath.Base(path) {
			return true
		}
	}
	return false
}

func (f failure) hint(path string) string {
	abs := f.ws.Follow(path)
	if slices.ContainsFunc([]string{"/proc", "/sys", "/dev"}, func(tree string) bool { return workspace.Contains(tree, abs) }) {
		return ""
	}
	if filepath.Base(abs) == ".git" && !workspace.Exists(filepath.Dir(abs)) { // It is a new checkout that has no place.
		abs = filepath.Dir(abs)
	}
	_, unreadable := f.ws.Resolve(abs, workspace.Read)
	kind, err := permission.Read, unreadable
	switch readable := !errors.Is(unreadable, workspace.ErrOutside); {
	case readable && !f.says(frozen) && !f.says(denied) && !strings.Contains(f.line, "mkdir"): // Node words that as ENOENT.
		return ""
	case readable || f.writes(path):
		kind = permission.Write
		_, err = f.ws.Resolve(abs, workspace.Write)
	case askable(unreadable) && !workspace.Exists(abs): // What is in a place that nobody can open stays unsaid.
		return ""
	}
	if err == nil && f.says(denied) {
		return closedHint(f.ws, filepath.Dir(abs))
	} else if !errors.Is(err, workspace.ErrOutside) {
		return ""
	}

	outside, liftable := errors.AsType[*workspace.UnopenedError](err)
	if !liftable {
		return fmt.Sprintf("[The sandbox blocked this: %v.]", err)
	}
	hint := fmt.Sprintf("The sandbox lets no command %s %s.", kind, outside.Path)
	if why := f.ws.Check(); why != nil && workspace.Contains(f.ws.Dir, abs) {
		hint += " " + why.Error()
	}
	place := outside.Path
	if kind == permission.Write { // Programs mostly write beside a file, and then rename.
		for place = outside.Place.Path; !workspace.Exists(place); {
			place = filepath.Dir(place)
		}
	}
	if _, err := f.ws.Resolve(place, workspace.Write); kind == permission.Write && (place == "/tmp" || !askable(err)) {
		return fmt.Sprintf("[%s Use $TMPDIR or the workspace, or rerun with host true.]", hint)
	}
	return fmt.Sprintf("[%s %s]", hint, rerun(kind.Of(place)))
}

// closedHint explains what a denied path costs in a folder above it, if it has one.
func closedHint(ws workspace.Workspace, dir string) string {
	var paths []string
	for _, place := range ws.Closed {
		if workspace.Contains(dir, place.Path) {
			paths = add(paths, ws.Show(place.Path))
		}
	}
	if paths == nil {
		return ""
	}
	return fmt.Sprintf("[This may be the sandbox's doing. To keep a path closed that the user has denied (%s), it may stop commands from creating, removing and renaming "+
		"in the folders above that path. The write and edit tools still can, and commands can work in other folders, new ones too.]", strings.Join(paths, ", "))
}

// repositoryHint explains why git cannot use the repository that Dir belongs to.
func repositoryHint(ws workspace.Workspace) string {
	top := ws.Dir
	for !workspace.Exists(filepath.Join(top, ".git")) {
		if top == filepath.Dir(top) {
			return ""
		}
		top = filepath.Dir(top)
	}
	// No grant names a .git, so it is the checkout around one that is asked for.
	main, _, _ := strings.Cut(git.Common(git.Directory(top))+"/", "/.git/")
	var needs []string
	for _, tree := range []string{top, filepath.Clean(main)} {
		switch _, err := ws.Resolve(tree, workspace.Write); {
		case askable(err):
			needs = add(needs, fmt.Sprintf("%q", permission.Write.Of(tree)))
		case err != nil:
			return fmt.Sprintf("[The sandbox keeps git from this repository: %v.]", err)
		}
	}
	if needs == nil {
		return ""
	}
	return fmt.Sprintf("[The sandbox keeps git from this repository, which reaches beyond the workspace. To ask for it, rerun with needs [%s].]", strings.Join(needs, ", "))
}

// vagueHint is for a failure that sounds like the sandbox's, and names no cause.
func vagueHint(ws workspace.Workspace, output string, offline bool) string {
	switch f := (failure{line: strings.ToLower(output)}); {
	case !f.says(denied) && !f.says(frozen) && !f.says(isolated):
		return ""
	case ws.Check() != nil:
		return fmt.Sprintf(`[This may be the sandbox's doing. %v To ask for a folder, rerun with needs ["read:PATH"] or ["write:PATH"].]`, ws.Check())
	case f.says(denied) && closedHint(ws, ws.Dir) != "":
		return closedHint(ws, ws.Dir)
	case offline:
		return "[This may be the sandbox's doing: here it allows no sockets at all. To ask to leave it, rerun with host true.]"
	}
	return `[This may be the sandbox's doing. To ask for more, rerun with needs such as ["write:PATH"] or ["net:HOST"], or with host true for the rest, such as UDP, devices and root's powers.]`
}

func askable(err error) bool {
	_, ok := errors.AsType[*workspace.UnopenedError](err)
	return ok
}
