package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"time"

	"keel/internal/cli/view"
	"keel/internal/client"
	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/journal"
)

// openKeyboard opens the terminal itself, since stdin may be a pipe.
func openKeyboard() (*os.File, error) {
	if runtime.GOOS == "windows" {
		return os.Open("CONIN$")
	}
	return os.Open("/dev/tty")
}

// canAsk reports whether there is a terminal on which to show a wait and read its answer.
func canAsk() bool {
	if !isTerminal(os.Stderr) {
		return false
	}
	keyboard, err := openKeyboard()
	return err == nil && keyboard.Close() == nil
}

// prompt asks until a wait has its answer, or ctx ends, as when it gets one
// elsewhere. It reports false if the person leaves it waiting.
func prompt(ctx context.Context, c *client.Client, wait journal.Wait) (answered bool) {
	keyboard, err := openKeyboard()
	if err != nil {
		return false
	}
	defer keyboard.Close()
	if keyboard.SetReadDeadline(time.Now().Add(10*time.Millisecond)) == nil {
		_, _ = io.Copy(io.Discard, keyboard) // What was typed before the card cannot be an answer to it.
		_ = keyboard.SetReadDeadline(time.Time{})
	}
	page := view.For(os.Stderr)
	for lines := bufio.NewScanner(keyboard); ; {
		fmt.Fprint(os.Stderr, page.Paint(view.Dim, page.Text(view.Choices(wait)))+"\n"+page.Paint(view.Accent, "❯ "))
		typed, err := nextLine(ctx, lines)
		if err != nil {
			fmt.Fprintln(os.Stderr)
			return ctx.Err() != nil
		}
		if strings.TrimSpace(typed) == "" {
			continue
		}
		if _, err = c.Respond(context.WithoutCancel(ctx), wait.ID, engine.ResponseTo(wait, typed)); err == nil {
			return true
		}
		if complain(err); fault.KindOf(err) == fault.Conflict {
			return true
		}
	}
}
