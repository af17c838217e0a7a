package websearch

import (
	"context"
	"net/url"
	"strings"
	"time"

	"keel/internal/doctor"
	"keel/internal/endpoint"
	"keel/internal/lang"
)

type trialRequest struct {
	Body struct {
		Engine string `json:"engine" enum:"searxng,brave,tavily,exa,bocha,duckduckgo"`
		Query  string `json:"query,omitempty" maxLength:"400" default:"weather"`
	}
}

// A SearchTrial is how an engine answered one search.
type SearchTrial struct {
	Milliseconds int64     `json:"milliseconds"`
	Findings     []Finding `json:"findings,omitempty"`
	Error        string    `json:"error,omitempty" doc:"Why it does not work, if it does not."`
}

// Routes adds the test of an engine to the API.
func (s Searcher) Routes(api *endpoint.API) {
	endpoint.JSON(api, "POST /api/web/test", "Send a search engine one search", func(ctx context.Context, in *trialRequest) (SearchTrial, error) {
		began := time.Now()
		findings, err := s.ask(ctx, in.Body.Engine, Query{Text: in.Body.Query, Count: 3}, func(*url.URL) error { return nil })
		trial := SearchTrial{Milliseconds: time.Since(began).Milliseconds(), Findings: findings}
		if err != nil {
			trial.Error = err.Error()
		}
		return trial, nil
	})
}

// Examine says which engines there are. It asks none, since a search may cost money.
func (s Searcher) Examine(context.Context) []doctor.Check {
	order := s.Config.Config().Web.Order()
	check := doctor.Check{Name: "web", OK: true, Detail: lang.T("Searches go to: %s.", strings.Join(order, ", "))}
	for _, name := range order {
		if _, err := s.Config.SearchEngine(name); err != nil {
			check.Warning, check.Detail = true, check.Detail+" "+name+": "+err.Error()
		}
	}
	return []doctor.Check{check}
}
