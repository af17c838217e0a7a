package browser

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	udiff "github.com/aymanbagabas/go-udiff"
	"github.com/chromedp/cdproto"
	"github.com/chromedp/chromedp"

	"keel/internal/tool"
	"keel/internal/tool/web"
)

// report says how things stand after an action: what has changed, or all of a page that is new.
func (w *window) report(ctx context.Context) (string, error) {
	tell := func(before, now view) (string, error) {
		if changes := difference(before, now); before.document == now.document && len(changes) <= len(now.text()) {
			return web.Part(cmp.Or(changes, "Nothing on the page changed."), 1)
		}
		return web.Part(now.text(), 1)
	}
	text, err := w.describe(ctx, tell)
	if _, refused := errors.AsType[*cdproto.Error](err); !refused && !errors.Is(err, chromedp.ErrTargetDetached) {
		return text, err
	}
	time.Sleep(500 * time.Millisecond) // The page closed or moved on just as it was read.
	again, err := w.describe(ctx, tell)
	return tool.Lines(text, again), err
}

// describe looks at the current tab, and gives the news with what tell makes of that.
func (w *window) describe(ctx context.Context, tell func(before, now view) (string, error)) (string, error) {
	last := w.current
	t, err := w.tab(ctx)
	if err == nil && t != last {
		t.settle(ctx)
		t, err = w.tab(ctx)
	}
	if err != nil {
		return w.takeNotes(), err
	}
	var text string
	now, err := t.look(ctx)
	if err == nil {
		if text, err = tell(t.seen, now); t != last && err == nil {
			text, err = tell(view{}, now)
		}
		t.seen = now
	} else if errors.Is(err, errDialog) { // The news has it.
		err = nil
	}
	return tool.Lines(slices.Concat([]string{t.heading(), w.takeNotes()}, t.news(), []string{text})...), err
}

func (v view) text() string {
	return cmp.Or(strings.Join(v.lines, "\n"), "[The page shows no text. Take a screenshot.]")
}

// difference returns the lines that have gone and come, or nothing.
func difference(before, now view) string {
	old := before.text() + "\n"
	diff, _ := udiff.ToUnifiedDiff("", "", old, udiff.Lines(old, now.text()+"\n"), 0) // The edits are of that text.
	var changes strings.Builder
	for _, hunk := range diff.Hunks {
		for _, line := range hunk.Lines {
			changes.WriteString(map[udiff.OpKind]string{udiff.Delete: "- ", udiff.Insert: "+ ", udiff.Equal: "  "}[line.Kind] + line.Content)
		}
	}
	if changes.Len() == 0 {
		return ""
	}
	return "What changed:\n" + strings.TrimSuffix(changes.String(), "\n")
}
