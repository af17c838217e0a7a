package shell

import (
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"

	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/sandbox"
	"keel/internal/sandbox/git"
	"keel/internal/sandbox/proxy"
	"keel/internal/tool"
	"keel/internal/workspace"
)

// maxHints bounds what is said of each sort of thing, in one result.
const maxHints = 5

// A guard collects what the sandbox refused a command, and what it could not
// refuse, so that neither goes unsaid. A nil guard has nothing to say.
type guard struct {
	helper    *sandbox.Helper
	workspace workspace.Workspace
	command   string

	mu           sync.Mutex
	connections  []string // A hint for each that was refused.
	repositories git.Snapshot
	changed      []string
	unwatched    bool // A change could have gone unseen.
}

func newGuard(helper *sandbox.Helper, ws workspace.Workspace, command string) *guard {
	return &guard{helper: helper, workspace: ws, command: command, repositories: git.Snap(ws)}
}

func (g *guard) refused(r proxy.Refusal) {
	address := net.JoinHostPort(r.Host, strconv.Itoa(r.Port))
	var hint string
	switch {
	case r.Port == 0:
		hint = fmt.Sprintf("[The sandbox blocked the Unix socket %.200s, which none of your commands listens on. To ask for it, rerun with host true.]", r.Host)
	case r.Why != nil && !errors.Is(r.Why, permission.ErrNotAllowed):
		hint = fmt.Sprintf("[The sandbox blocked a connection to %.300s: %v.]", address, r.Why)
	default:
		hint = fmt.Sprintf("[The sandbox blocked a connection to %.300s. %s]", address, rerun(permission.Net.Of(address)))
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.connections = add(g.connections, hint)
}

// inspect notes how the repositories have changed since the last look.
func (g *guard) inspect() {
	if g == nil {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	now := git.Snap(g.workspace)
	for _, path := range now.Changes(g.repositories) {
		g.changed = add(g.changed, fmt.Sprintf("%q", g.workspace.Show(path)))
	}
	g.unwatched = g.unwatched || g.repositories.Partial || now.Partial
	g.repositories = now
	g.helper.SetAside()
}

// explain returns what is new since it was last called: hints for the model, given
// the command's output, and a notice for the user.
func (g *guard) explain(output string, failed bool) (hints, notice string) {
	if g == nil {
		return "", ""
	}
	g.mu.Lock()
	found, changed, unwatched := g.connections, strings.Join(g.changed, ", "), g.unwatched
	g.connections, g.changed, g.unwatched = nil, nil, false
	g.mu.Unlock()

	const recent = 16 << 10
	output = output[max(0, len(output)-recent):]
	found = append(found, pathHints(g.workspace, g.command, output)...)
	if failed && len(found) == 0 {
		found = append(found, vagueHint(g.workspace, output, g.helper.Offline()))
	}
	if changed != "" {
		found = append(found, fmt.Sprintf("[Git's hooks or settings changed while this ran: %s. They can make the user's git run code outside the sandbox, so the user is told.]", changed))
		notice = lang.T("Git's hooks or settings changed while this command ran: %s. They can run code outside the sandbox, so look at them before you use git there.", changed)
	}
	if unwatched {
		found = append(found, "[The git repositories here hold too much to check for changed hooks or settings, so the user is told.]")
		notice = tool.Lines(notice, lang.T("The git repositories here hold too much to check, so this command may have changed hooks or settings unseen. Look at them before you use git there."))
	}
	return tool.Lines(found...), notice
}

// rerun says how to ask for something.
func rerun(need permission.Target) string {
	return fmt.Sprintf("To ask for it, rerun with needs [%.400q].", need)
}

// add appends an item that is new, while there is room.
func add(list []string, item string) []string {
	if item == "" || len(list) >= maxHints || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
