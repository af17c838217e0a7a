package backup

import (
	"bytes"
	"context"
	"regexp"
	"strings"

	"keel/internal/journal"
	"keel/internal/store"
)

// A move is from one data directory to another. It changes the paths that Keel acts on, and nothing that anybody said.
type move struct{ from, to string }

// places are the columns that hold paths, or JSON with paths in it. A reply is left alone, since a provider may have signed it.
var places = []struct{ table, key, column, where string }{
	{"sessions", "id", "dir", ""},
	{"projects", "id", "path", ""},
	{"teams", "project_id", "path", ""},
	{"worktrees", "id", "origin", ""},
	{"worktrees", "id", "repository", ""},
	{"rules", "id", "target", ""},
	{"events", "rowid", "body", "AND type <> 'reply'"},
	{"automations", "id", "spec", ""},
	{"executions", "id", "result", ""},
	{"plans", "id", "body", ""},
	{"plan_versions", "rowid", "body", ""},
	{"deliveries", "seq", "body", ""},
}

// within rewrites a text that names nothing but paths.
func (m move) within(text []byte) []byte {
	return rewriter(`(^|[\s"':=])`, m.from, m.to)(text)
}

// rewriter replaces one directory by another, wherever it follows a lead and is not the start of a longer name.
func rewriter(lead, from, to string) func([]byte) []byte {
	pattern := regexp.MustCompile(lead + regexp.QuoteMeta(from) + `([/\\"'\s]|$)`)
	replacement := []byte("${1}" + strings.ReplaceAll(to, "$", "$$") + "${2}")
	return func(text []byte) []byte { return pattern.ReplaceAll(text, replacement) }
}

func inJSON(text string) string {
	quoted, _ := journal.Marshal(text) // A string always encodes.
	return string(quoted[1 : len(quoted)-1])
}

func (m move) applyTo(ctx context.Context, db *store.DB) error {
	if m.from == m.to {
		return nil
	}
	alone := rewriter(`^(read:|write:)?`, m.from, m.to)
	encoded := rewriter(`("(?:dir|path|origin|repository)":"|[\[,:]"(?:read|write):)`, inJSON(m.from), inJSON(m.to))
	type cell struct {
		key  any
		text []byte
	}
	for _, p := range places {
		var changed []cell
		for c, err := range store.Each(ctx, db, func(row store.Row) (c cell, err error) {
			err = row.Scan(&c.key, &c.text)
			return c, err
		}, "SELECT "+p.key+", "+p.column+" FROM "+p.table+" WHERE (instr("+p.column+", $1) OR instr("+p.column+", $2)) "+p.where, m.from, inJSON(m.from)) {
			if err != nil {
				return err
			}
			rewrite := alone
			if c.text[0] == '{' {
				rewrite = encoded
			}
			if text := rewrite(c.text); !bytes.Equal(text, c.text) {
				changed = append(changed, cell{c.key, text})
			}
		}
		err := db.Write(func(tx *store.Tx) error {
			for _, c := range changed {
				tx.Exec("UPDATE OR IGNORE "+p.table+" SET "+p.column+" = $2 WHERE "+p.key+" = $1", c.key, string(c.text))
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
