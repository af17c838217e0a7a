package web

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"keel/internal/journal"
	"keel/internal/permission"
	"keel/internal/tool"
)

const plain = "abcdefghijklmnopqrstuvwxyz0123456789"

// A Trail tells where an address came from. A page can talk a model into writing a secret into an
// address, so one that the model made up after reading the web needs the user's word.
type Trail struct {
	Journal *journal.Journal
	// Leader returns the session that leads a project, if any does.
	Leader func(ctx context.Context, project string) (string, error)
}

// Targets returns what a call must have approved to open a page: nothing, or to send to it.
func (t Trail) Targets(ctx context.Context, env tool.Env, page *url.URL) ([]permission.Target, error) {
	if !couldCarry(page, isAllowed(env, page)) {
		return nil, nil
	}
	s := search{Trail: t, spellings: spellings(page), kin: []string{env.Session}}
	for _, text := range env.Fetched() {
		s.receipt(time.Now(), journal.Fetched, text)
	}
	if err := s.run(ctx); err != nil || s.given || s.exposed.IsZero() || !s.mentioned.IsZero() && s.mentioned.Before(s.exposed) {
		return nil, err
	}
	return []permission.Target{permission.Send.Of(page.String())}, nil
}

// Chosen reports whether the user has named a page's site, or allowed its host. Any other, a page may have led the model to.
func (t Trail) Chosen(ctx context.Context, env tool.Env, page *url.URL) (bool, error) {
	if isAllowed(env, page) {
		return true, nil
	}
	site, _ := publicsuffix.EffectiveTLDPlusOne(page.Hostname()) // With an error it is empty.
	s := search{Trail: t, spellings: []string{cmp.Or(site, page.Host)}, kin: []string{env.Session}, userOnly: true}
	err := s.run(ctx)
	return s.given, err
}

func isAllowed(env tool.Env, page *url.URL) bool {
	return env.Visit(page.Hostname(), permission.Port(page), true) == nil
}

// couldCarry reports whether an address has room for data. A site's front page has none, since its name
// had to be registered beforehand. On a host that the user has allowed, nor has a short path of plain words.
func couldCarry(page *url.URL, allowed bool) bool {
	const short = 40
	if page.RawQuery != "" || page.Fragment != "" || page.User != nil {
		return true
	}
	if allowed {
		return len(page.Path) > short || strings.Trim(page.Path, plain+"/-_.") != ""
	}
	host := strings.TrimPrefix(page.Host, "www.")
	site, _ := publicsuffix.EffectiveTLDPlusOne(host) // With an error it is empty.
	_, icann := publicsuffix.PublicSuffix(host)
	return len(page.Path) > 1 || host != site || !icann
}

// spellings returns the ways in which a text may have an address. They lack its scheme, which people leave out.
func spellings(page *url.URL) []string {
	escaped := strings.TrimSuffix(strings.TrimPrefix(page.String(), page.Scheme+"://"), "/")
	readable, _ := url.PathUnescape(escaped) // With an error either is empty.
	host, _ := idna.ToUnicode(page.Hostname())
	return []string{escaped, readable, strings.Replace(readable, page.Hostname(), cmp.Or(host, page.Hostname()), 1)}
}

// A search looks for an address in all that a session has been told, and its kin, with whom it trades words.
type search struct {
	Trail
	spellings []string
	kin       []string
	userOnly  bool
	// given says that the user or a page gave the address.
	given bool
	// exposed is when the web was first read, and mentioned is when any other result first had
	// the address. A later one proves nothing, since a command will print whatever the model likes.
	exposed, mentioned time.Time
}

func (s *search) run(ctx context.Context) (err error) {
	for i := 0; i < len(s.kin) && !s.given && err == nil; i++ {
		err = s.read(ctx, s.kin[i])
	}
	return err
}

func (s *search) read(ctx context.Context, session string) error {
	for event, err := range s.Journal.Hearsay(ctx, session) {
		if err != nil || s.given {
			return err
		}
		switch body := event.Body.(type) {
		case journal.Created:
			if s.meet(body.Parent); body.Post == journal.Worker {
				leader, err := s.Leader(ctx, body.Project)
				if s.meet(leader); err != nil {
					return err
				}
			}
		case journal.Input:
			s.given = !body.ByAgent && s.isIn(body.Text+"\n"+body.ForModel)
			for _, report := range body.Reports {
				s.meet(report.SessionID)
			}
		case journal.Heard:
			s.meet(body.Run.Session)
		case journal.Inner:
			if body.Receipt != nil {
				s.receipt(event.At, body.Receipt.Web, body.Receipt.Text)
			}
		case journal.Receipt:
			s.receipt(event.At, body.Web, body.Text)
		}
	}
	return nil
}

func (s *search) meet(session string) {
	if session != "" && !slices.Contains(s.kin, session) {
		s.kin = append(s.kin, session)
	}
}

func (s *search) receipt(at time.Time, web journal.Webness, text string) {
	if web != "" {
		s.exposed = earlier(s.exposed, at)
	}
	if !s.userOnly && s.isIn(text) {
		s.given, s.mentioned = s.given || web == journal.Fetched, earlier(s.mentioned, at)
	}
}

// isIn takes the start of a longer address too, which says no more than the whole, but not the end of another name.
func (s *search) isIn(text string) bool {
	for _, address := range s.spellings {
		for before, rest, found := strings.Cut(text, address); found && address != ""; before, rest, found = strings.Cut(rest, address) {
			if before == strings.TrimRight(before, plain+"-") {
				return true
			}
		}
	}
	return false
}

func earlier(known, at time.Time) time.Time {
	if known.IsZero() || at.Before(known) {
		return at
	}
	return known
}
