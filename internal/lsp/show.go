package lsp

import (
	"fmt"
	"slices"
	"strings"

	"keel/internal/snip"
	"keel/internal/workspace"
)

const (
	// maxLines limits an answer, and maxLine each of its lines. Together they stay below [tool.MaxResult].
	maxLines, maxLine = 100, 240
)

// entry returns a line of an answer, about a line that counts from 0.
func entry(file string, line int, about string) string {
	return fmt.Sprintf("%s:%d: %s", file, line+1, snip.Ends(snip.OneLine(about), maxLine, " … "))
}

func bounded(lines []string, most int) string {
	if len(lines) > most {
		lines = append(lines[:most:most], fmt.Sprintf("[%d more are not shown.]", len(lines)-most))
	}
	return strings.Join(lines, "\n")
}

func mayRead(ws workspace.Workspace, path string) bool {
	_, err := ws.Resolve(path, workspace.Read)
	return path != "" && err == nil
}

// showSpots returns the lines that some ordered spots are on. Their text comes through the workspace, and never from a server.
func showSpots(ws workspace.Workspace, spots []spot, redact func(string) string) string {
	spots = slices.CompactFunc(spots, func(a, b spot) bool { return a.path == b.path && a.Line == b.Line })
	lines := make([]string, len(spots))
	var file *text
	for i, s := range spots[:min(len(spots), maxLines)] {
		if i == 0 || s.path != spots[i-1].path {
			file, _ = load(ws, s.path) // Then its place is all that is shown.
		}
		about := "[cannot be read in this session]"
		if file != nil {
			about = redact(file.line(s.Line))
		}
		lines[i] = entry(ws.Show(s.path), s.Line, about)
	}
	return bounded(lines, maxLines)
}

// showProblems returns a line for each in a file that is still there, and that the session may read. Errors come first.
func showProblems(ws workspace.Workspace, problems []problem) []string {
	var errs, warnings []string
	shown := map[string]bool{}
	for _, p := range slices.SortedFunc(slices.Values(problems), func(a, b problem) int { return a.compare(b.spot) }) {
		if _, judged := shown[p.path]; !judged {
			shown[p.path] = mayRead(ws, p.path) && workspace.Exists(p.path)
		}
		switch {
		case !shown[p.path]:
		case p.warning:
			warnings = append(warnings, entry(ws.Show(p.path), p.Line, "warning: "+p.message))
		default:
			errs = append(errs, entry(ws.Show(p.path), p.Line, p.message))
		}
	}
	return slices.Compact(append(errs, warnings...))
}
