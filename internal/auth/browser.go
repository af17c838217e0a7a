package auth

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"time"

	"keel/internal/store"
)

const (
	signInPath = "/sign-in"
	// LinkLife is how long a link waits to be used.
	LinkLife   = 10 * time.Minute
	signInLife = 30 * 24 * time.Hour
)

// A Link signs one browser in.
type Link struct {
	URL       string    `json:"url"`
	ExpiresAt time.Time `json:"expires_at"`
	Local     string    `json:"local_origin" doc:"Where Keel's own machine reaches it with no proxy. The link works there too."`
}

// Link returns a new link. Its code is in the fragment, which a browser sends to
// nobody: no proxy logs it, and no preview of the page uses it up.
func (g *Guard) Link() Link {
	p, code := newPass(store.NewID(), LinkLife)
	g.links.add(p)
	g.signIns.tell(change{Link: p.id, Hash: p.hash, Expires: p.expires})
	return Link{g.site.home() + signInPath + "#" + code, p.expires, g.site.local()}
}

// signIn trades a link's code for a cookie. Keel's own page asks for that, so
// SameSite does not mind where the link was clicked.
func (g *Guard) signIn(w http.ResponseWriter, r *http.Request) error {
	if err := g.site.checkInitiator(r); err != nil {
		return err
	}
	// Anybody can get this far, and must not be able to hold memory or a connection.
	r.Body = http.MaxBytesReader(w, r.Body, 1<<10)
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(30 * time.Second))
	link, err := g.links.find(g.site.client(r), r.PostFormValue("code"))
	if err != nil {
		return err
	}
	if err := g.signIns.load(r.Context()); err != nil {
		return err
	}
	value, err := g.signIns.begin(link, g.links)
	if err != nil {
		return err
	}
	if replaced, err := g.browser(r); err == nil {
		_ = g.signIns.end(replaced.pass) // At worst it lasts until it expires, with no browser holding it.
	}
	cookie := cookieAt(g.site.page(r))
	cookie.Value, cookie.MaxAge = value, int(signInLife.Seconds())
	http.SetCookie(w, &cookie)
	w.WriteHeader(http.StatusNoContent)
	return nil
}

// cookieAt returns the cookie of an origin, without a value. Browsers share
// cookies among a host's ports, so the name tells two Keels apart.
func cookieAt(origin *url.URL) http.Cookie {
	cookie := http.Cookie{Name: "keel_" + cmp.Or(origin.Port(), origin.Scheme), Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode}
	if origin.Scheme == "https" {
		cookie.Name, cookie.Secure = "__Host-"+cookie.Name, true // No other host of the domain can set that.
	}
	return cookie
}

// A browser is one that is signed in.
type browser struct {
	pass   *pass
	cookie http.Cookie
}

type browserKey struct{}

// SignInOf returns the id of the sign-in that let a request in, if one did.
func SignInOf(ctx context.Context) (id string, ok bool) {
	b, ok := ctx.Value(browserKey{}).(browser)
	if !ok {
		return "", false
	}
	return b.pass.id, true
}

// browser finds a request's cookie. A proxy may have hidden which origin it was sent to.
func (g *Guard) browser(r *http.Request) (b browser, err error) {
	err = errWrong
	for _, origin := range g.site.origins(r) {
		b.cookie = cookieAt(origin)
		sent, missing := r.Cookie(b.cookie.Name)
		if missing != nil {
			continue
		}
		if g.signIns.node != nil && !g.signIns.passes.has(sent.Value) { // Another node may have just made it.
			g.signIns.forget()
		}
		if err := cmp.Or(g.site.checkInitiator(r), g.signIns.load(r.Context())); err != nil {
			return b, err
		}
		if b.pass, err = g.signIns.passes.find(g.site.client(r), sent.Value); err == nil {
			break
		}
	}
	return b, err
}

// serveBrowser serves a request, a stream too, only for as long as its sign-in lasts.
func (g *Guard) serveBrowser(w http.ResponseWriter, r *http.Request) error {
	b, err := g.browser(r)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithDeadline(context.WithValue(r.Context(), browserKey{}, b), b.pass.expires)
	defer cancel()
	defer context.AfterFunc(b.pass.valid, cancel)()
	g.next.ServeHTTP(w, r.WithContext(ctx))
	return nil
}
