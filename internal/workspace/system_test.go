//go:build unix

package workspace

import (
	"errors"
	"os"
	"slices"
	"testing"
)

func TestRestrictedFilesAreLeftOutOfATree(t *testing.T) {
	dir := t.TempDir()
	err := errors.Join(os.Chmod(dir, 0o755), os.Mkdir(dir+"/sub", 0o755), os.Mkdir(dir+"/whole", 0o755), os.Symlink("sub/key", dir+"/link"))
	for name, mode := range map[string]os.FileMode{"open": 0o644, "sub/open": 0o644, "sub/key": 0o640, "whole/open": 0o644} {
		err = errors.Join(err, os.WriteFile(dir+"/"+name, nil, mode))
	}
	if got, want := Without(dir, restricted(dir)), under(dir, []string{"open", "sub/open", "whole"}); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v (%v), want %v", got, err, want)
	}
}
