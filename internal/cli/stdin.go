package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"keel/internal/cli/view"
	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/lang"
)

// quietPipe is how long a pipe may bring nothing before that is remarked on.
const quietPipe = 2 * time.Second

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// decoded reads UTF-8, or the UTF-16 that PowerShell and Notepad mark as such.
func decoded(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// checkEncoding refuses decoded input that would reach the model as replacement characters.
func checkEncoding(text string) error {
	if utf8.ValidString(text) {
		return nil
	}
	return fault.Invalid.Mark(lang.Errorf("The input is not UTF-8 text. If it is text in another encoding, convert it first, as with `iconv -f GBK -t UTF-8`."))
}

// withPiped adds to a prompt what is piped in, or enough of it to be refused as too long.
// A slow producer cannot be told from a pipe that was inherited by accident,
// and working without the input would be worse than waiting, so it says why it waits.
func withPiped(ctx context.Context, prompt string) (string, error) {
	if isTerminal(os.Stdin) {
		return prompt, nil
	}
	notice := time.AfterFunc(quietPipe, func() {
		fmt.Fprintln(os.Stderr, lang.T("keel: waiting for piped input; if there is none, close stdin or add </dev/null."))
	})
	defer notice.Stop()
	return interruptible(ctx, func() (string, error) {
		in := bufio.NewReader(os.Stdin)
		if _, err := in.Peek(1); err != nil {
			return prompt, nil //nolint:nilerr // A stdin that cannot be read at all, as under nohup, brings nothing.
		}
		notice.Stop()
		var text strings.Builder
		_, err := io.Copy(&text, io.LimitReader(decoded(in), engine.MaxText+1))
		if err == nil && text.Len() <= engine.MaxText { // The limit may have cut a character in two.
			err = checkEncoding(text.String())
		}
		return view.Spaced(prompt, text.String()), err
	})
}

// interruptible gives up on a read when ctx ends. The read itself cannot be
// cancelled, so it lasts until the process exits.
func interruptible(ctx context.Context, read func() (string, error)) (string, error) {
	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return text, err
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// inputLines reads stdin by lines, each of which may be as long as a message.
func inputLines() *bufio.Scanner {
	var in io.Reader = os.Stdin
	if !isTerminal(os.Stdin) { // Looking for a mark would wait past a short first line.
		in = decoded(in)
	}
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, engine.MaxText+len("\r\n"))
	return lines
}

// nextLine returns [io.EOF] after the last line.
func nextLine(ctx context.Context, lines *bufio.Scanner) (string, error) {
	return interruptible(ctx, func() (string, error) {
		switch {
		case lines.Scan():
			return lines.Text(), checkEncoding(lines.Text())
		case errors.Is(lines.Err(), bufio.ErrTooLong):
			return "", fault.TooLarge.Mark(lang.Errorf("A line of the input is over the limit of %d MB.", engine.MaxText>>20))
		}
		return "", cmp.Or(lines.Err(), io.EOF)
	})
}
