package prompt

import (
	"keel/internal/model"
	"keel/internal/tool"
)

const (
	// keptText is how much is kept of a text that overflowed the window.
	keptText     = 2 << 10
	imageLeftOut = "[An image was left out, because the model refused the request that held it.]"
)

// lighten returns messages that a provider refused, without what may have been
// the cause. Otherwise every later request would be refused too.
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
