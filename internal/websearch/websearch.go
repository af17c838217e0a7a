// Package websearch asks the user's search engines in turn, and gives results of one shape whichever answers.
package websearch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"keel/internal/config"
	"keel/internal/lang"
	"keel/internal/secret"
	"keel/internal/snip"
)

const (
	patience     = 15 * time.Second
	largestReply = 4 << 20
)

// A Query is what to search for.
type Query struct {
	Text  string
	Count int
	// Within is "day", "week", "month" or "year", or empty for any time.
	Within string
}

// A Finding is one page that an engine found.
type Finding struct {
	Title   string `json:"title"`
	URL     string `json:"url"`
	Snippet string `json:"snippet"`
	Date    string `json:"date,omitempty" example:"2026-01-31"`
}

// An Answer is what a search came to.
type Answer struct {
	Engine   string
	Findings []Finding
	// Failures says why each engine before that one gave nothing.
	Failures []string
}

// A Searcher searches with the engines as they are set up at the time.
type Searcher struct {
	Config *config.Store
	Vault  *secret.Vault
}

// Search returns the findings of the first engine that has any. It fails only if all do.
// open reports why a host may not be connected to, if it may not.
func (s Searcher) Search(ctx context.Context, q Query, open func(*url.URL) error) (answer Answer, _ error) {
	for _, name := range s.Config.Config().Web.Order() {
		findings, err := s.ask(ctx, name, q, open)
		if ctx.Err() != nil {
			return answer, ctx.Err()
		} else if err != nil {
			answer.Failures = append(answer.Failures, name+": "+err.Error())
		} else if answer.Engine, answer.Findings = name, findings; len(findings) > 0 {
			break
		}
	}
	if answer.Engine == "" {
		return answer, fmt.Errorf("no search engine answered. The user can set up another under Settings, Web.\n%s", strings.Join(answer.Failures, "\n"))
	}
	return answer, nil
}

func (s Searcher) ask(ctx context.Context, name string, q Query, open func(*url.URL) error) ([]Finding, error) {
	settings, err := s.Config.SearchEngine(name)
	if err != nil {
		return nil, err
	}
	e := engineNamed(name)
	request, err := e.request(strings.TrimSuffix(cmp.Or(settings.BaseURL, e.home), "/"), settings.APIKey, q)
	if err == nil {
		err = open(request.URL)
	}
	if err != nil {
		return nil, err
	}
	reply, err := e.send(ctx, request)
	if err != nil {
		return nil, errors.New(s.Vault.Redact(err.Error()))
	}
	findings, err := e.read(reply)
	if err != nil {
		return nil, errors.New(s.Vault.Redact(lang.Errorf("Its reply holds no list of results: %w", err).Error()))
	}
	return tidy(findings, q.Count), nil
}

func (e engine) send(ctx context.Context, request *http.Request) ([]byte, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, lang.Errorf("It did not answer in %d seconds.", patience/time.Second))
	defer cancel()
	request.Header.Set("User-Agent", "Mozilla/5.0 (compatible; keel)")
	// A redirect would take the key along, and some queries ask for one to any address.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request.WithContext(ctx))
	if err != nil {
		return nil, errors.Unwrap(err) // Without the address, which holds the query.
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(io.LimitReader(response.Body, largestReply))
	if response.StatusCode != http.StatusOK {
		err = errors.New(strings.TrimSpace(lang.T("It answered %s.", response.Status) + " " + e.explain(response, reply)))
	}
	return reply, err
}

// tidy keeps each page once, with a line of text for each part.
func tidy(all []Finding, count int) (kept []Finding) {
	for _, f := range all {
		u, err := url.Parse(f.URL)
		if err != nil || u.Scheme != "http" && u.Scheme != "https" || len(kept) == count || slices.ContainsFunc(kept, func(k Finding) bool { return k.URL == u.String() }) {
			continue
		}
		day := fmt.Sprintf("%.10s", f.Date)
		if _, err := time.Parse(time.DateOnly, day); err != nil {
			day = ""
		}
		kept = append(kept, Finding{snip.Brief(f.Title, 200), u.String(), snip.Brief(f.Snippet, 400), day})
	}
	return kept
}
