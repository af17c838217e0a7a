package prompt

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/snip"
)

// The shares of its room, in hundredths, that decide what is done with a history.
const (
	// crowded is where compaction starts, and roomy is what makes trimming enough.
	crowded, roomy = 85, 60
	// recent is how much of the end stays as it is.
	recent = 25
	// worthSummarising is more than a summary may take, so that each one helps.
	worthSummarising, summaryShare = 13, 10
)

const (
	// keptResult is how many bytes trimming leaves of an old result.
	keptResult = 300
	// leastCut is the fewest tokens that cutting leaves of a text.
	leastCut = 32
	// leastSummarised is more than the shortest summary takes. With less, a very
	// small room would have that summarised again for ever.
	leastSummarised = 3 * leastCut
)

// Tokens estimates the size of the history in the next request.
func (h *History) Tokens() int { return h.tokens + sum(h.pending) }

// Crowded reports whether the history should be compacted to go on in so many tokens.
func (h *History) Crowded(room int) bool { return h.Tokens()*100 > room*crowded }

// Shrink returns the mildest compaction that helps a crowded history, which is
// the zero one if none does. One that has messages Summarised lacks its summary.
func (h *History) Shrink(room int, canSummarise bool) journal.Compacted {
	start := h.recentFrom(room * recent / 100)
	size, old := h.Tokens(), sum(h.messages[:start])
	saved := old - sum(rewrite(h.messages[:start], trim))
	switch {
	case saved > 0 && (size-saved)*100 <= room*roomy:
		return journal.Compacted{Trimmed: start}
	case canSummarise && old > max(room*worthSummarising/100, leastSummarised):
		return journal.Compacted{Summarised: start}
	case size <= room:
		return journal.Compacted{}
	case saved > 0:
		return journal.Compacted{Trimmed: start}
	case (size-old)*2 <= room: // It is the old part that does not fit, and that is never just dropped.
		return journal.Compacted{}
	}
	latest := slices.Concat(h.messages[start:], h.pending)
	limit := max(room/2, leastCut)
	for limit/2 >= leastCut && sum(rewrite(latest, cutTo(limit)))*100 > room*roomy {
		limit /= 2
	}
	if sum(rewrite(latest, cutTo(limit))) >= size-old {
		return journal.Compacted{}
	}
	return journal.Compacted{CutFrom: start, CutTo: limit}
}

// Whole returns the compaction that summarises everything, unless that is done.
func (h *History) Whole() journal.Compacted {
	if len(h.messages) < 2 {
		return journal.Compacted{}
	}
	return journal.Compacted{Summarised: len(h.messages)}
}

// recentFrom returns where the last so many tokens start. The newest message is
// always among them, and no result is parted from its call.
func (h *History) recentFrom(tokens int) int {
	start := len(h.messages)
	for tokens -= sum(h.pending); start > 0; start-- {
		if tokens -= h.messages[start-1].Tokens(); tokens < 0 && start < len(h.messages) && h.messages[start].Role != model.RoleTool {
			break
		}
	}
	return start
}

// Account returns up to n of the first messages as a text of at most so many
// tokens, for a model to summarise, and how many it holds.
func (h *History) Account(n, room int) (text string, held int) {
	const resultTokens = 600
	var account strings.Builder
	for tokens := 0; held < n; held++ {
		entry := describe(h.messages[held], room/4, min(resultTokens, room/4))
		if tokens += model.Tokens(entry); tokens > room && held > 1 && h.messages[held].Role != model.RoleTool {
			break
		}
		account.WriteString(entry)
	}
	return cut(account.String(), room), held
}

func describe(message *model.Message, textTokens, resultTokens int) string {
	var entry strings.Builder
	for _, part := range message.Parts {
		switch part.Kind {
		case model.KindText:
			if !hasQuotes(part) {
				fmt.Fprintf(&entry, "%s: %s\n", message.Role, cut(part.Text, textTokens))
			}
		case model.KindImage:
			fmt.Fprintf(&entry, "%s: [an image]\n", message.Role)
		case model.KindCall:
			fmt.Fprintf(&entry, "call: %s %s\n", part.Call.Name, cut(part.Call.Arguments, resultTokens))
		case model.KindResult:
			fmt.Fprintf(&entry, "result: %s\n", cut(part.Result.Text, resultTokens))
		}
	}
	return entry.String()
}

