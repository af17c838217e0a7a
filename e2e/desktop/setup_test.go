//go:build linux

package desktop

import (
	"fmt"
	"path/filepath"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
)

func TestOffByDefaultAndClearWithoutADesktop(t *testing.T) {
	t.Parallel()
	r := start(t, "", "DBUS_SESSION_BUS_ADDRESS=unix:path="+filepath.Join(t.TempDir(), "none"))
	r.api.Ask(r.session, "Hello")
	r.lacks(string(r.model.request().Body), "desktop")
	r.has(r.do(windows()), `there is no tool named "desktop_windows"`)
	r.lacks(r.Keel.Run("doctor").Stdout, "display")

	harness.Call[object](r.api, "PATCH /api/config", object{"desktop": object{"tools": true}})
	r.has(r.do(windows()), "There is no session bus")
	r.has(string(r.model.request().Body), "desktop: read and work")
	r.has(r.Keel.Run("doctor").Stdout, "There is no session bus", "There is no display")
	r.has(r.api.Do("PATCH /api/config", object{"desktop": object{"grant_minutes": 481}}).Body, "480 at most")
	r.has(r.api.Do("POST /api/rules", object{"effect": "allow", "target": "input:*"}).Body, "is not read:PATH")
}

func TestDoctorOnADesktop(t *testing.T) {
	s := newScreen(t)
	r := s.keel()
	r.has(r.Keel.Run("doctor").Stdout, "The accessibility bus answers", "The display answers")
	r = start(t, switchedOn, append(s.address(), "WAYLAND_DISPLAY=wayland-test")...)
	r.has(r.Keel.Run("doctor").Stdout, "The accessibility bus answers", "runs on Wayland")
}

func TestCommandsReachNeitherTheDisplayNorTheBus(t *testing.T) {
	s := newScreen(t)
	r := s.keel()
	probe := fakemodel.Call("bash", object{"command": fmt.Sprintf(`echo "given:$DISPLAY$DBUS_SESSION_BUS_ADDRESS."
		DISPLAY=:%s xdotool getmouselocation; echo "display:$?"
		dbus-send --bus=unix:path=%s --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.GetId; echo "bus:$?"`, s.display, s.bus)})
	r.has(r.do(probe), "given:.", "display:1", "bus:1")
	r.setMode("full") // The probe works when nothing confines it.
	r.has(r.do(probe), "display:0", "bus:0")
}
