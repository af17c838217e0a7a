//go:build linux

package x11

import (
	"errors"
	"image"
	"slices"

	"github.com/jezek/xgb/xproto"

	"keel/internal/lang"
)

// A Likeness is what is known of a window from elsewhere.
type Likeness struct {
	Process int
	Title   string
	// Bounds are on the screen, with or without its frame.
	Bounds image.Rectangle
}

// A window is a program's own, which the window manager has put in a frame.
type window struct {
	display
	id xproto.Window
}

func (d display) clients() ([]uint32, error) {
	if d.property(d.screen.Root, "_NET_SUPPORTING_WM_CHECK") == nil {
		return nil, lang.Errorf("The display has no window manager that lists its windows, so there are no screenshots and no real input.")
	}
	return d.numbers(d.screen.Root, "_NET_CLIENT_LIST"), nil
}

// find returns the process's window that has the title and the bounds, or else one of them. It never guesses between two.
func (d display) find(like Likeness) (window, error) {
	clients, err := d.clients()
	if err != nil {
		return window{}, err
	}
	var both, either []window
	for _, id := range clients {
		w := window{d, xproto.Window(id)}
		if !slices.Equal(d.numbers(w.id, "_NET_WM_PID"), []uint32{uint32(like.Process)}) {
			continue
		}
		titled := string(d.property(w.id, "_NET_WM_NAME")) == like.Title
		placed := like.Bounds == d.bounds(w.id) || like.Bounds == d.bounds(w.frame())
		if titled && placed {
			both = append(both, w)
		} else if titled || placed {
			either = append(either, w)
		}
	}
	if len(both) == 0 {
		both = either
	}
	if len(both) != 1 {
		return window{}, errors.New("the display has no one window that is surely this one, so nothing was done")
	}
	return both[0], nil
}

// bounds returns where a window is on the screen, inside its border. One that has closed is nowhere.
func (d display) bounds(w xproto.Window) image.Rectangle {
	size, unsized := xproto.GetGeometry(d.Conn, xproto.Drawable(w)).Reply()
	at, unplaced := xproto.TranslateCoordinates(d.Conn, w, d.screen.Root, 0, 0).Reply()
	if unsized != nil || unplaced != nil {
		return image.Rectangle{}
	}
	return image.Rect(0, 0, int(size.Width), int(size.Height)).Add(image.Pt(int(at.DstX), int(at.DstY)))
}

// lineage returns a window and those around it, up to the root and without that.
func (d display) lineage(w xproto.Window) (line []xproto.Window) {
	for w != d.screen.Root {
		line = append(line, w)
		tree, err := xproto.QueryTree(d.Conn, w).Reply()
		if err != nil {
			break
		}
		w = tree.Parent
	}
	return line
}

func (w window) frame() xproto.Window {
	line := w.lineage(w.id)
	return line[len(line)-1]
}

// shows reports whether a window is drawn.
func (d display) shows(w xproto.Window) bool {
	is, err := xproto.GetWindowAttributes(d.Conn, w).Reply()
	return err == nil && is.MapState == xproto.MapStateViewable && is.Class == xproto.WindowClassInputOutput
}

// above returns the windows that are drawn later than this one, the topmost last.
func (w window) above() ([]xproto.Window, error) {
	stack, err := xproto.QueryTree(w.Conn, w.screen.Root).Reply()
	if err != nil {
		return nil, err
	}
	later := stack.Children[slices.Index(stack.Children, w.frame())+1:]
	return slices.DeleteFunc(later, func(other xproto.Window) bool { return !w.shows(other) }), nil
}

// hasPopup reports whether a window on the root is a menu or the like that this one has opened.
func (w window) hasPopup(other xproto.Window) bool {
	is, err := xproto.GetWindowAttributes(w.Conn, other).Reply()
	sameClient := uint32(other^w.id)&^xproto.Setup(w.Conn).ResourceIdMask == 0
	return err == nil && is.OverrideRedirect && sameClient && slices.Equal(w.numbers(other, "WM_TRANSIENT_FOR"), []uint32{uint32(w.id)})
}
