package config

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// An Error is a file that cannot be used as it stands.
type Error struct {
	Path string
	// Line is 0 when no one line is at fault.
	Line int
	Err  error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.Path, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.Path, e.Line, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// A keyError is a fault in one key or table, whose line can then be found.
type keyError struct {
	error
	key key
}

func (k key) blame(err error) error { return keyError{err, k} }

// likely returns the name that was probably meant, if one is near enough.
func likely(typed string, names []string) (string, bool) {
	typed = strings.ToLower(typed)
	best, limit := "", max(2, len(typed)/3)
	for _, name := range names {
		distance := levenshtein.ComputeDistance(typed, name)
		// Part of a name, such as "url" for "base_url", is the weakest match.
		if len(typed) > 2 && strings.Contains(name, typed) {
			distance = min(distance, 2)
		}
		if distance <= limit {
			best, limit = name, distance-1
		}
	}
	return best, best != ""
}
