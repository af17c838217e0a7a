// Package secret keeps the owner's keys out of whatever Keel shows or stores.
// Text that has passed through a [Vault] holds no secret that the process has
// ever known, as it is or in a usual encoding. That stops accidents, and not a
// command that has been lent a secret and sets out to disguise it.
package secret

import (
	"fmt"
	"iter"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"keel/internal/fault"
	"keel/internal/sealed"
)

const (
	// Marker begins what stands in for a secret: [secret:NAME].
	Marker = "[secret:"
	// TokenName is the name of the API's token, which is never lent.
	TokenName = "KEEL_TOKEN"
	// DatabaseName is that of a cluster's URL, which is never lent either.
	DatabaseName = "KEEL_DATABASE_URL"
)

// Sources give a vault the present values, beyond those in the environment.
// None may log, since the log is redacted.
type Sources struct {
	// Stored returns secrets.toml.
	Stored func() map[string]string
	// Settings yields values by name, for the secrets [In] them.
	Settings iter.Seq2[string, string]
}

// A Vault knows the secrets. It is safe for concurrent use, and does no work
// until it is first used. A nil one knows none.
type Vault struct {
	sources Sources
	// watch returns a func that reports whether the sources are still as they are now.
	watch func() (fresh func() bool)
	// current is nil when names has changed since it was built.
	current atomic.Pointer[snapshot]

	mu sync.Mutex
	// names has the name of each value. Nothing is ever removed: a key that has
	// been replaced here may still be good elsewhere.
	names map[string]string
}

type snapshot struct {
	*matcher
	fresh func() bool
}

// New returns a vault of the sources and of the environment. It looks at them
// again whenever version has changed.
func New[V comparable](version func() V, sources Sources) *Vault {
	return &Vault{sources: sources, names: map[string]string{}, watch: func() func() bool {
		then := version()
		return func() bool { return version() == then }
	}}
}

// Environment returns a vault for when there are no settings to be had.
func Environment() *Vault {
	return New(func() bool { return true }, Sources{Stored: func() map[string]string { return nil }, Settings: func(func(string, string) bool) {}})
}

// Redact replaces each secret in text by its marker.
func (v *Vault) Redact(text string) string {
	if v == nil {
		return text
	}
	redacted, _ := v.matcher().replace(text, 0, len(text))
	return redacted
}

// Boundary moves an offset back to the start of the secret that it is in, if any. Neither part of one that is cut would be redacted.
func (v *Vault) Boundary(text string, at int) int {
	if v == nil {
		return at
	}
	m := v.matcher()
	for i, f := m.next(text, max(at-m.longest, 0), at); i < at; i, f = m.next(text, i+1, at) {
		if i+len(f.text) > at {
			return i
		}
	}
	return at
}

// Lend returns a secret for a command that the user has approved, and redacts
// it from then on, however ordinary it looks. Its errors are for the model.
func (v *Vault) Lend(name string) (string, error) {
	value, err := v.find(name)
	if err == nil {
		v.change(func() { v.add(name, value) })
	}
	return value, err
}

// Check reports why a secret could not be lent.
func (v *Vault) Check(name string) error {
	_, err := v.find(name)
	return err
}

func (v *Vault) find(name string) (string, error) {
	if slices.ContainsFunc([]string{TokenName, DatabaseName, "database.url", sealed.Variable}, func(own string) bool { return strings.EqualFold(name, own) }) {
		return "", fault.Forbidden.Mark(fmt.Errorf("%s controls Keel itself, and is never given to a command", name))
	}
	var stored map[string]string
	if v != nil {
		stored = v.sources.Stored()
	}
	value := stored[name]
	if value == "" && v != nil {
		value = os.Getenv(name)
	}
	if value == "" {
		return "", fault.NotFound.Mark(fmt.Errorf("there is no secret named %q; the stored ones are %q. The user can add one by running `keel secret set NAME` in a terminal; do not ask for its value in the conversation",
			name, slices.Sorted(maps.Keys(stored))))
	}
	return value, nil
}

// Keep redacts the secrets [In] a setting that none of the sources has.
func (v *Vault) Keep(name, value string) {
	if v != nil {
		v.change(func() { v.add(name, In(name, value)...) })
	}
}

// Remember takes note of the present values. Call it before they change.
func (v *Vault) Remember() { v.change(v.collect) }

func (v *Vault) change(names func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	before := len(v.names)
	if names(); len(v.names) != before {
		v.current.Store(nil)
	}
}

func (v *Vault) add(name string, values ...string) {
	for _, value := range values {
		if value = strings.TrimSpace(value); len(value) >= shortest && v.names[value] == "" {
			v.names[value] = name
		}
	}
}

// collect adds the best-named sources first, since a value keeps its first name.
func (v *Vault) collect() {
	stored := v.sources.Stored()
	for _, name := range slices.Sorted(maps.Keys(stored)) {
		if !placeholder(stored[name]) {
			v.add(name, stored[name])
		}
		v.add(name, credentials(name, stored[name])...)
	}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if secretVariable(name, value) {
			v.add(name, value)
		}
		v.add(name, credentials(name, value)...)
	}
	for name, value := range v.sources.Settings {
		v.add(name, In(name, value)...)
	}
}

func (v *Vault) matcher() *matcher {
	if s := v.current.Load(); s != nil && s.fresh() {
		return s.matcher
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	s := v.current.Load()
	if s == nil || !s.fresh() {
		fresh := v.watch()
		v.collect()
		s = &snapshot{newMatcher(v.names), fresh}
		v.current.Store(s)
	}
	return s.matcher
}
