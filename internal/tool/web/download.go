package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"time"

	"golang.org/x/net/publicsuffix"

	"keel/internal/permission"
	"keel/internal/sandbox/proxy"
)

const (
	patience      = 45 * time.Second
	largest       = 32 << 20
	mostRedirects = 10
)

// A download is what a site answered.
type download struct {
	// from is where its redirects led.
	from        *url.URL
	status      int
	contentType string
	data        []byte
}

// A route judges every request, and connects to the very address that it judged.
type route struct {
	*proxy.Proxy
	// answered says that a site has, so that even an error may hold its words.
	answered bool
}

func newRoute(visit func(string, int, bool) error) *route {
	return &route{Proxy: Proxy(visit, func(proxy.Refusal) {})}
}

// Transport returns a route for one who is judged by visit, which is as [tool.Env.Visit].
func Transport(visit func(host string, port int, private bool) error) http.RoundTripper {
	return newRoute(visit)
}

func (r *route) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	if err := normalize(request.URL); err != nil {
		return nil, err
	}
	transport, err := r.Transport(request.Context(), request.URL.Scheme, request.URL.Hostname(), permission.Port(request.URL))
	if err != nil {
		return nil, Explain(err)
	}
	response, err := transport.RoundTrip(request)
	r.answered = r.answered || err == nil
	return response, err
}

func (r *route) get(ctx context.Context, page *url.URL) (download, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("it took over %s", patience))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, page.String(), nil)
	if err != nil {
		return download{}, err
	}
	request.Header = http.Header{"User-Agent": {"Mozilla/5.0 (compatible; keel)"}, "Accept": {"text/markdown, text/html;q=0.9, */*;q=0.8"}}
	// Some sites set a cookie and redirect to themselves. None is kept beyond that.
	jar, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // It never fails.
	client := http.Client{Transport: r, Jar: jar, CheckRedirect: func(next *http.Request, before []*http.Request) error {
		if next.Header.Del("Referer"); len(before) > mostRedirects {
			return fmt.Errorf("it redirects over %d times", mostRedirects)
		}
		return nil
	}}
	response, err := client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return download{}, fmt.Errorf("%.300s could not be fetched: %w", failed.URL, failed.Err)
	}
	defer response.Body.Close()
	d := download{response.Request.URL, response.StatusCode, response.Header.Get("Content-Type"), nil}
	if response.ContentLength <= largest {
		d.data, err = io.ReadAll(io.LimitReader(response.Body, largest+1))
	}
	if max(response.ContentLength, int64(len(d.data))) > largest {
		return d, fmt.Errorf("it is over the limit of %d MB", largest>>20)
	} else if err != nil {
		return d, fmt.Errorf("it broke off: %w", err)
	}
	return d, nil
}
