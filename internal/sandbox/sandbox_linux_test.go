package sandbox

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"

	"keel/internal/sandbox/proxy"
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

// inEachTier runs a test in both tiers, as on this kernel and as on the oldest that will do.
func inEachTier(t *testing.T, test func(t *testing.T, in tier)) {
	for _, abi := range slices.Compact([]int{abiTruncate, landlockABI()}) {
		t.Run(fmt.Sprint("namespaces, ABI ", abi), func(t *testing.T) { test(t, tier{abi, true}) })
		t.Run(fmt.Sprint("Landlock, ABI ", abi), func(t *testing.T) { test(t, tier{abi, false}) })
	}
}

// best is the tier that this machine is given.
var best = sync.OnceValue(func() tier {
	inForce, _ := Status()
	return tier{landlockABI(), strings.HasPrefix(inForce, "Namespaces")}
})

func started(t testing.TB, ws workspace.Workspace, in tier) *Helper {
	t.Helper()
	return joined(t, ws, in, new(Network))
}

func joined(t testing.TB, ws workspace.Workspace, in tier, network *Network) *Helper {
	t.Helper()
	if err := Available(); err != nil || in.Namespaces && !best().Namespaces {
		t.Skip("this machine does not have that tier: ", err)
	}
	must(t, prepare(ws))
	h, err := in.start(ws, network)
	must(t, err)
	t.Cleanup(h.Close)
	return h
}

func run(t testing.TB, h *Helper, line string) (output string, code int) {
	t.Helper()
	var out strings.Builder
	must(t, h.Run(t.Context(), command(line, &out, func(c int) { code = c })))
	return out.String(), code
}

func command(line string, out io.Writer, exited func(int)) Command {
	return Command{Line: line, Output: out, Exited: exited, Proxy: proxy.Proxy{Refused: func(proxy.Refusal) {}}}
}

// expect runs commands, each of which must print what is given.
func expect(t *testing.T, h *Helper, outputs map[string]string) {
	t.Helper()
	for line, want := range outputs {
		if output, _ := run(t, h, line); output != want+"\n" {
			t.Errorf("%s: got %q, want %q", line, output, want)
		}
	}
}

func need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(err)
	}
}

