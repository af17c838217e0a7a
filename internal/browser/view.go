package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/chromedp"

	"keel/internal/snip"
)

// A view is a page as its accessibility tree has it: lines of text, with the things that can be used in brackets.
type view struct {
	// document is another after each navigation.
	document cdp.LoaderID
	lines    []string
	elements map[int]element
	// texts has the places of each text, for what can be clicked though it does not say so.
	texts map[string][]element
}

// controls are the roles that get a number, and inline those that do not break a line.
var (
	controls = []string{
		"button", "checkbox", "ColorWell", "combobox", "Date", "DateTime", "DisclosureTriangle", "InputTime", "link", "listbox", "menuitem", "menuitemcheckbox",
		"menuitemradio", "option", "radio", "searchbox", "slider", "spinbutton", "switch", "tab", "textbox", "treeitem",
	}
	inline = []string{"none", "strong", "emphasis", "code", "mark", "time", "subscript", "superscript", "deletion", "insertion", "Abbr"}
	// regions are named, since it matters that a text is in one.
	regions = []string{"alert", "alertdialog", "dialog", "navigation", "status"}
)

// A writer makes a view.
type writer struct {
	view
	tab *tab
	// numbers are those of the last view, which its elements keep.
	numbers map[identity]int
	// looks are taken once for each session.
	looks map[*chromedp.Target]map[cdp.BackendNodeID]look
	line  strings.Builder
	// last is the look of the latest text.
	last look
	// inRow keeps a table's row on one line.
	inRow bool
}

// A tree is one frame's.
type tree struct {
	*frame
	nodes map[accessibility.NodeID]*accessibility.Node
}

// look reads the page as it is now.
func (t *tab) look(ctx context.Context) (view, error) {
	w := writer{tab: t, numbers: map[identity]int{}, looks: map[*chromedp.Target]map[cdp.BackendNodeID]look{}, view: view{elements: map[int]element{}, texts: map[string][]element{}}}
	for number, e := range t.seen.elements {
		w.numbers[e.identity] = number
	}
	err := t.do(ctx, func(ctx context.Context) error { return w.frame(ctx, t.session, cdp.FrameID(t.TargetID), nil) })
	w.endLine()
	return w.view, err
}

func (w *writer) frame(ctx context.Context, session *chromedp.Target, id cdp.FrameID, host *element) error {
	f, err := frameOf(ctx, session, id, host)
	if err != nil {
		return err
	}
	if err := w.tab.window.mayShow(ctx, f.address); err != nil {
		return err
	}
	found, err := cdp.Call(ctx, session, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{FrameID: id})
	if err != nil || len(found.Nodes) == 0 {
		return err
	}
	if w.looks[session] == nil {
		if w.looks[session], err = looksOf(ctx, session); err != nil {
			return err
		}
	}
	if w.document == "" {
		w.document = f.document
	}
	all := tree{f, map[accessibility.NodeID]*accessibility.Node{}}
	for _, node := range found.Nodes {
		all.nodes[node.NodeID] = node
	}
	w.children(ctx, all, found.Nodes[0])
	return ctx.Err()
}

func (w *writer) children(ctx context.Context, in tree, parent *accessibility.Node) {
	for _, id := range parent.ChildIDs {
		if node := in.nodes[id]; node != nil {
			w.node(ctx, in, node)
		}
	}
}

func (w *writer) node(ctx context.Context, in tree, node *accessibility.Node) {
	role, name := textOf(node.Role), textOf(node.Name)
	e := element{identity{in.document, node.BackendDOMNodeID}, in.frame, role, name}
	switch {
	case node.Ignored || slices.Contains(inline, role):
		w.children(ctx, in, node)
	case role == "StaticText":
		e.role = "text"
		w.text(e, rawTextOf(node.Name))
	case role == "ListMarker":
		w.say(name)
	case role == "image" || role == "Canvas":
		if name != "" || role == "Canvas" {
			w.say(fmt.Sprintf("(%s %.100q)", strings.ToLower(role), name))
		}
	case slices.Contains(controls, role) || property(node, "editable") != "" && property(node, "focusable") == "true":
		w.control(ctx, in, node, e)
	case role == "Iframe":
		w.endLine()
		w.embedded(ctx, e)
	case role == "cell" || role == "gridcell" || role == "columnheader" || role == "rowheader":
		w.children(ctx, in, node)
		w.say("|")
	default:
		w.block(ctx, in, node, role, name)
	}
}

func (w *writer) block(ctx context.Context, in tree, node *accessibility.Node, role, name string) {
	w.endLine()
	was := w.inRow
	switch {
	case role == "heading":
		w.say("#")
	case slices.Contains(regions, role) && len(node.ChildIDs) > 0:
		w.say(strings.TrimSpace(role+" "+name) + ":")
	}
	w.inRow = was || role == "row" || role == "heading"
	w.children(ctx, in, node)
	w.inRow = was
	w.endLine()
}

