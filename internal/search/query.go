package search

import (
	"slices"
	"strings"
	"time"

	"keel/internal/terms"
)

// Each word and each phrase costs a pass over the messages that have it.
const (
	mostWords   = 32
	mostPhrases = 8
	// longestPhrase counts terms. What comes after them is not required.
	longestPhrase = 64
)

// A query is a search's text, understood.
type query struct {
	// words are its telling terms, those in quotes included.
	words []string
	// hints counts the last of them, which are single characters out of longer words.
	hints   int
	phrases [][]string
	// question says that it is a sentence, whose answer need not repeat its words.
	question bool
	// dates are those that it names.
	dates []period
}

func parse(text string, now time.Time) (q query) {
	q.words = terms.Asked(text)
	if len(q.words) > 1 {
		q.question, q.dates = terms.IsQuestion(text), datesIn(text, now)
	}
	if q.question {
		for _, term := range terms.AskedLoosely(text) {
			if len(q.words) < mostWords && !slices.Contains(q.words, term) {
				q.words, q.hints = append(q.words, term), q.hints+1
			}
		}
	}
	q.words = q.words[:min(len(q.words), mostWords)]
	parts := strings.Split(strings.NewReplacer("“", `"`, "”", `"`, "「", `"`, "」", `"`, "＂", `"`).Replace(text), `"`)
	for i := 1; i < len(parts)-1 && len(q.phrases) < mostPhrases; i += 2 { // A quote that is never closed is none.
		if phrase := terms.Of(parts[i]); len(phrase) > 0 {
			q.phrases = append(q.phrases, phrase[:min(len(phrase), longestPhrase)])
		}
	}
	return q
}

// The FTS5 expressions of a query come in this order, with one for each word after them.
const (
	byPhrases = iota
	byNearness
	bySpeaker
	byDate
	byWords
)

// expressions has an empty one for what the query does not ask.
func (q query) expressions() []string {
	all := make([]string, byWords)
	var phrases, pairs, speakers, dates []string
	for _, phrase := range q.phrases {
		phrases = append(phrases, match(phrase...))
	}
	for i, word := range q.words {
		all, speakers = append(all, match(word)), append(speakers, match(speakerMark(word)))
		if 0 < i && i < len(q.words)-q.hints {
			pairs = append(pairs, "NEAR("+match(q.words[i-1])+" "+match(word)+", 1)")
		}
	}
	for _, date := range q.dates {
		dates = append(dates, date.expression())
	}
	all[byPhrases], all[byNearness], all[byDate] = strings.Join(phrases, " AND "), strings.Join(pairs, " OR "), strings.Join(dates, " OR ")
	if len(q.words) > 1 {
		all[bySpeaker] = strings.Join(speakers, " OR ")
	}
	return all
}

// matching returns the tokens of a text that the query asks for.
func (q query) matching(text string) (found []terms.Token) {
	var latest []terms.Token
	for token := range terms.In(text) {
		if slices.Contains(q.words, token.Term) {
			found = append(found, token)
		}
		if len(q.phrases) == 0 {
			continue
		}
		latest = append(latest[max(0, len(latest)-longestPhrase):], token)
		for _, phrase := range q.phrases {
			end := latest[max(0, len(latest)-len(phrase)):]
			if slices.EqualFunc(end, phrase, func(t terms.Token, term string) bool { return t.Term == term }) {
				found = append(found, terms.Token{Term: `"`, Start: end[0].Start, End: token.End})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b terms.Token) int { return a.Start - b.Start })
	return found
}
