package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/tool"
)

// actionPatience is how long a page has to answer.
const actionPatience = 30 * time.Second

type actArgs struct {
	Action  string   `json:"action" enum:"click,double_click,hover,type,select,press,scroll,upload,accept,dismiss,reload,evaluate"`
	Element int      `json:"element,omitempty" minimum:"0" doc:"Its number in the snapshot"`
	Text    string   `json:"text,omitempty" maxLength:"100000" doc:"type: replaces the content. select: an option on each line. press: a key, such as Enter. scroll: up, down, top or bottom. accept: a prompt's answer. evaluate: JavaScript. click without element: the exact text to click"`
	Secret  string   `json:"secret,omitempty" doc:"type: the name of a stored secret to enter in place of text"`
	Submit  bool     `json:"submit,omitempty" doc:"type: then press Enter"`
	Paths   []string `json:"paths,omitempty" maxItems:"20" doc:"upload: the files, for the element that opens the chooser"`
}

func (a actArgs) Targets() (targets []permission.Target) {
	for _, path := range a.Paths {
		targets = append(targets, permission.Read.Of(path))
	}
	if a.Secret != "" {
		targets = append(targets, permission.Secret.Of(a.Secret))
	}
	return targets
}

// OnlyReads spares an action that sends nothing the approvals of one that does.
func (a actArgs) OnlyReads() bool { return a.Action == "scroll" || a.Action == "hover" }

func (a actArgs) answersDialog() bool { return a.Action == "accept" || a.Action == "dismiss" }

// An act is an action that has found what it is done to.
type act struct {
	actArgs
	tab *tab
	// on is the element, or else the page's top one.
	on      element
	targets []permission.Target
}

// aim finds what an action is done to, and what it then needs.
func (p *Pool) aim(ctx context.Context, env tool.Env, w *window, args actArgs) (a act, err error) {
	a.actArgs = args
	if a.tab, err = w.tab(ctx); err != nil {
		return a, err
	}
	if a.answersDialog() {
		address, _, _ := strings.Cut(a.tab.URL, "?")
		a.on.frame = &frame{address: address}
		return a, p.judge(ctx, env, &a)
	}
	err = a.tab.do(ctx, func(ctx context.Context) (err error) {
		switch {
		case slices.Contains([]string{"click", "double_click", "hover"}, a.Action):
			a.on, err = a.tab.find(ctx, a.Element, a.Text)
		case a.Element != 0 && a.Action != "evaluate" && a.Action != "reload" || slices.Contains([]string{"type", "select", "upload"}, a.Action):
			a.on, err = a.tab.find(ctx, a.Element, "")
		default:
			a.on, err = a.tab.top(ctx)
		}
		if err != nil {
			return err
		}
		return p.judge(ctx, env, &a)
	})
	if errors.Is(err, errDialog) {
		err = errors.New(strings.Join(a.tab.news(), "\n"))
	}
	return a, err
}

// judge gives an act its targets. Typing can carry data out as an address can, so it asks on a site that the user did not choose.
func (p *Pool) judge(ctx context.Context, env tool.Env, a *act) (err error) {
	needs := map[permission.Kind]bool{permission.Act: !a.OnlyReads(), permission.Script: a.Action == "evaluate", permission.Send: a.Action == "upload"}
	if a.Action == "type" || a.Action == "select" {
		if needs[permission.Fill], err = a.on.isPrivate(ctx); a.Secret != "" {
			needs[permission.Fill] = true
		}
	}
	if site, bad := url.Parse(a.on.address); (a.Action == "type" || a.Action == "accept") && a.Text != "" && !needs[permission.Fill] && cmp.Or(err, bad) == nil {
		var chosen bool
		chosen, err = p.Trail.Chosen(ctx, env, site)
		needs[permission.Send] = !chosen
	}
	for _, kind := range []permission.Kind{permission.Act, permission.Send, permission.Fill, permission.Script} {
		if needs[kind] {
			a.targets = append(a.targets, kind.Of(a.on.address))
		}
	}
	return err
}

