package browser

import (
	"context"
	"errors"
	"testing"

	"keel/internal/tool"
)

func TestABrowserThatIsSlowToStartHoldsNobodyUp(t *testing.T) {
	p := &Pool{Dir: t.TempDir()}
	open := func(session string, start launcher) error {
		env := tool.Env{Session: session}
		env.Created.Guest = true // It wants no profile, so no journal is asked who is busy.
		_, err := p.windowOf(t.Context(), env, start)
		return err
	}
	begun, ended := make(chan struct{}), make(chan error)
	go func() {
		ended <- open("slow", func(_ context.Context, w *window) error {
			close(begun)
			<-w.ctx.Done()
			return w.ctx.Err()
		})
	}()
	<-begun
	if err := open("quick", func(context.Context, *window) error { return nil }); err != nil || !p.Has("slow") {
		t.Errorf("another got %v, and the first has its place: %t", err, p.Has("slow"))
	}
	p.Forget("slow")
	if err := <-ended; !errors.Is(err, context.Canceled) || p.Has("slow") || !p.Has("quick") {
		t.Errorf("the start ended with %v, and left %v", err, p.windows)
	}
	if err := open("broken", func(context.Context, *window) error { return errNoPage }); err == nil || p.Has("broken") {
		t.Errorf("a start that failed gave %v, and left %v", err, p.windows)
	}
}
