package sandbox

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"

	"keel/internal/workspace"
	"keel/internal/workspace/workspacetest"
)

var must = workspacetest.Must

func TestMain(m *testing.M) {
	Main()
	if dir := os.Getenv("PLAY_KEEL_IN"); dir != "" {
		playKeel(dir)
	}
	os.Exit(m.Run())
}

// inEachTier runs a test as on this kernel, and as on the oldest one that will do.
func inEachTier(t *testing.T, test func(t *testing.T, abi int)) {
	for _, abi := range slices.Compact([]int{abiTruncate, landlockABI()}) {
		t.Run(fmt.Sprint("ABI ", abi), func(t *testing.T) { test(t, abi) })
	}
}

func started(t testing.TB, ws workspace.Workspace, abi int) *Helper {
	t.Helper()
	if err := supported(landlockABI()); err != nil {
		t.Skip(err)
	}
	h, err := start(ws, abi)
	must(t, err)
	t.Cleanup(h.Close)
	return h
}

func run(t testing.TB, h *Helper, command string) (output string, code int) {
	t.Helper()
	var out strings.Builder
	must(t, h.Run(t.Context(), command, &out, func(c int) { code = c }))
	return out.String(), code
}

func need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(err)
	}
}

func TestFilesOutsideAreClosed(t *testing.T) {
	inEachTier(t, func(t *testing.T, abi int) {
		ws := workspacetest.New(t, nil)
		home := workspace.Home()
		workspacetest.Write(t, ws.Files, map[string]string{"result": "saved"})
		workspacetest.Write(t, home, map[string]string{".cargo/bin/x": "", ".cargo/credentials.toml": "secret", ".local/share/app": "secret"})
		must(t, os.Symlink(home+"/.cargo", ws.Dir+"/bin"))
		must(t, os.Symlink(home+"/.local/share", home+"/planted"))
		t.Setenv("PATH", strings.Join([]string{
			os.Getenv("PATH"), home + "/planted", home, filepath.Dir(home), home + "/bin", home + "/.cargo/bin", home + "/.local/bin", home + "/.ssh", ws.Data, ws.Dir + "/bin",
		}, ":"))
		h := started(t, ws, abi)

		for _, command := range []string{
			"cat ~/notes.txt", "cat ~/.ssh/id", "cat ~/.keel/config.toml", "cat ~/.cargo/credentials.toml", "cat ~/.local/share/app", "ls ~",
			"ln -s ~/notes.txt link && cat link", "ln ~/notes.txt hard", "mv ~/notes.txt .", "rm ~/notes.txt", "truncate -s0 ~/notes.txt",
			"echo x >~/new", "sh -c 'mkdir ../new'", "echo x >~/.cargo/bin/x", "echo x >" + ws.Files + "/result",
		} {
			if output, code := run(t, h, command); code == 0 || strings.Contains(output, "secret") {
				t.Errorf("%s: exit %d, %q", command, code, output)
			}
		}
		if got := workspacetest.Read(t, home, "notes.txt"); got != "secret" {
			t.Errorf("the file outside now holds %q", got)
		}
		allowed := "cat ~/.cargo/bin/x && cp " + ws.Files + "/result $TMPDIR && mkdir d && mv $TMPDIR/result d && cat ~/project/d/result >/dev/stdout 2>/dev/null"
		if output, code := run(t, h, allowed); code != 0 || output != "saved" {
			t.Errorf("what is allowed: exit %d, %q", code, output)
		}
	})
}

func TestNoSocketIsReached(t *testing.T) {
	need(t, "python3")
	inEachTier(t, func(t *testing.T, abi int) {
		ws := workspacetest.New(t, nil)
		t.Chdir(ws.Dir) // The name of a Unix socket must be short.
		tcp, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		defer tcp.Close()
		udp, err := net.ListenPacket("udp", "127.0.0.1:0")
		must(t, err)
		defer udp.Close()
		stream, err := net.Listen("unix", "stream")
		must(t, err)
		defer stream.Close()
		datagram, err := net.ListenPacket("unixgram", "datagram")
		must(t, err)
		defer datagram.Close()

		h := started(t, ws, abi)
		for _, command := range []string{
			"echo >/dev/tcp/" + strings.Replace(tcp.Addr().String(), ":", "/", 1),
			"echo >/dev/udp/" + strings.Replace(udp.LocalAddr().String(), ":", "/", 1),
			`python3 -c 'from socket import *; socket(AF_UNIX).connect("stream")'`,
			`python3 -c 'from socket import *; socketpair(AF_UNIX, SOCK_DGRAM)[0].sendto(b"x", "datagram")'`,
		} {
			if output, code := run(t, h, command); code == 0 || !strings.Contains(output, "not permitted") {
				t.Errorf("%s: exit %d, %q", command, code, output)
			}
		}
	})
}

