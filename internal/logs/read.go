package logs

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"keel/internal/endpoint"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/secret"
	"keel/internal/store"
)

// A Reader reads the log back.
type Reader struct {
	Path string
	// Vault also redacts what has become a secret since it was logged.
	Vault *secret.Vault
}

// A Query chooses records.
type Query struct {
	Level string `query:"level" enum:"debug,info,warn,error" doc:"The least severe to list."`
	Text  string `query:"q" maxLength:"200" doc:"Text that the message or a field holds, in any case."`
	Since string `query:"since" doc:"The \"latest\" of an earlier page, to list only what is newer."`
	endpoint.Paging
}

// A LogPage is a page of records, newest first.
type LogPage struct {
	store.Page[LogRecord]
	Latest string `json:"latest" doc:"The id of the newest record that was looked at, whether or not it matched."`
}

// Routes adds the log to the API.
func (r Reader) Routes(api *endpoint.API) {
	endpoint.JSON(api, "GET /api/logs", "List the log's records, newest first", r.Read)
}

// Read returns the records that a query chooses, from the log and its rotated files.
func (r Reader) Read(ctx context.Context, q *Query) (page LogPage, err error) {
	var before *place
	if q.Cursor != "" {
		before = &place{}
		if _, err := fmt.Sscanf(q.Cursor, placeFormat, &before.file, &before.offset); err != nil {
			return page, fault.Invalid.Mark(lang.Errorf("%q is not a cursor; pass the \"next\" of the page before.", q.Cursor))
		}
	}
	records, text := []LogRecord{}, strings.ToLower(strings.TrimSpace(q.Text))
	for line, err := range lines(r.Path, before) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return page, lang.Errorf("The log cannot be read: %w", err)
		}
		id := line.String()
		if page.Latest = cmp.Or(page.Latest, id); id == q.Since || len(records) > q.Limit {
			break
		}
		if record := parse(r.Vault.Redact(line.text)); record.matches(q.Level, text) {
			record.ID = id
			records = append(records, record)
		}
	}
	page.Page = store.Paged(records, q.Limit, func(last LogRecord) string { return last.ID })
	return page, nil
}
