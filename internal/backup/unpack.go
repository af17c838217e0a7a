package backup

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"keel/internal/fault"
	"keel/internal/home"
	"keel/internal/lang"
)

// longestPointer bounds a file in which paths are rewritten.
const longestPointer = 4 << 20

// unpack writes each entry, which checks it against its checksum. No name or link can lead it out of the stage.
func unpack(ctx context.Context, file File, stage home.Dir, m move) error {
	root, err := os.OpenRoot(string(stage))
	if err != nil {
		return err
	}
	defer root.Close()
	for _, entry := range file.File {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		} else if err := put(root, entry, m); err != nil {
			return blame(entry.Name, err)
		}
	}
	for _, entry := range slices.Backward(file.File) { // Last, since a folder may be read-only.
		if name := strings.TrimSuffix(entry.Name, "/"); entry.Mode().IsDir() {
			if err := errors.Join(root.Chtimes(name, entry.Modified, entry.Modified), root.Chmod(name, entry.Mode().Perm())); err != nil {
				return err
			}
		}
	}
	return nil
}

func put(root *os.Root, entry *zip.File, m move) error {
	name, mode := entry.Name, entry.Mode()
	if top, _, _ := strings.Cut(path.Clean(name), "/"); name == manifestName || home.WorthOf(top) == home.Passing {
		return nil
	} else if err := root.MkdirAll(path.Dir(name), 0o700); err != nil || mode.IsDir() {
		return err
	}
	packed, err := entry.Open()
	if err != nil {
		return err
	}
	defer packed.Close()
	content, isLink := io.Reader(packed), mode&fs.ModeSymlink != 0
	if (isLink || holdsPaths(name)) && entry.UncompressedSize64 <= longestPointer {
		text, err := io.ReadAll(packed)
		if err != nil {
			return err
		} else if text = m.within(text); isLink && strings.Contains(path.Clean(name), "/") { // A backup has none at the top.
			return root.Symlink(string(text), name)
		}
		content = bytes.NewReader(text)
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	write := func(to io.Writer) error {
		_, err := io.Copy(to, content)
		return err
	}
	if entry.UncompressedSize64 > 2*relayed {
		err = relay(file, write)
	} else {
		err = write(file)
	}
	return cmp.Or(err, file.Chmod(mode.Perm()), file.Close(), root.Chtimes(name, entry.Modified, entry.Modified))
}

// holdsPaths picks the config, and the two files by which git joins a worktree to its repository.
func holdsPaths(name string) bool {
	return name == home.ConfigFile || path.Base(name) == ".git" || path.Base(name) == "gitdir" && strings.Contains(name, "/.git/worktrees/")
}

// blame tells the disk's failures from the archive's, which is all that is read.
func blame(name string, err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok && !strings.HasPrefix(failed.Op, "read") {
		return lang.Errorf("Its file %.200q cannot be written: %w", name, err)
	}
	return fault.Invalid.Mark(lang.Errorf("Its file %.200q is damaged: %w", name, err))
}