func TestFilterVerdicts(t *testing.T) {
	vm, err := bpf.NewVM(filter())
	must(t, err)
	for name, c := range map[string]struct{ arch, call, first, want uint32 }{
		"an ordinary call":     {auditArch(), unix.SYS_GETPID, 0, allow},
		"another architecture": {unix.AUDIT_ARCH_I386, unix.SYS_GETPID, 0, unknown},
		"x32":                  {auditArch(), x32Call | unix.SYS_SOCKET, 0, unknown},
		"io_uring":             {auditArch(), unix.SYS_IO_URING_SETUP, 0, unknown},
		"keyrings":             {auditArch(), unix.SYS_KEYCTL, 0, deny},
		"killing everything":   {auditArch(), unix.SYS_KILL, 1<<32 - 1, deny},
		"killing one's group":  {auditArch(), unix.SYS_KILL, 0, allow},
	} {
		data := make([]byte, 64)
		for offset, word := range map[int]uint32{architecture: c.arch, callNumber: c.call, firstArgument: c.first} {
			binary.BigEndian.PutUint32(data[offset:], word) // As this VM loads words.
		}
		if got, err := vm.Run(data); err != nil || uint32(got) != c.want {
			t.Errorf("%s: got %#x (%v), want %#x", name, got, err, c.want)
		}
	}
}

func TestCommandsInheritNothing(t *testing.T) {
	inEachTier(t, func(t *testing.T, abi int) {
		t.Setenv("OPENAI_API_KEY", "secret")
		t.Setenv("LANG", "C.UTF-8")
		ws := workspacetest.New(t, nil)
		neighbour := exec.CommandContext(t.Context(), "sleep", "1000")
		must(t, neighbour.Start())
		t.Cleanup(func() { _ = neighbour.Wait() })
		leaked, err := syscall.Open(workspace.Home()+"/notes.txt", syscall.O_RDONLY, 0)
		must(t, err)
		defer syscall.Close(leaked)

		h := started(t, ws, abi)
		checks := map[string]string{
			"env | grep -c secret": "0",
			"echo $LANG ~ $TMPDIR": "C.UTF-8 " + workspace.Home() + " " + ws.Scratch + "/tmp",
			"ls /proc/$$/fd; :":    "0\n1\n2",
			"cat; echo closed":     "closed",
			"grep -c '^Cap\\(Prm\\|Eff\\|Amb\\):.0*$' /proc/self/status":                           "3",
			"cut -d' ' -f7 /proc/self/stat":                                                        "0", // The controlling terminal.
			"kill -9 $PPID 2>/dev/null || echo refused":                                            "refused",
			"cat /proc/$PPID/environ 2>/dev/null || echo refused":                                  "refused",
			fmt.Sprintf("cat /proc/%d/environ 2>/dev/null || echo refused", neighbour.Process.Pid): "refused",
		}
		if abi >= abiSignals {
			checks[fmt.Sprintf("kill -0 %d 2>/dev/null || echo refused", neighbour.Process.Pid)] = "refused"
		}
		for command, want := range checks {
			if output, _ := run(t, h, command); output != want+"\n" {
				t.Errorf("%s: got %q, want %q", command, output, want)
			}
		}
	})
}