func TestFilesOutsideAreClosed(t *testing.T) {
	inEachTier(t, func(t *testing.T, in tier) {
		ws := workspacetest.New(t, nil)
		home := workspace.Home()
		workspacetest.Write(t, ws.Files, map[string]string{"result": "saved"})
		workspacetest.Write(t, home, map[string]string{".cargo/bin/x": "", ".cargo/credentials.toml": "secret", ".local/share/app": "secret"})
		must(t, os.Symlink(home+"/.cargo", ws.Dir+"/bin"))
		must(t, os.Symlink(home+"/.local/share", home+"/planted"))
		t.Setenv("PATH", strings.Join([]string{
			os.Getenv("PATH"), home + "/planted", home, filepath.Dir(home), home + "/bin", home + "/.cargo/bin", home + "/.local/bin", home + "/.ssh", ws.Data, ws.Dir + "/bin",
		}, ":"))
		h := started(t, ws, in)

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

func TestFilterVerdicts(t *testing.T) {
	vm, err := bpf.NewVM(tier{}.filter(true))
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
		for offset, word := range map[int]uint32{architecture: c.arch, callNumber: c.call, arguments: c.first} {
			binary.BigEndian.PutUint32(data[offset:], word) // As this VM loads words.
		}
		if got, err := vm.Run(data); err != nil || uint32(got) != c.want {
			t.Errorf("%s: got %#x (%v), want %#x", name, got, err, c.want)
		}
	}
}

func TestCommandsInheritNothing(t *testing.T) {
	inEachTier(t, func(t *testing.T, in tier) {
		t.Setenv("OPENAI_API_KEY", "secret")
		t.Setenv("LANG", "C.UTF-8")
		ws := workspacetest.New(t, nil)
		neighbour := exec.CommandContext(t.Context(), "sleep", "1000")
		neighbour.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		must(t, neighbour.Start())
		t.Cleanup(func() { _ = neighbour.Wait() })
		leaked, err := syscall.Open(workspace.Home()+"/notes.txt", syscall.O_RDONLY, 0)
		must(t, err)
		defer syscall.Close(leaked)

		h := started(t, ws, in)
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
		for _, target := range []string{"%d", "-- -%d"} {
			checks[fmt.Sprintf("kill -0 "+target+" 2>/dev/null || echo refused", neighbour.Process.Pid)] = "refused"
		}
		checks["sleep 1000 & kill $!; wait $!; echo $?"] = "143"
		checks["exec 2>&-; set -m; sleep 1000 & kill -- -$!; wait $!; echo $?"] = "143"
		checks["unshare -U true 2>/dev/null || echo refused"] = "refused"
		expect(t, h, checks)
	})
}

func TestOthersObjectsAndPrioritiesAreOutOfReach(t *testing.T) {
	need(t, "ipcrm")
	inEachTier(t, func(t *testing.T, in tier) {
		ws := workspacetest.New(t, nil)
		segment, err := unix.SysvShmGet(unix.IPC_PRIVATE, 4096, unix.IPC_CREAT|0o600)
		must(t, err)
		defer func() { _, _ = unix.SysvShmCtl(segment, unix.IPC_RMID, nil) }()
		neighbour := exec.CommandContext(t.Context(), "sleep", "1000")
		h := started(t, ws, in)
		runtime.LockOSThread() // The thread ends with the test. The kernel itself shields a process with capabilities.
		must(t, errors.Join(unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), dropCapabilities(), neighbour.Start()))
		t.Cleanup(func() { _ = neighbour.Wait() })

		pid := fmt.Sprint(neighbour.Process.Pid)
		refuses(t, h, fmt.Sprint("ipcrm -m ", segment), "renice -n 19 -p "+pid, "ionice -c3 -p "+pid, "taskset -p 1 "+pid, "chrt -i -p 0 "+pid)
		expect(t, h, map[string]string{
			"nice -n 19 ionice -c3 chrt -b 0 nice":                         "19",
			"sleep 1000 & renice -n 19 -p $! >/dev/null; echo $?; kill $!": "0",
		})
		if in.Namespaces {
			expect(t, h, map[string]string{"ipcmk -M 4096 >/dev/null; echo $?": "0"})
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
		"bash":    "cat <(cat <<<ok)",
	} {
		t.Run(program, func(t *testing.T) {
			need(t, program)
			ws := workspacetest.New(t, map[string]string{
				"go.mod": "module hello\n", "main.go": `package main; func main() { println("ok") }`, "Makefile": "all:\n\techo ok\n",
				"../.gitconfig": "[github]\n\tname = secret\n[user]\n\tname = ok\n\temail = ok@example.com\n\tsigningkey = secret\n",
			})
			if output, code := run(t, started(t, ws, best()), command); code != 0 || output != "ok\n" {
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
	inEachTier(t, func(t *testing.T, in tier) {
		ws := workspacetest.New(t, nil)
		h, allEnded := started(t, ws, in), watchPipe(t, ws.Dir)
		ctx, cancel := context.WithCancelCause(t.Context())
		cause := errors.New("enough")
		err := h.Run(ctx, command(unruly, writerFunc(func([]byte) { cancel(cause) }), func(int) { t.Error("a killed shell reported an exit") }))
		if !errors.Is(err, cause) || h.Serves(ws, false) {
			t.Errorf("got %v, and the helper serves on: %v", err, h.Serves(ws, false))
		}
		allEnded()
	})
}

func playKeel(dir string) {
	h, err := Start(workspace.Workspace{Dir: dir, Files: dir + "/files", Scratch: dir + "/scratch", Data: dir + "-data"}, new(Network))
	if err == nil {
		err = h.Run(context.Background(), command(unruly, os.Stdout, func(int) {}))
	}
	panic(err)
}

func TestKillingKeelKillsTheWholeTree(t *testing.T) {
	if err := Available(); err != nil {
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
	for abi, want := range map[int]string{0: "no Landlock", 2: "emptying files"} {
		if err := supported(abi); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("ABI %d: got %v, want %q", abi, err, want)
		}
	}
	ws := workspacetest.New(t, nil)
	must(t, os.Symlink(workspace.Home(), ws.Dir+"/link"))
	ws.Dir += "/link"
	if err := prepare(ws); !errors.Is(err, workspace.ErrOutside) {
		t.Errorf("in a directory that has become a link: got %v", err)
	}
}
