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

// The expressions of a query come in this order, with one for each word after them.
const (
	byPhrases = iota
	byNearness
	bySpeaker
	byDate
	byWords
)

// expressions has an empty one for what the query does not ask.
func (q query) expressions() []expression {
	all := make([]expression, byWords)
	add := func(to int, phrases ...phrase) { all[to].phrases = append(all[to].phrases, phrases...) }
	all[byPhrases].all = true
	for _, terms := range q.phrases {
		add(byPhrases, inRow(terms...))
	}
	for i, word := range q.words {
		if all = append(all, expression{phrases: []phrase{inRow(word)}}); len(q.words) > 1 {
			add(bySpeaker, inRow(speakerMark(word)))
		}
		if 0 < i && i < len(q.words)-q.hints {
			add(byNearness, near(q.words[i-1], word))
		}
	}
	for _, date := range q.dates {
		add(byDate, date.phrases()...)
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
