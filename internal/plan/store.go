package plan

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"time"

	"keel/internal/cluster"
	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/mandate"
	"keel/internal/store"
)

// A Desk keeps the plans, takes the user's words on them, and runs them.
type Desk struct {
	DB     *store.DB
	Engine *engine.Engine
	Office *mandate.Office
	// Changed is called after each change to a plan.
	Changed func()

	// changing lets one change at a time read a record and write it back.
	changing cluster.Mutex
	crew     crew
	// duty has one node of a cluster run the plans, and unpark reaches its crew.
	duty   *cluster.Duty
	unpark func(session string)
}

// Share must be called before the desk is used, also on one machine.
func (d *Desk) Share(node *cluster.Node) {
	d.changing.Node, d.changing.Name = node, "plans"
	d.duty, d.unpark = node.Duty("plans", func(string) { d.crew.wake() }), cluster.Share(node, "plans", d.crew.unpark)
	node.OnGap(func() {
		d.crew.parked.Clear()
		d.crew.wake()
	})
}

// newID returns one that is short enough to type in a chat, and is no word.
func newID() string {
	var random [3]byte
	rand.Read(random[:])
	return "p" + hex.EncodeToString(random[:])
}

func isID(word string) bool {
	digits, ok := strings.CutPrefix(word, "p")
	_, err := hex.DecodeString(digits)
	return ok && len(digits) == 6 && err == nil
}

const selectRecords = `SELECT plans.body, plan_versions.body, changed_at FROM plans JOIN plan_versions ON plan_id = id AND number = version `

func scanRecord(row store.Row) (*record, error) {
	var (
		r             record
		body, version []byte
		changed       int64
	)
	if err := row.Scan(&body, &version, &changed); err != nil {
		return nil, err
	}
	r.changedAt = time.UnixMicro(changed)
	return &r, cmp.Or(json.Unmarshal(body, &r), json.Unmarshal(version, &r.latest))
}

func (d *Desk) load(ctx context.Context, id string) (*record, error) {
	r, found, err := store.One(ctx, d.DB, scanRecord, selectRecords+`WHERE id = $1`, id)
	if err == nil && !found {
		err = fault.NotFound.Mark(lang.Errorf("There is no plan %.40q.", id))
	}
	return r, err
}

// save writes a record, with its latest version if that is new.
func (d *Desk) save(r *record) error {
	body, unfit := json.Marshal(r)
	version, err := json.Marshal(r.latest)
	if err = cmp.Or(unfit, err); err != nil {
		return err
	}
	r.changedAt = time.Now()
	err = d.DB.Write(func(tx *store.Tx) error {
		tx.Exec(`INSERT INTO plans (id, body, session_id, version, status, working, due, changed_at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
			ON CONFLICT (id) DO UPDATE SET body = $2, version = $4, status = $5, working = $6, due = $7, changed_at = $8`,
			r.ID, string(body), r.Session, r.latest.Number, string(r.status()), r.working(), r.due(), r.changedAt.UnixMicro())
		tx.Exec(`INSERT INTO plan_versions (plan_id, number, body) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, r.ID, r.latest.Number, string(version))
		d.duty.KickWith(tx, "")
		return nil
	})
	d.Changed()
	d.crew.wake()
	return err
}

// change applies a function to a record as it is now, and saves it unless that fails.
func (d *Desk) change(ctx context.Context, id string, apply func(*record) error) (*record, error) {
	d.changing.Lock()
	defer d.changing.Unlock()
	r, err := d.load(ctx, id)
	if err == nil {
		err = apply(r)
	}
	if err == nil {
		err = d.save(r)
	}
	return r, err
}

// A Filter chooses plans. Its zero value takes all.
type Filter struct {
	Statuses []Status
	// Session is the conversation that drafted them.
	Session string
	// After leaves out those that have not changed since.
	After time.Time
}

// records lists the plans of a filter, from the one that changed last.
func (d *Desk) records(ctx context.Context, f Filter, cursor string, limit int) (store.Page[*record], error) {
	beforeTime, beforeID, err := store.Before(cursor)
	if err != nil {
		return store.Page[*record]{}, err
	}
	var statuses strings.Builder
	for _, status := range f.Statuses {
		statuses.WriteString("," + string(status) + ",")
	}
	const status = `CASE WHEN status = 'running' AND EXISTS (SELECT 1 FROM waits WHERE waits.session_id = working AND outcome = '' AND expires_at > $7)
		THEN 'waiting' ELSE status END`
	rows, err := store.All(ctx, d.DB, scanRecord, selectRecords+`WHERE ($1 = '' OR $1 LIKE '%,' || `+status+` || ',%')
		AND $2 IN ('', session_id) AND changed_at > $3 AND (changed_at, id) < ($4, $5) ORDER BY changed_at DESC, id DESC LIMIT $6`,
		statuses.String(), f.Session, f.After.UnixMicro(), beforeTime, beforeID, limit+1, time.Now().UnixMicro())
	return store.Paged(rows, limit, func(r *record) string { return store.Cursor(r.changedAt, r.ID) }), err
}

// A PastEdition is a version with its terms.
type PastEdition struct {
	Edition
	Terms Terms `json:"terms"`
}

// Versions lists a plan's versions, latest first.
func (d *Desk) Versions(ctx context.Context, id, cursor string, limit int) (page store.Page[PastEdition], err error) {
	before, err := strconv.Atoi(cmp.Or(cursor, strconv.Itoa(math.MaxInt32)))
	if err != nil {
		return page, store.BadCursor(cursor)
	}
	if _, err := d.load(ctx, id); err != nil {
		return page, err
	}
	rows, err := store.All(ctx, d.DB, func(row store.Row) (v PastEdition, err error) {
		var body []byte
		if err = row.Scan(&body); err == nil {
			err = json.Unmarshal(body, &v.Edition)
		}
		v.Terms = termsOf(v.Edition)
		return v, err
	}, `SELECT body FROM plan_versions WHERE plan_id = $1 AND number < $2 ORDER BY number DESC LIMIT $3`, id, before, limit+1)
	return store.Paged(rows, limit, func(v PastEdition) string { return strconv.Itoa(v.Number) }), err
}
