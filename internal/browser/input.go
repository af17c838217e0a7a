package browser

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"keel/internal/store"
	"keel/internal/tool"
)

const largestUpload = 100 << 20

// point moves the mouse to an element, and clicks so many times.
func (t *tab) point(ctx context.Context, e element, clicks int64) error {
	if clicks == 1 && (e.role == "checkbox" || e.role == "radio" || e.role == "switch") {
		if ticked, err := e.call(ctx, "tickIfAway", ""); err != nil || ticked == "true" {
			return err
		}
	}
	x, y, err := e.centre(ctx)
	events := []input.DispatchMouseEventParams{{Type: input.DispatchMouseEventTypeMouseMoved, X: x, Y: y}}
	for n := range clicks {
		for _, half := range []input.DispatchMouseEventType{input.DispatchMouseEventTypeMousePressed, input.DispatchMouseEventTypeMouseReleased} {
			events = append(events, input.DispatchMouseEventParams{Type: half, X: x, Y: y, Button: input.MouseButtonLeft, ClickCount: n + 1})
		}
	}
	for _, event := range events {
		if err == nil {
			_, err = cdp.Call(ctx, t.session, input.DispatchMouseEvent, event)
		}
	}
	return err
}

// typeInto enters a text whole, as a paste would, so that no tab in it leads to another field.
// It does so within the stroke of a key with no name, as a phone's keyboard does, since many a field suggests only then.
func (t *tab) typeInto(ctx context.Context, e element, text string) error {
	pending, err := e.call(ctx, "prepare", text)
	if err != nil || pending != "true" {
		return err
	} else if text == "" {
		return t.press(ctx, "Delete")
	}
	stroke := func(half input.DispatchKeyEventType) error {
		const composing = 229
		_, err := cdp.Call(ctx, t.session, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: half, Key: "Unidentified", WindowsVirtualKeyCode: composing})
		return err
	}
	if err := stroke(input.DispatchKeyEventTypeRawKeyDown); err != nil {
		return err
	}
	if _, err := cdp.Call(ctx, e.session, input.InsertText, input.InsertTextParams{Text: text}); err != nil {
		return err
	}
	return stroke(input.DispatchKeyEventTypeKeyUp)
}

// press takes no character, or a password could be entered a key at a time.
func (t *tab) press(ctx context.Context, name string) error {
	keys := map[string]string{
		"Enter": kb.Enter, "Tab": kb.Tab, "Escape": kb.Escape, "Space": " ", "Backspace": kb.Backspace, "Delete": kb.Delete, "Home": kb.Home, "End": kb.End,
		"ArrowUp": kb.ArrowUp, "ArrowDown": kb.ArrowDown, "ArrowLeft": kb.ArrowLeft, "ArrowRight": kb.ArrowRight, "PageUp": kb.PageUp, "PageDown": kb.PageDown,
	}
	modifiers := map[string]chromedp.Modifier{"Shift": chromedp.ModifierShift, "Control": chromedp.ModifierCtrl, "Alt": chromedp.ModifierAlt, "Meta": chromedp.ModifierMeta}
	held, key, combined := strings.Cut(name, "+")
	if !combined {
		held, key = "", name
	}
	if keys[key] == "" || combined && modifiers[held] == 0 {
		return fmt.Errorf("text must be one of %s, perhaps after Shift+, Control+, Alt+ or Meta+. For characters, use type", slices.Sorted(maps.Keys(keys)))
	}
	_, err := chromedp.KeyEvent(keys[key], chromedp.KeyModifiers(modifiers[held]))(ctx, t.session)
	return err
}

// upload clicks an element, and answers the file chooser that it opens. The field itself is often hidden.
func (p *Pool) upload(ctx context.Context, env tool.Env, a act) (err error) {
	copies := make([]string, len(a.Paths))
	for i, path := range a.Paths {
		if copies[i], err = p.stage(env, a.tab.window, path); err != nil {
			return err
		}
	}
	intercept := func(on bool) error {
		_, err := cdp.Call(ctx, a.on.session, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: on})
		return err
	}
	if len(copies) == 0 {
		return errors.New("give the files in paths")
	} else if _, err := cdp.Call(ctx, a.on.session, page.Enable, page.EnableParams{}); err != nil {
		return err
	} else if err := intercept(true); err != nil {
		return err
	}
	defer intercept(false) //nolint:errcheck // Then the page is gone.
	waiting, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	choosers := cdp.Events(waiting, a.on.session, page.FileChooserOpened)
	if err := a.tab.point(ctx, a.on, 1); err != nil {
		return err
	}
	for chooser, err := range choosers {
		if err == nil && chooser.FrameID == a.on.id {
			_, err = cdp.Call(ctx, a.on.session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: copies, BackendNodeID: chooser.BackendNodeID})
			return err
		}
	}
	return fmt.Errorf("the %s was clicked, and opened no file chooser", a.on)
}

// stage copies a file for the browser, which is not confined and reads it only later, when the path could lead elsewhere.
func (p *Pool) stage(env tool.Env, w *window, path string) (string, error) {
	data, err := env.Workspace.ReadUpTo(path, largestUpload)
	switch {
	case err != nil:
		return "", err
	case p.Vault.Redact(string(data)) != string(data):
		return "", fmt.Errorf("%s holds one of the user's secrets, so it was not uploaded", path)
	}
	staged := filepath.Join(w.dir, store.NewID(), filepath.Base(path))
	if err := os.MkdirAll(filepath.Dir(staged), 0o700); err != nil {
		return "", err
	}
	return staged, os.WriteFile(staged, data, 0o600)
}
