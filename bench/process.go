//go:build linux

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// grace is how long a process may take to end when asked.
const grace = 10 * time.Second

// A process is a running service, with whatever it starts.
type process struct {
	pid     int
	log     string
	started time.Time
	exited  chan struct{}
}

// startProcess sends the output to a file in dir, as a pipe would wake the
// benchmark for every line.
func startProcess(cmd *exec.Cmd, dir string) (*process, error) {
	log, err := os.Create(filepath.Join(dir, "output"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	p := &process{log: log.Name(), started: time.Now(), exited: make(chan struct{})}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p.pid = cmd.Process.Pid
	go func() {
		_ = cmd.Wait() // An early end shows as a failed turn.
		close(p.exited)
	}()
	return p, nil
}

func (p *process) running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

func (p *process) output() []byte {
	text, _ := os.ReadFile(p.log) // It only decorates another error.
	return text
}

func (p *process) stop() {
	signal := func(s syscall.Signal) {
		if p.running() {
			_ = syscall.Kill(-p.pid, s) // It may have just ended.
		}
	}
	signal(syscall.SIGTERM)
	defer time.AfterFunc(grace, func() { signal(syscall.SIGKILL) }).Stop()
	<-p.exited
}

// usage is what a process tree has used, and holds.
type usage struct {
	// cpu is user plus system time.
	cpu time.Duration
	// private is the part of resident that no file on disk backs. Both are in bytes.
	resident, private uint64
	processes         int
}

func (p *process) usage() (total usage, err error) {
	all, err := procfs.AllProcs()
	if err != nil {
		return total, err
	}
	children := map[int][]int{}
	for _, proc := range all {
		if stat, err := proc.Stat(); err == nil { // Strangers come and go.
			children[stat.PPID] = append(children[stat.PPID], proc.PID)
		}
	}
	for tree := []int{p.pid}; len(tree) > 0 && err == nil; tree = append(tree[1:], children[tree[0]]...) {
		err = total.add(tree[0])
	}
	return total, err
}

func (u *usage) add(pid int) error {
	const (
		tick = 10 * time.Millisecond
		// schedClock asks for the scheduler's count of nanoseconds, as clock_getcpuclockid does.
		schedClock = 2
	)
	var own unix.Timespec
	if err := unix.ClockGettime(int32(^pid<<3|schedClock), &own); err != nil {
		return err
	}
	proc, err := procfs.NewProc(pid)
	if err != nil {
		return err
	}
	stat, err := proc.Stat()
	if err != nil {
		return err
	}
	status, err := proc.NewStatus()
	// Of children that have ended, only ticks are known.
	u.cpu += time.Duration(own.Nano()) + time.Duration(stat.CUTime+stat.CSTime)*tick
	u.processes++
	u.resident += status.VmRSS
	u.private += status.RssAnon + status.RssShmem
	return err
}