// FitSummary returns a summary within its share of a history's room.
func FitSummary(summary string, room int) string { return cut(summary, summaryTokens(room)) }

// SummaryWords returns how many words to ask for, so that a summary need not be cut.
func SummaryWords(room int) int {
	const most, tokensInWord = 600, 2
	return min(summaryTokens(room)/tokensInWord, most)
}

func summaryTokens(room int) int { return max(room*summaryShare/100-2*leastCut, leastCut) }

func (h *History) compact(c journal.Compacted) {
	messages := slices.Concat(rewrite(h.messages[:c.Trimmed], trim), h.messages[c.Trimmed:])
	if c.CutTo > 0 {
		messages, h.pending = append(messages[:c.CutFrom], rewrite(messages[c.CutFrom:], cutTo(c.CutTo))...), rewrite(h.pending, cutTo(c.CutTo))
	}
	if c.Summarised > 0 {
		messages = append([]*model.Message{fromKeel("This summary stands for the conversation so far.\n\n" + c.Summary + "\n")}, messages[c.Summarised:]...)
		h.refusals.shift(c.Summarised - 1)
	}
	h.unsign(messages)
	if again := h.recollection(); c.Summarised > 0 && again != nil { // No summary holds a memory.
		h.pending = append(slices.Clip(h.pending), &model.Message{Role: model.RoleUser, Parts: again})
	}
}

// rewrite returns changed copies of messages, as no provider's own and with no reasoning.
func rewrite(messages []*model.Message, change func(model.Part) model.Part) []*model.Message {
	copies := make([]*model.Message, len(messages))
	for i, message := range messages {
		copies[i] = &model.Message{Role: message.Role}
		for _, part := range message.Parts {
			if part.Opaque = nil; part.Kind != model.KindReasoning {
				copies[i].Parts = append(copies[i].Parts, change(part))
			}
		}
	}
	return copies
}

func trim(part model.Part) model.Part {
	if part.Kind == model.KindResult {
		const trimmed = "\n[Trimmed. Make the call again if you need it.]\n"
		text := snip.Ends(part.Result.Text, keptResult, trimmed)
		if hasQuotes(part) {
			text += trimmed
		}
		part.Result, part.Quotes = &model.Result{Text: text, Failed: part.Result.Failed}, nil
	}
	return part
}

func cutTo(tokens int) func(model.Part) model.Part {
	return func(part model.Part) model.Part {
		fits := (&model.Message{Parts: []model.Part{part}}).Tokens() <= tokens+leastCut
		switch {
		case fits:
		case len(part.Quotes) > 1:
			part.Quotes = part.Quotes[:len(part.Quotes)/2]
			return cutTo(tokens)(part)
		case part.Kind == model.KindImage:
			part = model.TextPart("[An image was left out, because it did not fit the context window.]")
		case part.Kind == model.KindCall:
			arguments, _ := json.Marshal(map[string]string{"shortened": cut(part.Call.Arguments, tokens/2)}) // It holds only text.
			part.Call = &model.Call{ID: part.Call.ID, Name: part.Call.Name, Arguments: string(arguments)}
		case part.Kind == model.KindResult:
			part.Result, part.Quotes = &model.Result{Text: cut(part.Result.Text, tokens), Failed: part.Result.Failed}, nil
		default:
			part.Text, part.Quotes = cut(part.Text, tokens), nil
		}
		return part
	}
}

// cut returns a text's head and tail, in at most so many tokens.
func cut(text string, tokens int) string {
	const gap = "\n[Cut here to fit the context window.]\n"
	for size := model.Tokens(text); size > tokens && len(text) > 2*len(gap); size = model.Tokens(text) {
		text = snip.Ends(text, max(int(int64(len(text))*int64(tokens)/int64(size))-1, 2*len(gap)), gap)
	}
	return text
}
