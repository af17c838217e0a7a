package sandbox

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/url"
	"os"
	"slices"
	"sync/atomic"

	"keel/internal/lang"
	"keel/internal/sandbox/proxy"
	"keel/internal/sandbox/seatbelt"
	"keel/internal/workspace"
)

const sandboxExec = "/usr/bin/sandbox-exec"

// Available reports why this system has no sandbox, if it has none.
func Available() error {
	if _, err := os.Stat(sandboxExec); err != nil {
		return lang.Errorf("this Mac has no %s, so Keel cannot confine commands, and each needs your approval to run on the host.", sandboxExec)
	}
	return nil
}

// A Network joins nothing here, where commands cannot listen.
type Network struct{}

// A confinement is the command line that each shell runs under.
type confinement struct{ Prefix []string }

func (*confinement) enter() error                  { return nil }
func (c *confinement) wrap(args []string) []string { return slices.Concat(c.Prefix, args) }

func startConfined(ws workspace.Workspace, _ *Network) (*Helper, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	d := &door{listener: listener, login: url.UserPassword("keel", rand.Text())}
	h, err := launch(ws, helperProcess(environment(ws, &url.URL{Scheme: "http", User: d.login, Host: listener.Addr().String()})))
	if err != nil {
		d.Close()
		return nil, err
	}
	go d.run()

	policy := ws.Policy()
	h.link = d
	if err := h.freezeGit(&policy); err != nil {
		h.Close()
		return nil, err
	}
	policy.Frozen = slices.Concat(policy.Frozen, policy.Guarded, h.redirects) // Its rules go by name, so they need not exist.
	h.footing = footingOf(ws, policy, nil)
	profile, params := seatbelt.Profile(policy, listener.Addr().(*net.TCPAddr).Port)
	prefix := []string{sandboxExec, "-p", profile}
	for _, param := range params {
		prefix = append(prefix, "-D", param)
	}
	return h, h.setUp(&confinement{prefix})
}

// A door is the proxy's port. Any local program can connect to it, so it asks for
// a login that only the helper's commands know.
type door struct {
	listener net.Listener
	login    *url.Userinfo
	serve    atomic.Pointer[func(net.Conn)]
}

func (d *door) run() {
	for {
		conn, err := d.listener.Accept()
		if err != nil {
			return
		}
		if serve := d.serve.Load(); serve != nil {
			(*serve)(conn)
		} else {
			conn.Close()
		}
	}
}

func (d *door) Use(ctx context.Context, p *proxy.Proxy) {
	d.serve.Store(new(func(conn net.Conn) { p.Serve(ctx, conn, d.login) }))
}

func (*door) Forward(context.Context, int) (int, error) {
	return 0, errors.New("on macOS no server can run in the sandbox. Start the server with host true")
}

func (d *door) Close() { d.listener.Close() }

func describe(*Helper) string {
	return lang.T("Seatbelt: commands write only in the workspace, and reach the network only through Keel's proxy. They cannot run servers. Not enforced: seeing that files outside exist, and ending what a command starts in a session of its own.")
}
