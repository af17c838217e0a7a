package browser

import (
	"context"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domsnapshot"
	"github.com/chromedp/chromedp"
)

// A look is what shows of a node, and the accessibility tree leaves out.
type look struct {
	// box is the nearest around it that is a block, or has room at a side. Only texts in the same one run into each other.
	box cdp.BackendNodeID
	// hand is the outermost element around it over which the mouse turns to a hand, if it does.
	hand cdp.BackendNodeID
}

// looksOf returns those of the nodes in all the frames of a session.
func looksOf(ctx context.Context, session *chromedp.Target) (map[cdp.BackendNodeID]look, error) {
	const elementNode = 1
	wanted := []string{"cursor", "display", "margin-left", "margin-right", "padding-left", "padding-right"}
	taken, err := cdp.Call(ctx, session, domsnapshot.CaptureSnapshot, domsnapshot.CaptureSnapshotParams{ComputedStyles: wanted})
	if err != nil {
		return nil, err
	}
	code := func(value string) int64 { return int64(slices.Index(taken.Strings, value)) }
	pointer, none := code("pointer"), code("0px")
	flush := domsnapshot.ArrayOfStrings{code("inline"), none, none, none, none}
	looks := map[cdp.BackendNodeID]look{}
	for _, document := range taken.Documents {
		styles, nodes := map[int]domsnapshot.ArrayOfStrings{}, document.Nodes
		for i, node := range document.Layout.NodeIndex {
			styles[int(node)] = document.Layout.Styles[i]
		}
		for i, id := range nodes.BackendNodeID { // A parent comes before its children.
			l := looks[nodes.BackendNodeID[max(nodes.ParentIndex[i], 0)]]
			if style := styles[i]; nodes.NodeType[i] == elementNode && len(style) == len(wanted) {
				if !slices.Equal(style[1:], flush) {
					l.box = id
				}
				if style[0] != pointer {
					l.hand = 0
				} else if l.hand == 0 {
					l.hand = id
				}
			}
			looks[id] = l
		}
	}
	return looks, nil
}
