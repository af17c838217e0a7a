//go:build linux

// Package atspi is the desktop tools' back end on Linux. Trees and actions go over the
// accessibility bus, and pictures and real input through the X server.
package atspi

import (
	"context"
	"image"

	"github.com/godbus/dbus/v5"

	"keel/internal/desktop"
	"keel/internal/desktop/x11"
	"keel/internal/doctor"
	"keel/internal/lang"
)

// Backend is a [desktop.Backend].
type Backend struct{}

// A screen is a connection to the accessibility bus.
type screen struct{ bus *dbus.Conn }

// launcher returns the service on the session bus that starts the accessibility bus. It lasts until the context ends.
func launcher(ctx context.Context) (dbus.BusObject, error) {
	session, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err == nil {
		err = session.Auth(nil)
	}
	if err == nil {
		err = session.Hello()
	}
	if err != nil {
		return nil, lang.Errorf("There is no session bus (%w). Start Keel from your desktop session, or give it DBUS_SESSION_BUS_ADDRESS.", err)
	}
	return session.Object("org.a11y.Bus", "/org/a11y/bus"), nil
}

// Connect joins the accessibility bus.
func (Backend) Connect(ctx context.Context) (desktop.Screen, error) {
	service, err := launcher(ctx)
	if err != nil {
		return nil, err
	}
	var (
		address string
		s       screen
	)
	if err = service.CallWithContext(ctx, "org.a11y.Bus.GetAddress", 0).Store(&address); err == nil {
		s.bus, err = dbus.Connect(address, dbus.WithContext(ctx))
	}
	if err != nil {
		return nil, lang.Errorf("There is no accessibility bus (%w). Install at-spi2-core, and sign in to your desktop again.", err)
	}
	return s, nil
}

// Examine tries the bus and the display. Without the display the tools still do much.
func (b Backend) Examine(ctx context.Context) []doctor.Check {
	tree := doctor.Check{Name: "desktop", OK: true, Detail: lang.T("The accessibility bus answers, so windows can be read and worked.")}
	if _, err := b.Connect(ctx); err != nil {
		tree.OK, tree.Detail = false, err.Error()
	} else if !announced(ctx) {
		tree.Warning, tree.Detail = true, lang.T("The accessibility bus answers, but accessibility is off, so only GTK programs show their windows. Run `gsettings set org.gnome.desktop.interface toolkit-accessibility true`, and start the others again.")
	}
	display := doctor.Check{Name: "desktop", OK: true, Detail: lang.T("The display answers, so screenshots and real input work.")}
	if err := x11.Check(ctx); err != nil {
		display.Warning, display.Detail = true, err.Error()
	}
	return []doctor.Check{tree, display}
}

// announced reports whether programs are told to publish their trees.
func announced(ctx context.Context) (enabled bool) {
	service, err := launcher(ctx)
	return err == nil && service.CallWithContext(ctx, properties+"Get", 0, "org.a11y.Status", "IsEnabled").Store(&enabled) == nil && enabled
}

func (s screen) Capture(ctx context.Context, w desktop.Window) (image.Image, bool, error) {
	return x11.Capture(ctx, s.likeness(ctx, w))
}

func (s screen) Send(ctx context.Context, w desktop.Window, input desktop.Input) error {
	return x11.Send(ctx, s.likeness(ctx, w), input)
}

// likeness returns what the X server's window can be known by, since the bus does not name that.
func (s screen) likeness(ctx context.Context, w desktop.Window) x11.Likeness {
	return x11.Likeness{Process: w.Process, Title: w.Title, Bounds: s.bounds(ctx, objectOf(w.ID), onScreen)}
}
