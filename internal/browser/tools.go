package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"keel/internal/permission"
	"keel/internal/tool"
	"keel/internal/tool/web"
)

// Group returns the browser's tools. None is [tool.ReadOnly], as they must run in their order.
func (p *Pool) Group() tool.Group {
	return tool.Fixed("browser", "use sites: sign in, click, download",
		tool.NewLooking("browser_open", "Open a page in Chromium, and get a snapshot: its text, with elements as [NUMBER role name]. Just to read, web_fetch is cheaper.",
			tool.Other, p.lookBeforeOpening, p.open),
		tool.NewLooking("browser_act", "Do something on the current page, and learn what changed. accept and dismiss answer a dialog. A download is saved, and you get its path.",
			tool.Other, p.lookBeforeActing, p.act),
		tool.New("browser_look", "See the current page again, or its logs.", tool.Other, p.look),
		tool.NewLooking("browser_tabs", "Move between tabs and through history. attach joins the user's own browser in place of yours, if they ask for that. quit leaves either.",
			tool.Other, p.lookBeforeMoving, p.move),
	)
}

// result is [Pool.use] for work that has something to tell. Even its errors may hold a page's words.
func (p *Pool) result(ctx context.Context, env tool.Env, start launcher, do func(*window) (string, error)) (result tool.Result, err error) {
	err = p.use(ctx, env, start, func(w *window) (err error) {
		result.Untrusted = true
		result.Text, err = do(w)
		return err
	})
	return result, err
}

// viewing are the arguments of a call that changes nothing on any site.
type viewing struct{}

func (viewing) OnlyReads() bool { return true }

type openArgs struct {
	viewing
	web.Address
	NewTab bool `json:"new_tab,omitempty"`
}

func (p *Pool) lookBeforeOpening(ctx context.Context, env tool.Env, a openArgs) ([]permission.Target, error) {
	address, err := a.Parse()
	if err != nil {
		return nil, err
	}
	return p.Trail.Targets(ctx, env, address)
}

func (p *Pool) open(ctx context.Context, env tool.Env, a openArgs) (tool.Result, error) {
	address, _ := a.Parse() // It has been looked at.
	return p.result(ctx, env, p.launch, func(w *window) (string, error) {
		if a.Private {
			w.trust(env)
		}
		if err := cmp.Or(web.Explain(w.proxy.Check(ctx, address.Hostname(), permission.Port(address))), w.syncTabs(ctx)); err != nil {
			return "", err
		}
		if a.NewTab || w.current == nil || w.mayShow(ctx, w.current.URL) != nil {
			if err := w.newTab(ctx); err != nil {
				return "", err
			}
		}
		return w.navigate(ctx, func(ctx context.Context, t *tab) error {
			went, err := cdp.Call(ctx, t.session, page.Navigate, page.NavigateParams{URL: address.String()})
			answered := []string{"", "net::ERR_HTTP_RESPONSE_CODE_FAILURE", "net::ERR_INVALID_AUTH_CREDENTIALS"} // The report has the status.
			if err == nil && !went.IsDownload && !slices.Contains(answered, went.ErrorText) {
				return fmt.Errorf("the page could not be opened: %s", went.ErrorText)
			}
			return err
		})
	})
}

// navigate takes the current tab somewhere, and reports.
func (w *window) navigate(ctx context.Context, leave func(context.Context, *tab) error) (string, error) {
	t, err := w.tab(ctx)
	if err != nil {
		return "", err
	}
	if err = t.do(ctx, func(ctx context.Context) error { return leave(ctx, t) }); err != nil && !errors.Is(err, errDialog) {
		_, _ = cdp.Call(ctx, t.session, page.StopLoading, cdp.Empty{}) // Or it might arrive in the middle of a later action.
		return w.takeNotes(), err
	}
	t.settle(ctx)
	return w.report(ctx)
}

type moveArgs struct {
	viewing
	Action string `json:"action" enum:"list,switch,close,back,forward,attach,quit"`
	Tab    int    `json:"tab,omitempty" minimum:"0" doc:"Default: the current one"`
}

func (moveArgs) Targets() []permission.Target { return nil }

func (p *Pool) lookBeforeMoving(ctx context.Context, env tool.Env, a moveArgs) (targets []permission.Target, err error) {
	switch {
	case a.Action == "attach" && env.Created.Guest:
		return nil, errors.New("the owner's own browser is not for guests")
	case a.Action == "attach":
		return []permission.Target{permission.Attach.Of(p.Config.Config().Browser.AttachURL())}, nil
	case a.Action == "close":
		err = p.use(ctx, env, nil, func(w *window) error {
			t, err := w.numbered(a.Tab)
			if err == nil && w.attached { // It may hold the user's unsaved work.
				targets, err = []permission.Target{permission.Act.Of(t.URL)}, w.mayShow(ctx, t.URL)
			}
			return err
		})
	}
	return targets, err
}

func (p *Pool) move(ctx context.Context, env tool.Env, a moveArgs) (tool.Result, error) {
	var start launcher
	switch a.Action {
	case "quit":
		p.Forget(env.Session)
		return tool.Result{Text: "The browser is closed."}, nil
	case "attach":
		p.Forget(env.Session)
		start = p.attach
	}
	return p.result(ctx, env, start, func(w *window) (string, error) {
		if err := w.syncTabs(ctx); err != nil || a.Action == "list" || a.Action == "attach" {
			return w.listTabs(ctx), err
		}
		t, err := w.numbered(a.Tab)
		if err != nil {
			return w.listTabs(ctx), err
		}
		if a.Action == "close" {
			return w.closeTab(ctx, t)
		}
		if w.current = t; a.Action == "switch" {
			return w.describe(ctx, func(_, now view) (string, error) { return web.Part(now.text(), 1) })
		}
		return w.navigate(ctx, func(ctx context.Context, t *tab) error {
			return t.step(ctx, map[string]int64{"back": -1, "forward": 1}[a.Action])
		})
	})
}

func (w *window) closeTab(ctx context.Context, t *tab) (string, error) {
	if len(w.tabs) == 1 { // A browser may end with its last tab.
		if err := w.newTab(ctx); err != nil {
			return "", err
		}
	}
	if _, err := send(ctx, w, target.CloseTarget, target.CloseTargetParams{TargetID: t.TargetID}); err != nil {
		return "", err
	}
	w.closed = append(w.closed, t.TargetID)
	err := w.syncTabs(ctx)
	return tool.Lines(w.takeNotes(), w.listTabs(ctx)), err
}

// step moves through the tab's history.
func (t *tab) step(ctx context.Context, by int64) error {
	history, err := cdp.Call(ctx, t.session, page.GetNavigationHistory, cdp.Empty{})
	if err != nil {
		return err
	}
	to := history.CurrentIndex + by
	if to < 0 || to >= int64(len(history.Entries)) {
		return errors.New("the tab's history goes no further that way")
	}
	_, err = cdp.Call(ctx, t.session, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: history.Entries[to].ID})
	return err
}
