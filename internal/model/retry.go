package model

import "time"

const (
	firstBackoff = 500 * time.Millisecond
	// longestWait is the most that a user is kept waiting on a provider's word.
	longestWait = 2 * time.Minute
)

// retries is how many times a request is repeated after each class of failure.
// A class that is absent moves on to the next model at once.
var retries = map[Class]int{
	ClassRateLimit:   5,
	ClassTransient:   4,
	ClassUnreachable: 2,
	ClassReasoning:   1,
	ClassImages:      1,
	ClassOverflow:    1,
}

// Retry says whether to ask the same model again, and after how long, when
// err is its nth failure in a row.
func Retry(err *Error, n int) (wait time.Duration, again bool) {
	switch {
	case err.Again:
		return 0, true
	case n > retries[err.Class] || err.RetryAfter > longestWait:
		return 0, false
	case err.Class == ClassReasoning || err.Class == ClassImages || err.Class == ClassOverflow: // The request will be another.
		return 0, true
	case err.RetryAfter > 0:
		return err.RetryAfter, true
	default:
		return firstBackoff << (n - 1), true
	}
}
