package desktop

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"keel/internal/permission"
	"keel/internal/snip"
)

// maxNumbered limits the elements whose numbers are remembered in one window.
const maxNumbered = 20_000

// A session is what one has been shown and granted. A script's calls may come at once, so each holds mu.
type session struct {
	mu sync.Mutex
	// grants holds the one to list the windows.
	grants  grants
	windows []*window
	// counted is the last number that a window or an element was given. None is given twice.
	counted int
}

// A window is one that a session has listed.
type window struct {
	Window
	number int
	grants grants
	// peril is why no grant to work it may last, once there is a reason.
	peril string
	// numbers are those of its elements.
	numbers map[reference]int
	// shown has the lines of the tree that the model saw last.
	shown []string
}

// A reference is an element as the model saw it. One that has another name by now may do something else, so it is another.
type reference struct{ id, role, name string }

func referenceTo(e Element) reference { return reference{e.ID, e.Role, e.Name} }

// grants say until when each kind of access is approved.
type grants map[permission.Kind]time.Time

func (g grants) hold(kind permission.Kind) bool { return time.Now().Before(g[kind]) }

func (g *grants) add(kind permission.Kind, lasting time.Duration) {
	if *g == nil {
		*g = grants{}
	}
	(*g)[kind] = time.Now().Add(lasting)
}

// meet takes in the windows that are open, and returns them with their numbers.
func (s *session) meet(open []Window) (met []*window) {
	for _, now := range open {
		i := slices.IndexFunc(s.windows, func(w *window) bool { return w.ID == now.ID && w.Process == now.Process })
		if i < 0 {
			s.counted++
			i, s.windows = len(s.windows), append(s.windows, &window{number: s.counted})
		}
		s.windows[i].Window = now
		met = append(met, s.windows[i])
	}
	return met
}

func (s *session) window(number int) (*window, error) {
	i := slices.IndexFunc(s.windows, func(w *window) bool { return w.number == number })
	if i < 0 {
		return nil, fmt.Errorf("there is no window %d. Call desktop_windows for their numbers", number)
	}
	return s.windows[i], nil
}

func (s *session) drop(closed *window) {
	s.windows = slices.DeleteFunc(s.windows, func(w *window) bool { return w == closed })
}

// number returns the one by which the model knows an element.
func (s *session) number(w *window, e Element) int {
	known := referenceTo(e)
	if w.numbers[known] == 0 {
		if w.numbers == nil || len(w.numbers) >= maxNumbered {
			w.numbers = map[reference]int{}
		}
		s.counted++
		w.numbers[known] = s.counted
	}
	return w.numbers[known]
}

func (w *window) reference(number int) (reference, error) {
	for known, n := range w.numbers {
		if n == number {
			return known, nil
		}
	}
	return reference{}, fmt.Errorf("window %d has no element %d. Call desktop_look for their numbers", w.number, number)
}

// String names the window to the model.
func (w *window) String() string { return w.called(w.Title) }

// inApprovals names it without a count such as "(2) " before its title. Keel's own has one that
// counts what waits, so that to ask would change the title, and a changed title asks again.
func (w *window) inApprovals() string {
	count, rest, found := strings.Cut(w.Title, ") ")
	if digits, opened := strings.CutPrefix(count, "("); found && opened && len(digits) <= len("999") && strings.Trim(digits, "0123456789") == "" {
		return w.called(rest)
	}
	return w.String()
}

func (w *window) called(title string) string {
	return fmt.Sprintf("[%d] %s “%.200s”", w.number, w.Program, snip.OneLine(title))
}
