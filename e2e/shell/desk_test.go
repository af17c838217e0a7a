//go:build linux

package shell

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/godbus/dbus/v5"
	"github.com/godbus/dbus/v5/prop"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
)

var (
	desktop = flag.String("desktop", "", "test this build of the desktop app, with the programs that make desktop installs")
	shots   = flag.String("shots", "", "keep screenshots in this directory")
)

// busConfig is a session bus that starts no service by itself.
const busConfig = `<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`

// A desk is a display and a session bus with an installation on them.
type desk struct {
	*installation
	env []string
	bus *dbus.Conn
}

func newDesk(t *testing.T, script fakemodel.Script) *desk {
	if *desktop == "" {
		t.Skip("make desktop runs this")
	}
	d := &desk{installation: install(t, script)}
	d.Write("bus.conf", busConfig)
	d.Write("bin/xdg-open", fmt.Sprintf("#!/bin/sh\necho \"$1\" >>%q\n", filepath.Join(d.Dir, "opened")))
	d.Write(filepath.Join(d.User, ".config/user-dirs.dirs"), "XDG_DOWNLOAD_DIR=\"$HOME/work\"\n")
	d.env = append(slices.Clone(d.Env), "PATH="+filepath.Join(d.Dir, "bin")+":"+os.Getenv("PATH"), "NO_AT_BRIDGE=1", "GSETTINGS_BACKEND=memory", "WEBKIT_DISABLE_COMPOSITING_MODE=1")
	d.run("chmod", "+x", "bin/xdg-open")
	display := d.daemon("Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp", "-noreset")
	address := d.daemon("dbus-daemon", "--config-file=bus.conf", "--print-address")
	d.env = append(d.env, "DISPLAY=:"+display, "DBUS_SESSION_BUS_ADDRESS="+address)
	d.daemon("openbox", "--startup", "echo ready")
	var err error
	if d.bus, err = dbus.Connect(address); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { d.bus.Close() })
	return d
}

func (d *desk) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = d.Dir, d.env
	return cmd
}

func (d *desk) start(cmd *exec.Cmd) {
	if err := cmd.Start(); err != nil {
		d.t.Fatal(err)
	}
	d.t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM) // It may have ended already.
		_ = cmd.Wait()
	})
}

// daemon returns the first line that a program prints.
func (d *desk) daemon(name string, args ...string) string {
	cmd := d.command(name, args...)
	output, _ := cmd.StdoutPipe() // Start fails if this does.
	d.start(cmd)
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		d.t.Fatalf("%s: %v", name, err)
	}
	return strings.TrimSpace(line)
}

func (d *desk) run(name string, args ...string) {
	d.t.Helper()
	if printed, err := d.command(name, args...).CombinedOutput(); err != nil {
		d.t.Fatalf("%s %q: %v\n%s", name, args, err, printed)
	}
}

// launch starts the app in a session of its own, by which its children can be found.
func (d *desk) launch(args ...string) *exec.Cmd {
	app := d.command(*desktop, append(args, "--keel", d.program)...)
	app.Stderr, app.SysProcAttr = os.Stderr, &syscall.SysProcAttr{Setsid: true}
	d.start(app)
	d.t.Cleanup(func() {
		if d.t.Failed() {
			d.shoot("failed")
		}
	})
	return app
}

// awaitNothingLeft waits until the app, and all that it started, have ended.
func (d *desk) awaitNothingLeft(app *exec.Cmd) {
	d.t.Helper()
	harness.Eventually(d.t, "nothing of the app is left", func() bool {
		stats, _ := filepath.Glob("/proc/[0-9]*/stat")
		return !slices.ContainsFunc(stats, func(path string) bool {
			stat, _ := os.ReadFile(path)
			fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
			return len(fields) > 3 && fields[0] != "Z" && fields[3] == strconv.Itoa(app.Process.Pid)
		})
	})
}

func (d *desk) offer(name string, path dbus.ObjectPath, methods any) {
	err := d.bus.Export(methods, path, name)
	if err == nil {
		_, err = d.bus.RequestName(name, dbus.NameFlagDoNotQueue)
	}
	if err != nil {
		d.t.Fatal(err)
	}
}

// A tray is a fake StatusNotifierWatcher.
type tray struct {
	items chan dbus.BusObject
	bus   *dbus.Conn
}

func (d *desk) newTray() tray {
	const name, path = "org.kde.StatusNotifierWatcher", "/StatusNotifierWatcher"
	t := tray{make(chan dbus.BusObject, 10), d.bus}
	if _, err := prop.Export(d.bus, path, prop.Map{name: {"IsStatusNotifierHostRegistered": {Value: true}}}); err != nil {
		d.t.Fatal(err)
	}
	d.offer(name, path, t)
	return t
}

func (t tray) RegisterStatusNotifierItem(sender dbus.Sender, path string) *dbus.Error {
	t.items <- t.bus.Object(string(sender), dbus.ObjectPath(path))
	return nil
}

// choose clicks the item of an icon's menu that has a label, if there is one.
func (t tray) choose(icon dbus.BusObject, label string) {
	var (
		revision uint32
		root     struct {
			ID         int32
			Properties map[string]dbus.Variant
			Items      []dbus.Variant
		}
	)
	menu := t.bus.Object(icon.Destination(), "/StatusNotifierMenu")
	_ = menu.Call("com.canonical.dbusmenu.GetLayout", 0, int32(0), int32(-1), []string{}).Store(&revision, &root) // Then it has no items.
	for _, item := range root.Items {
		if fields := item.Value().([]any); fields[1].(map[string]dbus.Variant)["label"].Value() == label {
			menu.Call("com.canonical.dbusmenu.Event", 0, fields[0], "clicked", dbus.MakeVariant(0), uint32(0))
		}
	}
}

const notificationsName, notificationsPath = "org.freedesktop.Notifications", "/org/freedesktop/Notifications"

// notifications is a fake server of them, which numbers them from 1.
type notifications struct {
	mu     sync.Mutex
	shown  []string
	closed []uint32
}

func (d *desk) newNotifications() *notifications {
	n := &notifications{}
	d.offer(notificationsName, notificationsPath, n)
	return n
}

func (*notifications) GetCapabilities() ([]string, *dbus.Error) {
	return []string{"actions", "body", "body-markup"}, nil
}

func (n *notifications) Notify(_ string, _ uint32, _, title, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.shown = append(n.shown, title+": "+body)
	return uint32(len(n.shown)), nil
}

func (n *notifications) CloseNotification(id uint32) *dbus.Error {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.closed = append(n.closed, id)
	return nil
}

func (n *notifications) await(t *testing.T, closed []uint32, shown ...string) {
	t.Helper()
	harness.Eventually(t, fmt.Sprintf("%q have been shown and %v closed", shown, closed), func() bool {
		n.mu.Lock()
		defer n.mu.Unlock()
		if len(n.shown) >= len(shown) && !slices.Equal(n.shown, shown) {
			t.Fatalf("the notifications are %q, want %q", n.shown, shown)
		}
		return len(n.shown) == len(shown) && slices.Equal(n.closed, closed)
	})
}
