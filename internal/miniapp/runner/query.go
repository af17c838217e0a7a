package runner

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"zombiezen.com/go/sqlite"
	"zombiezen.com/go/sqlite/sqlitex"
)

// A blob is how JavaScript's Bytes travel.
type blob struct {
	Bytes []byte `json:"$bytes"`
}

// query runs a statement of the app's. Both its request and its result are JSON.
func (d *database) query(request string) (string, error) {
	var q struct {
		SQL    string
		Values []json.RawMessage
		// Most is how many rows are wanted, if not all.
		Most int
	}
	if err := cmp.Or(json.Unmarshal([]byte(request), &q), d.begin()); err != nil {
		return "", err
	}
	var result struct {
		Columns []string `json:"columns"`
		Rows    [][]any  `json:"rows"`
		Changes int      `json:"changes"`
		ID      int64    `json:"id"`
		Blobs   bool     `json:"blobs"`
	}
	size := 0
	options := sqlitex.ExecOptions{ResultFunc: func(row *sqlite.Stmt) error {
		if q.Most > 0 && len(result.Rows) == q.Most {
			return errEnough
		}
		values := make([]any, row.ColumnCount())
		for i := range values {
			if len(result.Rows) == 0 {
				result.Columns = append(result.Columns, row.ColumnName(i))
			}
			result.Blobs = result.Blobs || row.ColumnType(i) == sqlite.TypeBlob
			values[i] = column(row, i)
			size += 8 + row.ColumnLen(i)
		}
		if result.Rows = append(result.Rows, values); size > MaxValue+1<<20 { // A body of the full size has other columns beside it.
			return fmt.Errorf("the rows come to over %d MB; add a LIMIT", MaxValue>>20)
		}
		return nil
	}}
	for i, raw := range q.Values {
		value, err := parameter(raw)
		if err != nil {
			return "", fmt.Errorf("value %d %w", i+1, err)
		}
		options.Args = append(options.Args, value)
	}
	if err := d.execute(strings.Trim(q.SQL, "; \t\r\n"), &options); err != nil && !errors.Is(err, errEnough) {
		return "", plain(err)
	}
	result.Changes, result.ID = d.conn.Changes(), d.conn.LastInsertRowID()
	encoded, err := json.Marshal(result)
	return string(encoded), err
}

// Parsing a statement costs more than running most.
const keptStatements, longestKept = 64, 4 << 10

// A kept is a statement that stays prepared.
type kept struct {
	*sqlite.Stmt
	// reads says that it has run while nothing could be written.
	reads bool
}

// execute keeps a statement prepared, unless its size says that it holds data. One that starts
// with no word may be only a comment, of which SQLite prepares nothing that could be kept.
func (d *database) execute(statement string, options *sqlitex.ExecOptions) (err error) {
	k, _ := d.recent.Get(statement)
	if known := d.readOnly && k.reads && !d.reshaped; !known { // To lock has every statement prepared anew.
		if err := d.lock(d.readOnly); err != nil {
			return err
		}
	}
	if first, _ := utf8.DecodeRuneInString(statement); d.reshaped || len(statement) > longestKept || !unicode.IsLetter(first) {
		return sqlitex.ExecuteTransient(d.conn, statement, options)
	}
	if k.Stmt, err = d.conn.Prepare(statement); err != nil {
		return err
	}
	err = sqlitex.Execute(d.conn, statement, options)
	k.reads = k.reads || d.locked && (err == nil || errors.Is(err, errEnough))
	d.recent.Add(statement, k)
	return cmp.Or(err, k.ClearBindings())
}

// lock has SQLite refuse writes, which is for the error's sake: a turn that only reads is never committed.
func (d *database) lock(on bool) error {
	if d.locked == on {
		return nil
	} else if err := d.do(fmt.Sprint("PRAGMA query_only = ", on)); err != nil {
		return err
	}
	d.locked = on
	return nil
}

var errEnough = errors.New("no more rows are wanted")

// exact is the greatest integer up to which JavaScript's numbers have them all.
const exact = 1 << 53

func parameter(raw json.RawMessage) (value any, err error) {
	if raw[0] == '{' || raw[0] == '[' {
		var b blob
		if json.Unmarshal(raw, &b) != nil || b.Bytes == nil {
			return nil, errors.New("is an object or an array; give each value by itself, or use JSON.stringify")
		}
		return b.Bytes, nil
	}
	err = json.Unmarshal(raw, &value)
	if number, ok := value.(float64); ok && number == math.Trunc(number) && math.Abs(number) <= exact {
		return int64(number), nil
	}
	return value, err
}

// column gives a number as text if JavaScript would get it wrong.
func column(row *sqlite.Stmt, i int) any {
	switch row.ColumnType(i) {
	case sqlite.TypeInteger:
		if n := row.ColumnInt64(i); -exact <= n && n <= exact {
			return n
		}
	case sqlite.TypeFloat:
		if x := row.ColumnFloat(i); !math.IsInf(x, 0) {
			return x
		}
	case sqlite.TypeNull:
		return nil
	case sqlite.TypeBlob:
		data := make([]byte, row.ColumnLen(i))
		row.ColumnBytes(i, data)
		return blob{data}
	}
	return row.ColumnText(i)
}
