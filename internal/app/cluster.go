package app

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"keel/internal/backup"
	"keel/internal/cluster"
	"keel/internal/config"
	"keel/internal/doctor"
	"keel/internal/fault"
	"keel/internal/home"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/sealed"
	"keel/internal/store"
)

// ErrCutOff ends a node whose term on the database has. Its process may open another.
var ErrCutOff = errors.New("this node has lost its connection to the database")

// NodeName returns this process's in the cluster, or "" if the settings make none.
func NodeName(settings *config.Store) string {
	if settings.Config().Database.URL == "" {
		return ""
	}
	host, _ := os.Hostname() // Then it must be given.
	return filepath.Base(cmp.Or(os.Getenv("KEEL_NODE"), host, "keel"))
}

// openStore opens SQLite, or else joins the cluster.
func (a *App) openStore(ctx context.Context, o Options) (db *store.DB, err error) {
	if o.Node == "" {
		db, err = store.Open(ctx, o.Home.Database(), backup.BeforeMigrating(ctx, o.Home, Format()))
	} else {
		db, err = connect(ctx, o, a.Config)
	}
	if err != nil {
		return nil, err
	}
	a.closers = append(a.closers, db.Close)
	if a.node = cluster.Join(db, o.Node); a.node == nil {
		return db, nil
	}
	a.closers, a.grace = append(a.closers, a.node.Close), a.Config.Config().Database.Drain()
	a.Config.Share(a.node)
	if err := a.node.Mount(ctx, string(o.Home)); err != nil { // Only that shows the key to be the one to seal with.
		return nil, err
	}
	return db, sealSecrets(o.Home)
}

func connect(ctx context.Context, o Options, settings *config.Store) (*store.DB, error) {
	if _, err := os.Stat(o.Home.Database()); err == nil {
		return nil, fault.Invalid.Mark(lang.Errorf("database.url is set, and %s has data that PostgreSQL lacks. Unset it and run `keel migrate --to URL`, or move that file away.", o.Home.Database()))
	}
	url, err := settings.DatabaseURL()
	if err != nil { // It would advise a command that needs the database.
		err = lang.Errorf("database.url refers to a secret or a variable that is not set. In config.toml make it \"env:KEEL_DATABASE_URL\", and set that variable.")
	}
	if err = cmp.Or(err, sealed.Check()); err != nil {
		return nil, fault.Invalid.Mark(err)
	}
	return store.Connect(ctx, url, o.Node)
}

func sealSecrets(dir home.Dir) error {
	return errors.Join(sealed.Ensure(dir.TokenFile()), sealed.Ensure(filepath.Join(string(dir), home.SecretsFile)))
}

// epoch starts this process's as the one owner. In a cluster each claim has its own, and none is less than this.
func (a *App) epoch(ctx context.Context, events *journal.Journal) (journal.Epoch, error) {
	if a.node == nil {
		return events.TakeOver()
	}
	return events.Epoch(ctx)
}

// addCluster shares what the core keeps in memory. Each feature shares its own.
func addCluster(p *parts) {
	if p.node == nil {
		return
	}
	p.board.Share(p.node)
	p.engine.Blobs.Share(p.node)
	p.engine.Sources.Tell = cluster.Signal(p.node, "sources", p.engine.Sources.Advance)
	p.engine.Journal.Share(p.node, p.index.Note)
	p.projects.Forgotten = cluster.Tell(p.node, "projects", func(id string) { go p.projects.Release(id) })
	p.counts.Gauge("keel_queue_depth", p.engine.Queued)
	probe := p.node.Prober(string(p.home))
	p.checks = append(p.checks, func(ctx context.Context) []doctor.Check { return examineVolume(probe(ctx)) })
}

// isLogin chooses the requests by which a channel or an MCP server is signed in to, over several steps.
func isLogin(r *http.Request) bool {
	return strings.Contains(r.URL.Path, "/login") && (strings.HasPrefix(r.URL.Path, "/api/channels/") || strings.HasPrefix(r.URL.Path, "/api/mcp/"))
}

// everywhere returns a function that does something slow here, and has the other nodes do it too.
func everywhere(p *parts, topic string, do func(string)) func(string) {
	tell := cluster.Tell(p.node, topic, func(what string) { go do(what) })
	return func(what string) {
		tell(what)
		do(what)
	}
}

func examineVolume(failures map[string]error, err error) (checks []doctor.Check) {
	if err != nil {
		return []doctor.Check{{Name: "cluster", Detail: lang.T("The shared volume cannot be checked: %v", err)}}
	}
	nodes := slices.Sorted(maps.Keys(failures))
	for _, node := range nodes {
		if failures[node] != nil {
			checks = append(checks, doctor.Check{Name: "cluster", Detail: lang.T("The node %s does not see a new file in KEEL_HOME (%v). Mount one volume there on every node.", node, failures[node])})
		}
	}
	if checks != nil {
		return checks
	}
	return []doctor.Check{{Name: "cluster", OK: true, Detail: lang.T("These nodes share the volume: %s.", strings.Join(nodes, ", "))}}
}