func (w *writer) number(e element) int {
	number, known := w.numbers[e.identity]
	if !known {
		w.tab.window.lastElement++
		number = w.tab.window.lastElement
	}
	w.elements[number] = e
	return number
}

func (w *writer) control(ctx context.Context, in tree, node *accessibility.Node, e element) {
	if e.name == "" { // Its markup is then the only clue.
		e.name, _ = e.attributes(ctx, "name", "id", "type", "href")
	}
	if slices.Contains([]string{"button", "link", "menuitem", "option", "tab"}, e.role) { // Its name is its text.
		w.texts[e.name] = append(w.texts[e.name], e)
	}
	words := []string{strconv.Itoa(w.number(e)), e.String()}
	if value := textOf(node.Value); value != "" {
		words = append(words, fmt.Sprintf("= %.1000q", value))
	}
	for _, state := range []string{"checked", "pressed", "selected", "expanded", "disabled", "readonly", "required", "invalid"} {
		if value := property(node, state); value == "mixed" {
			words = append(words, "partly "+state)
		} else if value != "" && value != "false" {
			words = append(words, state)
		}
	}
	if options := in.options(node); e.role == "combobox" && len(options) > 0 {
		words = append(words, fmt.Sprintf("of %.1000s", fmt.Sprintf("%q", options)))
	}
	if w.say("[" + strings.Join(words, " ") + "]"); e.role == "listbox" || e.role == "treeitem" {
		w.children(ctx, in, node)
	} else if property(node, "editable") == "" {
		w.nested(ctx, in, node)
	}
}

// nested writes the controls within another, such as a submenu. Their text is in its name, and so are a select's options.
func (w *writer) nested(ctx context.Context, in tree, parent *accessibility.Node) {
	for _, id := range parent.ChildIDs {
		switch node := in.nodes[id]; {
		case node == nil || textOf(node.Role) == "MenuListPopup" || slices.Contains([]string{"Date", "DateTime", "InputTime"}, textOf(parent.Role)):
		case !node.Ignored && slices.Contains(controls, textOf(node.Role)):
			w.node(ctx, in, node)
		default:
			w.nested(ctx, in, node)
		}
	}
}

func (t tree) options(node *accessibility.Node) (names []string) {
	for _, id := range node.ChildIDs {
		if child := t.nodes[id]; child != nil && textOf(child.Role) == "option" {
			names = append(names, textOf(child.Name))
		} else if child != nil {
			names = append(names, t.options(child)...)
		}
	}
	return names
}

// embedded writes the frame that an element holds. One that cannot be read does not spoil the page.
func (w *writer) embedded(ctx context.Context, holder element) {
	described, err := cdp.Call(ctx, holder.session, dom.DescribeNode, dom.DescribeNodeParams{BackendNodeID: holder.node})
	if err == nil {
		session, host := holder.session, holder.host
		w.tab.window.mu.Lock()
		if own := w.tab.apart[described.Node.FrameID]; own != nil {
			session, host = own, &holder
		}
		w.tab.window.mu.Unlock()
		err = w.frame(ctx, session, described.Node.FrameID, host)
	}
	if err != nil {
		w.say(fmt.Sprintf("(a frame %.100q that cannot be read)", holder.name))
	}
	w.endLine()
}

// say adds words that stand apart from those around them.
func (w *writer) say(words string) { w.line.WriteString(" " + words + " ") }

// text adds the page's own words, which may go on within a word or a number. The first in something that invites a click get a number.
func (w *writer) text(e element, words string) {
	w.texts[e.name] = append(w.texts[e.name], e)
	now := w.looks[e.session][e.node]
	if now.hand != 0 && now.hand != w.last.hand && e.name != "" {
		words = fmt.Sprintf(" [%d text %q] ", w.number(e), e.name)
	} else if now.box != w.last.box {
		words = " " + words
	}
	if e.name != "" {
		w.last = now
	}
	for line := range strings.Lines(words) {
		if w.line.WriteString(line); strings.HasSuffix(line, "\n") {
			w.endLine()
		}
	}
}

func (w *writer) endLine() {
	if w.inRow {
		w.say("")
		return
	}
	if line := snip.OneLine(w.line.String()); line != "" {
		w.lines = append(w.lines, line)
	}
	w.line.Reset()
}

func textOf(value *accessibility.Value) string { return snip.OneLine(rawTextOf(value)) }

// rawTextOf returns a value, whatever its type.
func rawTextOf(value *accessibility.Value) string {
	var decoded any
	if value == nil || json.Unmarshal(value.Value, &decoded) != nil || decoded == nil {
		return ""
	}
	return fmt.Sprint(decoded)
}

func property(node *accessibility.Node, name string) string {
	if i := slices.IndexFunc(node.Properties, func(p *accessibility.Property) bool { return string(p.Name) == name }); i >= 0 {
		return textOf(node.Properties[i].Value)
	}
	return ""
}
