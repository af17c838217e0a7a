package workspace

import (
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"keel/internal/fault"
)

// guarantee: project-identity-is-real-path
func TestADeadDirectoryHoldsOneGoroutineAndIsWaitedForOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var (
			p       prober
			stuck   atomic.Int32
			mended  atomic.Bool
			release = make(chan struct{})
			askers  sync.WaitGroup
		)
		defer close(release)
		enter := func(dir string) (string, error) {
			if dir == "/dead" && !mended.Load() {
				stuck.Add(1)
				<-release
				return "", os.ErrClosed
			}
			return dir, nil
		}
		ask := func() {
			if _, err := p.probe("/dead", Patience, enter); fault.KindOf(err) != fault.Unavailable {
				t.Errorf("a dead directory gave %v", err)
			}
		}
		for range 100 {
			askers.Go(ask)
		}
		askers.Wait()
		before := time.Now()
		ask()
		if _, err := p.probe("/fine", Patience, enter); err != nil || !time.Now().Equal(before) || stuck.Load() != 1 {
			t.Fatalf("afterwards: %v, waited %v, with %d stuck", err, time.Since(before), stuck.Load())
		}

		for range 24 * 60 {
			time.Sleep(time.Minute)
			ask()
		}
		if synctest.Wait(); stuck.Load() > 12 {
			t.Errorf("a day of asking left %d stuck", stuck.Load())
		}

		mended.Store(true) // As by a new mount, which frees none of those.
		time.Sleep(24 * time.Hour)
		p.join("/dead", enter)
		synctest.Wait()
		if _, err := p.probe("/dead", Patience, enter); err != nil {
			t.Errorf("once mended: %v", err)
		}
	})
}
