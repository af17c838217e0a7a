package prompt

import (
	"cmp"
	"maps"
	"slices"

	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/snip"
)

const (
	// keptText is how much is kept of a text that overflowed the window.
	keptText        = 2 << 10
	imageLeftOut    = "[An image was left out, because the model refused the request that held it.]"
	messagesLeftOut = "[Some messages were left out here, because the model refused the requests that held them.]"
)

// refusals keeps one entry that a provider will not take from killing its
// session, since every later request would hold it too.
type refusals struct {
	// accepted counts the messages of the last request that got a reply.
	accepted int
	// class is how the present run's request was refused, if it was.
	class model.Class
	// lightened says that the messages after those were refused in an earlier run.
	lightened bool
	// blind has, for each model that refused an image, how many messages that request held.
	blind map[string]int
}

func (r *refusals) accept(messages int) { *r = refusals{accepted: messages, blind: r.blind} }

func (r *refusals) note(failure journal.Failure, messages int) {
	switch class := failure.Class; {
	case class == model.ClassImages && r.blind[failure.Model] < messages:
		blind := map[string]int{}
		maps.Copy(blind, r.blind)
		r.blind, blind[failure.Model] = blind, messages
	case failure.Overflowed():
		r.class = class
	case class == model.ClassRejected || class == model.ClassImages:
		r.class = cmp.Or(r.class, model.ClassRejected)
	}
}

// shift follows a history that has lost so many of its first messages.
func (r *refusals) shift(lost int) {
	blind := map[string]int{}
	for name, n := range r.blind {
		blind[name] = max(n-lost, 0)
	}
	r.accepted, r.blind = max(r.accepted-lost, 1), blind // The first is the summary.
}

// seenBy returns the messages without the images that a model has refused.
// Other models still get those, and this one still gets new ones.
func (r *refusals) seenBy(name string, messages []*model.Message) []*model.Message {
	n := min(r.blind[name], len(messages))
	if n == 0 {
		return messages
	}
	return append(lighten(messages[:n], model.ClassImages), messages[n:]...)
}

// mend returns the messages with which to go on after a run. Those that no
// provider has taken are first lightened and, if that is not enough, left out.
func (r *refusals) mend(messages []*model.Message) []*model.Message {
	taken, rest := messages[:r.accepted], []*model.Message(nil)
	if !r.lightened {
		rest = lighten(messages[r.accepted:], r.class)
	} else if len(taken) > 0 {
		rest = append(rest, forAssistant(messagesLeftOut))
	}
	r.class, r.lightened = "", true
	return slices.Concat(taken, rest)
}

// lighten returns refused messages without the likeliest cause.
func lighten(messages []*model.Message, refusal model.Class) []*model.Message {
	shorten := func(text string) string {
		if refusal != model.ClassOverflow {
			return text
		}
		return snip.Ends(text, keptText, "\n[Cut, because it did not fit the context window.]\n")
	}
	lighter := make([]*model.Message, len(messages))
	for i, message := range messages {
		if lighter[i] = message; message.Role == model.RoleAssistant {
			continue // It may be signed.
		}
		lighter[i] = &model.Message{Role: message.Role}
		for _, part := range message.Parts {
			switch part.Kind {
			case model.KindImage:
				part = model.TextPart(imageLeftOut)
			case model.KindResult:
				result := model.Result{Text: shorten(part.Result.Text), Failed: part.Result.Failed}
				if len(part.Result.Images) > 0 {
					result.Text += "\n" + imageLeftOut
				}
				part.Result = &result
			default:
				part.Text = shorten(part.Text)
			}
			lighter[i].Parts = append(lighter[i].Parts, part)
		}
	}
	return lighter
}
