//go:build linux

package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"keel/e2e/harness"
	"keel/internal/journal"
)

// withKeys serves a provider that refuses each key named "revoked", and so many
// requests with one named "limited". Any other key works.
func withKeys(t *testing.T, keys string, limits int32) (*harness.Keel, *harness.Server, *atomic.Int32) {
	t.Helper()
	k, limited := harness.New(t, summarising(agreeing)), new(atomic.Int32)
	address := inFrontOf(t, k.Model, func(w http.ResponseWriter, r *http.Request) bool {
		switch key := r.Header.Get("Authorization"); {
		case strings.Contains(key, "revoked"):
			http.Error(w, "no", http.StatusUnauthorized)
		case strings.Contains(key, "limited") && limited.Add(1) <= limits:
			if limits > 1 {
				w.Header().Set("Retry-After-Ms", "0.001")
			}
			http.Error(w, "slow down", http.StatusTooManyRequests)
		default:
			r.Header.Set("Authorization", "Bearer "+harness.Key)
			return false
		}
		return true
	})
	k.WriteConfig(fmt.Sprintf("model = \"p/m\"\ntitles = false\n%s[providers.p]\nbase_url = %q\napi_keys = [%s]\n", harness.Provider("fake", k.Model), address, keys))
	return k, k.Serve(), limited
}

func TestKeysThatAreAllLimitedAreGivenUp(t *testing.T) {
	t.Parallel()
	_, s, limited := withKeys(t, `"limited-1", "limited-2"`, 100)
	contains(t, "the error", s.Ask(s.Session(), "hi").Error, "limiting requests")
	if n := limited.Load(); n > 12 {
		t.Errorf("two keys were tried %d times", n)
	}
}

func TestALimitedKeyIsWaitedForIfTheOtherIsRevoked(t *testing.T) {
	t.Parallel()
	_, s, _ := withKeys(t, `"limited-1", "revoked-2"`, 1)
	ends(t, s.Ask(s.Session(), "hi"), journal.Completed, "ok")
}

func TestListsAndSummariesPassOverKeysThatFail(t *testing.T) {
	t.Parallel()
	k, s, _ := withKeys(t, `"revoked-1", "revoked-2", "working-3"`, 0)
	contains(t, "the models", k.Run("models", "p").Stdout, "p/m")
	session := s.Session()
	s.Await(s.Post(session, object{"text": "hi", "model": "fake/m"}))
	contains(t, "/compact", s.Await(slash(s, session, "/compact").RunID).Answer, "now takes")
}
