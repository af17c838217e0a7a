package mounts

import (
	"fmt"
	"io/fs"
	"os"
	"sync"
	"testing"
)

func TestHelpersThatStartTogetherKeepEachOthersMountPoint(t *testing.T) {
	root, err := os.OpenRoot(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	const helpers = 8
	for round := range 100 {
		name := fmt.Sprint(round)
		var starting sync.WaitGroup
		for helper := range helpers {
			starting.Go(func() {
				if makeMountPoint(root, name, true) == nil {
					_ = root.Mkdir(fmt.Sprint(name, "/", helper), 0o700) // It stands for a mount, and is counted below.
				}
			})
		}
		starting.Wait()
		if mounts, err := fs.ReadDir(root.FS(), name); len(mounts) != helpers {
			t.Fatalf("%d mounts are left: %v", len(mounts), err)
		}
	}
}
