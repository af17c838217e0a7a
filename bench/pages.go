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

const whenShown = `new Promise((resolve, reject) => {
	setTimeout(() => reject(new Error("it shows " + document.body.innerText.slice(-300))), 20_000);
	const look = () => document.body.innerText.includes(%q) ? resolve(performance.now()) : requestAnimationFrame(look);
	look();
})`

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
		shown, err := chromedp.Run(tab, chromedp.Evaluate[float64](fmt.Sprintf(whenShown, want), chromedp.EvalAwaitPromise))
		return time.Duration(shown * float64(time.Millisecond)), err
	}, func() { closeTab(); free() }
}
