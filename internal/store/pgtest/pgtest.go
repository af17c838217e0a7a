//go:build unix

// Package pgtest starts a real PostgreSQL for tests, from Debian's package or from PATH.
package pgtest

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
)

const nobody = 65534

// Wanted reports whether the tests that can run on either database are to run on this one.
func Wanted() bool { return os.Getenv("KEEL_TEST_POSTGRES") != "" }

// A Server has a free port. It ends with the process that started it, and leaves nothing behind.
type Server struct {
	dir, port string
	lifeline  io.Closer
}

// Shared returns the one that a package's tests have between them.
var Shared = sync.OnceValue(Start)

// Start starts one.
func Start() *Server {
	s := &Server{dir: must(os.MkdirTemp("", "keel-postgres"))}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	_, s.port, _ = net.SplitHostPort(listener.Addr().String())
	_ = os.Chown(s.dir, nobody, nobody) // Only root can, and only root must.
	janitor := s.shell(`read _; pg_ctl stop --mode=immediate; rm -rf "$PWD"`)
	janitor.SysProcAttr.Setsid = true
	s.lifeline = must(janitor.StdinPipe())
	must(0, janitor.Start())
	s.run(`initdb --no-sync --username=keel --auth=trust --encoding=UTF8 --locale=C.UTF-8`)
	listener.Close()
	s.Restart()
	return s
}

// Restart cuts every connection off, as a crash would.
func (s *Server) Restart() {
	s.run(`pg_ctl restart --mode=immediate --log=log --options="-p ` + s.port + ` -k '' -c listen_addresses=127.0.0.1 -c max_connections=500"`)
}

// Stop ends it now.
func (s *Server) Stop() { s.lifeline.Close() }

// shell runs as nobody in place of root, whom PostgreSQL refuses.
func (s *Server) shell(script string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", script)
	debians, _ := filepath.Glob("/usr/lib/postgresql/*/bin")
	cmd.Dir, cmd.Env = s.dir, []string{"PGDATA=data", "PATH=" + strings.Join(append(debians, os.Getenv("PATH")), ":")}
	if cmd.SysProcAttr = new(syscall.SysProcAttr); os.Geteuid() == 0 {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return cmd
}

func (s *Server) run(script string) {
	if output, err := s.shell(script).CombinedOutput(); err != nil {
		panic(fmt.Sprintf("these tests need PostgreSQL 14 or later: %v\n%s", err, output))
	}
}

func (s *Server) url(database string) string {
	return "postgres://keel:a-test-password@127.0.0.1:" + s.port + "/" + database + "?sslmode=disable"
}

// Database makes an empty one, and returns its URL.
func (s *Server) Database(t testing.TB) string {
	name := "keel_" + strings.ToLower(rand.Text()[:8])
	Query(t, s.url("postgres"), "CREATE DATABASE "+name)
	return s.url(name)
}

// Query returns the first column of a statement's rows, as text.
func Query(t testing.TB, url, statement string) []string {
	t.Helper()
	ctx := context.WithoutCancel(t.Context())
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(ctx)
	results, err := conn.PgConn().Exec(ctx, statement).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var column []string
	for _, row := range results[len(results)-1].Rows {
		column = append(column, string(row[0]))
	}
	return column
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
