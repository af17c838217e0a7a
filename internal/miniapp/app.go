package miniapp

import (
	"cmp"
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"
	"time"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/miniapp/manifest"
	"keel/internal/store"
)

// A record is all that is stored of an app, but for its code, jobs and badge. Its JSON is a storage format.
type record struct {
	// Current is nil if the app is built in.
	Current  *version `json:"current,omitempty"`
	Previous *version `json:"previous,omitempty"`
	Disabled bool     `json:"disabled,omitempty"`
	// Broken is why Keel has switched it off.
	Broken  string `json:"broken,omitempty"`
	Removed bool   `json:"removed,omitempty"`
}

// A version is what must be known of a package without its code.
type version struct {
	Digest   string            `json:"digest"`
	Manifest manifest.Manifest `json:"manifest"`
	Icon     string            `json:"icon,omitempty"`
	Prompt   string            `json:"prompt,omitempty"`
	// Migrations holds a hash of each.
	Migrations []string  `json:"migrations,omitempty"`
	Origin     string    `json:"origin,omitempty"`
	Since      time.Time `json:"since,omitzero"`
	// Data is the name of its database.
	Data string `json:"data"`
}

// absent is the status of an id that nothing has.
const absent Status = ""

// A state is a record with what follows from it. It is never changed.
type state struct {
	version
	record record
	status Status
	// checks holds, for each tool, what makes the checker of its arguments.
	checks map[string]func() (func(json.RawMessage) error, error)
}

// An app is one id for the life of the process, whatever is installed under it.
type app struct {
	*Registry
	id string
	// shipped is set if it is built in.
	shipped *shipped
	state   atomic.Pointer[state]
	board

	// mu is held to change the app, and to start or stop its process.
	mu sync.Mutex
	keeper
}

func (r *Registry) newApp(id string) *app {
	a := &app{Registry: r, id: id, keeper: keeper{failures: map[string]int{}}}
	a.state.Store(&state{})
	a.revision.Store(time.Now().UnixMicro()) // Above any of an earlier process.
	return a
}

func (a *app) adopt(kept record) {
	s := &state{record: kept, status: On, checks: map[string]func() (func(json.RawMessage) error, error){}}
	if kept.Current != nil {
		s.version = *kept.Current
	} else if a.shipped != nil {
		s.version = a.shipped.version
	}
	switch {
	case s.Manifest.ID == "":
		s.status = absent
	case kept.Removed:
		s.status = Removed
	case kept.Disabled:
		s.status = Off
	case kept.Broken != "":
		s.status = Broken
	case a.Safe && a.shipped == nil:
		s.status = Held
	}
	for _, t := range s.Manifest.Tools {
		s.checks[t.Name] = sync.OnceValues(t.Checker)
	}
	a.state.Store(s)
}

// commit stores a record and more with it, and has the app be as the store then says. It needs the lock.
func (a *app) commit(kept record, more func(*store.Tx)) error {
	text, err := json.Marshal(kept)
	if err != nil {
		return err
	}
	err = a.DB.Write(func(tx *store.Tx) error {
		tx.Exec(`INSERT INTO apps (id, record) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET record = excluded.record`, a.id, string(text))
		more(tx)
		a.jobs.KickWith(tx, "")
		return nil
	})
	if err = cmp.Or(err, a.reload()); err != nil {
		return err
	}
	a.announce(notice{Record: true, Data: true})
	a.Changed(true)
	a.wake()
	return nil
}

// reload has the app be as the store says.
func (a *app) reload() error {
	a.Registry.mu.Lock()
	defer a.Registry.mu.Unlock()
	var kept record
	stored, found, err := store.One(context.Background(), a.DB, store.Column[string], `SELECT record FROM apps WHERE id = $1`, a.id)
	if found {
		err = json.Unmarshal([]byte(stored), &kept)
	}
	if err != nil {
		return err
	}
	a.adopt(kept)
	a.publish()
	return nil
}

// usable reports why the app takes no calls, if it does not.
func (s *state) usable(id string) error {
	switch s.status {
	case On:
		return nil
	case Off:
		return fault.Conflict.Mark(lang.Errorf("The app %[1]s is switched off; `keel app enable %[1]s` switches it on.", id))
	case Broken:
		return fault.Conflict.Mark(lang.Errorf("The app %[1]s kept failing, and has been switched off: %[2]s. Upgrade it, or try again with `keel app enable %[1]s`.", id, s.record.Broken))
	case Held:
		return fault.Conflict.Mark(lang.Errorf("The app %s is held back, since Keel was started with --safe.", id))
	}
	return missing(id)
}

// describe leaves out the badge, which takes a query.
func (a *app) describe() App {
	s := a.state.Load()
	described := App{
		ID: a.id, Manifest: s.Manifest, Icon: s.Icon, Builtin: a.shipped != nil, Status: s.status, Problem: cmp.Or(s.record.Broken, a.problem()),
		Origin: s.Origin, Digest: s.Digest, Since: s.Since, Powers: s.powers(), Running: a.running.Load(), Revision: a.revision.Load(), DataSize: a.dataSize(),
	}
	if previous := s.record.Previous; previous != nil && s.status != Removed {
		described.Previous = &Previous{previous.Manifest.Version, previous.Data != s.Data}
	}
	return described
}
