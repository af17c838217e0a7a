package movein

import (
	"context"
	"slices"

	"keel/internal/lang"
	"keel/internal/memory"
	"keel/internal/store"
)

const (
	mostMemories = 50_000
	// atOnce is how many share a commit. Turns wait for the writer meanwhile.
	atOnce = 200
)

func (m *move) memories(ctx context.Context) {
	lines := map[MovedItem]int{} // Where each is in the report.
	room := mostMemories
	for some := range slices.Chunk(m.notes, atOnce) {
		if m.failure != nil || ctx.Err() != nil {
			return
		}
		var drafts []memory.Draft
		var entries []entry
		for _, n := range some {
			e, item := entryOf(Memory, n.agent+"\x00"+n.Text), MovedItem{Kind: Memory, Name: n.file, Outcome: Present}
			if _, done := m.ledger[e]; !done {
				draft, known, err := m.draft(ctx, n, room)
				switch {
				case err != nil:
					item.Outcome, item.Note = SetAside, err.Error()
				case !known:
					item.Outcome, drafts, room = Imported, append(drafts, draft), room-1
					if draft.Waits {
						item.note(lang.T("They wait for your review, since they may be of somebody else in a chat."))
					}
					fallthrough
				default:
					m.ledger[e], entries = "", append(entries, e)
				}
			}
			if _, listed := lines[item]; !listed {
				lines[item], m.items = len(m.items), append(m.items, item)
			}
			m.items[lines[item]].Count++
		}
		m.failure = m.adopt(ctx, drafts, entries)
	}
}

func (m *move) draft(ctx context.Context, n note, room int) (d memory.Draft, known bool, err error) {
	keeper, err := m.keeperOf(n.agent)
	if err != nil {
		return d, false, err
	} else if room == 0 {
		return d, false, lang.Errorf("One import takes %d memories. Import again for the rest.", mostMemories)
	}
	d = memory.Draft{Content: n.Content, Waits: n.doubtful}
	if d.Text, d.Scope = m.redact(d.Text), memory.Owner; keeper != "" {
		d.Scope = memory.OfAgent(keeper)
	}
	known, err = m.Shelf.Knows(ctx, d.Content)
	return d, known, err
}

func (m *move) adopt(ctx context.Context, drafts []memory.Draft, entries []entry) error {
	if m.dry || len(entries) == 0 {
		return nil
	}
	return m.Shelf.Adopt(ctx, drafts, func(tx *store.Tx) {
		for _, e := range entries {
			m.enter(tx, e, "")
		}
	})
}
