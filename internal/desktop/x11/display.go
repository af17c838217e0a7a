//go:build linux

// Package x11 takes pictures of one window, and sends it real input through XTEST.
package x11

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"sync"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"keel/internal/lang"
)

// A display is a connection to the X server.
type display struct {
	*xgb.Conn
	screen *xproto.ScreenInfo
}

// quieten keeps the library from writing to the terminal.
var quieten sync.Once

// with connects for one piece of work. The library takes no context, so work that a frozen server holds up is left behind.
func with[T any](ctx context.Context, work func(display) (T, error)) (none T, _ error) {
	switch {
	case os.Getenv("WAYLAND_DISPLAY") != "" || os.Getenv("XDG_SESSION_TYPE") == "wayland":
		return none, lang.Errorf("This desktop runs on Wayland, where there are no screenshots and no real input. For those, sign in to an X11 session.")
	case os.Getenv("DISPLAY") == "":
		return none, lang.Errorf("There is no display, so there are no screenshots and no real input. Start Keel from your desktop session, or give it DISPLAY.")
	}
	quieten.Do(func() { xgb.Logger = slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug) })
	var result T
	ended := make(chan error, 1)
	go func() {
		conn, err := xgb.NewConn()
		if err != nil {
			ended <- lang.Errorf("The display cannot be opened (%w). Check DISPLAY and XAUTHORITY.", err)
			return
		}
		defer conn.Close()
		defer func() {
			if cause := recover(); cause != nil { // The library does so on a connection that breaks.
				ended <- lang.Errorf("The display failed: %v", cause)
			}
		}()
		result, err = work(display{conn, xproto.Setup(conn).DefaultScreen(conn)})
		ended <- err
	}()
	select {
	case err := <-ended:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// Check reports why pictures or real input would not work.
func Check(ctx context.Context) error {
	_, err := with(ctx, func(d display) (any, error) {
		_, err := d.clients()
		return nil, errors.Join(err, d.prepareInput())
	})
	return err
}

func (d display) prepareInput() error {
	if xtest.Init(d.Conn) != nil {
		return lang.Errorf("The X server lacks the XTEST extension, so there is no real input.")
	}
	return nil
}

// atom returns none if the connection has failed, and the request that uses it fails in turn.
func (d display) atom(name string) xproto.Atom {
	reply, err := xproto.InternAtom(d.Conn, false, uint16(len(name)), name).Reply()
	if err != nil {
		return xproto.AtomNone
	}
	return reply.Atom
}

// property returns nothing for a window that lacks it, or has closed.
func (d display) property(w xproto.Window, name string) []byte {
	const mostWords = 1 << 14
	reply, err := xproto.GetProperty(d.Conn, false, w, d.atom(name), xproto.GetPropertyTypeAny, 0, mostWords).Reply()
	if err != nil {
		return nil
	}
	return reply.Value
}

func (d display) numbers(w xproto.Window, name string) (numbers []uint32) {
	for value := d.property(w, name); len(value) >= 4; value = value[4:] {
		numbers = append(numbers, xgb.Get32(value))
	}
	return numbers
}

// tell sends a client message about a window.
func (d display) tell(to xproto.Window, mask uint32, about xproto.Window, kind string, data [5]uint32) error {
	message := xproto.ClientMessageEvent{Format: 32, Window: about, Type: d.atom(kind), Data: xproto.ClientMessageDataUnionData32New(data[:])}
	return xproto.SendEventChecked(d.Conn, false, to, mask, string(message.Bytes())).Check()
}

// frozen runs work while the server serves nobody else, so that no window moves between a check and what depends on it.
func (d display) frozen(work func() error) error {
	xproto.GrabServer(d.Conn)
	defer xproto.UngrabServer(d.Conn)
	return work()
}
