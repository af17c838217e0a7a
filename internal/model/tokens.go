package model

const (
	// ImageTokens is about what providers charge for a large picture.
	ImageTokens = 1500
	// framing is what surrounds each message, call and result.
	framing = 4
)

// Tokens estimates a text's size for any tokenizer, and errs on the high side.
// Words take a token for four letters, digits and signs for two, and Chinese,
// Japanese and Korean for each character.
func Tokens(text string) int {
	quarters := 0
	for i := range len(text) {
		switch b := text[i]; {
		case b == ' ' || 'a' <= b|0x20 && b|0x20 <= 'z':
			quarters++
		case b < 0x80 || 0xc0 <= b && b < 0xe0:
			quarters += 2
		case b >= 0xf0:
			quarters += 8
		case b >= 0xe0:
			quarters += 4
		}
	}
	return (quarters + 3) / 4
}

// Tokens estimates the size of a message in a request.
func (m *Message) Tokens() int {
	n := framing
	for _, part := range m.Parts {
		for _, quote := range part.Quotes {
			n += quote.Tokens + 1
		}
		switch part.Kind {
		case KindImage:
			n += ImageTokens
		case KindCall:
			n += 2*framing + Tokens(part.Call.Name) + Tokens(part.Call.Arguments)
		case KindResult:
			n += 2*framing + Tokens(part.Result.Text) + ImageTokens*len(part.Result.Images)
		default:
			n += Tokens(part.Text)
		}
	}
	return n
}

// Tokens estimates the size of a tool's definition in a request.
func (t ToolSpec) Tokens() int {
	return 2*framing + Tokens(t.Name) + Tokens(t.Description) + Tokens(string(t.Schema))
}
