package journal

import (
	"context"
	"strings"
	"time"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/store"
)

// An Approval is a wait, as those who can answer it see it. A question is one too.
type Approval struct {
	Wait
	SessionID string    `json:"session_id"`
	RunID     string    `json:"run_id"`
	AskedAt   time.Time `json:"asked_at"`
	Seq       int64     `json:"seq" doc:"The id of its event."`
	Outcome   Decision  `json:"outcome,omitempty" doc:"Absent while it is open."`
}

const selectApprovals = `SELECT seq, run, at, type, version, body, session_id, outcome FROM waits JOIN events USING (session_id, seq) `

func scanApproval(row store.Row) (Approval, error) {
	var a Approval
	event, err := scanEventWith(row, &a.SessionID, &a.Outcome)
	a.Wait, _ = event.Body.(Wait)
	a.RunID, a.AskedAt, a.Seq = RunID{a.SessionID, event.Run}.String(), event.At, event.Seq
	return a, err
}

// Approval returns the one with an id, or the latest with a code in any case.
func (j *Journal) Approval(ctx context.Context, idOrCode string) (Approval, error) {
	approval, found, err := store.One(ctx, j.db, scanApproval,
		selectApprovals+`WHERE id = $1 OR code = $1 ORDER BY asked_at DESC LIMIT 1`, strings.ToLower(idOrCode))
	if err == nil && !found {
		err = fault.NotFound.Mark(lang.Errorf("There is no approval or question %.40q.", idOrCode))
	}
	return approval, err
}

// Approvals lists those that can be answered now, oldest first. An empty
// session means all of them, with each child's as that of its root.
func (j *Journal) Approvals(ctx context.Context, session, cursor string, limit int) (store.Page[Approval], error) {
	afterTime, afterID, err := store.After(cursor)
	if err != nil {
		return store.Page[Approval]{}, err
	}
	rows, err := store.All(ctx, j.db, scanApproval, selectApprovals+`
		WHERE outcome = '' AND expires_at > $1 AND (asked_at, id) > ($2, $3) AND (session_id = $4 OR $4 = '' AND NOT passed_up)
		ORDER BY asked_at, id LIMIT $5`,
		time.Now().UnixMicro(), afterTime, afterID, session, limit+1)
	return store.Paged(rows, limit, func(a Approval) string { return store.Cursor(a.AskedAt, a.ID) }), err
}

// Approved returns all that the user has approved in a run.
func (j *Journal) Approved(ctx context.Context, id RunID) (needs []permission.Target, err error) {
	approvals, err := store.All(ctx, j.db, scanApproval, selectApprovals+`WHERE session_id = $1 AND run = $2`, id.Session, id.Number)
	for _, a := range approvals {
		if a.Outcome.Allows() {
			needs = append(needs, a.Needs...)
		}
	}
	return needs, err
}

// Codes alternate letters and digits, so that none is a word, and leave out
// those that look alike.
const (
	codeLetters = "abcdefghjkmnpqrstuvwxyz"
	codeDigits  = "23456789"
	codeCount   = len(codeLetters) * len(codeDigits) * len(codeLetters) * len(codeDigits)
	// codeStride shares no factor with codeCount, so every code comes up before
	// any repeats. It also changes every place, so a slip never hits a neighbour.
	codeStride = 20921
)

// NewCode returns a short code for a wait, such as "k7m2".
func (j *Journal) NewCode() (string, error) {
	var n int
	err := j.db.Write(func(tx *store.Tx) error {
		tx.Get(&n, `UPDATE owner SET codes = (codes + $1) % $2 RETURNING codes`, codeStride, codeCount)
		return nil
	})
	var code []byte
	for _, alphabet := range []string{codeLetters, codeDigits, codeLetters, codeDigits} {
		code, n = append(code, alphabet[n%len(alphabet)]), n/len(alphabet)
	}
	return string(code), err
}

// IsCode reports whether a word is written as a code is.
func IsCode(word string) bool {
	word = strings.ToLower(word)
	return len(word) == 4 && strings.Trim(word[:1]+word[2:3], codeLetters) == "" && strings.Trim(word[1:2]+word[3:], codeDigits) == ""
}

func closeWait(tx *store.Tx, session string, outcome Decision) {
	tx.Exec(`UPDATE waits SET outcome = $2 WHERE session_id = $1 AND outcome = ''`, session, string(outcome))
}
