//go:build linux

package x11

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jezek/xgb/xproto"

	"keel/internal/desktop"
)

// The keysyms of the keys that can be held.
const (
	shiftKey xproto.Keysym = 0xffe1
	ctrlKey  xproto.Keysym = 0xffe3
	altKey   xproto.Keysym = 0xffe9
)

// keysym returns the one for a character, or for one of [desktop.Keys].
func keysym(key string) xproto.Keysym {
	const f1, unicode = 0xffbe, 0x1000000
	if named, ok := map[string]xproto.Keysym{
		"enter": 0xff0d, "\n": 0xff0d, "tab": 0xff09, "\t": 0xff09, "escape": 0xff1b, "backspace": 0xff08, "delete": 0xffff, "insert": 0xff63, "home": 0xff50, "end": 0xff57,
		"pageup": 0xff55, "pagedown": 0xff56, "left": 0xff51, "up": 0xff52, "right": 0xff53, "down": 0xff54, "space": ' ', "plus": '+', "menu": 0xff67,
	}[key]; ok {
		return named
	}
	if n, err := strconv.Atoi(strings.TrimPrefix(key, "f")); err == nil && len(key) > 1 {
		return xproto.Keysym(f1 + n - 1)
	}
	character := xproto.Keysym([]rune(key)[0])
	if character > 0xff {
		return unicode + character
	}
	return character
}

// A keyboard finds keys for symbols. One that the layout lacks, as any in Chinese, is lent a key that has no meaning.
type keyboard struct {
	hand
	plain, lent map[xproto.Keysym]xproto.Keycode
	spare       []xproto.Keycode
}

func (h hand) keyboard() (*keyboard, error) {
	setup := xproto.Setup(h.Conn)
	layout, err := xproto.GetKeyboardMapping(h.Conn, setup.MinKeycode, byte(setup.MaxKeycode-setup.MinKeycode+1)).Reply()
	if err != nil {
		return nil, err
	}
	k := &keyboard{hand: h, plain: map[xproto.Keysym]xproto.Keycode{}, lent: map[xproto.Keysym]xproto.Keycode{}}
	code := setup.MinKeycode
	for symbols := range slices.Chunk(layout.Keysyms, int(layout.KeysymsPerKeycode)) {
		if slices.Max(symbols) != 0 {
			k.plain[symbols[0]] = cmp.Or(k.plain[symbols[0]], code)
		} else if code != setup.MinKeycode { // Toolkits take the first for no key.
			k.spare = append(k.spare, code)
		}
		code++
	}
	return k, nil
}

// lend returns a spare key that now means a symbol, whichever layout is chosen.
func (k *keyboard) lend(ctx context.Context, symbol xproto.Keysym) (xproto.Keycode, error) {
	if code, ok := k.lent[symbol]; ok {
		return code, nil
	} else if len(k.spare) == 0 {
		return 0, errors.New("the keyboard's layout has no spare key to type with")
	} else if len(k.lent) == len(k.spare) {
		if err := k.restore(ctx); err != nil {
			return 0, err
		}
	}
	code := k.spare[len(k.lent)]
	k.lent[symbol] = code
	return code, k.bind(code, symbol)
}

func (k *keyboard) bind(code xproto.Keycode, symbol xproto.Keysym) error {
	return xproto.ChangeKeyboardMappingChecked(k.Conn, 1, code, 2, []xproto.Keysym{symbol, symbol}).Check()
}

// restore takes back the lent keys, once the program has read them by their present meanings.
func (k *keyboard) restore(ctx context.Context) (err error) {
	if len(k.lent) > 0 && !k.caughtUp(ctx) {
		err = errors.New("the program does not keep up, so it may have misread the last keys")
	}
	for symbol, code := range k.lent {
		err = cmp.Or(err, k.bind(code, 0))
		delete(k.lent, symbol)
	}
	return err
}

