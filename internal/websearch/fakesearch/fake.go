// Package fakesearch stands in for the six search engines. It is built from their
// documentation, shares no code with Keel's clients, and refuses what they would.
package fakesearch

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Key is the one that every engine takes.
const Key = "fake-search-key-0123456789"

// A Page is one that is found.
type Page struct{ Title, URL, Snippet string }

// A Search is one that an engine has answered.
type Search struct {
	Engine, Query string
	// Period is in the engine's own words.
	Period string
}

// A Server has each engine below a path of its name. All pages are dated 31 January 2026.
type Server struct {
	// Find returns what an engine finds. A status other than 200 makes it refuse.
	Find func(Search) (pages []Page, status int)

	mu       sync.Mutex
	searches []Search
}

// Searches returns those so far.
func (s *Server) Searches() []Search {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.searches)
}

type object = map[string]any

// A form is what one engine takes.
type form struct {
	route string
	// header must have credential.
	header, credential   string
	query, count, period string
	periods, others      []string
	reply                func([]Page) any
}

func forms() map[string]form {
	each := func(pages []Page, entry func(Page) object) []object {
		all := []object{}
		for _, p := range pages {
			all = append(all, entry(p))
		}
		return all
	}
	spans := []string{"day", "week", "month", "year"}
	return map[string]form{
		"duckduckgo": {"POST /html/", "Content-Type", "application/x-www-form-urlencoded", "q", "", "df", []string{"d", "w", "m", "y"}, []string{"b", "kl"}, duckPage},
		"searxng": {"GET /search", "", "", "q", "", "time_range", spans, []string{"format"}, func(pages []Page) any {
			return object{"unresponsive_engines": []any{}, "results": each(pages, func(p Page) object {
				return object{"title": p.Title, "url": p.URL, "content": p.Snippet, "publishedDate": "2026-01-31T00:00:00", "score": 1.5}
			})}
		}},
		"brave": {"GET /res/v1/web/search", "X-Subscription-Token", Key, "q", "count", "freshness", []string{"pd", "pw", "pm", "py"}, []string{"result_filter", "text_decorations"}, func(pages []Page) any {
			if len(pages) == 0 {
				return object{"type": "search"}
			}
			return object{"type": "search", "web": object{"results": each(pages, func(p Page) object {
				return object{"title": p.Title, "url": p.URL, "description": html.EscapeString(p.Snippet), "age": "3 days ago", "page_age": "2026-01-31T09:00:00"}
			})}}
		}},
		"tavily": {"POST /search", "Authorization", "Bearer " + Key, "query", "max_results", "time_range", spans, nil, func(pages []Page) any {
			return object{"answer": nil, "results": each(pages, func(p Page) object {
				return object{"title": p.Title, "url": p.URL, "content": p.Snippet, "raw_content": nil, "published_date": "2026-01-31"}
			})}
		}},
		"exa": {"POST /search", "X-Api-Key", Key, "query", "numResults", "startPublishedDate", nil, []string{"contents"}, func(pages []Page) any {
			return object{"results": each(pages, func(p Page) object {
				return object{"title": p.Title, "url": p.URL, "highlights": []string{p.Snippet}, "publishedDate": "2026-01-31T00:00:00.000Z", "author": nil}
			})}
		}},
		"bocha": {"POST /v1/web-search", "Authorization", "Bearer " + Key, "query", "count", "freshness", []string{"noLimit", "oneDay", "oneWeek", "oneMonth", "oneYear"}, []string{"summary"}, func(pages []Page) any {
			return object{"code": 200, "msg": nil, "data": object{"webPages": object{"value": each(pages, func(p Page) object {
				return object{"name": p.Title, "url": p.URL, "snippet": "…", "summary": p.Snippet, "datePublished": "2026-01-31T08:00:00+08:00"}
			})}}}
		}},
	}
}

// duckPage has an advertisement first, and links by way of DuckDuckGo itself.
func duckPage(pages []Page) any {
	var page strings.Builder
	page.WriteString(`<div class="result result--ad"><a class="result__a" href="https://duckduckgo.com/y.js?ad=1">Buy</a></div>`)
	for _, p := range pages {
		fmt.Fprintf(&page, `<div class="result web-result"><h2 class="result__title"><a class="result__a" href="//duckduckgo.com/l/?uddg=%s&amp;rut=1">%s</a></h2><a class="result__snippet"><b>%s</b></a></div>`,
			url.QueryEscape(p.URL), html.EscapeString(p.Title), html.EscapeString(p.Snippet))
	}
	if len(pages) == 0 {
		page.WriteString(`<div class="no-results">No results.</div>`)
	}
	return page.String()
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name, path, _ := strings.Cut(r.URL.Path[1:], "/")
	f := forms()[name]
	fields, status := f.check(r, r.Method+" /"+path)
	var pages []Page
	if status == http.StatusOK {
		search := Search{name, fields[f.query], fields[f.period]}
		s.mu.Lock()
		s.searches = append(s.searches, search)
		s.mu.Unlock()
		pages, status = s.Find(search)
	}
	if w.WriteHeader(status); status != http.StatusOK {
		_ = json.NewEncoder(w).Encode(object{"error": http.StatusText(status) + " for " + r.Header.Get(f.header)}) // Some do quote the key.
	} else if page, ok := f.reply(pages).(string); ok {
		fmt.Fprint(w, page)
	} else {
		_ = json.NewEncoder(w).Encode(f.reply(pages))
	}
}

func (f form) check(r *http.Request, route string) (fields map[string]string, status int) {
	fields = map[string]string{}
	var body object
	_ = r.ParseForm()
	for name := range r.Form {
		fields[name] = r.Form.Get(name)
	}
	if r.Header.Get("Content-Type") == "application/json" && json.NewDecoder(r.Body).Decode(&body) == nil {
		for name, value := range body {
			fields[name] = fmt.Sprint(value)
		}
	}
	count, _ := strconv.Atoi(fields[f.count])
	_, undated := time.Parse(time.RFC3339, fields[f.period])
	switch period, limited := fields[f.period]; {
	case route != f.route:
		return nil, http.StatusNotFound
	case r.Header.Get(f.header) != f.credential:
		return nil, http.StatusUnauthorized
	case fields[f.query] == "", f.count != "" && (count < 1 || count > 20), slices.Contains(f.others, "format") && fields["format"] != "json",
		limited && !slices.Contains(f.periods, period) && (f.periods != nil || undated != nil):
		return nil, http.StatusBadRequest
	}
	for name := range fields {
		if !slices.Contains(append(f.others, f.query, f.count, f.period), name) {
			return nil, http.StatusBadRequest
		}
	}
	return fields, http.StatusOK
}
