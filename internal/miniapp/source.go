package miniapp

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"keel/internal/lang"
	"keel/internal/miniapp/manifest"
	"keel/internal/parcel"
	"keel/internal/workspace"
)

// A candidate is a package that has been read, and nothing more.
type candidate struct {
	files   manifest.Files
	origin  string
	leftOut []string
}

// gather returns what read unpacks, from the folder of its manifest down.
func gather(origin string, read func(*parcel.Unpacker) error) (candidate, error) {
	all := manifest.Files{}
	u := &parcel.Unpacker{MaxSize: 8 << 20, MaxFiles: 500, Marker: manifest.Name, Skip: []string{"node_modules"}}
	u.Put = func(name string, _ fs.FileMode, content io.Reader) (err error) {
		if !utf8.ValidString(name) { // As in a ZIP that Windows has made. The files are stored as JSON, which would change it.
			name = (&url.URL{Path: name}).EscapedPath()
		}
		all[name], err = io.ReadAll(content)
		return err
	}
	c := candidate{files: manifest.Files{}, origin: origin}
	if err := read(u); err != nil {
		return c, err
	}
	found := slices.DeleteFunc(all.Names(), func(name string) bool { return path.Base(name) != manifest.Name })
	switch {
	case len(found) == 0:
		return c, lang.Errorf("It holds no %s.", manifest.Name)
	case all.Has(manifest.Name):
		found = []string{manifest.Name}
	case len(found) > 1:
		return c, lang.Errorf("It holds several apps, such as %.100q and %.100q; name the folder of one.", found[0], found[1])
	}
	for name, data := range all {
		if below, inside := strings.CutPrefix(name, strings.TrimSuffix(found[0], manifest.Name)); inside {
			c.files[below] = data
		}
	}
	c.leftOut = u.LeftOut
	return c, nil
}

// fetch reads a source that the owner has named.
func (r *Registry) fetch(ctx context.Context, source Source) (candidate, error) {
	if filepath.IsAbs(source.Source) && filepath.Base(source.Source) == manifest.Name {
		source.Source = filepath.Dir(source.Source)
	}
	return gather(parcel.Origin(source.Source), func(u *parcel.Unpacker) error {
		if source.Content != nil {
			return u.File(bytes.NewReader(source.Content), int64(len(source.Content)))
		}
		return r.inScratch(func(dir string) error { return u.Fetch(ctx, source.Source, dir) })
	})
}

// within reads a folder or an archive that an agent has named, as far as its session may.
func within(ws workspace.Workspace, name string) (candidate, error) {
	return gather(ws.Follow(name), func(u *parcel.Unpacker) error {
		if file, err := ws.Open(name); err == nil {
			defer file.Close()
			return u.Opened(file)
		}
		root, err := ws.OpenDir(name)
		if err != nil {
			return err
		}
		defer root.Close()
		return u.Tree(root.FS(), func(below string) (*os.File, error) { return ws.Open(filepath.Join(name, below)) })
	})
}

// inScratch gives use a directory that is gone afterwards.
func (r *Registry) inScratch(use func(dir string) error) error {
	r.sweepTrials.Do(func() { _ = os.RemoveAll(r.Home.AppTrials()) }) // What a crash has left. The next start tries again.
	if err := os.MkdirAll(r.Home.AppTrials(), 0o700); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(r.Home.AppTrials(), "")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	return use(dir)
}
