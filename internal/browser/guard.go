package browser

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"keel/internal/permission"
	"keel/internal/tool/web"
)

// The user's own browser does not go through Keel's proxy. So each of its requests is
// held until its host has been judged, and what it has open already is judged before it is shown.

// mayShow reports why the model may not see a page that is open, if it may not.
func (w *window) mayShow(ctx context.Context, address string) error {
	page, err := url.Parse(address)
	switch {
	case !w.attached || slices.Contains([]string{"", "about:blank", "about:srcdoc", "chrome-error://chromewebdata/"}, address):
		return nil
	case err != nil || page.Scheme != "http" && page.Scheme != "https":
		return fmt.Errorf("the tab shows no web page, so it is closed to you")
	}
	return web.Explain(w.proxy.Check(ctx, page.Hostname(), permission.Port(page)))
}

// guard has the requests of a tab or a frame judged, until ctx ends.
func (w *window) guard(ctx context.Context, session *chromedp.Target) error {
	if !w.attached {
		return nil
	}
	held := cdp.Events(ctx, session, fetch.RequestPaused)
	go func() {
		for request, err := range held {
			if err == nil {
				go w.release(ctx, session, request)
			}
		}
	}()
	_, err := cdp.Call(ctx, session, fetch.Enable, fetch.EnableParams{})
	return err
}

// release ignores errors, which mean that the request is gone.
func (w *window) release(ctx context.Context, session *chromedp.Target, held fetch.EventRequestPaused) {
	if err := w.mayShow(ctx, held.Request.URL); err != nil {
		w.note("A connection was " + err.Error())
		_, _ = cdp.Call(ctx, session, fetch.FailRequest, fetch.FailRequestParams{RequestID: held.RequestID, ErrorReason: network.ErrorReasonBlockedByClient})
		return
	}
	_, _ = cdp.Call(ctx, session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: held.RequestID})
}
