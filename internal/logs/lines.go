package logs

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// chunk is how much of a file is read at a time.
const chunk = 64 << 10

// A place is where a line starts. It names the file by its first line, since
// rotation changes its name.
type place struct {
	file   uint32
	offset int64
}

const placeFormat = "%x-%d"

func (p place) String() string { return fmt.Sprintf(placeFormat, p.file, p.offset) }

type line struct {
	place
	text string
}

// lines yields the whole lines of the log at path and of its rotated files,
// newest first. With a place, it starts at the line before that.
func lines(path string, before *place) iter.Seq2[line, error] {
	return func(yield func(line, error) bool) {
		files, err := openAll(path)
		for _, file := range files {
			defer file.Close()
		}
		if err != nil {
			yield(line{}, err)
			return
		}
		for _, file := range files {
			end, err := endOf(file)
			if err != nil {
				yield(line{}, err)
				return
			}
			if before != nil {
				if before.file != end.file {
					continue
				}
				end.offset, before = min(end.offset, before.offset), nil
			}
			if !backward(file, end, yield) {
				return
			}
		}
	}
}

// openAll opens the files before any is read, so that a rotation cannot move them meanwhile.
func openAll(path string) (files []*os.File, err error) {
	dir, stem := filepath.Dir(path), strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	rotated, err := fs.Glob(os.DirFS(dir), stem+"-*"+filepath.Ext(path)) // Their names hold the time.
	for _, name := range slices.Backward(append(rotated, filepath.Base(path))) {
		file, err := os.Open(filepath.Join(dir, name))
		if err == nil {
			files = append(files, file)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return files, err
		}
	}
	return files, err
}

func endOf(file *os.File) (place, error) {
	info, err := file.Stat()
	if err != nil {
		return place{}, err
	}
	head, err := io.ReadAll(io.NewSectionReader(file, 0, min(info.Size(), 256)))
	first, _, _ := bytes.Cut(head, []byte("\n"))
	return place{crc32.ChecksumIEEE(first), info.Size()}, err
}

// backward yields the lines that end before a place, and reports whether more are wanted.
func backward(file io.ReaderAt, at place, yield func(line, error) bool) bool {
	var held []byte // It starts at at.offset.
	for at.offset > 0 || len(held) > 0 {
		cut := bytes.LastIndexByte(held[:max(len(held)-1, 0)], '\n') + 1
		if cut == 0 && at.offset > 0 {
			earlier := make([]byte, min(at.offset, int64(max(chunk, len(held)))))
			at.offset -= int64(len(earlier))
			if _, err := file.ReadAt(earlier, at.offset); err != nil {
				yield(line{}, err)
				return false
			}
			held = append(earlier, held...)
			continue
		}
		text, whole := bytes.CutSuffix(held[cut:], []byte("\n")) // The last line may be half written.
		if held = held[:cut]; whole && len(text) > 0 && !yield(line{place{at.file, at.offset + int64(cut)}, string(text)}, nil) {
			return false
		}
	}
	return true
}
