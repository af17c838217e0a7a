// Package auth decides who may use the API over the network. A request gets in
// only if it names one of Keel's own hosts, comes from no foreign page, and has
// the token or the cookie of a browser that a one-time link has signed in.
package auth

import (
	"context"
	"errors"
	"math"
	"net"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"keel/internal/cluster"
	"keel/internal/config"
	"keel/internal/endpoint"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/store"
)

const (
	// shortestToken is the least that may face other machines.
	shortestToken = 8
	// strongToken is a length at which no number of guessers is enough.
	strongToken = 20
)

// A Door stands between the network and the API.
type Door struct {
	db       *store.DB
	settings *config.Store
	pages    http.Handler
	// guard is nil in a process that does not listen.
	guard atomic.Pointer[Guard]
	node  *cluster.Node
	// tell has the other nodes of a cluster know of a change.
	tell func(change)
}

// New returns the door of a data directory. The pages need no sign-in.
func New(db *store.DB, settings *config.Store, pages http.Handler, node *cluster.Node) *Door {
	d := &Door{db: db, settings: settings, pages: pages, node: node}
	d.share()
	return d
}

// Origin returns the address at which Keel is reached, or "" if it is not listening.
func (d *Door) Origin() string {
	if g := d.guard.Load(); g != nil {
		return g.site.home()
	}
	return ""
}

// A Guard is the API as the network sees it.
type Guard struct {
	next    http.Handler
	pages   http.Handler
	site    site
	token   digest
	weak    bool
	guesses *limit
	links   *passes
	signIns *signIns
}

// Open returns next behind a guard. The address is what the listener was asked for.
func (d *Door) Open(address string, listener net.Addr, token string, next http.Handler) (*Guard, error) {
	g := &Guard{
		next: next, pages: d.pages, site: newSite(address, listener, d.settings),
		token: digestOf(token), weak: len(token) < strongToken, guesses: newLimit(),
		links: newPasses(), signIns: &signIns{Door: d, token: token, passes: newPasses()},
	}
	if g.site.exposed() && len(token) < shortestToken {
		return nil, fault.Invalid.Mark(lang.Errorf("The token is too short for a Keel that other machines can reach; unset KEEL_TOKEN to have one made, or use %d random characters.", strongToken))
	}
	d.guard.Store(g)
	return g, nil
}

// Warning returns what the owner should know about the token, if anything.
func (g *Guard) Warning() string {
	if !g.weak || !g.site.exposed() {
		return ""
	}
	return lang.T("The token has fewer than %d characters, so all other machines share one limit on guesses, and any of them can use it up. Unset KEEL_TOKEN to have a strong one made.", strongToken)
}

// Prepare ends the sign-ins that have expired or were made under another token.
func (g *Guard) Prepare(ctx context.Context) error { return g.signIns.load(ctx) }

func (g *Guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Cache-Control", "no-store")
	header.Set("Content-Security-Policy", "frame-ancestors 'none'")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("X-Frame-Options", "DENY")
	if err := g.serve(w, r); err != nil {
		// Redacting what a stranger sent would tell them that it is a secret.
		refuse(w, r.WithContext(endpoint.WithVault(r.Context(), nil)), err)
	}
}

func (g *Guard) serve(w http.ResponseWriter, r *http.Request) error {
	path, reading := r.URL.Path, r.Method == http.MethodGet || r.Method == http.MethodHead
	// A container's probe uses an address that only its platform knows.
	if probe := path == "/healthz" && r.Header.Get("Origin") == ""; !probe {
		if err := g.site.check(r); err != nil {
			return err
		}
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	switch {
	case path == "/healthz" && reading:
	case path == signInPath && r.Method == http.MethodPost:
		return g.signIn(w, r)
	case isHook(path) && r.Method == http.MethodPost: // Its signature is its credential.
		r = r.WithContext(endpoint.WithVault(r.Context(), nil))
	case !isAPI(path) && reading:
		g.pages.ServeHTTP(w, r)
		return nil
	case strings.EqualFold(scheme, "Bearer") && token != "":
		if err := g.checkToken(r, token); err != nil {
			return err
		}
	default:
		return g.serveBrowser(w, r)
	}
	g.next.ServeHTTP(w, r)
	return nil
}

func isHook(name string) bool { return path.Dir(name) == "/hooks" && path.Clean(name) == name }

func isAPI(name string) bool {
	first, _, _ := strings.Cut(path.Clean("/" + name)[1:], "/")
	return first == "api" || first == "v1" || first == "metrics"
}

func (g *Guard) checkToken(r *http.Request, token string) error {
	from := g.site.client(r)
	if g.weak && from != thisMachine { // Or each address that a guesser has would add to the limit.
		from = otherMachines
	}
	return g.guesses.try(from, digestOf(token), g.token)
}

func refuse(w http.ResponseWriter, r *http.Request, err error) {
	if wait, limited := errors.AsType[tooMany](err); limited {
		seconds := int(math.Ceil(time.Duration(wait).Seconds()))
		w.Header().Set("Retry-After", strconv.Itoa(seconds))
		detail := lang.T("There have been too many wrong guesses from this address; try again in %d seconds.", seconds)
		endpoint.WriteProblem(w, r, endpoint.Problem(http.StatusTooManyRequests, detail))
		return
	}
	if !errors.Is(err, errWrong) {
		endpoint.WriteProblem(w, r, endpoint.ProblemOf(err))
		return
	}
	detail := lang.T("The token is missing or wrong; send \"Authorization: Bearer TOKEN\" with the one that `keel token` prints.")
	if r.URL.Path == signInPath {
		detail = lang.T("This link has expired or has been used; `keel link` prints a new one.")
	} else if r.Header.Get("Authorization") == "" {
		detail += " " + lang.T("A browser signs in with the link that `keel link` prints.")
	}
	w.Header().Set("WWW-Authenticate", "Bearer")
	endpoint.WriteProblem(w, r, endpoint.Problem(http.StatusUnauthorized, detail))
}
