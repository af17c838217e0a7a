package sandbox

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/sys/unix"

	"keel/internal/sandbox/proxy"
	"keel/internal/workspace/workspacetest"
)

// hostServer serves "host" on the host's loopback, and counts its connections.
func hostServer(t *testing.T) (port int, connections *atomic.Int32) {
	connections = new(atomic.Int32)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "host") }))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	t.Cleanup(server.Close)
	return server.Listener.Addr().(*net.TCPAddr).Port, connections
}

// reaching runs a command that may reach one port of the loopback, and returns
// what it was refused.
func reaching(t *testing.T, h *Helper, granted int, line string) (output string, refused []string) {
	t.Helper()
	var out strings.Builder
	var mu sync.Mutex
	c := command(line, &out, func(int) {})
	c.Proxy.Reach = func(host string, port int) error {
		if proxy.Loopback(host) && port == granted {
			return nil
		}
		return errors.New("not granted")
	}
	c.Proxy.Refused = func(r proxy.Refusal) {
		mu.Lock()
		defer mu.Unlock()
		refused = append(refused, fmt.Sprint(r.Host, " ", r.Port))
	}
	must(t, h.Run(t.Context(), c))
	mu.Lock()
	defer mu.Unlock()
	return out.String(), refused
}

func python(code string) string {
	return "python3 -c 'from socket import *\n" + code + "' 2>&1 | tail -1"
}

func TestTheHostsPortsTakeAGrant(t *testing.T) {
	need(t, "curl")
	need(t, "python3")
	inEachTier(t, func(t *testing.T, in tier) {
		h := started(t, workspacetest.New(t, nil), in)
		for _, client := range []string{
			"curl -s http://127.0.0.1:PORT",
			"curl -s --noproxy '' http://127.0.0.1:PORT",
			"curl -sp --noproxy '' http://127.0.0.1:PORT",
			`exec 3<>/dev/tcp/127.0.0.1/PORT && printf 'GET / HTTP/1.0\n\n' >&3 && tail -1 <&3`,
			python(`s = socket(AF_INET6); s.bind(("::", 0)); s.connect(("::ffff:127.0.0.1", PORT)); s.send(b"GET / HTTP/1.0\n\n"); print(s.makefile().read(), end="")`),
		} {
			port, connections := hostServer(t)
			line := strings.ReplaceAll(client, "PORT", fmt.Sprint(port))
			if output, refused := reaching(t, h, 0, line); connections.Load() > 0 || !slices.Contains(refused, fmt.Sprint("127.0.0.1 ", port)) {
				t.Errorf("%s: %d connections, refused %q, printed %q", line, connections.Load(), refused, output)
			}
			if output, refused := reaching(t, h, port, line); output != "host\n" || refused != nil {
				t.Errorf("%s, granted: refused %q, printed %q", line, refused, output)
			}
		}
	})
}

// The name is never looked up: the proxy refuses it first, and the broker answers for it.
func TestARefusedHostIsKnownByName(t *testing.T) {
	need(t, "curl")
	inEachTier(t, func(t *testing.T, in tier) {
		h := started(t, workspacetest.New(t, nil), in)
		for _, line := range []string{"curl -s https://closed.invalid", "curl -s --noproxy '*' https://closed.invalid", "echo >/dev/tcp/closed.invalid/443"} {
			if output, refused := reaching(t, h, 0, line); !slices.Contains(refused, "closed.invalid 443") {
				t.Errorf("%s: refused %q, printed %q", line, refused, output)
			}
		}
		if _, refused := reaching(t, h, 0, "LOCALDOMAIN=corp.invalid bash -c 'echo >/dev/tcp/closed/443'"); !slices.Contains(refused, "closed 443") {
			t.Errorf("with a search domain: refused %q", refused)
		}
	})
}

