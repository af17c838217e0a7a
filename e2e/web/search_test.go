//go:build linux

package web

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/config"
	"keel/internal/websearch"
	"keel/internal/websearch/fakesearch"
)

// engines returns the config that has them all at a fake.
func engines(t *testing.T, find func(fakesearch.Search) ([]fakesearch.Page, int)) (*fakesearch.Server, string) {
	fake := &fakesearch.Server{Find: find}
	server := httptest.NewServer(fake)
	t.Cleanup(server.Close)
	var tables strings.Builder
	for _, name := range config.SearchEngines {
		fmt.Fprintf(&tables, "[web.engines.%s]\nbase_url = \"%s/%[1]s/\"\napi_key = %[3]q\n", name, server.URL, fakesearch.Key)
	}
	return fake, tables.String()
}

func TestEverySearchEngineGivesOneShape(t *testing.T) {
	t.Parallel()
	const query = `天气 "a&b" c+d #1`
	fake, tables := engines(t, func(s fakesearch.Search) ([]fakesearch.Page, int) {
		if s.Query != query {
			return nil, http.StatusOK
		}
		first := fakesearch.Page{Title: "北京 & more", URL: "https://a.example/x?y=1&z=2", Snippet: "It's\n5 < 6"}
		return []fakesearch.Page{first, first, {Title: "Script", URL: "javascript:alert(1)"}, {Title: "Second", URL: "http://b.example/"}, {Title: "Third", URL: "http://c.example/"}}, http.StatusOK
	})
	r := start(t, tables)
	for _, name := range config.SearchEngines {
		harness.Call[object](r.api, "PATCH /api/config", object{"web": object{"search": []string{name}}})
		found := r.do("web_search", object{"query": query, "count": 2, "within": "week"})
		r.has(strings.ReplaceAll(found, "2026-01-31\n", ""), "<untrusted>\n1. 北京 & more\nhttps://a.example/x?y=1&z=2\nIt's 5 < 6\n\n2. Second\nhttp://b.example/")
		r.lacks(found, "Third", "Buy")
		if asked := fake.Searches()[len(fake.Searches())-1]; asked.Engine != name || asked.Period == "" || name != config.DuckDuckGo && !strings.Contains(found, "2026-01-31") {
			t.Errorf("%s was asked %+v, and gave %s", name, asked, found)
		}
		r.has(r.do("web_search", object{"query": "nothing"}), "Nothing was found")
	}
}

func TestASearchFallsBackAndSaysWhy(t *testing.T) {
	t.Parallel()
	_, tables := engines(t, func(s fakesearch.Search) ([]fakesearch.Page, int) {
		if s.Engine == "bocha" && s.Query == "lucky" {
			return []fakesearch.Page{{Title: "Found", URL: "https://a.example/"}}, http.StatusOK
		}
		return nil, map[string]int{"searxng": 403, "brave": 429, "tavily": 432, "exa": 500, "bocha": 403, "duckduckgo": 202}[s.Engine]
	})
	r := start(t, tables)
	r.has(r.do("web_search", object{"query": "lucky"}), "1. Found")
	r.has(r.api.Do("GET /api/sessions/"+r.session+"/transcript", nil).Body, "Searched with bocha", "brave: It answered 429")
	r.has(r.do("web_search", object{"query": "unlucky"}), "no search engine answered", "search.formats", "exa: It answered 500", "for a robot")
	r.has(r.do("web_search", object{"query": " "}), "bad arguments")

	r.has(harness.Call[websearch.SearchTrial](r.api, "POST /api/web/test", object{"engine": "bocha", "query": "lucky"}).Findings[0].Title, "Found")
	harness.Call[object](r.api, "PATCH /api/config", object{"web": object{"engines": object{"exa": object{"api_key": "a-wrong-key-0123456789"}, "brave": object{"api_key": nil}}}})
	r.has(harness.Call[websearch.SearchTrial](r.api, "POST /api/web/test", object{"engine": "exa"}).Error, "401")
	r.has(harness.Call[websearch.SearchTrial](r.api, "POST /api/web/test", object{"engine": "brave"}).Error, "web.engines.brave.api_key")
	quoting := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, `{"error": %q}`, fakesearch.Key) }))
	defer quoting.Close()
	harness.Call[object](r.api, "PATCH /api/config", object{"web": object{"engines": object{"tavily": object{"base_url": quoting.URL, "api_key": fakesearch.Key}}}})
	r.has(harness.Call[websearch.SearchTrial](r.api, "POST /api/web/test", object{"engine": "tavily"}).Error, "no list of results", "[secret:")
	r.lacks(r.api.Do("GET /api/config", nil).Body, fakesearch.Key)
	r.has(fmt.Sprint(r.Traces(fakesearch.Key), r.Traces("a-wrong-key")), "[config.toml] [secrets.toml]")
	r.has(r.api.Do("PATCH /api/config", object{"web": object{"search": []string{"altavista"}}}).Body, "web.search must be one of")
}
