//go:build linux

package soak

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"keel/e2e/harness"
	"keel/internal/channel"
	"keel/internal/channel/channeltest"
)

const (
	repeatMark = "(Possibly a repeat)"
	// crowd is how many people write on each platform. It lets each have about one message a second.
	crowd = 8
	// longest is how many messages a person sends before beginning a new session.
	longest = 8
)

// A chat is the people on one platform. The first is the owner, whose messages run commands.
type chat struct {
	*soak
	fake   channeltest.Fake
	name   string
	people []string

	sending sync.Mutex
	sent    map[string][]string
}

func (s *soak) openChats() (chats []*chat) {
	var tables string
	for _, name := range slices.Sorted(maps.Keys(harness.Platforms)) {
		c := &chat{soak: s, fake: harness.Platforms[name](), name: name, sent: map[string][]string{}}
		s.Cleanup(c.fake.Close)
		for n := range crowd {
			c.people = append(c.people, c.fake.Person(n+1))
		}
		chats, tables = append(chats, c), tables+harness.Account(s, name, c.fake, object{"owner": c.people[0], "allow": c.people[1:]})
	}
	s.keel.Configure(tables)
	return chats
}

func (c *chat) tell(person, text string) string {
	return c.fake.Say(channeltest.Said{From: person, Text: text})
}

// write has a person send a message that is owed an answer.
func (c *chat) write(person, name string) (id string) {
	c.sending.Lock()
	defer c.sending.Unlock()
	text, sent := "say "+c.name+name, c.sent[person]
	if person == c.people[0] {
		text = "run " + c.name + name
	}
	if n := len(sent); n > 0 && n%longest == 0 && len(c.copies(person, sent[n-1])) > 0 {
		c.tell(person, "/new")
	}
	c.sent[person] = append(sent, text)
	c.expect(text, "")
	return c.tell(person, text)
}

func (c *chat) round(n int, random *rand.Rand) {
	id := c.write(c.people[random.IntN(crowd)], fmt.Sprint(n))
	if c.pause(random, 6**pace); random.IntN(8) == 0 {
		c.fake.Redeliver(id)
	}
}

// awaitSend returns as soon as the platform has taken a reply, when Keel may not know that yet.
func (c *chat) awaitSend(n int, random *rand.Rand) {
	person := c.people[random.IntN(crowd)]
	before := len(c.fake.Seen(person))
	c.write(person, fmt.Sprint("k", n))
	for began := time.Now(); len(c.fake.Seen(person)) == before && time.Since(began) < 300*time.Millisecond; {
		time.Sleep(100 * time.Microsecond)
	}
}

// copies returns the messages that show the answer to a text, but for drafts.
func (c *chat) copies(person, text string) (shown []string) {
	for _, seen := range c.fake.Seen(person) {
		if strings.Contains(seen.Text, answerTo(text)) && !strings.HasSuffix(strings.TrimSpace(seen.Text), "…") {
			shown = append(shown, seen.Text)
		}
	}
	return shown
}

func (c *chat) owed() []channel.Delivery {
	return list[channel.Delivery](c.soak, "deliveries?limit=200&account="+c.name)
}

// drain waits until every person's last message is answered, and so all before it.
// Where an allowance has run out, they ask for more.
func (c *chat) drain() {
	asked := map[string]bool{}
	for person, sent := range c.sent {
		last := sent[len(sent)-1]
		c.until(fmt.Sprintf("%q is answered", last), func() bool {
			owed := c.owed()
			for _, d := range owed {
				if place := fmt.Sprint(d.Chat, len(c.fake.Seen(d.Chat))); d.State == "held" && !asked[place] {
					asked[place] = true
					c.tell(d.Chat, "/more")
				}
			}
			return (len(c.copies(person, last)) > 0 || givenUp(owed, last)) && !slices.ContainsFunc(owed, func(d channel.Delivery) bool { return d.State == "pending" })
		})
	}
}

// givenUp reports whether kills cut both sends of an answer, and Keel says so.
func givenUp(owed []channel.Delivery, text string) bool {
	return slices.ContainsFunc(owed, func(d channel.Delivery) bool {
		return d.Text == answerTo(text) && d.State == "failed" && strings.Contains(d.Error, "sent twice")
	})
}

// check wants each answer once. Where the platform cannot drop a repeated send, one marked repeat may come too.
func (c *chat) check() {
	c.drain()
	owed, messages, repeats, undelivered := c.owed(), 0, 0, 0
	for person, sent := range c.sent {
		for _, text := range sent {
			copies := c.copies(person, text)
			marked := strings.Count(strings.Join(copies, ""), repeatMark)
			if len(copies)-marked > 1 || marked > 1 || marked > 0 && c.fake.Traits().Dedup || len(copies) == 0 && !givenUp(owed, text) {
				c.Errorf("the answer to %q came as %q", text, copies)
			}
			if messages, repeats = messages+1, repeats+marked; len(copies) == 0 {
				undelivered++
			}
		}
	}
	for _, refusal := range c.fake.Refusals() {
		// WeChat counts against a message from when it is sent, and Keel from when it hears of it. And a busy machine may be late.
		if refusal != "more than 10 sends for one message" && !strings.Contains(refusal, "acknowledged") {
			c.Errorf("%s refused: %s", c.name, refusal)
		}
	}
	c.Logf("%s: %d messages, %d marked repeats, %d shown as undelivered", c.name, messages, repeats, undelivered)
}
