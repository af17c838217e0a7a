// Package files gives the model its tools for files: read, write, edit, grep,
// glob and present. They reach a file only through the session's workspace. An answer that
// is cut short, or that misses something it could not read, says so.
package files

import (
	"keel/internal/permission"
	"keel/internal/tool"
)

// budget is the most that a tool returns, notes aside. It is below the gate's
// bound, or reading a saved result would only save another.
const budget = 29_000

// Tools returns the file tools.
func Tools() []tool.Tool {
	return []tool.Tool{
		tool.New("read", "Read a text, PDF, DOCX, XLSX or PPTX file, or view an image. Long files come in pages.", tool.ReadOnly, readAndLook),
		tool.NewPlanner("write", "Create or overwrite a file, making its directories.", tool.Idempotent, write),
		tool.NewPlanner("edit", "Replace text in a file. old must match exactly, in one place. edits makes several, all or none.", tool.Other, edit),
		tool.New("grep", "Search file contents. Returns path:line:text. Skips git-ignored files.", tool.ReadOnly, grep),
		tool.New("glob", "List files by name. Skips git-ignored files.", tool.ReadOnly, glob),
		// Calls that only read run side by side, and files would then arrive in any order.
		tool.New("present", "Give the user a finished file.", tool.Idempotent, present),
	}
}

func reads(path string) []permission.Target { return []permission.Target{permission.Read.Of(path)} }

func writes(path string) []permission.Target { return []permission.Target{permission.Write.Of(path)} }
