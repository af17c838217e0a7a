package websearch

import (
	"bytes"
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-shiori/dom"
	"golang.org/x/net/html"

	"keel/internal/lang"
)

// askDuckDuckGo fills in the form of its page for browsers without scripts, as it has no API.
func askDuckDuckGo(base, _ string, q Query) (*http.Request, error) {
	form := url.Values{"q": {q.Text}, "b": {""}}
	if q.Within != "" {
		form.Set("df", q.Within[:1])
	}
	request, err := http.NewRequest(http.MethodPost, base+"/html/", strings.NewReader(form.Encode()))
	if err == nil {
		request.Header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Referer": {base + "/"}}
	}
	return request, err
}

func readDuckDuckGo(reply []byte) (all []Finding, _ error) {
	page, err := html.Parse(bytes.NewReader(reply))
	if err != nil {
		return nil, err
	}
	for _, result := range dom.QuerySelectorAll(page, ".result:not(.result--ad)") {
		link, snippet := dom.QuerySelector(result, "a.result__a"), dom.QuerySelector(result, ".result__snippet")
		if link == nil {
			continue
		}
		f := Finding{Title: dom.TextContent(link), URL: dom.GetAttribute(link, "href")}
		if detour, err := url.Parse(f.URL); err == nil && detour.Path == "/l/" {
			f.URL = cmp.Or(detour.Query().Get("uddg"), f.URL)
		}
		if snippet != nil {
			f.Snippet = dom.TextContent(snippet)
		}
		all = append(all, f)
	}
	if len(all) == 0 && dom.QuerySelector(page, ".no-results, .result--no-result") == nil {
		return nil, lang.Errorf("it is a check for robots, or the page has changed")
	}
	return all, nil
}
