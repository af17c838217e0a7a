package home

import (
	"fmt"
	"os"
	"strings"

	"github.com/natefinch/atomic"

	"keel/internal/lang"
)

// A Format says what wrote some data.
type Format struct {
	// Schema is the version of the store, and Keel that of the program.
	Schema int64  `json:"schema"`
	Keel   string `json:"keel"`
}

// Reads reports why a Keel cannot use what another has written to some place, if it cannot.
func (f Format) Reads(written Format, place string) error {
	if written.Schema <= f.Schema {
		return nil
	}
	return lang.Errorf("A newer Keel (%.60s) wrote %s, and this one is %s. Nothing was changed; upgrade Keel.", written.Keel, place, f.Keel)
}

// Format returns what the directory was last stamped with, without opening anything else in it.
func (d Dir) Format() (f Format) {
	text, _ := os.ReadFile(d.path(formatFile)) // With none, the store has the last word.
	_, _ = fmt.Sscan(string(text), &f.Schema, &f.Keel)
	return f
}

// Stamp keeps every Keel with an older format out of the directory.
func (d Dir) Stamp(f Format) error {
	return atomic.WriteFile(d.path(formatFile), strings.NewReader(fmt.Sprintln(f.Schema, f.Keel)))
}
