package store

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"keel/internal/fault"
	"keel/internal/lanes"
	"keel/internal/lang"
)

const (
	// The server drops a connection that has been silent for so long, in a transaction or outside one, and its locks go with it.
	silentWriting, silent = 5 * time.Second, 20 * time.Second
	// patience is how long the server may take over a write. It is less than silent, so a node that is cut off gives up before it is replaced.
	patience = 15 * time.Second
	// Heartbeat is how often a connection that has nothing to do says so.
	Heartbeat = 2 * time.Second
	// NodePrefix starts the application name of each node's own connection.
	NodePrefix = "keel node "
)

// A Server is one node's term on PostgreSQL. All its writes and all its locks are on one
// connection, which is never opened again. So a node that has lost its locks can write nothing.
type Server struct {
	// Pool is for reading, and for what can be lost: its commits are not waited for.
	Pool *pgxpool.Pool
	// Term ends when that connection does.
	Term context.Context

	db   *DB
	conn *pgx.Conn
	// unhurried makes a connection that may be silent for long.
	unhurried *pgx.ConnConfig
	end       context.CancelCauseFunc
	// heard is when the connection last answered, counted from began.
	heard atomic.Int64
	began time.Time
}

// Server returns nil for SQLite.
func (db *DB) Server() *Server {
	server, _ := db.backend.(*Server)
	return server
}

// Connect opens a PostgreSQL database for a node with some name, and migrates it as needed.
func Connect(ctx context.Context, url, node string) (*DB, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil || !strings.Contains(url, "://") { // The error would quote it, and only a URL's password is known to be redacted.
		return nil, fault.Invalid.Mark(lang.Errorf("The database's URL cannot be read; write it as postgres://USER:PASSWORD@HOST/NAME."))
	}
	each := config.ConnConfig
	each.ConnectTimeout, each.RuntimeParams["application_name"] = cmp.Or(each.ConnectTimeout, silentWriting), "keel"
	s := &Server{began: time.Now(), unhurried: each.Copy()}
	each.RuntimeParams["idle_session_timeout"] = strconv.FormatInt(silent.Milliseconds(), 10)
	each.RuntimeParams["idle_in_transaction_session_timeout"] = strconv.FormatInt(silentWriting.Milliseconds(), 10)
	each.RuntimeParams["jit"] = "off"
	own := each.Copy()
	own.RuntimeParams["application_name"], each.RuntimeParams["synchronous_commit"] = NodePrefix+node, "off"

	s.db = newDB(s)
	s.Term, s.end = context.WithCancelCause(context.Background())
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = 8
	}
	config.PrepareConn = func(context.Context, *pgx.Conn) (bool, error) { return true, s.confirm() }
	if s.Pool, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return nil, err
	}
	if err = migrateServer(ctx, s.unhurried); err == nil {
		s.conn, err = pgx.ConnectConfig(ctx, own)
	}
	if err != nil {
		s.Pool.Close()
		return nil, s.explain(err)
	}
	return s.db, nil
}

func (s *Server) String() string {
	c := s.Pool.Config().ConnConfig
	return fmt.Sprintf("%s:%d/%s", c.Host, c.Port, c.Database)
}

// ID is the process id by which the server knows the term.
func (s *Server) ID() int32 { return int32(s.conn.PgConn().PID()) }

func (s *Server) close() error {
	s.end(errors.New("it is closed"))
	defer s.Pool.Close()
	_ = s.use(s.conn.Close) // The server drops it either way.
	return nil
}

// Check finds what the server's settings would break. Its files are the server's business.
func (s *Server) Check(ctx context.Context) error {
	fit, _, err := One(ctx, s.db, Column[bool], `SELECT current_setting('fsync') = 'on' AND lower('É') = 'é'`)
	if err == nil && !fit {
		return s.explain(lang.Errorf("it needs fsync on, and a locale of UTF-8"))
	}
	return err
}

// Scrub leaves that to the server's vacuum.
func (s *Server) Scrub(context.Context) error { return nil }

func (s *Server) explain(err error) error {
	failure, refused := errors.AsType[*pgconn.PgError](err)
	_, unreached := errors.AsType[net.Error](err)
	unreached = unreached || errors.Is(err, io.ErrUnexpectedEOF) || pgconn.SafeToRetry(err)
	switch {
	case err == nil:
		return nil
	case refused && failure.Code == "53100":
		return fault.Full.Mark(unusable(s, err))
	case s.Term.Err() != nil, unreached && !refused, refused && strings.HasPrefix(failure.Code, "57"): // It is starting or stopping.
		return fault.Unavailable.Mark(unusable(s, err))
	}
	return unusable(s, err)
}

// use is the one way to the connection. Whoever calls it has the writer's turn.
func (s *Server) use(do func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	err := do(ctx)
	if s.conn.IsClosed() {
		s.end(err)
		return context.Cause(s.Term)
	}
	s.heard.Store(int64(time.Since(s.began)))
	return err
}

// Own runs a statement that gives one value on the term's own connection, as taking a lock must. It is not for use in a write.
func (s *Server) Own(value any, query string, args ...any) error {
	return s.explain(s.db.writer.alone(func() error {
		return s.use(func(ctx context.Context) error { return s.conn.QueryRow(ctx, query, args...).Scan(value) })
	}))
}

// KeepAlive renews the term, whatever the node's work is waiting for, and returns when it has ended.
func (s *Server) KeepAlive() {
	for lanes.Sleep(s.Term, Heartbeat) {
		s.ping()
	}
}

func (s *Server) ping() { _ = s.Own(new(int), `SELECT 1`) } // A failure ends the term.

// confirm keeps a node that wakes from a pause from using its pool before it knows whether it is still a member.
func (s *Server) confirm() error {
	if s.Term.Err() == nil && time.Since(s.began)-time.Duration(s.heard.Load()) > silentWriting {
		pinging, done := context.WithTimeout(s.Term, patience) // Its caller may be the write that has the turn.
		go func() { s.ping(); done() }()
		if <-pinging.Done(); errors.Is(pinging.Err(), context.DeadlineExceeded) {
			s.end(pinging.Err())
		}
	}
	return context.Cause(s.Term)
}

func (s *Server) query(ctx context.Context, query string, args []any, visit func(Row) (more bool, err error)) error {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx)) // As on SQLite, a query outlasts its caller.
	defer cancel()
	defer context.AfterFunc(s.Term, cancel)()
	rows, err := s.Pool.Query(ctx, query, plain(args)...)
	if err != nil {
		return err
	}
	defer rows.Close()
	return cmp.Or(visitAll(rows, visit), rows.Err())
}

// plain gives arguments their simplest types, and mends the text that SQLite would take and PostgreSQL would not.
func plain(args []any) []any {
	values := make([]any, len(args))
	for i, arg := range args {
		value, err := driver.DefaultParameterConverter.ConvertValue(arg)
		if text, is := value.(string); is {
			value = strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
		} else if err != nil {
			value = arg
		}
		values[i] = value
	}
	return values
}
