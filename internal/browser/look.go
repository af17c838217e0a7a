package browser

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"keel/internal/permission"
	"keel/internal/tool"
	"keel/internal/tool/web"
)

type lookArgs struct {
	viewing
	At    string `json:"at,omitempty" enum:"snapshot,screenshot,full_screenshot,console,network" doc:"Default: snapshot"`
	Page  int    `json:"page,omitempty" minimum:"0" doc:"Which part of a long snapshot"`
	Until string `json:"until,omitempty" doc:"First wait up to 30 s for this text to show"`
}

func (lookArgs) Targets() []permission.Target { return nil }

func (p *Pool) look(ctx context.Context, env tool.Env, a lookArgs) (tool.Result, error) {
	var images [][]byte
	result, err := p.result(ctx, env, nil, func(w *window) (string, error) {
		t, err := w.tab(ctx)
		if err != nil {
			return "", err
		}
		if a.Until != "" && !t.await(ctx, a.Until) {
			w.note("The text that you waited for has not shown.")
		}
		switch a.At {
		case "console", "network":
			return tool.Lines(t.heading(), t.log(a.At)), nil
		case "screenshot", "full_screenshot":
			picture, err := t.screenshot(ctx, a.At == "full_screenshot")
			if err != nil {
				return strings.Join(t.news(), "\n"), err
			}
			images = append(images, picture)
			path, err := w.keep("screenshot.jpg", func(path string) error { return os.WriteFile(path, picture, 0o600) })
			return fmt.Sprintf("%s\nThe screenshot is also in %s", t.heading(), path), err
		}
		return w.describe(ctx, func(_, now view) (string, error) { return web.Part(now.text(), a.Page) })
	})
	result.Images = images
	return result, err
}

// await reports whether a text shows in time.
func (t *tab) await(ctx context.Context, text string) bool {
	const pause = 250 * time.Millisecond
	for deadline := time.Now().Add(actionPatience); ctx.Err() == nil && time.Now().Before(deadline); time.Sleep(pause) {
		if now, err := t.look(ctx); err == errDialog || strings.Contains(strings.ToLower(now.text()), strings.ToLower(text)) { //nolint:errorlint // It is never wrapped.
			return err == nil
		}
	}
	return false
}

func (t *tab) log(which string) string {
	t.window.mu.Lock()
	defer t.window.mu.Unlock()
	lines := t.network
	if which == "console" {
		lines, t.errors = t.console, 0
	}
	return cmp.Or(strings.Join(lines, "\n"), "The log is empty.")
}

func (t *tab) screenshot(ctx context.Context, full bool) (picture []byte, err error) {
	const longest = 7000 // Providers refuse a picture of over 8,000 pixels a side.
	err = t.do(ctx, func(ctx context.Context) error {
		params := page.CaptureScreenshotParams{Format: page.CaptureScreenshotFormatJpeg, Quality: new(int64(80))}
		if full {
			metrics, err := cdp.Call(ctx, t.session, page.GetLayoutMetrics, cdp.Empty{})
			if err != nil {
				return err
			}
			size := metrics.CSSContentSize
			params.CaptureBeyondViewport, params.Clip = new(true), &page.Viewport{Width: min(size.Width, longest), Height: min(size.Height, longest), Scale: 1}
		}
		taken, err := cdp.Call(ctx, t.session, page.CaptureScreenshot, params)
		picture = taken.Data
		return err
	})
	return picture, err
}
