//go:build linux

package atspi

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/godbus/dbus/v5"

	"keel/internal/desktop"
)

const (
	prefix     = "org.a11y.atspi."
	properties = "org.freedesktop.DBus.Properties."
	rootPath   = "/org/a11y/atspi/accessible/root"
	nullPath   = "/org/a11y/atspi/null"
)

// An object is an accessible, as the bus refers to one. The bus never gives an Owner's name to another.
type object struct {
	Owner string
	Path  dbus.ObjectPath
}

func (o object) id() string { return o.Owner + string(o.Path) }

func objectOf(id string) object {
	owner, path, _ := strings.Cut(id, "/")
	return object{owner, dbus.ObjectPath("/" + path)}
}

// call calls a method such as "Accessible.GetRole", and stores its one result.
func (s screen) call(ctx context.Context, o object, method string, result any, args ...any) error {
	return s.invoke(ctx, o, prefix+method, args...).Store(result)
}

// get reads a property such as "Accessible.Name".
func (s screen) get(ctx context.Context, o object, property string, result any) error {
	face, name, _ := strings.Cut(property, ".")
	var value dbus.Variant
	if err := s.invoke(ctx, o, properties+"Get", prefix+face, name).Store(&value); err != nil {
		return err
	}
	return value.Store(result)
}

func (s screen) invoke(ctx context.Context, o object, method string, args ...any) *dbus.Call {
	if o.Path == nullPath || o.Owner == "" {
		return &dbus.Call{Err: desktop.ErrGone}
	}
	call := s.bus.Object(o.Owner, o.Path).CallWithContext(ctx, method, 0, args...)
	if refusal, ok := errors.AsType[dbus.Error](call.Err); ok {
		switch name := strings.TrimPrefix(refusal.Name, "org.freedesktop.DBus.Error."); name {
		case "ServiceUnknown", "NameHasNoOwner", "NoReply", "UnknownObject", "UnknownMethod": // GLib says the last of a missing object.
			call.Err = desktop.ErrGone
		default: // Its message is the program's own words.
			call.Err = fmt.Errorf("%w: %.80s", errRefused, name)
		}
	}
	return call
}

var errRefused = errors.New("the program refused")

// A stateSet has a bit for each of AT-SPI's states.
type stateSet uint64

// The states, by their numbers in AtspiStateType.
const (
	checked    stateSet = 1 << 4
	defunct    stateSet = 1 << 6
	editable   stateSet = 1 << 7
	enabled    stateSet = 1 << 8
	expanded   stateSet = 1 << 10
	focused    stateSet = 1 << 12
	multiLine  stateSet = 1 << 17
	pressed    stateSet = 1 << 20
	selectable stateSet = 1 << 22
	selected   stateSet = 1 << 23
	sensitive  stateSet = 1 << 24
	showing    stateSet = 1 << 25
	visible    stateSet = 1 << 30
)

func (s stateSet) hasAny(of stateSet) bool { return s&of != 0 }

func (s screen) states(ctx context.Context, o object) (set stateSet, err error) {
	var words []uint32
	err = s.call(ctx, o, "Accessible.GetState", &words)
	for i, word := range words {
		set |= stateSet(word) << (32 * i)
	}
	if set.hasAny(defunct) {
		err = desktop.ErrGone
	}
	return set, err
}
