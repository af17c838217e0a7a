// Package process starts a helper's commands, and ends all that they started.
// It takes the calling process to be a helper, whose every descendant belongs to
// the one command that it is running.
package process

import "os"

// A Command is a program to start.
type Command struct {
	Path      string
	Args, Env []string
	Dir       string
	// Output takes standard error too, if Errors is nil.
	Input, Output, Errors *os.File
}
