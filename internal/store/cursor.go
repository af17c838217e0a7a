package store

import (
	"fmt"
	"math"
	"time"

	"keel/internal/fault"
	"keel/internal/lang"
)

// Cursor names a row in a list that goes by time, and then by id.
func Cursor(at time.Time, id string) string { return fmt.Sprintf("%d-%s", at.UnixMicro(), id) }

// Before reads a [Cursor] for a list that starts with the latest. Every row is before the empty one.
func Before(cursor string) (micros int64, id string, err error) {
	return readCursor(cursor, math.MaxInt64)
}

// After is [Before] for a list that starts with the earliest.
func After(cursor string) (micros int64, id string, err error) {
	return readCursor(cursor, math.MinInt64)
}

func readCursor(cursor string, absent int64) (micros int64, id string, err error) {
	if cursor == "" {
		return absent, "", nil
	}
	if _, err := fmt.Sscanf(cursor, "%d-%s", &micros, &id); err != nil {
		return 0, "", BadCursor(cursor)
	}
	return micros, id, nil
}

// BadCursor returns the error for a cursor that no page has given.
func BadCursor(cursor string) error {
	return fault.Invalid.Mark(lang.Errorf("%q is not a cursor; pass the \"next\" of the page before.", cursor))
}
