package shell

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"keel/internal/tool"
	"keel/internal/workspace"
)

// denials are how programs word what the sandbox does to them, in lower case.
var denials = []string{
	"permission denied", "operation not permitted", "eacces", "eperm", "eai_again",
	"could not resolve", "name resolution", "couldn't connect", "failed to connect", "network is unreachable",
}

// report tells the model what a job has printed since it last looked, and how
// it has fared.
func (j *job) report(ws workspace.Workspace, note string) tool.Result {
	killed := j.finished() && j.err != nil
	text := j.output.take()
	var result tool.Result
	var exit, end, hint string
	if closed(j.exited) && j.code != 0 {
		result.Failed, exit = true, fmt.Sprintf("[Exit code %d.]", j.code)
	}
	if killed {
		result.Failed = result.Failed || !errors.Is(j.err, errStopRequested)
		end = fmt.Sprintf("[Cut short: %v. None of its processes is left.]", j.err)
	}
	if result.Failed && looksDenied(text) {
		hint = fmt.Sprintf("[This may be the sandbox's doing. Commands have no network or sockets, not even on localhost. They write only in %s and $TMPDIR, and beyond those read only system and toolchain files. If the task needs more, tell the user.]", ws.Dir)
	}
	result.Text = cmp.Or(lines(text, exit, end, hint, note), "[Exit code 0, no output.]")
	return result
}

func looksDenied(output string) bool {
	const recent = 8 << 10
	tail := strings.ToLower(output[max(0, len(output)-recent):])
	return slices.ContainsFunc(denials, func(phrase string) bool { return strings.Contains(tail, phrase) })
}

// lines joins the parts that are not empty, each starting on a line of its own.
func lines(parts ...string) string {
	var text strings.Builder
	for _, part := range parts {
		if part != "" && text.Len() > 0 && !strings.HasSuffix(text.String(), "\n") {
			text.WriteByte('\n')
		}
		text.WriteString(part)
	}
	return text.String()
}
