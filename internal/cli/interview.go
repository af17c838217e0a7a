package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"keel/internal/cli/view"
)

// An interview asks questions on stderr, and reads a line of stdin for each.
// After the first that gets no answer it asks no more, and err says why.
type interview struct {
	ctx    context.Context
	page   view.Page
	lines  *bufio.Scanner
	listed []string
	err    error
}

func newInterview(ctx context.Context) *interview {
	return &interview{ctx: ctx, page: view.For(os.Stderr), lines: inputLines()}
}

func (v *interview) say(text string) {
	if v.err == nil {
		fmt.Fprintln(os.Stderr, text)
	}
}

// ask returns the answer to a question, which is usual if nothing is typed.
func (v *interview) ask(question, usual string) string {
	if v.err != nil {
		return ""
	}
	if usual != "" {
		question += " [" + view.Clean(usual) + "]"
	}
	fmt.Fprint(os.Stderr, v.prompt(question))
	answer, err := nextLine(v.ctx, v.lines)
	if v.err = err; err != nil || !isTerminal(os.Stdin) {
		fmt.Fprintln(os.Stderr)
	}
	return cmp.Or(strings.TrimSpace(answer), usual)
}

func (v *interview) prompt(question string) string {
	return v.page.Paint(view.Bold, question+":") + " "
}

// askSecret is ask without echo. The terminal is put back however it ends.
func (v *interview) askSecret(question string) string {
	if v.err != nil || !isTerminal(os.Stdin) {
		return v.ask(question, "")
	}
	fd := int(os.Stdin.Fd())
	before, err := term.MakeRaw(fd)
	if v.err = err; err != nil {
		return ""
	}
	fmt.Fprint(os.Stderr, v.prompt(question))
	editor := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{os.Stdin, io.Discard}, "")
	secret, err := interruptible(v.ctx, func() (string, error) { return editor.ReadPassword("") })
	v.err = errors.Join(err, term.Restore(fd, before))
	fmt.Fprintln(os.Stderr)
	return strings.TrimSpace(secret)
}

// choose returns the option whose number is typed, or else what is typed. It
// lists the options, unless it has before.
func (v *interview) choose(question string, options []string, usual string) string {
	if list := numbered(options, cmp.Or(v.page.Width, 80)); list != "" && !slices.Contains(v.listed, list) {
		v.listed = append(v.listed, list)
		v.say(list)
	}
	answer := v.ask(question, usual)
	if n, err := strconv.Atoi(answer); err == nil && n >= 1 && n <= len(options) {
		return options[n-1]
	}
	return answer
}

// numbered lays options out in as many columns as fit.
func numbered(options []string, width int) string {
	cells, widest := make([]string, len(options)), 1
	for i, option := range options {
		cells[i] = fmt.Sprintf("%2d %s", i+1, option)
		widest = max(widest, ansi.StringWidth(cells[i])+2)
	}
	return columns(slices.Collect(slices.Chunk(cells, max(width/widest, 1))))
}