func TestSocketsBehaveAsProgramsExpect(t *testing.T) {
	need(t, "python3")
	const polled = `import select
l = create_server(("127.0.0.1", 0), backlog=200); e = select.epoll(); many = [socket() for _ in range(100)]; many[0].bind(("127.0.0.2", 0))
for s in many: s.setblocking(0); s.setsockopt(6, TCP_NODELAY, 1); e.register(s, select.EPOLLOUT)
for s in many: s.connect_ex(l.getsockname()); l.accept()
print(len(e.poll()), many[0].getsockname()[0], many[1].getsockopt(6, TCP_NODELAY))`
	const connect = `l = create_server((%q, 0)); print(create_connection((%q, l.getsockname()[1])).getpeername()[0])`
	inEachTier(t, func(t *testing.T, in tier) {
		expect(t, started(t, workspacetest.New(t, nil), in), map[string]string{
			python(polled): "100 127.0.0.2 1",
			python(fmt.Sprintf(connect, "127.0.0.2", "127.0.0.2")): "127.0.0.2",
			python(fmt.Sprintf(connect, "0.0.0.0", "127.0.0.3")):   "127.0.0.1",
			python(fmt.Sprintf(connect, "127.0.0.2", "127.0.0.3")): "ConnectionRefusedError: [Errno 111] Connection refused",
			// A socket that has moved to another descriptor outlives the broker's copy.
			python(`l = create_server(("127.0.0.1", 0)); s = socket().dup(); [socket().close() for _ in range(100)]; print(s.connect_ex(l.getsockname()))`): "0",
			python(`import ctypes; c = ctypes.CDLL(None); print(c.prctl(4, 0, 0, 0, 0), c.prctl(3, 0, 0, 0, 0))`):                                           "0 1", // It stays dumpable.
		})
	})
}

func TestANonBlockingConnectDoesNotWaitForASlowHost(t *testing.T) {
	need(t, "python3")
	const client = `python3 -c 'import errno, select, socket
s = socket.socket(); s.setblocking(0); connect = lambda: errno.errorcode[s.connect_ex(("127.0.0.1", %d))]
print(connect(), connect()); select.select([], [s], []); print(connect())'`
	for _, in := range []tier{{landlockABI(), true}, {landlockABI(), false}} {
		for last, verdict := range map[string]error{"EISCONN": nil, "ECONNREFUSED": errors.New("not granted")} {
			port, connections := hostServer(t)
			printed, release := context.WithCancel(t.Context())
			var output string
			c := command(fmt.Sprintf(client, port), writerFunc(func(p []byte) {
				if output += string(p); strings.Contains(output, "\n") {
					release()
				}
			}), func(int) {})
			c.Proxy.Reach = func(string, int) error { // The host is as slow as that.
				<-printed.Done()
				return verdict
			}
			must(t, started(t, workspacetest.New(t, nil), in).Run(t.Context(), c))
			if output != "EINPROGRESS EALREADY\n"+last+"\n" || verdict != nil && connections.Load() > 0 {
				t.Errorf("%v: got %q, want it to end in %s", in, output, last)
			}
		}
	}
}

