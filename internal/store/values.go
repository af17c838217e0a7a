package store

import (
	"encoding/json"
	"time"
)

// Micros returns a time as a column holds it, where 0 is none.
func Micros(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMicro()
}

// JSON returns the text of plain data, which cannot fail to be encoded.
func JSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}
