package checkpoint

import (
	"slices"
	"strings"
	"testing"
)

func FuzzAnIndexGivesOrderedPathsOrNone(f *testing.F) {
	entry := strings.Repeat("\x01", 60)
	f.Add([]byte("DIRC\x00\x00\x00\x02\x00\x00\x00\x01" + entry + "\x00\x01a\x00"))
	f.Add([]byte("DIRC\x00\x00\x00\x04\x00\x00\x00\x02" + entry + "\x00\x03\x00a/c\x00" + entry + "\x40\x03\x00\x00\x01b\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		paths := parseIndex(data, 20)
		if !slices.IsSorted(paths) || strings.Contains(strings.Join(paths, ""), "\x00") {
			t.Errorf("it has %q", paths)
		}
		// One that is cut off must not pass for a shorter list.
		if cut := parseIndex(data[:len(data)/2], 20); cut != nil && !slices.Equal(cut, paths) {
			t.Errorf("it has %q, and its first half %q", paths, cut)
		}
	})
}
