package acp

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"keel/internal/journal"
	"keel/internal/markdown"
	"keel/internal/transcript"
	"keel/internal/workspace"
)

// diffedFiles is how many of a call's changes are shown line by line.
const diffedFiles = 20

func kindOf(tool string) sdk.ToolKind {
	switch tool {
	case "read":
		return sdk.ToolKindRead
	case "write", "edit":
		return sdk.ToolKindEdit
	case "grep", "glob", "lsp":
		return sdk.ToolKindSearch
	case "bash", "job", "codemode":
		return sdk.ToolKindExecute
	case transcript.ChecklistTool:
		return sdk.ToolKindThink
	}
	return sdk.ToolKindOther
}

func titleOf(call *transcript.Call) string {
	return transcript.Visible(strings.TrimSpace(call.Tool + " " + call.Subject))
}

func statusOf(call *transcript.Call) sdk.ToolCallStatus {
	switch call.Status {
	case transcript.CallPending, transcript.CallWaiting:
		return sdk.ToolCallStatusPending
	case transcript.CallRunning:
		return sdk.ToolCallStatusInProgress
	case transcript.CallDone:
		return sdk.ToolCallStatusCompleted
	default:
		return sdk.ToolCallStatusFailed
	}
}

// idOf names a call by its place in its turn, which is the same when the session is loaded again.
func (t *turn) idOf(call *transcript.Call) sdk.ToolCallId {
	place := slices.IndexFunc(t.Steps, func(step transcript.Step) bool { return step.Call == call })
	return sdk.ToolCallId(fmt.Sprintf("%s.%d", t.RunID, t.Omitted+place))
}

func (r *relay) startCall(t *turn, call *transcript.Call) {
	arguments := map[string]string{}
	for _, field := range call.Arguments {
		arguments[field.Name] = field.Value
	}
	content, locations := r.describe(t, call)
	r.send(sdk.StartToolCall(t.idOf(call), titleOf(call),
		sdk.WithStartName(call.Tool), sdk.WithStartKind(kindOf(call.Tool)), sdk.WithStartStatus(statusOf(call)),
		sdk.WithStartRawInput(arguments), sdk.WithStartContent(content), sdk.WithStartLocations(locations)))
}

// showCall leaves alone one that waits, whose content is what the user is asked to approve.
func (r *relay) showCall(t *turn, call *transcript.Call) {
	if call == nil || call.Status == transcript.CallWaiting {
		return
	}
	content, locations := r.describe(t, call)
	r.send(sdk.UpdateToolCall(t.idOf(call), sdk.WithUpdateStatus(statusOf(call)), sdk.WithUpdateContent(content), sdk.WithUpdateLocations(locations)))
}

// describe returns how far a call has come, and the places that it touches.
func (r *relay) describe(t *turn, call *transcript.Call) (content []sdk.ToolCallContent, locations []sdk.ToolCallLocation) {
	var parts []string
	for _, child := range call.Children {
		news := child.Error
		if child.Status.Open() {
			news = t.doing[[2]int{call.Index, child.Index}]
		}
		parts = append(parts, fmt.Sprintf("%s: %s  %s", child.Name, child.Status, cmp.Or(news, child.Task)))
	}
	for _, inner := range call.Inner {
		parts = append(parts, fmt.Sprintf("%s %s: %s", inner.Tool, inner.Subject, inner.Status))
	}
	for _, text := range []string{call.Verdict, strings.Join(parts, "\n"), cmp.Or(call.Result, t.output[call.Index])} {
		if text != "" {
			content = append(content, verbatim("", text))
		}
	}
	for i, change := range call.Changes {
		var diff string
		if i < diffedFiles {
			diff, _ = r.Client.Diff(r.ctx, change) // The change is still listed.
		}
		diffs, line := r.diffs(diff)
		content, locations = append(content, diffs...), append(locations, sdk.ToolCallLocation{Path: r.absolute(change.Path), Line: line})
	}
	if path := call.Argument("path"); len(locations) == 0 && path != "" && !workspace.Expands(path) && slices.Contains([]sdk.ToolKind{sdk.ToolKindRead, sdk.ToolKindEdit, sdk.ToolKindSearch}, kindOf(call.Tool)) {
		locations = []sdk.ToolCallLocation{{Path: r.absolute(path)}}
		if line, err := strconv.ParseInt(call.Argument("offset"), 10, 32); err == nil && line > 0 {
			locations[0].Line = &line
		}
	}
	return content, locations
}

// unshown reports whether a change is not to a plain file, or may be somebody else's.
func unshown(c journal.Change) bool {
	return c.Bundled > 0 || c.Quoted || !(c.Was | c.Is).IsRegular() || c.Doubt == journal.Crowd || c.Doubt == journal.Crash
}

func (r *relay) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.dir, path)
}

// verbatim keeps a text from being read as Markdown.
func verbatim(language, text string) sdk.ToolCallContent {
	return sdk.ToolContent(sdk.TextBlock(markdown.Fenced(language, text)))
}
