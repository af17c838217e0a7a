package miniapp

import (
	"embed"
	"encoding/json"
	"io/fs"
	"path"

	"keel/internal/miniapp/manifest"
)

//go:embed builtin
var builtin embed.FS

// A shipped is an app that comes with Keel. It is built when it is first used.
type shipped struct {
	version
	folder string
	code   memo[code]
}

func builtins() (all []*shipped, _ error) {
	manifests, _ := fs.Glob(builtin, path.Join("builtin", "*", manifest.Name)) // The pattern is well formed.
	for _, name := range manifests {
		s := &shipped{folder: path.Dir(name)}
		files := s.files()
		// The first turn waits for this, so the checks are left to the tests.
		if err := json.Unmarshal(files[manifest.Name], &s.Manifest); err != nil {
			return nil, err
		}
		s.version = versionOf(files, s.Manifest)
		s.Data = "data.db"
		all = append(all, s)
	}
	return all, nil
}

func (s *shipped) files() manifest.Files {
	folder, _ := fs.Sub(builtin, s.folder) // The name is valid.
	return embedded(folder)
}

func embedded(folder fs.FS) manifest.Files {
	files := manifest.Files{}
	_ = fs.WalkDir(folder, ".", func(name string, e fs.DirEntry, err error) error { // What is embedded can be read.
		if err == nil && !e.IsDir() {
			files[name], err = fs.ReadFile(folder, name)
		}
		return err
	})
	return files
}