func TestOnlyStreamsAndOwnUnixSocketsWork(t *testing.T) {
	need(t, "python3")
	inEachTier(t, func(t *testing.T, in tier) {
		ws := workspacetest.New(t, nil)
		t.Chdir(ws.Dir) // The name of a Unix socket must be short.
		abstract := fmt.Sprintf("keel-test-%p", t)
		for _, name := range []string{"stream", "@" + abstract} {
			listener, err := net.Listen("unix", name)
			must(t, err)
			defer listener.Close()
		}
		port, _ := hostServer(t)
		const own = `s = socket(AF_UNIX); s.bind(NAME); s.listen(); c = socket(AF_UNIX); c.connect(NAME); c.send(b"own"); print(s.accept()[0].recv(3).decode())`
		const refused, denied = "ConnectionRefusedError: [Errno 111] Connection refused", "PermissionError: [Errno 1] Operation not permitted"
		expect(t, started(t, ws, in), map[string]string{
			python(`socket(AF_UNIX).connect("stream")`):                                         refused,
			python(`socket(AF_UNIX).connect("\0` + abstract + `")`):                             refused,
			python(`NAME = "own"; ` + own):                                                      "own",
			python(`NAME = "\0own-` + abstract + `"; ` + own):                                   "own",
			python(`socket(AF_INET, SOCK_DGRAM)`):                                               denied,
			python(`socket(AF_INET, SOCK_SEQPACKET)`):                                           denied,
			python(`socketpair(AF_UNIX, SOCK_DGRAM)`):                                           denied,
			python(`socket(AF_INET, SOCK_STREAM, 262)`):                                         "OSError: [Errno 93] Protocol not supported",
			python(`socket().setsockopt(SOL_SOCKET, SO_BINDTODEVICE, b"")`):                     denied,
			python(fmt.Sprintf(`socket().sendto(b"x", MSG_FASTOPEN, ("127.0.0.1", %d))`, port)): "OSError: [Errno 95] Operation not supported",
			// The broker keeps no copy that would hold the port, and can do without the others.
			python(`s = socket(); s.bind(("", 0)); a = s.getsockname(); s.close(); s = socket(); s.bind(a); s.listen(300)
many = [socket() for _ in range(200)]; print(sum(c.connect_ex(a) == 0 for c in many))`): "200",
		})
	})
}

func TestAServerIsReachedByItsSessionAndForwarded(t *testing.T) {
	need(t, "curl")
	need(t, "python3")
	inEachTier(t, func(t *testing.T, in tier) {
		ws, session := workspacetest.New(t, map[string]string{"page": "own\n"}), new(Network)
		server := joined(t, ws, in, session)
		ctx, stop := context.WithCancel(t.Context())
		banner, output := io.Pipe()
		var running sync.WaitGroup
		running.Go(func() { _ = server.Run(ctx, command("python3 -m http.server 0 2>/dev/null", output, func(int) {})) })
		defer running.Wait()
		defer stop()
		var port int
		line, _ := bufio.NewReader(banner).ReadString('\n')
		banner.Close()
		_, after, _ := strings.Cut(line, " port ")
		_, err := fmt.Sscan(after, &port)
		must(t, err)

		fetch := fmt.Sprintf("curl -s localhost:%d/page || echo closed", port)
		expect(t, joined(t, ws, in, session), map[string]string{fetch: "own"})
		expect(t, started(t, ws, in), map[string]string{fetch: "closed"})

		users, err := server.Forward(ctx, port)
		must(t, err)
		reply, err := http.Get(fmt.Sprintf("http://127.0.0.1:%d/page", users))
		must(t, err)
		defer reply.Body.Close()
		if page, _ := io.ReadAll(reply.Body); string(page) != "own\n" {
			t.Errorf("the user got %q", page)
		}
	})
}

func TestUnderAnotherSupervisorThereIsNoNetwork(t *testing.T) {
	best() // It must not be probed from under the filter.
	inEachTier(t, func(t *testing.T, in tier) {
		runtime.LockOSThread() // The thread, and so its filter, ends with the test.
		must(t, unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
		listener, err := install(verdict(allow), unix.SECCOMP_FILTER_FLAG_NEW_LISTENER)
		must(t, err)
		defer unix.Close(listener)

		h := started(t, workspacetest.New(t, nil), in)
		port, connections := hostServer(t)
		output, _ := reaching(t, h, port, fmt.Sprint("echo >/dev/tcp/127.0.0.1/", port))
		if !strings.Contains(output, "not permitted") || connections.Load() > 0 || !strings.Contains(in.describe(h), "no network at all") {
			t.Errorf("got %q and %d connections, under %q", output, connections.Load(), in.describe(h))
		}
	})
}
