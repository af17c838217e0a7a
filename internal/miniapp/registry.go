// Package miniapp is apps and extensions: packages of JavaScript with tools, a page and data of their
// own. None of their code runs in Keel's process, and one that is not being used has no process at
// all. An install is tried on scratch data first, and is then one commit.
package miniapp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"keel/internal/cluster"
	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/home"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/prompt"
	"keel/internal/store"
	"keel/internal/tool"
)

// Options are what apps are built on.
type Options struct {
	DB         *store.DB
	Home       home.Dir
	Engine     *engine.Engine
	Transcribe func(context.Context, journal.RunID, []byte) (string, error)
	// Changed announces that an app's data or badge has, or with code, what it offers.
	Changed func(code bool)
	// Idle is how long a process waits for another call.
	Idle time.Duration
	// Safe holds back all that is not built in.
	Safe bool
	Node *cluster.Node
}

// A Registry holds the apps. It reads nothing until it is first asked for one.
type Registry struct {
	Options
	shared

	mu   sync.Mutex
	apps map[string]*app
	// published is nil until they have been read.
	published atomic.Pointer[catalogue]
	closed    atomic.Bool

	// due wakes the loop that runs jobs.
	due         chan struct{}
	saving      sync.WaitGroup
	sweepTrials sync.Once
}

// A catalogue is what the apps that are on give to every turn. It is never changed.
type catalogue struct {
	on, hooked []*app
	groups     []tool.Group
	sections   []prompt.Section
}

// New returns a registry, which must be closed.
func New(o Options) *Registry {
	o.Idle = cmp.Or(o.Idle, time.Minute)
	r := &Registry{Options: o, due: make(chan struct{}, 1)}
	r.share()
	return r
}

// Close stops every process.
func (r *Registry) Close() error {
	r.closed.Store(true)
	r.mu.Lock()
	apps := slices.Collect(maps.Values(r.apps))
	r.mu.Unlock()
	for _, a := range apps {
		a.mu.Lock()
		a.stop(0)
		a.mu.Unlock()
	}
	r.saving.Wait()
	return nil
}

// catalogue is empty if it fails.
func (r *Registry) catalogue() (*catalogue, error) {
	if c := r.published.Load(); c != nil {
		return c, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.apps == nil {
		apps, err := r.read(context.Background())
		if err != nil {
			slog.Error("cannot read the apps", "error", err)
			return &catalogue{}, err
		}
		r.apps = apps
		r.publish()
	}
	return r.published.Load(), nil
}

func (r *Registry) read(ctx context.Context) (map[string]*app, error) {
	apps := map[string]*app{}
	shipped, err := builtins()
	for _, s := range shipped {
		a := r.newApp(s.Manifest.ID)
		a.shipped, apps[a.id] = s, a
		a.adopt(record{})
	}
	_, unread := store.All(ctx, r.DB, func(row store.Row) (none struct{}, _ error) {
		var id, text string
		var kept record
		if err := cmp.Or(row.Scan(&id, &text), json.Unmarshal([]byte(text), &kept)); err != nil {
			return none, err
		}
		if kept.Current != nil { // It keeps its id, should a later Keel ship one with the same.
			apps[id] = r.newApp(id)
		}
		if a := apps[id]; a != nil {
			a.adopt(kept)
		}
		return none, nil
	}, `SELECT id, record FROM apps`)
	return apps, errors.Join(err, unread)
}

// storedIDs returns those that this process or the store has.
func (r *Registry) storedIDs() ([]string, error) {
	ids, err := store.All(context.Background(), r.DB, store.Column[string], `SELECT id FROM apps`)
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.AppendSeq(ids, maps.Keys(r.apps)), err
}

// publish needs the lock.
func (r *Registry) publish() {
	c := &catalogue{}
	for _, id := range slices.Sorted(maps.Keys(r.apps)) {
		a := r.apps[id]
		s := a.state.Load()
		if s.status != On {
			continue
		}
		if c.on = append(c.on, a); len(s.Manifest.Hooks.Before)+len(s.Manifest.Hooks.After) > 0 {
			c.hooked = append(c.hooked, a)
		}
		if len(s.Manifest.Tools) > 0 {
			c.groups = append(c.groups, a.group(s))
		}
		if s.Prompt != "" {
			c.sections = append(c.sections, prompt.Section{Name: groupOf(id), Text: s.Prompt})
		}
	}
	r.published.Store(c)
}

// all returns the apps in the order of their ids, also those that are off or have left their data.
func (r *Registry) all() (all []*app, _ error) {
	_, err := r.catalogue()
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, id := range slices.Sorted(maps.Keys(r.apps)) {
		if a := r.apps[id]; a.state.Load().status != absent {
			all = append(all, a)
		}
	}
	return all, err
}

func (r *Registry) find(id string) (*app, error) {
	if _, err := r.catalogue(); err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if a := r.apps[id]; a != nil && a.state.Load().status != absent {
		return a, nil
	}
	return nil, missing(id)
}

func missing(id string) error {
	return fault.NotFound.Mark(lang.Errorf("There is no app %.40q; `keel app list` shows those that there are.", id))
}

// place returns the app with an id, which is absent if none has had it.
func (r *Registry) place(id string) (*app, error) {
	if _, err := r.catalogue(); err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.apps[id] == nil {
		r.apps[id] = r.newApp(id)
	}
	return r.apps[id], nil
}
