//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"golang.org/x/sys/unix"

	"keel/internal/fakemodel"
)

// A product is all that differs between the sides of a comparison.
type product struct {
	name, binary string
	// workspace is where its tools work, below its HOME.
	workspace string
	// configure points a new installation at its model.
	configure func(context.Context, *agent) error
	// serve and ask return the arguments that start the service, and that run one turn without it.
	serve func(*agent) []string
	ask   func(text string) []string
	// ready is the path that answers 200 once turns can run.
	ready string
	// open begins a conversation, and connects to it.
	open func(context.Context, *agent) (conversation, error)

	read  func(path string) fakemodel.Reply
	shell func(command string) fakemodel.Reply
	// silence is what its model is told of a command that succeeds and prints nothing.
	silence string
}

// A conversation sends a message, and returns the whole reply. It lasts as long
// as the context that it was opened with.
type conversation func(text string) (reply string, err error)

// gather returns Keel and, if there is a path to it, PicoClaw.
func gather(ctx context.Context, scratch, keelPath, picoclawPath string) ([]product, error) {
	if keelPath == "" {
		keelPath = filepath.Join(scratch, "built")
		build := exec.CommandContext(ctx, "go", "build", "-o", keelPath, "keel/cmd/keel")
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if output, err := build.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("build keel: %w\n%s", err, output)
		}
	}
	products := []product{keel(keelPath)}
	if picoclawPath != "" {
		products = append(products, picoclaw(picoclawPath))
	}
	for i := range products {
		if err := products[i].copyTo(scratch); err != nil {
			return nil, err
		}
	}
	return products, nil
}

// copyTo switches to a copy of the binary that is on disk and not yet cached.
// How a file came into the page cache decides how fast it is mapped, and how
// much of it counts as resident.
func (p *product) copyTo(dir string) error {
	program, err := os.ReadFile(p.binary)
	if err != nil {
		return err
	}
	p.binary = filepath.Join(dir, p.name)
	file, err := os.OpenFile(p.binary, os.O_WRONLY|os.O_CREATE|os.O_SYNC, 0o700)
	if err != nil {
		return err
	}
	_, err = file.Write(program)
	return errors.Join(err, unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED), file.Close())
}
