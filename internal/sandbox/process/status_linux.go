package process

import (
	"bytes"
	"fmt"
	"iter"
	"os"
	"strconv"
)

// A Status is a process's place among the others.
type Status struct{ ID, Parent, Group int }

// Find returns the status of a process or thread, if it exists.
func Find(id int) (s Status, ok bool) {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(id) + "/stat") // Empty if it has ended.
	afterName := stat[bytes.LastIndexByte(stat, ')')+1:]
	var state string
	_, err := fmt.Sscan(string(afterName), &state, &s.Parent, &s.Group)
	s.ID = id
	return s, err == nil
}

// All yields every process that can be seen.
func All() iter.Seq[Status] {
	return func(yield func(Status) bool) {
		entries, _ := os.ReadDir("/proc") // Then none can.
		for _, entry := range entries {
			if id, err := strconv.Atoi(entry.Name()); err == nil {
				if s, ok := Find(id); ok && !yield(s) {
					return
				}
			}
		}
	}
}
