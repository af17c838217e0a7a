package runner

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	driver "modernc.org/sqlite"
	"zombiezen.com/go/sqlite"
	"zombiezen.com/go/sqlite/sqlitex"
)

// With an exclusive lock SQLite keeps its two files open and needs no other, so the process can be kept from opening any.
var pragmas = []string{
	"locking_mode = EXCLUSIVE", "journal_mode = WAL", "synchronous = FULL", "temp_store = MEMORY", "secure_delete = ON",
	"wal_autocheckpoint = 50", // Each start reads the whole log, and one that is reused syncs sooner.
	"journal_size_limit = 16777216", "max_page_count = 1048576", "hard_heap_limit = 268435456",
}

// harmless are the pragmas that only tell, and that FTS5 needs.
var harmless = []string{"data_version", "page_size", "table_info", "table_xinfo", "table_list", "index_list", "index_info", "foreign_key_list"}

// A database is the app's own. It is not reached through database/sql, whose driver rewrites the text in a DATE column.
type database struct {
	conn *sqlite.Conn
	// recent has the app's statements that stay prepared.
	recent *simplelru.LRU[string, kept]
	// keels has Keel's, apart from the connection's cache, where the app could run one without being authorised.
	keels map[string]*sqlite.Stmt
	// own is set while one of those runs.
	own bool
	// reshaped says that the app has made or altered a table since its migrations. A prepared statement never learns new names of columns.
	reshaped bool
	// readOnly is how the turn is to be, and locked how the connection is.
	readOnly, locked bool
	// begun says that the turn has its transaction, and before is how many rows had been changed by then.
	begun  bool
	before int64
}

func openDatabase(path string) (*database, error) {
	_, _ = driver.Fdatasync(true) // As durable, and cheaper; where it is missing, fsync stays.
	conn, err := sqlite.OpenConn(path, sqlite.OpenReadWrite|sqlite.OpenCreate)
	if err != nil {
		return nil, err
	}
	d := &database{conn: conn, keels: map[string]*sqlite.Stmt{}}
	d.recent, _ = simplelru.NewLRU(keptStatements, func(_ string, k kept) { _ = k.Finalize() }) // The size is positive.

	conn.SetBusyTimeout(3 * time.Second) // The process before this one may be dying.
	conn.Limit(sqlite.LimitLength, 2*MaxValue)
	for _, pragma := range pragmas {
		err = cmp.Or(err, d.do("PRAGMA "+pragma))
	}
	err = cmp.Or(err, d.do("SELECT datetime('now', 'localtime')")) // The C library reads the time zone once, for JavaScript too, and soon cannot.
	err = cmp.Or(err, d.do("BEGIN EXCLUSIVE"), d.do("COMMIT"), conn.SetDefensive(true), conn.SetAuthorizer(sqlite.AuthorizeFunc(d.authorize)))
	if dir, unopened := os.Open(filepath.Dir(path)); unopened == nil {
		_ = errors.Join(dir.Sync(), dir.Close()) // SQLite would, when it no longer can. Windows has no need.
	}
	return d, err
}

func (d *database) authorize(action sqlite.Action) sqlite.AuthResult {
	switch kind := action.Type(); {
	case d.own, kind == sqlite.OpPragma && slices.Contains(harmless, strings.ToLower(action.Pragma())):
	case kind == sqlite.OpPragma, kind == sqlite.OpTransaction, kind == sqlite.OpAttach:
		return sqlite.AuthResultDeny
	case kind == sqlite.OpAlterTable, kind == sqlite.OpCreateTable, kind == sqlite.OpCreateTempTable,
		kind == sqlite.OpCreateView, kind == sqlite.OpCreateTempView, kind == sqlite.OpCreateVTable:
		d.reshaped = true
	}
	return sqlite.AuthResultOK
}

// get runs a statement of Keel's own, and returns its first value.
func (d *database) get(statement string) (value int64, err error) {
	d.own = true
	defer func() { d.own = false }()
	prepared := d.keels[statement]
	if prepared == nil {
		if prepared, _, err = d.conn.PrepareTransient(statement); err != nil {
			return 0, err
		}
		d.keels[statement] = prepared
	}
	found, err := prepared.Step()
	if found {
		value = prepared.ColumnInt64(0)
	}
	return value, cmp.Or(err, prepared.Reset())
}

func (d *database) do(statement string) error {
	_, err := d.get(statement)
	return err
}

// migrate runs all that are due as one transaction. Foreign keys are checked only at
// its end, or rebuilding a table would delete the rows that refer to it.
func (d *database) migrate(migrations []Migration) error {
	had, err := d.get("PRAGMA user_version")
	if err == nil && int(had) > len(migrations) {
		return fmt.Errorf("its data is of version %d, and its code knows only %d", had, len(migrations))
	} else if err != nil || int(had) == len(migrations) {
		return cmp.Or(err, d.do("PRAGMA foreign_keys = ON"))
	}
	if err := d.do("BEGIN"); err != nil {
		return err
	}
	for _, m := range migrations[had:] {
		if err := sqlitex.ExecuteScript(d.conn, m.SQL+"\n;SELECT 1", nil); err != nil { // A comment cannot come last.
			return fmt.Errorf("%s: %w", m.Name, plain(err))
		}
	}
	d.reshaped = false // None of the app's is prepared yet.
	if orphans, err := d.get("SELECT count(*) FROM pragma_foreign_key_check"); err != nil || orphans > 0 {
		return cmp.Or(err, fmt.Errorf("its migrations leave %d rows whose foreign key leads nowhere", orphans))
	}
	return cmp.Or(d.do(fmt.Sprint("PRAGMA user_version = ", len(migrations))), d.do("COMMIT"), d.do("PRAGMA foreign_keys = ON"))
}

func (d *database) begin() (err error) {
	if d.begun && d.conn.AutocommitEnabled() {
		return errors.New("an earlier error has dropped all that this handler wrote")
	} else if d.begun {
		return nil
	}
	if !d.readOnly {
		d.before, err = d.get("SELECT total_changes()")
	}
	err = cmp.Or(err, d.do("BEGIN"))
	d.begun = err == nil
	return err
}

// finish ends the turn's transaction, and reports whether it had changed a row, kept or not.
func (d *database) finish(keep bool) (wrote bool, err error) {
	if !d.begun {
		return false, nil
	}
	if d.begun = false; !d.readOnly {
		var after int64
		after, err = d.get("SELECT total_changes()")
		if wrote = after != d.before; keep && err == nil {
			if err = d.do("COMMIT"); err == nil {
				return wrote, nil
			}
		}
	}
	_ = d.do("ROLLBACK") // A failure may have done so already.
	return wrote, plain(err)
}

// plain words an error for the app's author.
func plain(err error) error {
	switch code := sqlite.ErrCode(err).ToPrimary(); {
	case err == nil:
		return nil
	case code == sqlite.ResultAuth:
		return errors.New("BEGIN, COMMIT, PRAGMA and ATTACH are refused: Keel makes the transactions, and turns foreign keys on")
	case code == sqlite.ResultReadOnly:
		return errors.New("the database cannot be changed from a tool whose effect is read, nor while the module loads")
	case code == sqlite.ResultMisuse:
		return errors.New("the statement is empty")
	case code == sqlite.ResultRange:
		return errors.New("there are more values than the statement has places for")
	case strings.Contains(err.Error(), "trailing bytes"):
		return errors.New("give one statement at a time")
	}
	return errors.New(strings.NewReplacer("sqlite: step: ", "", "sqlite: prepare: ", "", "sqlitex: ", "", "SQL logic error: ", "").Replace(err.Error()))
}
