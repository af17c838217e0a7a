package auth

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/time/rate"
)

const (
	// A client has freeGuesses, and then one more each guessInterval.
	freeGuesses   = 10
	guessInterval = time.Minute
	// mostGuessers bounds the memory. Whoever has that many addresses gains
	// nothing by being forgotten.
	mostGuessers = 4096
)

var errWrong = errors.New("wrong credential")

// tooMany is how long a client must wait before it may guess again.
type tooMany time.Duration

func (tooMany) Error() string { return "too many guesses" }

type digest = [sha256.Size]byte

func digestOf(credential string) digest { return sha256.Sum256([]byte(credential)) }

// A limit compares credentials, as often as each client is allowed.
type limit struct {
	mu       sync.Mutex
	guessers *simplelru.LRU[string, *guesser]
}

type guesser struct {
	allowance *rate.Limiter
	// recent guesses cost nothing again, so that a program or a tab that keeps
	// sending an old credential locks nobody out.
	recent []digest
}

func newLimit() *limit {
	guessers, _ := simplelru.NewLRU[string, *guesser](mostGuessers, nil) // The size is positive.
	return &limit{guessers: guessers}
}

// try returns nil, [errWrong] or [tooMany]. Past the limit even the right
// credential is refused, or guessing could go on; and one lock covers the look
// and the charge, so that guesses gain nothing by coming all at once.
func (l *limit) try(client string, given, want digest) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	g, known := l.guessers.Get(client)
	if known {
		if left := g.allowance.Tokens(); left < 1 {
			return tooMany((1 - left) * float64(guessInterval))
		}
	}
	if subtle.ConstantTimeCompare(given[:], want[:]) == 1 {
		return nil
	}
	if !known {
		g = &guesser{allowance: rate.NewLimiter(rate.Every(guessInterval), freeGuesses)}
		l.guessers.Add(client, g)
	}
	if !slices.Contains(g.recent, given) {
		g.allowance.Allow()
		g.recent = append(g.recent[max(len(g.recent)-freeGuesses+1, 0):], given)
	}
	return errWrong
}
