package movein

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"unicode/utf8"

	"github.com/joho/godotenv"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"keel/internal/lang"
	"keel/internal/snip"
	"keel/internal/workspace"
)

// largestFile limits what is read as text.
const largestFile = 16 << 20

// A folder is read and never written, and no link leads out of it. What its methods cannot
// read they set aside, unless they return an error. The zero root holds nothing.
type folder struct {
	*household
	root *os.Root
	// shown is its name in the report.
	shown string
}

func (h *household) open(dir, shown string) (folder, error) {
	root, err := os.OpenRoot(dir + "/.") // Which never waits for a pipe.
	if errors.Is(err, fs.ErrNotExist) {
		return folder{household: h}, lang.Errorf("There is no such folder.")
	} else if err != nil {
		return folder{household: h}, pathless(err)
	}
	h.opened = append(h.opened, root)
	return folder{h, root, shown}, nil
}

func pathless(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return lang.Errorf("It cannot be read: %w.", failure.Err)
	}
	return err
}

func (f folder) show(name string) string { return path.Join(f.shown, name) }

func (f folder) path(name string) string { return filepath.Join(f.root.Name(), name) }

func (f folder) stat(name string) (fs.FileInfo, error) {
	if f.root == nil {
		return nil, fs.ErrNotExist
	}
	info, err := f.root.Stat(name)
	if link, _ := f.root.Lstat(name); err != nil && link != nil {
		return nil, isLink()
	}
	return info, err
}

func isLink() error {
	return lang.Errorf("It is a link, which is not followed. Put a copy in its place.")
}

func (f folder) has(name string) bool {
	_, err := f.stat(name)
	return !errors.Is(err, fs.ErrNotExist)
}

// failed sets a file aside if it is there and gave an error.
func (f folder) failed(name string, err error) bool {
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		f.setAside(File, f.show(name), pathless(err))
	}
	return err != nil
}

func (f folder) sub(name string) folder {
	below := folder{household: f.household, shown: f.show(name)}
	_, err := f.stat(name)
	if err == nil {
		below.root, err = f.root.OpenRoot(name + "/.")
	}
	if !f.failed(name, err) {
		f.opened = append(f.opened, below.root)
	}
	return below
}

func (f folder) glob(pattern string) (names []string) {
	if f.root != nil {
		names, _ = fs.Glob(f.root.FS(), pattern) // The patterns are well formed.
	}
	return names
}

// openFile opens an ordinary file of up to some size.
func (f folder) openFile(name string, limit int64) (*os.File, error) {
	switch info, err := f.stat(name); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, lang.Errorf("It is not an ordinary file.")
	case info.Size() > limit:
		return nil, lang.Errorf("It is larger than %d MB.", limit>>20)
	}
	return f.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// readText returns a file's text, the same whichever system saved it.
func (f folder) readText(name string, limit int64) (string, error) {
	file, err := f.openFile(name, limit)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(transform.NewReader(io.LimitReader(file, limit), unicode.BOMOverride(transform.Nop)))
	if err == nil && (!utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0) {
		return "", lang.Errorf("It is not text in UTF-8 or UTF-16; save it as UTF-8.")
	}
	return strings.TrimSpace(snip.Newlines(string(data))), err
}

func (f folder) text(name string) string {
	text, err := f.readText(name, largestFile)
	if f.failed(name, err) {
		return ""
	}
	return text
}

func (f folder) readJSON(name string) (node, error) {
	text, err := f.readText(name, largestFile)
	if err != nil {
		return node{}, err
	}
	return parseJSON(text)
}

func (f folder) json(name string) node {
	n, err := f.readJSON(name)
	f.failed(name, err)
	return n
}

// variables returns those of the folder's .env.
func (f folder) variables() map[string]string {
	all, err := godotenv.Unmarshal(f.text(".env"))
	if err != nil { // Its words would quote the keys.
		f.failed(".env", lang.Errorf("It is not lines of NAME=VALUE."))
	}
	return all
}

// unreadableConfig says why a program's main file does not do.
func unreadableConfig(name string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return lang.Errorf("It holds no %s.", name)
	}
	return lang.Errorf("Look at its %s. %w", name, pathless(err))
}

// within returns a path that the program's config names as one below the data directory, if it is. The
// directory may have been copied from another machine, so a path into its usual place counts too.
func (f folder) within(named string) (name string, ok bool) {
	if below, err := filepath.Rel(f.from.Dir, workspace.ExpandHome(named)); err == nil && filepath.IsLocal(below) {
		return filepath.ToSlash(below), true
	}
	named = strings.ReplaceAll(named, `\`, "/")
	if _, below, ok := strings.Cut(named, "/."+f.from.ID+"/"); ok {
		named = below
	}
	return path.Clean(named), filepath.IsLocal(named) && !strings.HasPrefix(named, "~")
}

// workspace returns an agent's folder, which the program's config may have put anywhere.
func (f folder) workspace(named string) folder {
	if name, ok := f.within(named); ok {
		return f.sub(name)
	}
	elsewhere, err := f.open(workspace.ExpandHome(named), named)
	if moved := filepath.Base(named); err != nil && f.has(moved) {
		return f.sub(moved)
	}
	f.failed(named, err)
	return elsewhere
}
