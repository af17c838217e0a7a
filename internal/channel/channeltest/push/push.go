// Package push is the common half of the fakes whose platforms push events down a
// socket, and offer each again until it is acknowledged. It knows no wire format.
package push

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"keel/internal/channel/channeltest"
)

// A Platform has the methods of a [channeltest.Fake] that need no wire format. Its
// other methods and its fields need the lock, which the handlers given to Handle hold.
type Platform struct {
	sync.Mutex
	URL string
	// Bot and Secret count how often each has been replaced.
	Bot, Secret int
	// Posts are the bot's messages.
	Posts   []*Post
	Typings int

	server   *httptest.Server
	mux      *http.ServeMux
	serial   int
	offers   int
	events   []*event
	line     *line
	refusals []string
	failures []channeltest.Failure
	resumeAt time.Time
	rates    map[string]*rate.Limiter
}

// A Post is a message of the bot's.
type Post struct {
	channeltest.Seen
	// Person is whose chat it is in, or "" for the group.
	Person string
	Thread string
	// Values are what its buttons send back, by their labels. They outlast an edit, as on a phone that has yet to see it.
	Values map[string]any
}

// Start listens on loopback.
func Start() *Platform {
	p := &Platform{mux: http.NewServeMux(), rates: map[string]*rate.Limiter{}}
	p.Handle("/", func(w http.ResponseWriter, r *http.Request) {
		p.Refuse("there is no %s %s", r.Method, r.URL.Path)
		http.NotFound(w, r)
	})
	p.server = httptest.NewServer(p.mux)
	p.URL = p.server.URL
	return p
}

// Handle serves a pattern under the lock.
func (p *Platform) Handle(pattern string, handle http.HandlerFunc) {
	p.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		p.Lock()
		defer p.Unlock()
		handle(w, r)
	})
}

// Next returns a number that is new for this bot.
func (p *Platform) Next() int {
	p.serial++
	return p.serial
}

// Refuse records a breach of the protocol.
func (p *Platform) Refuse(format string, args ...any) {
	p.refusals = append(p.refusals, fmt.Sprintf(format, args...))
}

// Find returns a post, or nil.
func (p *Platform) Find(id string) *Post {
	if i := slices.IndexFunc(p.Posts, func(post *Post) bool { return post.ID == id }); i >= 0 {
		return p.Posts[i]
	}
	return nil
}

// AddButton gives a post a button.
func (p *Post) AddButton(label string, value any) {
	if p.Values == nil {
		p.Values = map[string]any{}
	}
	p.Buttons, p.Values[label] = append(p.Buttons, label), value
}

// Become gives a post the content of an edit.
func (p *Post) Become(edited *Post) {
	p.Text, p.Bold, p.Code, p.Buttons = edited.Text, edited.Bold, edited.Code, nil
	for _, label := range edited.Buttons {
		p.AddButton(label, edited.Values[label])
	}
	p.Edits++
}

// Fine is the fate of a send with which nothing goes wrong.
const Fine channeltest.Failure = -1

// Fate says how a send or edit goes, where a chat takes so many a second and at once.
func (p *Platform) Fate(chat string, perSecond rate.Limit, burst int) channeltest.Failure {
	if p.rates[chat] == nil {
		p.rates[chat] = rate.NewLimiter(perSecond, burst)
	}
	if time.Now().Before(p.resumeAt) || !p.rates[chat].Allow() {
		p.Refuse("a send to %s came too soon", chat)
		return channeltest.Limited
	}
	if len(p.failures) == 0 {
		return Fine
	}
	fate := p.failures[0]
	if p.failures = p.failures[1:]; fate == channeltest.Limited {
		p.resumeAt = time.Now().Add(time.Second)
	}
	return fate
}

// Seen implements [channeltest.Fake].
func (p *Platform) Seen(person string) (seen []channeltest.Seen) {
	p.Lock()
	defer p.Unlock()
	for _, post := range p.Posts {
		if post.Person == person {
			seen = append(seen, post.Seen)
		}
	}
	return seen
}

// Typed implements [channeltest.Fake].
func (p *Platform) Typed() int {
	p.Lock()
	defer p.Unlock()
	return p.Typings
}

// Fail implements [channeltest.Fake].
func (p *Platform) Fail(n int, how channeltest.Failure) {
	p.Lock()
	defer p.Unlock()
	p.failures = slices.Repeat([]channeltest.Failure{how}, n)
}

// Rotate implements [channeltest.Fake].
func (p *Platform) Rotate(sameBot bool) {
	p.Lock()
	defer p.Unlock()
	p.Secret++
	p.cut()
	if !sameBot {
		p.Bot++
		p.serial, p.events, p.Posts = 0, nil, nil
	}
}

// Refusals implements [channeltest.Fake].
func (p *Platform) Refusals() []string {
	p.Lock()
	defer p.Unlock()
	return slices.Clone(p.refusals)
}

// Close implements [channeltest.Fake].
func (p *Platform) Close() {
	p.Lock()
	p.cut()
	p.Unlock()
	p.server.Close()
}