// caughtUp waits until the program has handled its events, which it shows by answering a ping. One that takes no pings gets a moment.
func (w window) caughtUp(ctx context.Context) bool {
	const moment = 300 * time.Millisecond
	ping := uint32(w.atom("_NET_WM_PING"))
	if !slices.Contains(w.numbers(w.id, "WM_PROTOCOLS"), ping) {
		time.Sleep(moment)
		return true
	}
	xproto.ChangeWindowAttributes(w.Conn, w.screen.Root, xproto.CwEventMask, []uint32{xproto.EventMaskSubstructureNotify})
	return w.tell(w.id, 0, w.id, "WM_PROTOCOLS", [5]uint32{ping, xproto.TimeCurrentTime, uint32(w.id)}) == nil && until(ctx, func() bool {
		for event, err := w.PollForEvent(); event != nil || err != nil; event, err = w.PollForEvent() {
			if answer, ok := event.(xproto.ClientMessageEvent); ok && answer.Data.Data32[0] == ping && answer.Data.Data32[1] == xproto.TimeCurrentTime {
				return true
			}
		}
		return !w.shows(w.id) // The keys may have closed it.
	})
}

// press pushes keys down in their order, and lets all go again.
func (h hand) press(codes ...xproto.Keycode) (err error) {
	for _, code := range codes {
		err = cmp.Or(err, h.fake(xproto.KeyPress, byte(code), image.Point{}))
	}
	for _, code := range slices.Backward(codes) {
		err = cmp.Or(err, h.fake(xproto.KeyRelease, byte(code), image.Point{}))
	}
	return err
}

func (h hand) write(ctx context.Context, text string) error {
	k, err := h.keyboard()
	if err != nil {
		return err
	}
	characters := strings.Split(text, "")
	for i, character := range characters {
		if err := k.write(ctx, character); err != nil {
			return errors.Join(fmt.Errorf("only %d of %d characters were typed: %w", i, len(characters), err), k.restore(ctx))
		}
	}
	return k.restore(ctx)
}

func (k *keyboard) write(ctx context.Context, character string) (err error) {
	code := k.plain[keysym(character)]
	if code == 0 || !strings.ContainsAny(character, " \t\n") { // Any other key may mean something else in the layout that is chosen.
		if code, err = k.lend(ctx, keysym(character)); err != nil {
			return err
		}
	}
	err = k.guarded(ctx, func() error { return k.press(code) })
	if err == nil && character == "\n" { // It may have opened or closed a window, which the next check must see.
		k.caughtUp(ctx)
	}
	return err
}

func (h hand) strike(ctx context.Context, chord desktop.Chord) error {
	k, err := h.keyboard()
	if err != nil {
		return err
	}
	var (
		held []xproto.Keycode
		mask uint16
	)
	for _, modifier := range []struct {
		down bool
		key  xproto.Keysym
		mask uint16
	}{{chord.Ctrl, ctrlKey, xproto.ModMaskControl}, {chord.Alt, altKey, xproto.ModMask1}, {chord.Shift, shiftKey, xproto.ModMaskShift}} {
		if modifier.down {
			held, mask = append(held, k.plain[modifier.key]), mask|modifier.mask
		}
	}
	code := k.plain[keysym(chord.Key)]
	if code == 0 {
		code, err = k.lend(ctx, keysym(chord.Key))
	}
	if err == nil {
		err = h.guarded(ctx, func() error {
			if h.isShortcut(code, mask) {
				return errors.New("that is a shortcut of the desktop's, so the window would not get it")
			}
			return h.press(append(held, code)...)
		})
	}
	return errors.Join(unsent(err), k.restore(ctx))
}

// isShortcut reports whether another program has claimed a key on the whole screen. Then it cannot be claimed again.
func (h hand) isShortcut(code xproto.Keycode, mask uint16) bool {
	defer xproto.UngrabKey(h.Conn, code, h.screen.Root, mask)
	return xproto.GrabKeyChecked(h.Conn, false, h.screen.Root, mask, code, xproto.GrabModeAsync, xproto.GrabModeAsync).Check() != nil
}
