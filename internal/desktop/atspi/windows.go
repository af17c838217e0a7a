//go:build linux

package atspi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"keel/internal/desktop"
	"keel/internal/snip"
)

const (
	// listPatience is how long a program that hangs holds up the list.
	listPatience = 5 * time.Second
	// maxWindows limits those of one program.
	maxWindows = 200
)

func (s screen) Windows(ctx context.Context) (open []desktop.Window, silent []string, err error) {
	var programs []object
	if err := s.call(ctx, object{prefix + "Registry", rootPath}, "Accessible.GetChildren", &programs); err != nil {
		return nil, nil, fmt.Errorf("the accessibility bus has no list of programs: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, listPatience)
	defer cancel()
	lists, hung := make([][]desktop.Window, len(programs)), make([]string, len(programs))
	var asking sync.WaitGroup
	for i, program := range programs {
		asking.Go(func() {
			process, _ := s.process(ctx, program) // One that has just ended has no windows either.
			if lists[i] = s.windowsOf(ctx, program, process); ctx.Err() != nil {
				hung[i] = programOf(process)
			}
		})
	}
	asking.Wait()
	return slices.Concat(lists...), slices.DeleteFunc(hung, func(name string) bool { return name == "" }), nil
}

// windowsOf returns those that a program tells of.
func (s screen) windowsOf(ctx context.Context, program object, process int) (open []desktop.Window) {
	var children []object
	if s.call(ctx, program, "Accessible.GetChildren", &children) != nil {
		return nil
	}
	for _, child := range children[:min(len(children), maxWindows)] {
		if w, err := s.Refresh(ctx, desktop.Window{ID: child.id(), Process: process, Program: programOf(process)}); err == nil {
			open = append(open, w)
		}
	}
	return open
}

func (s screen) Refresh(ctx context.Context, w desktop.Window) (desktop.Window, error) {
	o := objectOf(w.ID)
	if process, err := s.process(ctx, o); err != nil || process != w.Process { // A new bus gives out the old names.
		return w, cmp.Or(err, desktop.ErrGone)
	}
	if states, err := s.states(ctx, o); err != nil || !states.hasAny(visible|showing) {
		return w, cmp.Or(err, desktop.ErrGone)
	}
	err := s.get(ctx, o, "Accessible.Name", &w.Title)
	return w, err
}

// process asks the bus, and not the program, whose an object is.
func (s screen) process(ctx context.Context, o object) (int, error) {
	var id uint32
	err := s.invoke(ctx, object{"org.freedesktop.DBus", "/org/freedesktop/DBus"}, "org.freedesktop.DBus.GetConnectionUnixProcessID", o.Owner).Store(&id)
	return int(id), err
}

// programOf returns the kernel's name for a process, which for a script is not its interpreter's.
func programOf(process int) string {
	const cutAt = 15
	short, unnamed := os.ReadFile(fmt.Sprintf("/proc/%d/comm", process))
	path, unreadable := os.Readlink(fmt.Sprintf("/proc/%d/exe", process))
	name := snip.OneLine(string(short))
	if errors.Join(unnamed, unreadable) == nil && len(name) == cutAt && strings.HasPrefix(filepath.Base(path), name) {
		return filepath.Base(path)
	}
	return cmp.Or(name, "?")
}