func TestEverydayCommandsWork(t *testing.T) {
	for program, command := range map[string]string{
		"git":     "git init -qb main && git add . && git commit -qm x && git status -s && git log --format=%an && ! git config -l | grep secret",
		"go":      "go build -o hello . && ./hello",
		"make":    "make -s",
		"cc":      `echo 'int puts(const char*); int main() { puts("ok"); }' | cc -xc - && ./a.out`,
		"python3": `python3 -c 'import asyncio, tempfile; tempfile.TemporaryFile(); print(asyncio.run(asyncio.sleep(0, "ok")))'`,
		"node":    `node -e 'process.stdout.write(require("child_process").execSync("echo ok"))'`,
		"bash":    "rm -r $TMPDIR && mkdir $TMPDIR && cat <(cat <<<ok)",
	} {
		t.Run(program, func(t *testing.T) {
			need(t, program)
			ws := workspacetest.New(t, map[string]string{
				"go.mod": "module hello\n", "main.go": `package main; func main() { println("ok") }`, "Makefile": "all:\n\techo ok\n",
				"../.gitconfig": "[github]\n\tname = secret\n[user]\n\tname = ok\n\temail = ok@example.com\n\tsigningkey = secret\n",
			})
			if output, code := run(t, started(t, ws, landlockABI()), command); code != 0 || output != "ok\n" {
				t.Errorf("exit %d, %q", code, output)
			}
		})
	}
}

// unruly starts processes that a kill of its group would miss. They all hold a
// pipe open, so the end of that pipe is the end of them all.
const unruly = `exec 3>alive; setsid sleep 1000 & (setsid sh -c 'trap "" TERM HUP; (sleep 1000 &); sleep 1000' &); echo started; sleep 1000`

// watchPipe returns a function that waits until nothing holds unruly's pipe.
func watchPipe(t *testing.T, dir string) (wait func()) {
	must(t, syscall.Mkfifo(dir+"/alive", 0o600))
	pipe, err := os.OpenFile(dir+"/alive", os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err)
	t.Cleanup(func() { pipe.Close() })
	return func() {
		_, err := io.ReadAll(pipe)
		must(t, err)
	}
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) {
	f(p)
	return len(p), nil
}

func TestCancellingKillsTheWholeTree(t *testing.T) {
	inEachTier(t, func(t *testing.T, abi int) {
		ws := workspacetest.New(t, nil)
		h, allEnded := started(t, ws, abi), watchPipe(t, ws.Dir)
		ctx, cancel := context.WithCancelCause(t.Context())
		cause := errors.New("enough")
		err := h.Run(ctx, unruly, writerFunc(func([]byte) { cancel(cause) }), func(int) { t.Error("a killed shell reported an exit") })
		if !errors.Is(err, cause) || h.Serves(ws) {
			t.Errorf("got %v, and the helper serves on: %v", err, h.Serves(ws))
		}
		allEnded()
	})
}

func playKeel(dir string) {
	h, err := Start(workspace.Workspace{Dir: dir, Files: dir + "/files", Scratch: dir + "/scratch", Data: dir + "-data"})
	if err == nil {
		err = h.Run(context.Background(), unruly, os.Stdout, func(int) {})
	}
	panic(err)
}

func TestKillingKeelKillsTheWholeTree(t *testing.T) {
	if err := supported(landlockABI()); err != nil {
		t.Skip(err)
	}
	ws := workspacetest.New(t, nil)
	allEnded := watchPipe(t, ws.Dir)
	keel := exec.Command("/proc/self/exe")
	keel.Env = append(os.Environ(), "PLAY_KEEL_IN="+ws.Dir)
	output, err := keel.StdoutPipe()
	must(t, err)
	must(t, keel.Start())
	if line, err := bufio.NewReader(output).ReadString('\n'); line != "started\n" {
		t.Errorf("got %q (%v)", line, err)
	}
	must(t, keel.Process.Kill())
	_ = keel.Wait()
	allEnded()
}

func TestStartRefuses(t *testing.T) {
	ws := workspacetest.New(t, nil)
	for abi, want := range map[int]string{0: "no Landlock", 2: "emptying files"} {
		if _, err := status(abi); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("ABI %d: got %v, want %q", abi, err, want)
		}
	}
	must(t, os.Symlink(workspace.Home(), ws.Dir+"/link"))
	for _, ws.Dir = range []string{workspace.Home(), ws.Dir + "/link"} {
		if _, err := start(ws, abiTruncate); !errors.Is(err, workspace.ErrOutside) {
			t.Errorf("in %s: got %v", ws.Dir, err)
		}
	}
}

func TestStatusNamesWhatIsNotEnforced(t *testing.T) {
	if err := supported(landlockABI()); err != nil {
		t.Skip(err)
	}
	inEachTier(t, func(t *testing.T, abi int) {
		inForce, err := status(abi)
		if err != nil || strings.Contains(inForce, "signals") != (abi < abiSignals) {
			t.Errorf("got %q, %v", inForce, err)
		}
	})
}
