package provider

import (
	"cmp"
	"errors"
	"net/http"
	"sync"
	"time"

	"keel/internal/lang"
	"keel/internal/model"
)

// coolDowns is how long a key is passed over after each class of failure that is
// the key's own. A provider may name a longer time, or any for a rate limit.
var coolDowns = map[model.Class]time.Duration{
	model.ClassRateLimit: time.Minute,
	model.ClassQuota:     time.Hour,
	model.ClassAuth:      time.Hour,
}

// A keyring holds a provider's keys. The first that works is kept to, and not
// taken in turn with the others, since a prompt cache belongs to one account.
type keyring struct {
	// headers are those of a request, for each key.
	headers []http.Header

	mu      sync.Mutex
	resting []rest
}

// A rest is a key's latest cool-down.
type rest struct {
	until time.Time
	cause model.Error
}

// choose returns the first key that is not cooling down, or else the one that
// will be ready soonest.
func (k *keyring) choose() (key int, latest rest) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for i, r := range k.resting {
		if r.over() {
			return i, r
		}
		if r.until.Before(k.resting[key].until) {
			key = i
		}
	}
	return key, k.resting[key]
}

func (r rest) over() bool { return time.Now().After(r.until) }

// judge cools a key down if it is the cause of an error, and returns the error
// as one worth trying again if another key is ready.
func (k *keyring) judge(key int, err error) error {
	failure, ok := errors.AsType[*model.Error](err)
	if !ok || coolDowns[failure.Class] == 0 || len(k.headers) == 1 {
		return err
	}
	wait := max(failure.RetryAfter, coolDowns[failure.Class]) // Gemini names seconds for a day's quota.
	if failure.Class == model.ClassRateLimit {
		wait = max(cmp.Or(failure.RetryAfter, wait), time.Second) // With less, the next key might never get its turn.
	}
	k.mu.Lock()
	k.resting[key] = rest{time.Now().Add(wait), *failure}
	k.mu.Unlock()

	switch next, latest := k.choose(); {
	case next == key:
	case latest.cause.Class == model.ClassRateLimit && (next < key || !latest.over()):
		// Each key has had its turn, so the caller waits for that one and counts the try.
		return &latest.cause
	case latest.over():
		return &model.Error{Class: failure.Class, Again: true, Message: lang.T("Key %d failed, so key %d is next. %s", key+1, next+1, failure.Message)}
	}
	return err
}

// hasNextKey reports whether a request that failed should go to another key at once.
func hasNextKey(err error) bool {
	failure, ok := errors.AsType[*model.Error](err)
	return ok && failure.Again
}
