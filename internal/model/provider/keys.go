package provider

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"keel/internal/lang"
	"keel/internal/model"
)

// coolDowns is how long a key is passed over after each class of failure that is
// the key's own, unless the provider names a time.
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
	resting []time.Time
}

// choose returns the first key that is not cooling down, or else the one that
// will be ready soonest.
func (k *keyring) choose() (key int, ready bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if key = slices.IndexFunc(k.resting, time.Now().After); key >= 0 {
		return key, true
	}
	return slices.Index(k.resting, slices.MinFunc(k.resting, time.Time.Compare)), false
}

// judge cools a key down if it is the cause of an error, and returns the error
// as one worth trying again if another key is ready.
func (k *keyring) judge(key int, err error) error {
	failure, ok := errors.AsType[*model.Error](err)
	if !ok || coolDowns[failure.Class] == 0 || len(k.headers) == 1 {
		return err
	}
	k.mu.Lock()
	k.resting[key] = time.Now().Add(cmp.Or(failure.RetryAfter, coolDowns[failure.Class]))
	k.mu.Unlock()
	if next, ready := k.choose(); ready && next != key {
		return &model.Error{Class: failure.Class, Again: true, Message: lang.T("Key %d failed, so key %d is next. %s", key+1, next+1, failure.Message)}
	}
	return err
}
