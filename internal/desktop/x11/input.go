//go:build linux

package x11

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"keel/internal/desktop"
)

// A hand sends input to one window.
type hand struct {
	window
	// probe is a window that is never shown. To grab for it fails, and tells whether somebody else has grabbed.
	probe xproto.Window
}

// Send brings a window to the front, and gives it input for as long as it is the one that would get that.
func Send(ctx context.Context, like Likeness, input desktop.Input) error {
	_, err := with(ctx, func(d display) (_ any, err error) {
		var h hand
		if h.window, err = d.find(like); err != nil {
			return nil, err
		}
		if h.probe, err = xproto.NewWindowId(d.Conn); err != nil {
			return nil, err
		}
		xproto.CreateWindow(d.Conn, 0, h.probe, d.screen.Root, 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0, 0, nil)
		switch err := cmp.Or(d.prepareInput(), h.raise(ctx)); {
		case err != nil:
			return nil, err
		case input.Button != 0:
			return nil, h.click(ctx, input)
		case input.Text != "":
			return nil, h.write(ctx, input.Text)
		}
		return nil, h.strike(ctx, input.Chord)
	})
	return err
}

// until waits a few seconds for something to hold, and reports whether it came to.
func until(ctx context.Context, holds func() bool) bool {
	const patience, pause = 5 * time.Second, 5 * time.Millisecond
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(pause) {
		if ctx.Err() != nil || time.Now().After(deadline) {
			return false
		}
	}
	return true
}

func (h hand) raise(ctx context.Context) error {
	const onBehalfOfUser = 2
	if err := cmp.Or(ctx.Err(), h.tell(h.screen.Root, xproto.EventMaskSubstructureRedirect|xproto.EventMaskSubstructureNotify,
		h.id, "_NET_ACTIVE_WINDOW", [5]uint32{onBehalfOfUser})); err != nil {
		return err
	}
	until(ctx, func() bool { return h.ready() == nil }) // Each event checks again, and says what is wrong.
	return nil
}

// ready reports why input would not reach the window, or not as it was meant.
func (h hand) ready() error {
	const held = xproto.KeyButMaskShift | xproto.KeyButMaskControl | xproto.KeyButMaskMod1 | xproto.KeyButMaskMod4 | xproto.KeyButMaskButton1
	const async = xproto.GrabModeAsync
	focus, unfocused := xproto.GetInputFocus(h.Conn).Reply()
	pointer, unpointed := xproto.QueryPointer(h.Conn, h.screen.Root).Reply()
	keyboard, noKeyboard := xproto.GrabKeyboard(h.Conn, false, h.probe, xproto.TimeCurrentTime, async, async).Reply()
	mouse, noMouse := xproto.GrabPointer(h.Conn, false, h.probe, 0, async, async, 0, 0, xproto.TimeCurrentTime).Reply()
	switch err := cmp.Or(unfocused, unpointed, noKeyboard, noMouse); {
	case err != nil:
		return err
	case !slices.Contains(h.lineage(focus.Focus), h.id):
		return errors.New("another window has the focus")
	case pointer.Mask&held != 0:
		return errors.New("the user is holding a key or a button")
	case keyboard.Status != xproto.GrabStatusAlreadyGrabbed && mouse.Status != xproto.GrabStatusAlreadyGrabbed:
		return nil
	}
	if above, err := h.above(); err != nil || len(above) == 0 || !h.hasPopup(above[len(above)-1]) {
		return errors.New("something else has taken the mouse or the keyboard, such as a menu or the lock screen")
	}
	return nil
}

// guarded sends events if the window would get them, and lets nothing come between.
func (h hand) guarded(ctx context.Context, send func() error) error {
	return h.frozen(func() error {
		if err := cmp.Or(h.ready(), ctx.Err()); err != nil {
			return err
		}
		return send()
	})
}

func (h hand) fake(event, detail byte, at image.Point) error {
	return xtest.FakeInputChecked(h.Conn, event, detail, 0, h.screen.Root, int16(at.X), int16(at.Y), 0).Check()
}

func (h hand) click(ctx context.Context, input desktop.Input) error {
	button := map[desktop.Button]byte{desktop.Left: 1, desktop.Right: 3, desktop.WheelUp: 4, desktop.WheelDown: 5}[input.Button]
	err := h.guarded(ctx, func() error {
		bounds := h.bounds(h.id)
		at := bounds.Min.Add(input.At)
		if !at.In(bounds.Intersect(h.bounds(h.screen.Root))) {
			return fmt.Errorf("that point is off the screen, or outside the window's %d by %d pixels", bounds.Dx(), bounds.Dy())
		} else if !h.isAt(at) {
			return errors.New("another window covers that point")
		}
		err := h.fake(xproto.MotionNotify, 0, at)
		for range input.Presses {
			err = cmp.Or(err, h.fake(xproto.ButtonPress, button, at), h.fake(xproto.ButtonRelease, button, at))
		}
		return err
	})
	return unsent(err)
}

func unsent(err error) error {
	if err != nil {
		return fmt.Errorf("nothing was sent: %w", err)
	}
	return nil
}

// isAt reports whether a click on a point of the screen would land in the window, or in its menu.
func (h hand) isAt(point image.Point) bool {
	for within := h.screen.Root; within != h.id && !h.hasPopup(within); {
		found, err := xproto.TranslateCoordinates(h.Conn, h.screen.Root, within, int16(point.X), int16(point.Y)).Reply()
		if err != nil || found.Child == xproto.WindowNone {
			return false
		}
		within = found.Child
	}
	return true
}
