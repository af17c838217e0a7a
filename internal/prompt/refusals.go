package prompt

import (
	"slices"

	"keel/internal/model"
	"keel/internal/tool"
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
}

func (r *refusals) note(class model.Class) {
	if class == model.ClassOverflow || class == model.ClassRejected && r.class == "" {
		r.class = class
	}
}

// mend returns the messages with which to go on after a run. Those that no
// provider has taken are first lightened and, if that is not enough, left out.
func (r *refusals) mend(messages []*model.Message) []*model.Message {
	if r.class == "" {
		return messages
	}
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
		return tool.Shorten(text, keptText, "\n[Cut, because it did not fit the context window.]\n")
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
