package miniapp

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"io/fs"
	"path"
	"strings"
	"sync"

	"keel/internal/blob"
	"keel/internal/miniapp/bundle"
	"keel/internal/miniapp/manifest"
	"keel/internal/miniapp/runner"
	"keel/internal/store"
)

// code is a package as it is run. Its JSON is a storage format.
type code struct {
	bundle.Built
	Migrations []runner.Migration `json:"migrations,omitempty"`
}

func build(ctx context.Context, files manifest.Files, m manifest.Manifest) (built code, err error) {
	for _, name := range files.Migrations() {
		built.Migrations = append(built.Migrations, runner.Migration{Name: name, SQL: files.Text(name)})
	}
	built.Built, err = bundle.Build(ctx, bundle.Order{Files: files, Server: m.Server, Page: m.Page})
	return built, err
}

func versionOf(files manifest.Files, m manifest.Manifest) version {
	v := version{Digest: files.Digest(), Manifest: m, Prompt: strings.TrimSpace(files.Text(m.Prompt))}
	v.Icon, _ = m.IconIn(files) // It has been checked.
	for _, name := range files.Migrations() {
		v.Migrations = append(v.Migrations, blob.Hash([]byte(strings.Join(strings.Fields(files.Text(name)), " "))))
	}
	return v
}

func (a *app) code(ctx context.Context, digest string) (built code, _ error) {
	if a.shipped != nil {
		return a.shipped.code.get(func() (code, error) { return build(ctx, a.shipped.files(), a.shipped.Manifest) })
	}
	err := a.stored(ctx, `SELECT built FROM app_code WHERE app = $1 AND digest = $2`, digest, &built)
	return built, err
}

func (a *app) source(ctx context.Context, digest string) (files manifest.Files, _ error) {
	if a.shipped != nil {
		return a.shipped.files(), nil
	}
	err := a.stored(ctx, `SELECT source FROM app_code WHERE app = $1 AND digest = $2`, digest, &files)
	return files, err
}

func (a *app) stored(ctx context.Context, query, digest string, value any) error {
	data, found, err := store.One(ctx, a.DB, store.Column[[]byte], query, a.id, digest)
	if !found {
		return cmp.Or(err, missing(a.id))
	}
	return json.Unmarshal(data, value)
}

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

// A memo keeps a value, once making it has worked.
type memo[T any] struct {
	mu    sync.Mutex
	value T
	made  bool
}

func (m *memo[T]) get(produce func() (T, error)) (_ T, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.made {
		m.value, err = produce()
		m.made = err == nil
	}
	return m.value, err
}
