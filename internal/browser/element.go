package browser

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

var errGone = errors.New("that element is no longer on the page. Take a new snapshot")

// A frame is a document within a tab.
type frame struct {
	session  *chromedp.Target
	id       cdp.FrameID
	document cdp.LoaderID
	// address says whose it is. It has no query, which may change under an approval.
	address string
	// host is the element that holds the frame's process, unless that is the tab's.
	host *element
}

func frameOf(ctx context.Context, session *chromedp.Target, id cdp.FrameID, host *element) (*frame, error) {
	all, err := cdp.Call(ctx, session, page.GetFrameTree, cdp.Empty{})
	if err != nil {
		return nil, err
	}
	for trees := []*page.FrameTree{all.FrameTree}; len(trees) > 0; trees = append(trees[1:], trees[0].ChildFrames...) {
		if f := trees[0].Frame; f.ID == id {
			return &frame{session, id, f.LoaderID, addressOf(f), host}, nil
		}
	}
	return nil, errGone
}

func addressOf(f *cdp.Frame) string {
	if address, _, _ := strings.Cut(f.URL, "?"); strings.HasPrefix(address, "http") {
		return address
	} else if origin, err := url.Parse(f.SecurityOrigin); err == nil && strings.HasPrefix(origin.Scheme, "http") {
		return f.SecurityOrigin
	}
	return "about:blank"
}

// An element is something in a view.
type element struct {
	identity
	*frame
	role, name string
}

// An identity tells an element from all others. A node's id alone may come again in another document.
type identity struct {
	in   cdp.LoaderID
	node cdp.BackendNodeID
}

func (e element) String() string {
	if e.name == "" {
		return strings.ToLower(e.role)
	}
	return fmt.Sprintf("%s %.200q", strings.ToLower(e.role), e.name)
}

// find returns the element with a number, or else the one place that has a text, if it is still there.
func (t *tab) find(ctx context.Context, number int, text string) (element, error) {
	e, known := t.seen.elements[number]
	switch places := t.seen.texts[text]; {
	case number == 0 && len(places) == 1:
		e = places[0]
	case number == 0 && text != "":
		return e, fmt.Errorf("%d places have just the text %.200q, and it must be one", len(places), text)
	case !known:
		return e, fmt.Errorf("the page has no element %d. Give a number from the latest snapshot", number)
	}
	now, err := frameOf(ctx, e.session, e.id, e.host)
	if err != nil || now.document != e.document {
		return e, errGone
	}
	return e, nil
}

// privateWords are in the type, name or label of a field for a password, a code or a payment.
var privateWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)pass(word|wd|code|phrase)|one-time-code|credit|debit|card.?(num|no\b|holder|code)|security.?code|expir|account.?num|routing.?num|` +
		`(^|[^a-z])(pwd|pin|otp|cc|ccnum|cvv|cvc|csc|iban)([^a-z]|$)|密码|密碼|口令|卡号|卡號|银行卡|信用卡|安全码|有效期`)
})

// isPrivate reports whether it is a field for a password, a code or a payment.
func (e element) isPrivate(ctx context.Context) (bool, error) {
	words, err := e.attributes(ctx, "type", "autocomplete", "name", "id", "placeholder")
	return privateWords().MatchString(e.name + " " + words), err
}

// attributes returns the values of those that it has.
func (e element) attributes(ctx context.Context, names ...string) (string, error) {
	described, err := cdp.Call(ctx, e.session, dom.DescribeNode, dom.DescribeNodeParams{BackendNodeID: e.node})
	if err != nil {
		return "", errGone
	}
	var words []string
	for pairs := described.Node.Attributes; len(pairs) > 1; pairs = pairs[2:] {
		if slices.Contains(names, pairs[0]) {
			words = append(words, pairs[1])
		}
	}
	return strings.Join(words, " "), nil
}

//go:embed element.js
var methods string

// call runs one of the methods on the element, and returns what that does.
func (e element) call(ctx context.Context, method, argument string) (string, error) {
	resolved, err := cdp.Call(ctx, e.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: e.node})
	if err != nil {
		return "", errGone
	}
	arguments, _ := json.Marshal([]string{method, argument}) // They are texts.
	called, err := cdp.Call(ctx, e.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: methods, ObjectID: resolved.Object.ObjectID, Arguments: []*runtime.CallArgument{{Value: arguments}},
		ReturnByValue: new(true), AwaitPromise: new(true), UserGesture: new(true),
	})
	if err != nil {
		return "", err
	} else if called.ExceptionDetails != nil {
		return "", fmt.Errorf("nothing was done to the %s: %w", e, thrown(called.ExceptionDetails))
	}
	return inWords(called.Result), nil
}

// centre brings the element into sight, and returns where it is in the tab. It fails if a click there would hit another.
func (e element) centre(ctx context.Context) (x, y float64, _ error) {
	if _, err := e.call(ctx, "reveal", ""); err != nil {
		return 0, 0, err
	}
	found, err := cdp.Call(ctx, e.session, dom.GetContentQuads, dom.GetContentQuadsParams{BackendNodeID: e.node})
	if err != nil || len(found.Quads) == 0 {
		return 0, 0, cmp.Or(err, errGone)
	}
	corners := found.Quads[0]
	x, y = (corners[0]+corners[4])/2, (corners[1]+corners[5])/2
	for host := e.host; host != nil; host = host.host {
		box, err := cdp.Call(ctx, host.session, dom.GetBoxModel, dom.GetBoxModelParams{BackendNodeID: host.node})
		if err != nil {
			return 0, 0, err
		}
		x, y = x+box.Model.Content[0], y+box.Model.Content[1]
	}
	return x, y, nil
}

// inWords returns a value of the page's as its console would show it.
func inWords(value *runtime.RemoteObject) string {
	var text string
	if value.Type == "string" && json.Unmarshal(value.Value, &text) == nil {
		return text
	}
	if preview := value.Preview; preview != nil && value.Subtype != "error" {
		var fields []string
		for _, field := range preview.Properties {
			fields = append(fields, field.Name+": "+field.Value)
		}
		return "{" + strings.Join(fields, ", ") + "}"
	}
	return cmp.Or(string(value.Value), value.Description, string(value.Type))
}

func thrown(details *runtime.ExceptionDetails) error {
	if details.Exception == nil {
		return errors.New(details.Text)
	}
	return errors.New(inWords(details.Exception))
}
