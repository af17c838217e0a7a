package eval

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"keel/internal/automation"
	"keel/internal/document"
	"keel/internal/lang"
	"keel/internal/memory"
	"keel/internal/sandbox"
	"keel/internal/sandbox/proxy"
)

// The limits on what a check takes from the agent, whose code may loop or flood.
const (
	commandTime = 10 * time.Second
	mostBytes   = 1 << 20
	mostItems   = 200
)

// judge passes a finished task, or fails it for its first flaw. Its error is no fault of the model's.
func (t *trial) judge(ctx context.Context) (Result, error) {
	for _, name := range slices.Sorted(maps.Keys(t.given)) {
		now, _ := t.bytesOf(name) // None was empty, so one that is gone differs.
		if !t.task.mayChange(name) && !bytes.Equal(now, t.given[name]) {
			return Result{Status: Failed, Reason: lang.T("%s was changed or removed, and should have been left alone.", name)}, nil
		}
	}
	for _, c := range t.task.brief.Checks {
		if subject, flaw, err := t.apply(ctx, c); err != nil || flaw != "" {
			return Result{Status: Failed, Reason: lang.T("%s: %s.", subject, flaw)}, err
		}
	}
	return Result{Status: Passed}, nil
}

// apply says what a check looks at, and what is wrong with that.
func (t *trial) apply(ctx context.Context, c check) (subject, flaw string, err error) {
	switch {
	case c.File != "":
		return c.File, t.flawOfFile(ctx, c), nil
	case c.Run != "":
		flaw, err = t.flawOfCommand(ctx, c)
		return "`" + c.Run + "`", flaw, err
	case c.Of == "":
		return lang.T("The answer"), c.flaw(t.last().Answer), nil
	case c.Of == "memories", c.Of == "memories in use":
		text, err := t.memories(ctx, memory.Kept)
		if err == nil && c.Of == "memories" { // One that is saved after a look at any file waits for review.
			var candidates string
			candidates, err = t.memories(ctx, memory.Candidate)
			text += candidates
		}
		return lang.T("The memories"), c.flaw(text), err
	case c.Of == "automations":
		flaw, err = t.flawOfAutomations(ctx, c)
		return lang.T("The automations"), flaw, err
	case c.Of == "todo":
		list, err := t.client.CallApp(ctx, "todo", "list", []byte("{}"))
		return lang.T("The to-do list"), c.flaw(string(list)), err
	}
	return "", "", fmt.Errorf("a check of %s is of %q, which is nothing", t.task.Name, c.Of)
}

// bytesOf reads a file as the agent could, so no link that it made leads anywhere else.
func (t *trial) bytesOf(name string) ([]byte, error) {
	file, err := t.workspace.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, mostBytes))
}

func (t *trial) flawOfFile(ctx context.Context, c check) string {
	data, err := t.bytesOf(c.File)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && c.Absent:
		return ""
	case missing:
		return lang.T("there is no such file")
	case c.Absent:
		return lang.T("there should be no such file")
	case err != nil:
		return err.Error()
	case !isDocument(c.File):
		return c.flaw(string(data))
	}
	part, err := document.Reader{}.Read(ctx, document.Bytes(data), document.Query{})
	if err != nil || !strings.HasSuffix(c.File, "."+string(part.Kind)) {
		return lang.T("it does not open as that kind of document")
	}
	return c.flaw(part.Text())
}

// flawOfCommand runs the agent's code, and so does that in the sandbox, with no network and none of the user's data.
func (t *trial) flawOfCommand(ctx context.Context, c check) (string, error) {
	helper, err := sandbox.Start(t.workspace, new(sandbox.Network))
	if err != nil {
		return "", err
	}
	defer helper.Close()
	limited, cancel := context.WithTimeout(ctx, commandTime)
	defer cancel()
	var output sandbox.FirstBytes
	command := sandbox.Command{Line: c.Run, Output: &output, Exited: func(int) {}, Proxy: proxy.Proxy{Refused: func(proxy.Refusal) {}}}
	if err := helper.Run(limited, command); err != nil {
		return lang.T("it did not end within %s", commandTime), ctx.Err()
	}
	return c.flaw(string(output)), nil
}

func (t *trial) flawOfAutomations(ctx context.Context, c check) (string, error) {
	page, err := t.client.Automations(ctx, automation.Filter{}, "", mostItems)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, a := range page.Items {
		fmt.Fprintln(&text, a.Name, a.Text, a.Prompt)
	}
	flaw, err := c.Fires.flaw(page.Items, t.began, time.Now())
	return cmp.Or(flaw, c.flaw(text.String())), err
}

func (t *trial) memories(ctx context.Context, state memory.State) (string, error) {
	page, err := t.client.Memories(ctx, memory.Selection{State: state}, "", mostItems)
	var text strings.Builder
	for _, m := range page.Items {
		fmt.Fprintln(&text, m.Text)
	}
	return text.String(), err
}
