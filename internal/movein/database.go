package movein

import (
	"cmp"
	"database/sql"
	"io"
	"iter"
	"net/url"
	"os"
	"path/filepath"

	"keel/internal/lang"
)

// largestDatabase limits the SQLite files that are read.
const largestDatabase = 8 << 30

// A database is another program's SQLite file. One with no pool has no rows.
type database struct {
	folder
	name string
	pool *sql.DB
}

func (f folder) database(name string) database {
	source, err := f.snapshot(name)
	db := database{folder: f, name: name}
	if err == nil {
		db.pool, err = sql.Open("sqlite", source.String())
	}
	if !f.failed(name, err) {
		f.opened = append(f.opened, db.pool)
	}
	return db
}

// snapshot returns where a database can be read with nothing written beside it. SQLite reads
// a log only through an index that it writes, so a database that has a log is copied.
func (f folder) snapshot(name string) (source url.URL, err error) {
	file, err := f.openFile(name, largestDatabase)
	if err != nil {
		return source, err
	}
	file.Close()
	source = url.URL{Scheme: "file", OmitHost: true, Path: filepath.ToSlash(f.path(name)), RawQuery: "mode=ro&immutable=1"}
	if !f.has(name + "-wal") {
		return source, nil
	}
	if err := os.MkdirAll(f.scratch, 0o700); err != nil {
		return source, err
	}
	dir, err := os.MkdirTemp(f.scratch, "")
	if err != nil {
		return source, err
	}
	copied := filepath.Join(dir, "copy")
	source.Path, source.RawQuery = filepath.ToSlash(copied), ""
	return source, cmp.Or(f.copy(name, copied), f.copy(name+"-wal", copied+"-wal"))
}

func (f folder) copy(name, to string) error {
	from, err := f.openFile(name, largestDatabase)
	if err != nil {
		return err
	}
	defer from.Close()
	file, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, from)
	return cmp.Or(err, file.Close())
}

// rows yields those of a table, as objects. A table that this version of the program lacks has none.
func (db database) rows(table string) iter.Seq[node] {
	return func(yield func(node) bool) {
		if db.pool == nil {
			return
		}
		if err := db.scan(table, yield); err != nil {
			db.failed(db.name, lang.Errorf("It cannot be read: %w.", err))
		}
	}
}

func (db database) scan(table string, yield func(node) bool) error {
	var found bool
	if err := db.pool.QueryRow(`SELECT count(*) FROM sqlite_master WHERE type = 'table' AND name = $1`, table).Scan(&found); !found {
		return err
	}
	rows, err := db.pool.Query(`SELECT * FROM ` + table)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	cells := make([]any, len(columns))
	for i := range cells {
		cells[i] = new(sql.NullString)
	}
	for rows.Next() {
		if err := rows.Scan(cells...); err != nil {
			return err
		}
		row := object{}
		for i, column := range columns {
			row[column] = cells[i].(*sql.NullString).String
		}
		if !yield(node{row}) {
			break
		}
	}
	return rows.Err()
}
