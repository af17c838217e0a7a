package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

var (
	errDialog  = errors.New("a dialog is open")
	errCrashed = errors.New("the page has crashed. Close its tab")
	errFrozen  = errors.New("the page does not respond. If that lasts, close its tab")
	// errUnentered is for a new tab. Chromium lets nobody answer a dialog that came before they listened.
	errUnentered = errors.New("the tab does not respond, perhaps since it began with a dialog. Close it, and open its address with browser_open")
)

// A tab is one of a window's pages.
type tab struct {
	target.Info
	window *window
	number int
	// session is nil until it has been entered.
	session *chromedp.Target
	// seen is the page as the model was last told of it.
	seen view

	// The window's mu guards the rest.

	// apart has the sessions of frames that run in another process.
	apart   map[cdp.FrameID]*chromedp.Target
	loading bool
	// stirred is when it last began or ended a request.
	stirred  time.Time
	requests map[network.RequestID]request
	// status is the one that its document came with.
	status int64
	// errors counts those in its console that have not been mentioned.
	errors           int
	console, network logbook
	dialog           *page.EventJavascriptDialogOpening
	// interrupt ends the command that a dialog or a crash would hold up.
	interrupt context.CancelCauseFunc
}

type request struct {
	line  string
	began time.Time
}

// A logbook keeps the latest lines.
type logbook []string

func (l *logbook) add(format string, args ...any) {
	const most = 200
	*l = append((*l)[max(0, len(*l)+1-most):], fmt.Sprintf("%.500s", fmt.Sprintf(format, args...)))
}

func (t *tab) heading() string {
	return fmt.Sprintf("Tab %d: %.200s · %.2000s", t.number, t.Title, t.URL)
}

// enter makes the tab ready for commands, and brings it to the front, as one behind draws nothing.
func (t *tab) enter(ctx context.Context) error {
	if _, err := send(ctx, t.window, target.ActivateTarget, target.ActivateTargetParams{TargetID: t.TargetID}); err != nil || t.session != nil {
		return err
	}
	t.apart, t.requests, t.interrupt = map[cdp.FrameID]*chromedp.Target{}, map[network.RequestID]request{}, func(error) {}
	main := cdp.FrameID(t.TargetID)
	life, leave := chromedp.NewContext(t.window.ctx, chromedp.WithTargetID(t.TargetID), chromedp.WithDetachOnCancel(),
		chromedp.WithListener(func(event any) { t.hear(main, event) }), chromedp.WithChildTargets(t.adopt))
	ctx, cancel := context.WithTimeoutCause(ctx, actionPatience, errUnentered)
	defer cancel()
	defer context.AfterFunc(ctx, leave)()
	if err := chromedp.Do(life); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	if err := t.window.guard(life, chromedp.FromContext(life).Target); err != nil {
		return err
	}
	t.session = chromedp.FromContext(life).Target
	return nil
}

func (t *tab) adopt(ctx context.Context, session *chromedp.Target, info *target.Info) error {
	if info.Type != "iframe" {
		return nil
	}
	t.window.mu.Lock()
	t.apart[cdp.FrameID(info.TargetID)] = session
	t.window.mu.Unlock()
	context.AfterFunc(ctx, func() {
		t.window.mu.Lock()
		defer t.window.mu.Unlock()
		if t.apart[cdp.FrameID(info.TargetID)] == session {
			delete(t.apart, cdp.FrameID(info.TargetID))
		}
	})
	return t.window.guard(ctx, session)
}

