package search

import (
	"context"
	"fmt"
	"strings"
	"time"

	"keel/internal/command"
	"keel/internal/endpoint"
	"keel/internal/lang"
	"keel/internal/snip"
	"keel/internal/store"
)

// Routes adds search to the API.
func (x *Index) Routes(api *endpoint.API) {
	endpoint.JSON(api, "GET /api/search", "Search all conversations, best first", func(ctx context.Context, in *Request) (store.Page[Hit], error) {
		return x.Search(ctx, *in)
	})
}

// Command returns /search.
func (x *Index) Command() command.Command {
	const listed = 5
	return command.Command{
		Name: "search", Args: "WORDS", Help: lang.T("Search all conversations"),
		Run: func(ctx context.Context, _, words string) (command.Outcome, error) {
			page, err := x.Search(ctx, Request{Text: snip.Characters(words, 2000), Limit: listed})
			if len(page.Items) == 0 {
				return command.Outcome{Text: NothingFound()}, err
			}
			var hits []string
			for _, hit := range page.Items {
				hits = append(hits, fmt.Sprintf("%s\n%s\n/resume %s", hit.Heading(), hit.Snippet, hit.SessionID))
			}
			return command.Outcome{Text: strings.Join(hits, "\n\n")}, err
		},
	}
}

// NothingFound returns what to tell somebody whose search has no hit.
func NothingFound() string { return lang.T("Nothing was found. Try other words, or fewer quotes.") }

// Heading says in a line where a hit is.
func (h Hit) Heading() string {
	return lang.T("%s, turn %d, %s", h.Title, h.Turn, h.At.Local().Format(time.DateOnly))
}
