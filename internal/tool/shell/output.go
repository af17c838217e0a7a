package shell

import (
	"bytes"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"
)

const (
	// maxOutput is how much of a job's unread output is kept: half from its
	// start and half from its end.
	maxOutput = 16 << 20
	// maxLive is how much is shown as it comes. Nobody reads an endless stream.
	maxLive = 1 << 20
)

// An output collects what a job prints, in bounded memory.
type output struct {
	mu      sync.Mutex
	live    func(string)
	head    strings.Builder
	tail    bytes.Buffer
	dropped int64
}

// add takes whole characters.
func (o *output) add(text string) {
	text = strings.ReplaceAll(text, "\x00", "␀") // With a NUL, a saved result would pass for binary.
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.live != nil && text != "" && o.head.Len() < maxLive {
		o.live(text)
	}
	if o.tail.Len() == 0 && o.head.Len()+len(text) <= maxOutput/2 {
		o.head.WriteString(text)
		return
	}
	o.tail.WriteString(text)
	if excess := o.tail.Len() - maxOutput/2; excess > 0 {
		for !utf8.RuneStart(o.tail.Bytes()[excess]) {
			excess++
		}
		o.dropped += int64(len(o.tail.Next(excess)))
	}
}

// mute stops showing the output live, when the call that showed it is over.
func (o *output) mute() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.live = nil
}

// take returns what has come since the last take.
func (o *output) take() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.dropped > 0 {
		fmt.Fprintf(&o.head, "\n[%d bytes of output were dropped here.]\n", o.dropped)
	}
	o.head.Write(o.tail.Bytes())
	text := o.head.String()
	o.head, o.tail, o.dropped = strings.Builder{}, bytes.Buffer{}, 0
	return text
}
