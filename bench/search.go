//go:build linux

package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	_ "modernc.org/sqlite" // The baseline has Keel's own SQLite.
)

const (
	haystack   = 1_000_000
	perSession = 200
	vocabulary = 200_000
)

// commonest are the first words of the vocabulary.
var commonest = strings.Fields("the i to and a you it of is that my in for was we what did with about when")

// word returns the one with a rank by frequency. Those that are made up have no ending to stem.
func word(rank int) string {
	if rank < len(commonest) {
		return commonest[rank]
	}
	var spelled []byte
	for ; rank > 0; rank /= 45 {
		spelled = append(spelled, "bdfgkmnpt"[rank%9], "aeiou"[rank/9%5])
	}
	return string(spelled) + "k"
}

// sessions yields the same texts on every call, of 5 to 24 words that follow Zipf's law.
func sessions(yield func([]string) bool) {
	random := rand.New(rand.NewPCG(1, 1))
	zipf := rand.NewZipf(random, 1.07, 2, vocabulary-1)
	words := make([]string, vocabulary)
	for rank := range words {
		words[rank] = word(rank)
	}
	for range haystack / perSession {
		texts := make([]string, perSession)
		for i := range texts {
			said := make([]string, 5+random.IntN(20))
			for j := range said {
				said[j] = words[zipf.Uint64()]
			}
			texts[i] = strings.Join(said, " ")
		}
		if !yield(texts) {
			return
		}
	}
}

// searchSpeed compares /api/search with one statement on a plain FTS5 table, in this process.
func searchSpeed(ctx context.Context, l *lab) (_ []row, err error) {
	a, err := l.serveKeel(ctx)
	if err != nil {
		return nil, err
	}
	bare, err := sql.Open("sqlite", filepath.Join(a.home, "bare.db")+"?_pragma=journal_mode(WAL)")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, bare.Close()) }()
	var filling errgroup.Group
	filling.Go(func() error { return fillKeel(ctx, a) })
	filling.Go(func() error { return fillBare(ctx, bare) })
	if err := filling.Wait(); err != nil {
		return nil, err
	}
	query, err := bare.PrepareContext(ctx, `SELECT text FROM messages WHERE messages MATCH ? ORDER BY rank LIMIT `+fmt.Sprint(top))
	if err != nil {
		return nil, err
	}
	defer query.Close()

	sides := []func(string) (int, error){
		func(text string) (int, error) {
			hits, err := searchKeel(ctx, a, text)
			return len(hits), err
		},
		func(text string) (int, error) { return searchBare(ctx, query, text) },
	}
	return each([]kindOfSearch{
		{"a rare word", func(n int) string { return word(20_000 + n) }},
		{"a middling word", func(n int) string { return word(1000 + n) }},
		{"a common word", func(n int) string { return word(20 + n) }},
		{"three words", func(n int) string { return word(100+n) + " " + word(1000+n) + " " + word(10_000+n) }},
		{"a question", func(n int) string {
			return fmt.Sprintf("When did we %s the %s with my %s?", word(100+n), word(1000+n), word(10_000+n))
		}},
	}, func(kind kindOfSearch) (row, error) { return kind.compare(sides) })
}

// A kindOfSearch makes a new text for each sample, so that no side answers from a cache.
type kindOfSearch struct {
	name string
	text func(n int) string
}

func (k kindOfSearch) compare(sides []func(string) (int, error)) (row, error) {
	calls := 0
	figures, err := medians(forProcesses, sides, func(side func(string) (int, error)) (time.Duration, error) {
		text := k.text(calls / len(sides))
		calls++
		began := time.Now()
		hits, err := side(text)
		if err == nil && hits != top {
			err = fmt.Errorf("%q has %d hits", text, hits)
		}
		return time.Since(began), err
	})
	return row{name: "search: " + k.name, baseline: "with bare FTS5", unit: "ms", figures: figures, target: ratioAtMost(2)}, err
}

// searchBare asks for any of a text's words. It is spared the commonest, as Keel spares itself function words.
func searchBare(ctx context.Context, query *sql.Stmt, text string) (hits int, _ error) {
	var words []string
	for w := range strings.FieldsSeq(strings.ToLower(strings.TrimSuffix(text, "?"))) {
		if !slices.Contains(commonest, w) {
			words = append(words, w)
		}
	}
	rows, err := query.QueryContext(context.WithoutCancel(ctx), strings.Join(words, " OR "))
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	for ; rows.Next() && err == nil; hits++ {
		err = rows.Scan(new(string))
	}
	return hits, errors.Join(err, rows.Err())
}

func fillKeel(ctx context.Context, a *agent) error {
	began := time.Now()
	for texts := range sessions {
		messages := make([]object, len(texts))
		for i, text := range texts {
			messages[i] = object{"role": []string{"user", "assistant"}[i%2], "text": text}
		}
		if _, err := importSession(ctx, a, messages); err != nil {
			return err
		}
	}
	_, err := searchKeel(ctx, a, word(vocabulary)) // It waits for the index.
	fmt.Fprintf(os.Stderr, "imported and indexed %d messages in %.0f s\n", haystack, time.Since(began).Seconds())
	return err
}

func fillBare(ctx context.Context, db *sql.DB) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if _, err := tx.Exec(`CREATE VIRTUAL TABLE messages USING fts5 (text, tokenize = 'porter unicode61')`); err != nil {
		return errors.Join(err, tx.Rollback())
	}
	insert, err := tx.Prepare(`INSERT INTO messages VALUES (?)`)
	for texts := range sessions {
		for i := 0; i < len(texts) && err == nil; i++ {
			_, err = insert.Exec(texts[i])
		}
	}
	if err != nil {
		return errors.Join(err, tx.Rollback())
	}
	if err := tx.Commit(); err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, `INSERT INTO messages (messages) VALUES ('optimize'); PRAGMA wal_checkpoint(TRUNCATE)`)
	return err
}
