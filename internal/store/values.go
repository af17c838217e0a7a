package store

import (
	"encoding/json"
	"strings"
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

// Containing returns the pattern, for LIKE with ESCAPE '\', of a text that holds some parts in order.
func Containing(parts ...string) string {
	pattern, literal := "%", strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)
	for _, part := range parts {
		pattern += literal.Replace(part) + "%"
	}
	return pattern
}
