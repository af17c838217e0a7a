package main

import (
	"html"
	"slices"

	"github.com/godbus/dbus/v5"
)

// hasTray reports whether anything shows tray icons now. Plain GNOME does not.
func hasTray() bool {
	bus, err := dbus.SessionBus()
	if err != nil {
		return false
	}
	const watcher = "org.kde.StatusNotifierWatcher"
	hosted, err := bus.Object(watcher, "/StatusNotifierWatcher").GetProperty(watcher + ".IsStatusNotifierHostRegistered")
	return err == nil && hosted.Value() == true
}

// literal keeps the body of a notification from being read as markup.
func literal(body string) string {
	const server = "org.freedesktop.Notifications"
	var capabilities []string
	if bus, err := dbus.SessionBus(); err == nil {
		_ = bus.Object(server, "/org/freedesktop/Notifications").Call(server+".GetCapabilities", 0).Store(&capabilities) // Sending will fail too.
	}
	if slices.Contains(capabilities, "body-markup") {
		return html.EscapeString(body)
	}
	return body
}
