package sandbox

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"slices"
	"syscall"
	"time"

	"keel/internal/sandbox/process"
)

const (
	// keeperName is the argv[0] by which a keeper knows what it is.
	keeperName = "keel-keeper"
	// farewell is how long a program has to end by itself once its input has.
	farewell = time.Second
	// backlog is how many writes a program may leave unread before it counts as hung.
	backlog = 4096
	// exitNotStarted is what a shell gives for a program that it cannot find.
	exitNotStarted = 127
)

// programVariables are what any program needs to find its way on the host.
var programVariables = []string{
	"PATH", "HOME", "SHELL", "TMPDIR", "DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME",
	"APPDATA", "LOCALAPPDATA", "USERPROFILE", "USERNAME", "HOMEDRIVE", "HOMEPATH", "SYSTEMDRIVE", "SYSTEMROOT", "PROGRAMFILES", "COMSPEC", "PATHEXT", "TEMP", "TMP",
}

// Program returns a command that runs one of the user's own programs on the host,
// unconfined, with env and little else of Keel's environment. It runs below a
// keeper, which ends all that it started once it exits or its input closes, as
// that does when Keel is killed. Writes to its input never wait for it.
func Program(args, env []string, dir string) *exec.Cmd {
	proxies := []string{"http_proxy", "https_proxy", "no_proxy", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"}
	keeper := helperProcess(override(inherited(programVariables, proxies), env))
	keeper.Args, keeper.Dir = append([]string{keeperName}, args...), dir
	if !mainCalled.Load() {
		keeper.Err = errors.New("sandbox.Main was not called, so this program cannot be its own keeper")
	}
	return keeper
}

// keepIfKeeper never returns in a keeper, which exits as its program did.
func keepIfKeeper() {
	if len(os.Args) < 2 || os.Args[0] != keeperName {
		return
	}
	code, err := keep(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = exitNotStarted
	}
	syscall.Exit(code)
}

func keep(args []string) (code int, err error) {
	runtime.LockOSThread() // The program dies with the thread that started it.
	quit := make(chan os.Signal, 1)
	signal.Notify(quit, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	path, err := exec.LookPath(args[0])
	if err = errors.Join(err, process.Adopt()); err != nil {
		return 0, err
	}
	input, feed, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	wait, err := process.Start(process.Command{Path: path, Args: args, Env: os.Environ(), Input: input, Output: os.Stdout, Errors: os.Stderr})
	if input.Close(); err != nil {
		return 0, fmt.Errorf("%s: %w", path, err)
	}
	exited := make(chan int, 1)
	go wait(func(code int) { exited <- code })
	go func() {
		relay(feed, os.Stdin)
		time.Sleep(farewell)
		quit <- syscall.SIGHUP
	}()
	select {
	case code = <-exited:
	case <-quit:
	}
	process.Sweep()
	return code, nil
}

// relay copies until from ends. It reads on while a write is stuck, or a program
// that had hung would hide Keel's death from its keeper.
func relay(to io.WriteCloser, from io.Reader) {
	queue := make(chan []byte, backlog)
	defer close(queue)
	go func() {
		defer to.Close()
		for chunk := range queue {
			_, _ = to.Write(chunk) // A program may close its input and live on.
		}
	}()
	for buffer := make([]byte, 64<<10); len(queue) < backlog; {
		n, err := from.Read(buffer)
		if queue <- slices.Clone(buffer[:n]); err != nil {
			return
		}
	}
}
