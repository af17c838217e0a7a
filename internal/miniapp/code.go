package miniapp

import (
	"cmp"
	"context"
	"encoding/json"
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
		text, err := files.Text(name)
		if err != nil {
			return built, err
		}
		built.Migrations = append(built.Migrations, runner.Migration{Name: name, SQL: text})
	}
	built.Built, err = bundle.Build(ctx, bundle.Order{Files: files, Server: m.Server, Page: m.Page})
	return built, err
}

func versionOf(files manifest.Files, m manifest.Manifest) version {
	prompt, _ := files.Text(m.Prompt) // It has been checked, as have the icon and the migrations.
	v := version{Digest: files.Digest(), Manifest: m, Prompt: strings.TrimSpace(prompt)}
	v.Icon, _ = m.IconIn(files)
	for _, name := range files.Migrations() {
		text, _ := files.Text(name)
		v.Migrations = append(v.Migrations, blob.Hash([]byte(strings.Join(strings.Fields(text), " "))))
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
