//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

// browse starts Chromium. open times a page by the browser's own clock, from navigation until it shows a text.
func browse(ctx context.Context, chromium string) (open func(context.Context, *household, string, string) (time.Duration, error), quit func()) {
	allocator, free := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium), chromedp.WindowSize(1280, 900), chromedp.Flag("no-sandbox", os.Geteuid() == 0))...)
	tab, closeTab := chromedp.NewContext(allocator)
	return func(_ context.Context, h *household, path, want string) (time.Duration, error) {
		_, err := chromedp.Call(tab, network.SetExtraHTTPHeaders, network.SetExtraHTTPHeadersParams{Headers: network.Headers{"Authorization": "Bearer " + token}})
		if err == nil {
			err = chromedp.Do(tab, chromedp.Navigate("about:blank"), chromedp.Navigate(h.url(path)))
		}
		if err != nil {
			return 0, err
		}
		shown, err := chromedp.Run(tab, chromedp.Poll[float64](fmt.Sprintf("document.body.innerText.includes(%q) && performance.now()", want)))
		return time.Duration(shown * float64(time.Millisecond)), err
	}, func() { closeTab(); free() }
}