// top returns the page's root element.
func (t *tab) top(ctx context.Context) (element, error) {
	f, err := frameOf(ctx, t.session, cdp.FrameID(t.TargetID), nil)
	if err != nil {
		return element{}, err
	}
	root, err := cdp.Call(ctx, t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "document.documentElement"})
	if err != nil {
		return element{}, err
	}
	described, err := cdp.Call(ctx, t.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: root.Result.ObjectID})
	if err != nil {
		return element{}, err
	}
	return element{identity: identity{f.document, described.Node.BackendNodeID}, frame: f, role: "page"}, nil
}

func (p *Pool) lookBeforeActing(ctx context.Context, env tool.Env, args actArgs) (targets []permission.Target, err error) {
	err = p.use(ctx, env, nil, func(w *window) error {
		a, err := p.aim(ctx, env, w, args)
		if targets = a.targets; a.on.name != "" { // Its number tells the user nothing.
			env.Tell(lang.T("On the page, the element is called %.80q.", a.on.name))
		}
		return err
	})
	return targets, err
}

func (p *Pool) act(ctx context.Context, env tool.Env, args actArgs) (tool.Result, error) {
	return p.result(ctx, env, nil, func(w *window) (string, error) {
		a, err := p.aim(ctx, env, w, args)
		if err != nil {
			return "", err
		} else if !env.Covers(a.targets) {
			return "", errors.New("the page changed while this call was judged, so nothing was done")
		}
		var outcome string
		if a.answersDialog() {
			_, err = cdp.Call(ctx, a.tab.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: a.Action == "accept", PromptText: a.Text})
		} else {
			err = a.tab.do(ctx, func(ctx context.Context) (err error) {
				outcome, err = p.perform(ctx, env, a)
				return err
			})
		}
		if err != nil && !errors.Is(err, errDialog) && !errors.Is(err, chromedp.ErrTargetDetached) { // Either is what it brought about.
			return w.takeNotes(), err
		}
		a.tab.settle(ctx)
		report, err := w.report(ctx)
		if err != nil {
			err = fmt.Errorf("the action was done, but then: %w", err)
		}
		return tool.Lines(outcome, report), err
	})
}

func (p *Pool) perform(ctx context.Context, env tool.Env, a act) (outcome string, err error) {
	switch a.Action {
	case "click", "double_click", "hover":
		err = a.tab.point(ctx, a.on, map[string]int64{"click": 1, "double_click": 2}[a.Action])
	case "type":
		for _, secret := range env.Secrets {
			_, a.Text, _ = strings.Cut(secret, "=")
		}
		if err = a.tab.typeInto(ctx, a.on, a.Text); err == nil && a.Submit {
			err = a.tab.press(ctx, "Enter")
		}
	case "select":
		_, err = a.on.call(ctx, "select", a.Text)
	case "press":
		if a.Element != 0 {
			_, err = a.on.call(ctx, "focus", "")
		}
		if err == nil {
			err = a.tab.press(ctx, a.Text)
		}
	case "scroll":
		return a.on.call(ctx, "scroll", cmp.Or(a.Text, "down"))
	case "upload":
		err = p.upload(ctx, env, a)
	case "reload":
		_, err = cdp.Call(ctx, a.tab.session, page.Reload, page.ReloadParams{})
	case "evaluate":
		return a.tab.evaluate(ctx, a.Text)
	}
	return "", err
}

// evaluate runs a script as the console would, in the page itself and never in one of its frames.
func (t *tab) evaluate(ctx context.Context, script string) (string, error) {
	const computing = 10 * time.Second
	ran, err := cdp.Call(ctx, t.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: script, ReplMode: new(true), Timeout: runtime.TimeDelta(computing.Milliseconds()),
	})
	if err != nil {
		return "", fmt.Errorf("the script did not finish, and may compute for %s at most: %w", computing, err)
	} else if ran.ExceptionDetails != nil {
		return "", thrown(ran.ExceptionDetails)
	}
	if ran.Result.ObjectID != "" && ran.Result.Subtype != "node" { // It may be a promise, and is otherwise only described.
		value, err := cdp.Call(ctx, t.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			FunctionDeclaration: "function () { return this }", ObjectID: ran.Result.ObjectID, ReturnByValue: new(true), AwaitPromise: new(true),
		})
		if err == nil && value.ExceptionDetails != nil {
			return "", thrown(value.ExceptionDetails)
		} else if err == nil {
			ran.Result = value.Result
		}
	}
	return "It returned: " + inWords(ran.Result), ctx.Err()
}
