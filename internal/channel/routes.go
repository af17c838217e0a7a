package channel

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"keel/internal/endpoint"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/store"
)

// A Guide says how to get an account on a platform.
type Guide struct {
	Type  string   `json:"type"`
	Title string   `json:"title"`
	Keys  []string `json:"keys" nullable:"false" doc:"The settings that it needs."`
	Steps []string `json:"steps" nullable:"false" doc:"In Markdown."`
	Login bool     `json:"login" doc:"Whether its keys come from scanning a code."`
}

// A Delivery is a message that has not surely reached its chat.
type Delivery struct {
	ID        string    `json:"id"`
	Account   string    `json:"account"`
	Chat      string    `json:"chat" doc:"Its id on the platform."`
	SessionID string    `json:"session_id,omitempty"`
	Text      string    `json:"text" doc:"Its start, or the name of its file."`
	State     string    `json:"state" enum:"pending,held,failed,unconfirmed" doc:"Held ones wait for somebody to write in the chat."`
	Error     string    `json:"error,omitempty"`
	At        time.Time `json:"at"`

	seq int64
}

// unsettled chooses the deliveries that the owner can still do something about.
const unsettled = `state NOT IN ('sent', 'dropped')`

type deliveriesInput struct {
	endpoint.Paging
	Account   string `query:"account"`
	SessionID string `query:"session_id"`
}

type admissionInput struct {
	endpoint.ByID
	Body *Admission
}

// Routes adds channels to the API. Accounts are added, changed and removed through the config.
func (h *Hub) Routes(api *endpoint.API) {
	endpoint.JSON(api, "GET /api/platforms", "List the chat platforms, with how to set each up", h.guides)
	endpoint.JSON(api, "GET /api/channels", "List the accounts, and how each stands", h.list)
	endpoint.JSON(api, "GET /api/channels/{id}", "Get an account", func(ctx context.Context, in *endpoint.ByID) (Account, error) {
		if !slices.Contains(h.names(), in.ID) {
			return Account{}, fault.NotFound.Mark(lang.Errorf("There is no account %.40q; `keel channel list` names them.", in.ID))
		}
		return h.account(ctx, in.ID)
	})
	endpoint.JSON(api, "GET /api/chats", "List the chats that an automation can deliver to", h.destinations)
	endpoint.JSON(api, "GET /api/pairings", "List those who ask to be let in", func(ctx context.Context, in *endpoint.Paging) (store.Page[Pairing], error) {
		rows, err := store.All(ctx, h.DB, scanPairing, selectPairings+`AND code > $2 ORDER BY code LIMIT $3`, pairingsSince(), in.Cursor, in.Limit+1)
		return store.Paged(rows, in.Limit, func(p Pairing) string { return p.Code }), err
	})
	endpoint.JSON(api, "POST /api/pairings/{id}", "Let in whoever has a code", func(ctx context.Context, in *admissionInput) (Admission, error) {
		if in.Body == nil {
			in.Body = &Admission{}
		}
		return h.admit(ctx, in.ID, *in.Body)
	})
	endpoint.Action(api, "DELETE /api/pairings/{id}", "Refuse a code", func(ctx context.Context, in *endpoint.ByID) error { return h.refuse(ctx, in.ID) })
	endpoint.JSON(api, "GET /api/deliveries", "List the messages that have not surely arrived, oldest first", h.deliveries)
	endpoint.Action(api, "POST /api/deliveries/{id}/retry", "Try a delivery again", h.retry)
	endpoint.Action(api, "DELETE /api/deliveries/{id}", "Give a delivery up", func(_ context.Context, in *endpoint.ByID) error {
		return h.DB.Write(func(tx *store.Tx) error {
			const it = `id = $1 AND ` + unsettled
			return mustFind(in.ID, tx.Count(dropPosts+it, in.ID)+tx.Count(`DELETE FROM deliveries WHERE `+it, in.ID))
		})
	})
}

func (h *Hub) names() []string { return slices.Sorted(maps.Keys(h.Config.Config().Channels)) }

func (h *Hub) guides(_ context.Context, in *endpoint.Paging) (store.Page[Guide], error) {
	all := []Guide{}
	for _, p := range h.Platforms() {
		if all = append(all, Guide{p.Type, p.Title, p.Keys, p.Steps(), p.Login != nil}); p.Type == in.Cursor {
			all = all[:0]
		}
	}
	return store.Paged(all, in.Limit, func(g Guide) string { return g.Type }), nil
}

func (h *Hub) list(ctx context.Context, in *endpoint.Paging) (page store.Page[Account], err error) {
	all := []Account{}
	for _, name := range h.names() {
		if name > in.Cursor {
			status, err := h.account(ctx, name)
			if all = append(all, status); err != nil {
				return page, err
			}
		}
	}
	return store.Paged(all, in.Limit, func(a Account) string { return a.ID }), nil
}

func (h *Hub) deliveries(ctx context.Context, in *deliveriesInput) (page store.Page[Delivery], err error) {
	after, err := journal.SeqOf(in.Cursor)
	if err != nil {
		return page, err
	}
	rows, err := store.All(ctx, h.DB, scanOwed, selectOwed+
		`WHERE `+unsettled+` AND seq > $1 AND $2 IN ('', account) AND $3 IN ('', deliveries.session_id) ORDER BY seq LIMIT $4`,
		after, in.Account, in.SessionID, in.Limit+1)
	return store.Paged(rows, in.Limit, func(d Delivery) string { return strconv.FormatInt(d.seq, 10) }), err
}

const selectOwed = `SELECT seq, deliveries.id, account, chats.id, deliveries.session_id, body,
	CASE WHEN state = 'pending' AND held THEN 'held' ELSE state END, error, at FROM deliveries JOIN chats ON key = chat `

func scanOwed(row store.Row) (d Delivery, err error) {
	var (
		body string
		at   int64
		l    letter
	)
	if err = row.Scan(&d.seq, &d.ID, &d.Account, &d.Chat, &d.SessionID, &body, &d.State, &d.Error, &at); err == nil {
		err = json.Unmarshal([]byte(body), &l)
	}
	if d.Text, d.At = fmt.Sprintf("%.200s", l.Text), time.UnixMicro(at); l.File != nil {
		d.Text = l.File.Name()
	} else if l.Review != nil {
		d.Text = lang.T("Shall I remember this?")
	}
	return d, err
}

// retry sends one that was given up as a new message, which no platform takes for a repeat.
func (h *Hub) retry(_ context.Context, in *endpoint.ByID) error {
	defer h.Wake()
	return h.DB.Write(func(tx *store.Tx) error {
		found := tx.Count(`UPDATE chats SET held = FALSE WHERE key = (SELECT chat FROM deliveries WHERE id = $1 AND `+unsettled+`)`, in.ID)
		tx.Exec(`UPDATE deliveries SET id = $2, state = 'pending', error = '', progress = CASE WHEN state = 'failed' THEN progress ELSE '{}' END
			WHERE id = $1 AND state IN ('failed', 'unconfirmed')`, in.ID, store.NewID())
		return mustFind(in.ID, found)
	})
}

func mustFind(id string, rows int64) error {
	if rows == 0 {
		return fault.NotFound.Mark(lang.Errorf("There is no delivery %.40q; it may have been sent by now.", id))
	}
	return nil
}
