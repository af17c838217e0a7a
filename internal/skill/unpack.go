package skill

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

// Limits on a source.
const (
	maxDownload = 128 << 20
	maxUnpacked = 256 << 20
	maxEntries  = 20_000
	maxDepth    = 32
)

// An unpacker copies a stranger's files, within the limits. It makes nothing but
// plain files and directories, so no later name can lead elsewhere.
type unpacker struct {
	root *os.Root
	into string
	// durable syncs each file.
	durable bool

	entries int
	size    int64
	// leftOut names the links, pipes and devices.
	leftOut []string
}

func tooLarge() error {
	return fault.TooLarge.Mark(lang.Errorf("The source is past the limits of %d MB packed, %d MB unpacked and %d files; name a smaller part of it.", maxDownload>>20, maxUnpacked>>20, maxEntries))
}

// litter is what tools leave among a skill's files.
func litter(name string) bool {
	return strings.EqualFold(name, ".git") || name == "__MACOSX" || name == ".DS_Store"
}

func (u *unpacker) add(name string, mode fs.FileMode, open func() (io.ReadCloser, error)) error {
	name = strings.ReplaceAll(name, `\`, "/") // As some zip tools on Windows write it.
	parts := strings.Split(name, "/")
	switch u.entries++; {
	case u.entries > maxEntries || len(parts) > maxDepth:
		return tooLarge()
	case !filepath.IsLocal(name) || slices.Contains(parts, ".."):
		return lang.Errorf("It holds the path %.200q, which leads out of it; do not trust it.", name)
	case mode.IsDir() || slices.ContainsFunc(parts, litter):
		return nil
	case !mode.IsRegular():
		u.leftOut = append(u.leftOut, path.Clean(name))
		return nil
	}
	content, err := open()
	if err != nil {
		return err
	}
	defer content.Close()
	return u.write(filepath.Join(u.into, name), 0o644|mode&0o111, content)
}

func (u *unpacker) write(name string, mode fs.FileMode, content io.Reader) error {
	for dir := filepath.Dir(name); dir != "."; dir = filepath.Dir(dir) { // Those that an archive only implies count too.
		if _, err := u.root.Lstat(dir); err == nil {
			break
		}
		u.size += 4096
	}
	if err := u.root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	file, err := u.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	n, err := io.Copy(file, io.LimitReader(content, maxUnpacked-u.size+1))
	if u.size += n; u.size > maxUnpacked {
		err = tooLarge()
	}
	if err == nil && u.durable {
		err = file.Sync()
	}
	return cmp.Or(err, file.Close())
}

func (u *unpacker) folder(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return fs.WalkDir(root.FS(), ".", func(name string, e fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if e.IsDir() && litter(e.Name()) {
			return fs.SkipDir
		}
		info, err := e.Info()
		if err != nil {
			return err
		}
		return u.add(name, info.Mode(), func() (io.ReadCloser, error) { return workspace.OpenIn(root, name) })
	})
}

func (u *unpacker) zip(r io.ReaderAt, size int64) error {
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

func (u *unpacker) tar(r io.Reader) error {
	// What is skipped is still inflated, so the stream has a bound of its own.
	stream := &io.LimitedReader{R: r, N: maxUnpacked + maxEntries*2048}
	for archive := tar.NewReader(stream); ; {
		header, err := archive.Next()
		switch {
		case stream.N == 0:
			return tooLarge()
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
