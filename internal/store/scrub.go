package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"keel/internal/fault"
	"keel/internal/lang"
)

// Erasing marks a transaction as one that deletes what must leave no trace, along with
// files in the data directory. The mark stays until they are purged, across a crash too.
func (tx *Tx) Erasing(files ...string) {
	for _, name := range append(files, "") {
		tx.Exec(`INSERT INTO litter (name) VALUES ($1)`, name)
	}
}

// Scrub leaves nothing that has been deleted in the database's files. SQLite zeroes
// a row that it deletes, but not the copies that it left behind when it moved the
// row between pages, nor those in its log. This reads every page.
func (f *file) Scrub(ctx context.Context) error {
	const atOnce = 500 // Turns wait for the writer meanwhile.
	db := f.db
	if err := db.emptyLog(ctx); err != nil { // The file itself then has every page.
		return err
	}
	soiled, err := f.soiledPages(ctx)
	if err != nil || len(soiled) == 0 {
		return db.explain(err)
	}
	for numbers := range slices.Chunk(soiled, atOnce) {
		if err := db.Write(func(tx *Tx) error { return tx.scrub(numbers) }); err != nil {
			return err
		}
	}
	return db.emptyLog(ctx)
}

// soiledPages returns the numbers of those whose gap is not blank. It reads the file itself, which is many times
// faster than asking SQLite. A page may change meanwhile, but what stays in its gap is there in both versions.
func (f *file) soiledPages(ctx context.Context) (numbers []int64, _ error) {
	size, _, err := One(ctx, f.db, Column[int], `PRAGMA page_size`)
	raw, unopened := f.raw()
	if err = cmp.Or(err, unopened); err != nil {
		return nil, err
	}
	pages, blank := make([]byte, 64*size), make([]byte, size)
	for number := int64(2); err == nil; { // The first starts with the file's header, and holds only the schema.
		var read int
		read, err = raw.ReadAt(pages, (number-1)*int64(size))
		for page := range slices.Chunk(pages[:read], size) {
			if !bytes.HasPrefix(blank, unusedIn(page)) {
				numbers = append(numbers, number)
			}
			number++
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return numbers, err
}

func (tx *Tx) scrub(numbers []int64) error {
	for _, number := range numbers {
		var page []byte
		if tx.Find([]any{&page}, `SELECT data FROM sqlite_dbpage WHERE pgno = $1`, number) {
			clear(unusedIn(page))
			tx.Exec(`UPDATE sqlite_dbpage SET data = $2 WHERE pgno = $1`, number, page)
		}
	}
	return nil
}

// unusedIn returns the gap between a b-tree page's list of cells and the cells themselves,
// as https://sqlite.org/fileformat.html lays it out. Every other page starts with a page
// number, which could pass for one of these types only in a file of 128 GB.
func unusedIn(page []byte) []byte {
	const indexInterior, tableInterior, indexLeaf, tableLeaf = 2, 5, 10, 13
	var header int
	switch {
	case len(page) < 8:
		return nil
	case page[0] == indexInterior || page[0] == tableInterior:
		header = 12
	case page[0] == indexLeaf || page[0] == tableLeaf:
		header = 8
	default:
		return nil
	}
	from, to := header+2*int(binary.BigEndian.Uint16(page[3:])), int(binary.BigEndian.Uint16(page[5:]))
	if from > to || to > len(page) {
		return nil
	}
	return page[from:to]
}

func (db *DB) emptyLog(ctx context.Context) error {
	busy, _, err := One(ctx, db, func(row Row) (busy bool, err error) {
		err = row.Scan(&busy, new(int), new(int))
		return busy, err
	}, `PRAGMA wal_checkpoint(TRUNCATE)`)
	if busy { // As Unavailable it would be repeated, and then find nothing.
		return fault.Conflict.Mark(lang.Errorf("It is deleted, but the database is too busy to clear its log of it. Keel tries again within the hour."))
	}
	return err
}
