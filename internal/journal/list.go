package journal

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"keel/internal/store"
)

// TrashLife is how long a session stays in the trash.
const TrashLife = 30 * 24 * time.Hour

// mostWords bounds the number of different statements that searches prepare.
const mostWords = 8

// A Filter chooses a page of conversations. Empty strings and nil match them all.
type Filter struct {
	Archived bool
	// Trashed chooses the trash, whether archived or not.
	Trashed   bool
	Pinned    *bool
	Agent     string
	ProjectID string
	Dir       string
	// Plain leaves out the leaders and workers that their project shows.
	Plain bool
	// Words must all be in the title or the opening line, in any case.
	Words  string
	Cursor string
	Limit  int
}

// Conversations lists the sessions that people talk in, most recently active
// first, or those in the trash, most recently trashed first.
func (j *Journal) Conversations(ctx context.Context, f Filter) (store.Page[Session], error) {
	query, args, err := f.query()
	if err != nil {
		return store.Page[Session]{}, err
	}
	rows, err := store.All(ctx, j.db, scanSession, query, args...)
	return store.Paged(rows, f.Limit, func(s Session) string {
		at := s.ActiveAt
		if f.Trashed {
			at = s.TrashedAt
		}
		return store.Cursor(at, s.ID)
	}), err
}

// query names only the columns that the filter needs, so that an index can answer it.
func (f Filter) query() (query string, args []any, err error) {
	beforeTime, beforeID, err := store.Before(f.Cursor)
	if err != nil {
		return "", nil, err
	}
	arg := func(value any) string {
		args = append(args, value)
		return "$" + strconv.Itoa(len(args))
	}
	by, where := "trashed_at", "trashed_at > 0"
	if !f.Trashed {
		by, where = "active_at", "trashed_at = 0 AND archived = "+arg(f.Archived)
	}
	conditions := []string{where, "purpose = " + arg(string(Conversation)), fmt.Sprintf("(%s, id) < (%s, %s)", by, arg(beforeTime), arg(beforeID))}
	if f.Pinned != nil {
		conditions = append(conditions, "pinned = "+arg(*f.Pinned))
		if *f.Pinned {
			conditions = append(conditions, "pinned") // As its index says it.
		}
	}
	if f.Plain && !f.Archived && !f.Trashed {
		conditions = append(conditions, fmt.Sprintf("(post NOT IN (%s, %s) OR project_id NOT IN (SELECT id FROM projects))", arg(string(Leader)), arg(string(Worker))))
	}
	for _, match := range [][2]string{{"agent", f.Agent}, {"project_id", f.ProjectID}, {"dir", f.Dir}} {
		if match[1] != "" {
			conditions = append(conditions, match[0]+" = "+arg(match[1]))
		}
	}
	words := strings.Fields(strings.ToLower(f.Words))
	for _, word := range words[:min(len(words), mostWords)] {
		conditions = append(conditions, "words LIKE "+arg(store.Containing(word))+` ESCAPE '\'`)
	}
	order := " ORDER BY " + by + " DESC, id DESC"
	chosen := "SELECT id FROM sessions WHERE " + strings.Join(conditions, " AND ") + order + " LIMIT " + arg(f.Limit+1)
	return selectSessions + "WHERE id IN (" + chosen + ")" + order, args, nil
}

// TrashedBefore returns the sessions that have been in the trash since before a time.
func (j *Journal) TrashedBefore(ctx context.Context, t time.Time) ([]string, error) {
	return store.All(ctx, j.db, store.Column[string], `SELECT id FROM sessions WHERE trashed_at > 0 AND trashed_at <= $1`, t.UnixMicro())
}
