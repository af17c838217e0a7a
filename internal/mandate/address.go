package mandate

import (
	"context"
	"strings"

	"keel/internal/channel"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
)

// An Address is where work reports: "web", "session:ID" for a conversation, "ACCOUNT"
// for that account's owner, or "ACCOUNT:ID" for another of its chats.
type Address string

const (
	// Web is the web app's Home, which shows what the records say, so a letter to it is only announced.
	Web       Address = "web"
	inSession Address = "session:"
)

// Session returns the id of the conversation that it names, if it names one.
func (a Address) Session() (id string, ok bool) {
	return strings.CutPrefix(string(a), string(inSession))
}

// IsChat reports whether it is on a chat platform.
func (a Address) IsChat() bool {
	_, isSession := a.Session()
	return !isSession && a != Web && a != ""
}

// A Letter is what work has to say. Its ID makes posting it again harmless.
type Letter = channel.Post

// CheckAddress reports why nothing can be posted to an address.
func (o *Office) CheckAddress(ctx context.Context, to Address) (err error) {
	if id, ok := to.Session(); ok {
		if _, err = o.Engine.Journal.Session(ctx, id); fault.KindOf(err) == fault.NotFound {
			err = fault.Invalid.Mark(err)
		}
	} else if to.IsChat() {
		_, err = o.Chats.Find(ctx, string(to))
	}
	return err
}

// Post sends a letter once, and gives it to the conversation there as the context of its
// next message. A [fault.Unavailable] says that a chat's account has yet to connect.
func (o *Office) Post(ctx context.Context, to Address, letter Letter) error {
	if to.IsChat() {
		return o.Chats.Post(ctx, string(to), letter)
	}
	id, ok := to.Session()
	if !ok {
		id = ""
	} else if err := o.Engine.Relay(ctx, id, letter.ID, letter.Speaker, letter.Relayed); err != nil {
		if kind := fault.KindOf(err); kind != fault.NotFound && kind != fault.Conflict {
			return err
		}
		id = "" // It is deleted or in the trash, and Home still has the letter.
	}
	if o.Announce != nil {
		o.Announce(letter, id)
	}
	return nil
}

// Private returns the address itself if only the owner reads it, or else the nearest of which that is true.
func (o *Office) Private(ctx context.Context, to Address) Address {
	if !to.IsChat() {
		return to
	}
	account, _, _ := strings.Cut(string(to), ":")
	for _, address := range []string{string(to), account} {
		if chat, err := o.Chats.Find(ctx, address); err == nil && chat.Private() {
			return Address(address)
		}
	}
	return Web
}

// Origin returns what makes a run ask its approvals and questions at an address too, or nil
// where they show anyway. Only the owner's own chat gets them.
func (o *Office) Origin(ctx context.Context, to Address) *journal.Origin {
	if to = o.Private(ctx, to); !to.IsChat() {
		return nil
	}
	origin, _ := o.Chats.Origin(ctx, string(to)) // Then they wait in the web app alone.
	return origin
}

// Words says where an address is, for people.
func (a Address) Words() string {
	if _, ok := a.Session(); ok {
		return lang.T("the conversation that it came from")
	} else if a.IsChat() {
		return string(a)
	}
	return lang.T("the web app")
}
