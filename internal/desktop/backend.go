package desktop

import (
	"context"
	"errors"
	"image"

	"keel/internal/doctor"
)

// A Backend is one system's way to its windows: AT-SPI and X11 on Linux, and it could be UI Automation on
// Windows or the accessibility API on macOS. It decides nothing about rights, and never tries one way because another failed.
type Backend interface {
	// Connect returns a screen that lasts until the context ends.
	Connect(context.Context) (Screen, error)
	// Examine says what works, and what is missing.
	Examine(context.Context) []doctor.Check
}

// A Screen is the user's desktop. Each method returns when its context ends, whatever a program does.
type Screen interface {
	// Windows returns those that are open, and the programs that did not say which they have.
	Windows(context.Context) (open []Window, silent []string, err error)
	// Refresh returns a window as it is now, or [ErrGone].
	Refresh(context.Context, Window) (Window, error)
	// Element returns one that is within a window, or [ErrGone]. The window's own ID is that of its outermost.
	Element(ctx context.Context, w Window, id string) (Element, error)
	// Child returns an element's child by its position, or [ErrGone] if that is gone or hidden.
	Child(ctx context.Context, parent Element, index int) (Element, error)
	// Act has the program itself do something to an element, with no pointer, keyboard or clipboard.
	Act(context.Context, Element, Action) error
	// Capture returns a picture with nothing of any other window, and whether parts had to be left blank for that.
	Capture(context.Context, Window) (picture image.Image, partial bool, err error)
	// Send makes real input. It stops with an error at the first event that another window would get.
	Send(context.Context, Window, Input) error
}

// ErrGone says that a window or an element no longer exists.
var ErrGone = errors.New("it is gone")

// A Window is one of a program's own, at the top level.
type Window struct {
	// ID is never another's while its Process lives.
	ID      string
	Process int
	// Program is the name of its executable.
	Program, Title string
}

// A Nature is what Keel must know of an element, whatever its system calls it.
type Nature int

// The natures.
const (
	Ordinary Nature = iota
	// Password fields have no Text, no Children and no action but [SetText].
	Password
	Terminal
	WebPage
)

// An Element is one node of a window's accessibility tree.
type Element struct {
	ID         string
	Role, Name string
	Nature     Nature
	// Text is what it holds, or its value, up to [MaxText] characters.
	Text     string
	Disabled bool
	// States are words such as "checked".
	States []string
	// Actions are [SetText], [SetValue], [Select], and those that the program names.
	Actions  []string
	Children int
	// Bounds are in its window, and empty if it has no place there.
	Bounds image.Rectangle
}

// MaxText is the most characters that are read of one element.
const MaxText = 4000

// The actions that are the same in all programs.
const (
	SetText  = "set_text"
	SetValue = "set_value"
	Select   = "select"
)

// An Action is one of an element's, with the Text of [SetText] or the Value of [SetValue].
type Action struct {
	Name, Text string
	Value      float64
}

// A Button is one of the pointer's, or a step of its wheel.
type Button int

// The buttons.
const (
	Left Button = iota + 1
	Right
	WheelUp
	WheelDown
)

// An Input is presses of a Button, or a Text to type, or a Chord.
type Input struct {
	Button  Button
	Presses int
	// At is a point in the window's picture.
	At    image.Point
	Text  string
	Chord Chord
}

// A Chord is a key with those that are held for it.
type Chord struct {
	Ctrl, Alt, Shift bool
	// Key is one character, or a name such as "enter" or "f5", in lower case.
	Key string
}