func (t *tab) hear(main cdp.FrameID, event any) {
	t.window.mu.Lock()
	defer t.window.mu.Unlock()
	switch e := event.(type) {
	case *page.EventFrameStartedLoading:
		t.loading = t.loading || e.FrameID == main
	case *page.EventFrameStoppedLoading:
		t.loading, t.stirred = t.loading && e.FrameID != main, time.Now()
	case *page.EventJavascriptDialogOpening:
		t.dialog = e
		t.interrupt(errDialog)
	case *page.EventJavascriptDialogClosed:
		t.dialog = nil
	case *inspector.EventTargetCrashed:
		t.interrupt(errCrashed)
	case *network.EventRequestWillBeSent:
		if r := e.RedirectResponse; r != nil {
			t.network.add("%d %s", r.Status, t.requests[e.RequestID].line)
		}
		if !strings.HasPrefix(e.Request.URL, "data:") {
			t.requests[e.RequestID], t.stirred = request{e.Request.Method + " " + e.Request.URL, time.Now()}, time.Now()
		}
	case *network.EventResponseReceived:
		if r, known := t.requests[e.RequestID]; known {
			t.network.add("%d %s (%s)", e.Response.Status, r.line, e.Response.MimeType)
		}
		if e.Type == network.ResourceTypeDocument && e.FrameID == main {
			t.status = e.Response.Status
		}
	case *network.EventLoadingFailed:
		t.network.add("failed %s: %s", t.requests[e.RequestID].line, e.ErrorText)
		t.ended(e.RequestID)
	case *network.EventLoadingFinished:
		t.ended(e.RequestID)
	default:
		t.hearConsole(event)
	}
}

func (t *tab) ended(id network.RequestID) {
	delete(t.requests, id)
	t.stirred = time.Now()
}

func (t *tab) hearConsole(event any) {
	level, text := "error", ""
	switch e := event.(type) {
	case *runtime.EventConsoleAPICalled:
		words := make([]string, len(e.Args))
		for i, arg := range e.Args {
			words[i] = inWords(arg)
		}
		level, text = string(e.Type), strings.Join(words, " ")
	case *runtime.EventExceptionThrown:
		text = thrown(e.ExceptionDetails).Error()
	case *log.EventEntryAdded:
		if strings.HasSuffix(e.Entry.URL, "/favicon.ico") {
			return
		}
		level, text = string(e.Entry.Level), strings.TrimSpace(e.Entry.Text+" "+e.Entry.URL)
	default:
		return
	}
	if t.console.add("%s: %s", level, text); level == "error" {
		t.errors++
	}
}

// do runs commands that the page must answer. A dialog or a crash ends them at once.
func (t *tab) do(ctx context.Context, commands func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, actionPatience, errFrozen)
	defer cancel()
	ctx, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)
	t.window.mu.Lock()
	if t.interrupt = interrupt; t.dialog != nil {
		interrupt(errDialog)
	}
	t.window.mu.Unlock()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err := commands(ctx); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return nil
}

// settle waits until the page has done what an action set off, as far as its traffic tells, or for as long as is sensible.
func (t *tab) settle(ctx context.Context) {
	const quiet, forRequests, forLoading, forDownloads = 150 * time.Millisecond, 3 * time.Second, 10 * time.Second, time.Minute
	began := time.Now()
	busy := func() bool {
		t.window.mu.Lock()
		defer t.window.mu.Unlock()
		waited, pending := time.Since(began), time.Since(t.stirred) < quiet
		for _, r := range t.requests {
			pending = pending || time.Since(r.began) < forRequests // An older one may be a stream.
		}
		return t.dialog == nil && (waited < quiet || pending && waited < forRequests || t.loading && waited < forLoading ||
			len(t.window.downloads.running) > 0 && waited < forDownloads)
	}
	for ctx.Err() == nil && t.window.ctx.Err() == nil && busy() {
		time.Sleep(quiet / 10)
	}
}

// news returns what has happened besides changes of the page, and has not been told.
func (t *tab) news() (lines []string) {
	t.window.mu.Lock()
	defer t.window.mu.Unlock()
	if t.loading && t.dialog == nil {
		lines = append(lines, "The page is still loading.")
	}
	if t.status >= 400 {
		lines = append(lines, fmt.Sprintf("The site answered with the status %d.", t.status))
	}
	if t.errors > 0 {
		lines = append(lines, fmt.Sprintf("New errors in the console: %d.", t.errors))
	}
	for _, d := range t.window.downloads.running {
		lines = append(lines, "Still downloading "+d.name)
	}
	if d := t.dialog; d != nil {
		lines = append(lines, fmt.Sprintf("A dialog (%s) is open: %.1000q. The page waits until you accept or dismiss it.", d.Type, d.Message))
	}
	t.errors, t.status = 0, 0
	return lines
}
