package movein

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"strings"
	"unicode"

	"keel/internal/config"
	"keel/internal/lang"
	"keel/internal/snip"
	"keel/internal/store"
)

// A move brings one household in. A dry one makes the same decisions, and only leaves out their effects.
//
// Whatever has come is entered in a ledger, and never comes again, even if the owner has deleted it. Rows are
// entered in the commit that adds them. Files are entered afterwards, and one that a crash left is known by being the same.
type move struct {
	*Mover
	*household
	dry bool

	// ledger has the name in Keel of each item that has come.
	ledger map[entry]string
	// settings and secrets are as the move has left them, or would have.
	settings config.Config
	secrets  map[string]string
	// keys are those that the household holds.
	keys  []string
	items []MovedItem
	// failure is the first error of the ledger, which ends the move.
	failure error
}

type entry struct {
	kind Kind
	id   string
}

func (mover *Mover) begin(ctx context.Context, h *household, dry bool) (*move, error) {
	mover.Config.Refresh()
	m := &move{Mover: mover, household: h, dry: dry, ledger: map[entry]string{}, settings: mover.Config.Config(), secrets: map[string]string{}}
	maps.Copy(m.secrets, mover.Config.Secrets())
	for _, s := range h.services {
		for _, key := range s.keys {
			m.keys = append(m.keys, key.value)
		}
	}
	for _, a := range h.accounts {
		m.keys = append(m.keys, a.keys["token"].value, a.keys["app_token"].value, a.keys["app_secret"].value)
	}
	_, err := store.All(ctx, m.DB, func(row store.Row) (e entry, err error) {
		var name string
		err = row.Scan(&e.kind, &e.id, &name)
		m.ledger[e] = name
		return e, err
	}, `SELECT kind, id, name FROM moved_in WHERE program = $1`, h.from.ID)
	return m, cmp.Or(err, mover.Config.Problem())
}

// once has an item brought, unless it has been before. bring says in the item what it did, or returns why it could not.
func (m *move) once(ctx context.Context, e entry, name string, bring func(*MovedItem) error) {
	item := MovedItem{Kind: e.kind, Name: name, Outcome: Imported, Count: 1}
	if as, done := m.ledger[e]; done {
		item.As, item.Outcome, item.Note = as, Present, lang.T("It was imported before.")
	} else if m.failure != nil || ctx.Err() != nil {
		return
	} else if err := bring(&item); err != nil {
		item.As, item.Outcome, item.Note = "", SetAside, err.Error()
	} else {
		m.ledger[e] = item.As
		m.failure = m.do(func() error {
			return m.DB.Write(func(tx *store.Tx) error {
				m.enter(tx, e, item.As)
				return nil
			})
		})
	}
	m.items = append(m.items, item)
}

func (m *move) enter(tx *store.Tx, e entry, name string) {
	tx.Exec(`INSERT INTO moved_in (program, kind, id, name) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`, m.from.ID, string(e.kind), e.id, name)
}

// entryOf keeps only the digest of an id, which may be made of the owner's words.
func entryOf(kind Kind, id string) entry { return entry{kind, digest(id)} }

// do has an effect, unless the move is dry.
func (m *move) do(effect func() error) error {
	if m.dry {
		return nil
	}
	return effect()
}

// names yields what an item may be called in Keel, best first.
func (m *move) names(wanted string) iter.Seq[string] {
	const longest, most = 24, 1000
	words := strings.FieldsFunc(strings.ToLower(wanted), func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_'
	})
	name := cmp.Or(strings.Trim(snip.Characters(strings.Join(words, "-"), longest), "-_"), m.from.ID)
	return func(yield func(string) bool) {
		marked := strings.TrimSuffix(name+"-"+m.from.ID, "-"+name)
		if !yield(name) || !yield(marked) {
			return
		}
		for n := 2; n < most && yield(fmt.Sprintf("%s-%d", marked, n)); {
			n++
		}
	}
}

// firstOf returns the first name that will do, or "".
func firstOf(names iter.Seq[string], fits func(string) bool) string {
	for name := range names {
		if fits(name) {
			return name
		}
	}
	return ""
}
