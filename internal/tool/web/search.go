package web

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/tool"
	"keel/internal/websearch"
)

type searchArgs struct {
	Query  string `json:"query" pattern:"\\S" maxLength:"400"`
	Count  int    `json:"count,omitempty" minimum:"0" maximum:"20" doc:"Default 8"`
	Within string `json:"within,omitempty" enum:"day,week,month,year" doc:"Only recent pages"`
}

func (searchArgs) Targets() []permission.Target { return nil }

func searchTool(searcher websearch.Searcher) tool.Tool {
	return tool.New("web_search", "Search the web. Cite the addresses that you use.", tool.ReadOnly, func(ctx context.Context, env tool.Env, a searchArgs) (tool.Result, error) {
		// The user chose the engine, so it may be a private one.
		open := func(engine *url.URL) error { return env.Visit(engine.Hostname(), permission.Port(engine), false) }
		answer, err := searcher.Search(ctx, websearch.Query{Text: a.Query, Count: cmp.Or(a.Count, 8), Within: a.Within}, open)
		if err != nil {
			return tool.Result{}, err
		}
		result := tool.Result{Text: "Nothing was found. Try other words.", Untrusted: len(answer.Findings) > 0}
		if len(answer.Failures) > 0 {
			result.Notice = lang.T("Searched with %s, as others failed. %s", answer.Engine, strings.Join(answer.Failures, " "))
		}
		entries := make([]string, len(answer.Findings))
		for i, f := range answer.Findings {
			entries[i] = tool.Lines(fmt.Sprintf("%d. %s", i+1, f.Title), f.URL, f.Date, f.Snippet)
		}
		result.Text = cmp.Or(strings.Join(entries, "\n\n"), result.Text)
		return result, nil
	})
}
