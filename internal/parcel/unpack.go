// Package parcel reads a stranger's files from a folder, an archive or a git repository. It
// yields nothing but plain files, whose names stay inside the parcel, and stops at its limits.
package parcel

import (
	"archive/tar"
	"archive/zip"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/workspace"
)

// Limits on every source.
const (
	maxDownload = 128 << 20
	maxDepth    = 32
)

// An Unpacker reads one source.
type Unpacker struct {
	// Put takes a file, whose name is clean and has slashes.
	Put func(name string, mode fs.FileMode, content io.Reader) error
	// MaxSize and MaxFiles limit what is put.
	MaxSize  int64
	MaxFiles int
	// Marker is the file that a source is known by. An address may end in it, and a lone file is taken for it.
	Marker string
	// Skip names folders and files that are passed over, wherever they are.
	Skip []string
	// LeftOut gets the names of the links, pipes and devices.
	LeftOut []string

	entries int
	size    int64
	dirs    map[string]bool
}

func (u *Unpacker) tooLarge() error {
	return fault.TooLarge.Mark(lang.Errorf("The source is past the limits of %d MB packed, %d MB unpacked and %d files; name a smaller part of it.", maxDownload>>20, u.MaxSize>>20, u.MaxFiles))
}

// litter is what tools leave among the files.
func (u *Unpacker) litter(name string) bool {
	return strings.EqualFold(name, ".git") || name == "__MACOSX" || name == ".DS_Store" || strings.HasPrefix(name, "._") || slices.Contains(u.Skip, name)
}

func (u *Unpacker) add(name string, mode fs.FileMode, open func() (io.ReadCloser, error)) error {
	name = strings.ReplaceAll(name, `\`, "/") // As some zip tools on Windows write it.
	parts := strings.Split(name, "/")
	switch {
	case !filepath.IsLocal(name) || slices.Contains(parts, ".."):
		return lang.Errorf("It holds the path %.200q, which leads out of it; do not trust it.", name)
	case slices.ContainsFunc(parts, u.litter):
		return nil
	}
	switch u.entries++; {
	case u.entries > u.MaxFiles || len(parts) > maxDepth:
		return u.tooLarge()
	case mode.IsDir():
		return nil
	case !mode.IsRegular():
		u.LeftOut = append(u.LeftOut, path.Clean(name))
		return nil
	}
	content, err := open()
	if err != nil {
		return err
	}
	defer content.Close()
	return u.put(path.Clean(name), 0o644|mode&0o111, content)
}

func (u *Unpacker) put(name string, mode fs.FileMode, content io.Reader) error {
	if u.dirs == nil {
		u.dirs = map[string]bool{".": true}
	}
	for dir := path.Dir(name); !u.dirs[dir]; dir = path.Dir(dir) { // Those that an archive only implies take room too.
		u.dirs[dir], u.size = true, u.size+4096
	}
	bounded := &io.LimitedReader{R: content, N: u.MaxSize - u.size + 1}
	err := u.Put(name, mode, bounded)
	if u.size = u.MaxSize + 1 - bounded.N; u.size > u.MaxSize {
		return u.tooLarge()
	}
	return err
}

// Into returns an [Unpacker.Put] that writes new files below a folder of a root. If durable, it syncs each.
func Into(root *os.Root, folder string, durable bool) func(string, fs.FileMode, io.Reader) error {
	return func(name string, mode fs.FileMode, content io.Reader) error {
		name = filepath.Join(folder, name)
		if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			return err
		}
		file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		if err != nil {
			return err
		}
		if _, err = io.Copy(file, content); err == nil && durable {
			err = file.Sync()
		}
		return cmp.Or(err, file.Close())
	}
}

// Folder unpacks a directory.
func (u *Unpacker) Folder(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return u.Tree(root.FS(), func(name string) (*os.File, error) { return workspace.OpenIn(root, name) })
}

// Tree unpacks the files that a tree lists, as far as open allows.
func (u *Unpacker) Tree(tree fs.FS, open func(name string) (*os.File, error)) error {
	return fs.WalkDir(tree, ".", func(name string, e fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if e.IsDir() && u.litter(e.Name()) {
			return fs.SkipDir
		}
		info, err := e.Info()
		if err != nil {
			return err
		}
		return u.add(name, info.Mode(), func() (io.ReadCloser, error) { return open(name) })
	})
}

func (u *Unpacker) zip(r io.ReaderAt, size int64) error {
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return err
	}
	for _, file := range archive.File {
		if err := u.add(file.Name, file.Mode(), file.Open); err != nil {
			return err
		}
	}
	return nil
}

func (u *Unpacker) tar(r io.Reader) error {
	// What is skipped is still inflated, so the stream has a bound of its own.
	stream := &io.LimitedReader{R: r, N: u.MaxSize + maxDownload}
	for archive := tar.NewReader(stream); ; {
		header, err := archive.Next()
		switch {
		case stream.N == 0:
			return u.tooLarge()
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case header.Typeflag == tar.TypeXGlobalHeader:
			continue
		}
		mode := header.FileInfo().Mode()
		if header.Typeflag != tar.TypeReg && !mode.IsDir() { // The mode of a hard link is a file's.
			mode = fs.ModeIrregular
		}
		if err := u.add(header.Name, mode, func() (io.ReadCloser, error) { return io.NopCloser(archive), nil }); err != nil {
			return err
		}
	}
}
