package main

import (
	"runtime"

	"github.com/wailsapp/wails/v3/pkg/application"
	"keel/internal/lang"
)

// A tray is the icon that stands for the window while that is closed.
type tray struct {
	icon   *application.SystemTray
	window *window
}

func newTray(w *window) *tray {
	t := &tray{w.app.SystemTray.New().SetIcon(icon).OnClick(w.raise), w}
	t.icon.SetTooltip("Keel")
	if runtime.GOOS == "linux" { // It names the icon, which is otherwise "Wails". macOS would write it in the menu bar.
		t.icon.SetLabel("Keel")
	}
	t.label()
	return t
}

// label gives the icon its menu, in the present language.
func (t *tray) label() {
	menu := application.NewMenu()
	menu.Add(lang.T("Open Keel")).OnClick(func(*application.Context) { t.window.raise() })
	menu.AddSeparator()
	menu.Add(lang.T("Quit")).OnClick(func(*application.Context) { t.window.app.Quit() })
	t.icon.SetMenu(menu)
}
