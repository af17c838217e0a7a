package websearch

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"keel/internal/lang"
	"keel/internal/snip"
)

// An engine is one service's way of being asked, and of answering.
type engine struct {
	home    string
	request func(base, key string, q Query) (*http.Request, error)
	read    func(reply []byte) ([]Finding, error)
	// hints explain the statuses that mean something particular to it.
	hints map[int]string
}

func engineNamed(name string) engine {
	switch name {
	case "searxng":
		return engine{"", askSearXNG, readResults, map[int]string{http.StatusForbidden: lang.T("Add json to search.formats in its settings.yml.")}}
	case "brave":
		return engine{"https://api.search.brave.com", askBrave, readBrave, nil}
	case "tavily":
		return engine{"https://api.tavily.com", askTavily, readResults, nil}
	case "exa":
		return engine{"https://api.exa.ai", askExa, readResults, nil}
	case "bocha":
		return engine{"https://api.bochaai.com", askBocha, readBocha, nil}
	}
	return engine{"https://html.duckduckgo.com", askDuckDuckGo, readDuckDuckGo, map[int]string{http.StatusAccepted: lang.T("It takes Keel for a robot, as it does after many searches.")}}
}

// explain says what a refusal means. A service's own words say it best, unless they are a page.
func (e engine) explain(response *http.Response, reply []byte) string {
	if hint := e.hints[response.StatusCode]; hint != "" || !json.Valid(reply) {
		return hint
	}
	return snip.Brief(string(reply), 300)
}

type object = map[string]any

func get(address string, query url.Values) (*http.Request, error) {
	return http.NewRequest(http.MethodGet, address+"?"+query.Encode(), nil)
}

func post(address, header, credential string, body object) (*http.Request, error) {
	encoded, _ := json.Marshal(body) // It holds only texts and numbers.
	request, err := http.NewRequest(http.MethodPost, address, bytes.NewReader(encoded))
	if err == nil {
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set(header, credential)
	}
	return request, err
}

func askSearXNG(base, _ string, q Query) (*http.Request, error) {
	query := url.Values{"q": {q.Text}, "format": {"json"}}
	if q.Within != "" {
		query.Set("time_range", q.Within)
	}
	return get(strings.TrimSuffix(base, "/search")+"/search", query)
}

func askBrave(base, key string, q Query) (*http.Request, error) {
	query := url.Values{"q": {q.Text}, "count": {strconv.Itoa(q.Count)}, "result_filter": {"web"}, "text_decorations": {"false"}}
	if q.Within != "" {
		query.Set("freshness", "p"+q.Within[:1])
	}
	request, err := get(base+"/res/v1/web/search", query)
	if err == nil {
		request.Header = http.Header{"Accept": {"application/json"}, "X-Subscription-Token": {key}}
	}
	return request, err
}

func askTavily(base, key string, q Query) (*http.Request, error) {
	body := object{"query": q.Text, "max_results": q.Count}
	if q.Within != "" {
		body["time_range"] = q.Within
	}
	return post(base+"/search", "Authorization", "Bearer "+key, body)
}

func askExa(base, key string, q Query) (*http.Request, error) {
	body := object{"query": q.Text, "numResults": q.Count, "contents": object{"highlights": object{"maxCharacters": 400}}}
	if days := map[string]int{"day": 1, "week": 7, "month": 31, "year": 365}[q.Within]; days > 0 {
		body["startPublishedDate"] = time.Now().UTC().AddDate(0, 0, -days).Format(time.RFC3339)
	}
	return post(base+"/search", "X-Api-Key", key, body)
}

func askBocha(base, key string, q Query) (*http.Request, error) {
	freshness := map[string]string{"": "noLimit", "day": "oneDay", "week": "oneWeek", "month": "oneMonth", "year": "oneYear"}[q.Within]
	return post(base+"/v1/web-search", "Authorization", "Bearer "+key, object{"query": q.Text, "count": q.Count, "freshness": freshness, "summary": true})
}

// A result has every service's names for the parts of a [Finding].
type result struct {
	URL, Title, Name                       string
	Content, Description, Summary, Snippet string
	Highlights                             []string
	PublishedDate, DatePublished           string
	Published                              string `json:"published_date"`
	PageAge                                string `json:"page_age"`
}

func findingsOf(results []result) (all []Finding) {
	for _, r := range results {
		snippet := cmp.Or(r.Content, r.Description, r.Summary, r.Snippet, strings.Join(r.Highlights, " … "))
		all = append(all, Finding{cmp.Or(r.Title, r.Name), r.URL, snippet, cmp.Or(r.PublishedDate, r.DatePublished, r.Published, r.PageAge)})
	}
	return all
}

func readResults(reply []byte) ([]Finding, error) {
	var r struct {
		Results      []result
		Unresponsive [][]string `json:"unresponsive_engines"` // SearXNG's own sources, each with its fault.
	}
	switch err := json.Unmarshal(reply, &r); {
	case err != nil:
		return nil, err
	case r.Results == nil || len(r.Results) == 0 && len(r.Unresponsive) > 0:
		return nil, errors.New(snip.Brief(string(reply), 300))
	}
	return findingsOf(r.Results), nil
}

func readBrave(reply []byte) ([]Finding, error) {
	var r struct{ Web struct{ Results []result } } // With nothing found, there is no "web".
	err := json.Unmarshal(reply, &r)
	all := findingsOf(r.Web.Results)
	for i, f := range all {
		all[i].Title, all[i].Snippet = html.UnescapeString(f.Title), html.UnescapeString(f.Snippet)
	}
	return all, err
}

func readBocha(reply []byte) ([]Finding, error) {
	var r struct {
		Code json.Number
		Msg  string
		Data struct{ WebPages struct{ Value []result } }
	}
	err := json.Unmarshal(reply, &r)
	if err == nil && r.Code != "200" {
		err = fmt.Errorf("%s %s", r.Code, snip.Brief(r.Msg, 300))
	}
	return findingsOf(r.Data.WebPages.Value), err
}
