package shell

import (
	"cmp"
	"errors"
	"fmt"

	"keel/internal/tool"
)

// NoOutput is the result of a command that succeeded, and printed nothing.
const NoOutput = "[Exit code 0, no output.]"

// report tells the model what a job has printed since it last looked, and how
// it has fared.
func (j *job) report(note string) tool.Result {
	finished := j.finished()
	if !finished {
		j.guard.inspect()
	}
	text := j.unread()
	var result tool.Result
	var exit, end, hints string
	if closed(j.exited) && j.code != 0 {
		result.Failed, exit = true, fmt.Sprintf("[Exit code %d.]", j.code)
	}
	if closed(j.exited) && (!finished || j.err == nil) {
		result.Exit = new(j.code)
	}
	if finished && j.err != nil {
		result.Failed = result.Failed || !errors.Is(j.err, errStopRequested)
		end = fmt.Sprintf("[Cut short: %v. None of its processes is left.]", j.err)
	}
	hints, result.Notice = j.guard.explain(text, result.Failed)
	result.Text = cmp.Or(tool.Lines(text, exit, end, hints, note), NoOutput)
	return result
}

// progress is report for a job that runs on, and so has not failed yet.
func (j *job) progress(note string) tool.Result {
	j.guard.inspect()
	text := j.unread()
	hints, notice := j.guard.explain(text, false)
	return tool.Result{Text: tool.Lines(text, hints, note), Notice: notice}
}
