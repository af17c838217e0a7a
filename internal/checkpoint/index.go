package checkpoint

import (
	"bytes"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"keel/internal/ignore"
	"keel/internal/sandbox/git"
	"keel/internal/stamp"
	"keel/internal/workspace"
)

// maxIndex is how much of an index is read, and how much its paths may come to.
const maxIndex = 64 << 20

// An index is the paths that a repository tracks, which are covered even if a pattern ignores them. Nil has none.
type index struct {
	// top is the working tree's, as [ignore.Prefix] spells it.
	top   string
	stamp stamp.Mark
	// paths are relative to top, and in order.
	paths []string
}

// indexAround is [indexOf] for the repository that a directory is in.
func indexAround(dir string, last *index, now time.Time) *index {
	for ; !ignore.Holds(dir, ".git"); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return nil
		}
	}
	return indexOf(dir, last, now)
}

// indexOf returns the index of a working tree, which is the last one if its file has not changed.
// One that cannot be read leaves it to the patterns.
func indexOf(top string, last *index, now time.Time) *index {
	repository, err := os.OpenRoot(git.Directory(filepath.Clean(top)) + "/.") // The dot refuses a pipe.
	if err != nil {
		return nil
	}
	defer repository.Close()
	file, err := workspace.OpenIn(repository, "index")
	if err != nil {
		return nil
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil
	}
	if last != nil && last.stamp == stamp.MarkOf(info) {
		return last
	}
	content, _ := io.ReadAll(io.LimitReader(file, maxIndex))
	paths := parseIndex(content, 20)
	if paths == nil { // Only the repository's settings say whether it has SHA-1 or SHA-256.
		paths = parseIndex(content, 32)
	}
	return &index{ignore.Prefix(top), stamp.MarkOf(info).Trusted(now), paths}
}

// parseIndex reads versions 2 to 4 of git's index format. It returns nil if anything does not fit.
func parseIndex(data []byte, hashSize int) (paths []string) {
	const header, times, extended, longest = 12, 40, 0x4000, 0xfff
	if len(data) < header || string(data[:4]) != "DIRC" {
		return nil
	}
	packed, count := binary.BigEndian.Uint32(data[4:]) == 4, binary.BigEndian.Uint32(data[8:])
	path, total := "", 0
	for data = data[header:]; count > 0; count-- {
		at := times + hashSize + 2
		if len(data) < at+2 {
			return nil
		}
		flags, dropped := binary.BigEndian.Uint16(data[at-2:]), len(path)
		if flags&extended != 0 {
			at += 2
		}
		if packed { // A path is the last one, less so many bytes, and then the rest.
			dropped, at = offset(data, at)
		}
		rest, _, whole := bytes.Cut(data[at:], []byte{0})
		if !whole || dropped > len(path) {
			return nil
		}
		path, at = path[:len(path)-dropped]+string(rest), at+len(rest)+1
		if !packed {
			at = (at + 7) &^ 7
		}
		if total += len(path); at > len(data) || total > maxIndex || min(len(path), longest) != int(flags&longest) {
			return nil
		}
		paths, data = append(paths, path), data[at:]
	}
	slices.Sort(paths)
	return paths
}

// offset reads a number as git packs it, and returns where it ends.
func offset(data []byte, at int) (n, end int) {
	for ; at < len(data) && n < maxIndex>>7; at++ {
		if n = n<<7 | int(data[at]&0x7f); data[at] < 0x80 {
			return n, at + 1
		}
		n++
	}
	return maxIndex + 1, at
}

// tracks reports whether git tracks a file, or any in a directory.
func (x *index) tracks(abs string, isDir bool) bool {
	if x == nil {
		return false
	}
	path := strings.TrimPrefix(abs, x.top)
	if _, found := slices.BinarySearch(x.paths, path); found || !isDir {
		return found
	}
	i, _ := slices.BinarySearch(x.paths, path+"/")
	return i < len(x.paths) && strings.HasPrefix(x.paths[i], path+"/")
}
