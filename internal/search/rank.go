package search

import (
	"cmp"
	"container/heap"
	"iter"
	"maps"
	"math"
	"math/bits"
	"slices"
)

// People leave out what has just been said, so a message is also ranked by the words around it.
// The weights were chosen on two conversations of LoCoMo, and checked on a third.
const (
	// reach is how many messages away a word still counts.
	reach = 8
	// answering is added for a word in the message before, if that asks something.
	answering = 0.3
	// forKeywords scales all that for a query that is no question, which wants its words in one message.
	forKeywords = 0.25
	// forHints scales the weight of a character out of a longer word.
	forHints = 0.5
	// saturation is BM25's k1: the lower, the less a word adds each further time.
	saturation = 0.6
)

// nearby is what a word counts for in the message at a distance, which is negative for an earlier one.
func nearby(distance place) float64 {
	switch distance {
	case -2:
		return 0.25
	case -1:
		return 0.4
	case 1:
		return 0.3
	case 2:
		return 0.15
	}
	return 0.04
}

// boosts multiply the score of a message whose words stand together, whose speaker is named, or whose date is.
var boosts = [byWords]float64{byPhrases: 1, byNearness: 1.1, bySpeaker: 1.5, byDate: 1.7}

// rarity is the weight of a word that so many messages have: BM25's, made a little steeper.
func rarity(having, total float64) float64 {
	return math.Pow(math.Log(1+(total-having+0.5)/(having+0.5)), 1.25)
}

// ranking yields the places of the matches, and for a question those of the replies to them, best first.
func (f *findings) ranking() iter.Seq[place] {
	all := make(candidates, 0, len(f.matches))
	consider := func(at place, i int, density float64) {
		if boost, wanted := f.boost(at); wanted {
			all = append(all, candidate{at, f.score(at, i) * boost * density})
		}
	}
	for i, m := range f.matches {
		consider(m.place(), i, m.density())
		if reply := m.place() + 1; f.question && (i+1 == len(f.matches) || f.matches[i+1].place() != reply) {
			consider(reply, i, 1)
		}
	}
	heap.Init(&all) // Few are ever wanted, so they are not sorted.
	return func(yield func(place) bool) {
		for len(all) > 0 && yield(heap.Pop(&all).(place)) {
			continue
		}
	}
}

// boost must be asked about places in order. One that lacks a phrase is not wanted.
func (f *findings) boost(at place) (boost float64, wanted bool) {
	boost, wanted = 1, !f.quoted
	for kind, list := range f.lists {
		for len(list) > 0 && list[0].place() < at {
			list = list[1:]
		}
		if f.lists[kind] = list; len(list) > 0 && list[0].place() == at {
			boost, wanted = boost*boosts[kind], wanted || kind == byPhrases
		}
	}
	return boost, wanted
}

// score is BM25 for the message at a place, which is that of the i-th match or the next.
func (f *findings) score(at place, i int) (score float64) {
	var (
		counts  [mostWords + 1]float64
		present uint64
	)
	for i > 0 && f.matches[i-1].place() >= at-reach {
		i--
	}
	for ; i < len(f.matches) && f.matches[i].place() <= at+reach; i++ {
		m := f.matches[i]
		weight := f.weight(m.entry, m.place()-at)
		for words := m.words; words != 0; words &= words - 1 {
			counts[bits.TrailingZeros64(words)] += weight
		}
		present |= m.words
	}
	for ; present != 0; present &= present - 1 {
		word := bits.TrailingZeros64(present)
		score += f.weights[word] * counts[word] / (counts[word] + saturation)
	}
	return score
}

func (f *findings) weight(e entry, distance place) float64 {
	switch {
	case distance == 0:
		return 1
	case !f.question:
		return nearby(distance) * forKeywords
	case distance == -1 && e.asks():
		return (nearby(distance) + answering) * e.density()
	}
	return nearby(distance) * e.density()
}

type candidate struct {
	place
	score float64
}

// better orders candidates by score, and then the later first.
func better(a, b candidate) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return cmp.Compare(b.place, a.place)
}

// candidates is a heap with the best on top.
type candidates []candidate

func (c candidates) Len() int           { return len(c) }
func (c candidates) Less(i, j int) bool { return better(c[i], c[j]) < 0 }
func (c candidates) Swap(i, j int)      { c[i], c[j] = c[j], c[i] }
func (c *candidates) Push(x any)        { *c = append(*c, x.(candidate)) }

func (c *candidates) Pop() any {
	last := (*c)[len(*c)-1]
	*c = (*c)[:len(*c)-1]
	return last.place
}

// fuse merges the top of a ranking with the messages that are closest in meaning, by reciprocal rank.
func fuse(byWords iter.Seq[place], byMeaning []place) iter.Seq[place] {
	if len(byMeaning) == 0 {
		return byWords
	}
	const depth, damping = 200, 60
	return func(yield func(place) bool) {
		next, stop := iter.Pull(byWords)
		defer stop()
		scores := map[place]float64{}
		for rank := range depth {
			if at, ok := next(); ok {
				scores[at] = 1 / float64(damping+rank)
			}
		}
		for rank, at := range byMeaning {
			scores[at] += 1 / float64(damping+rank+1) // The very words win a tie.
		}
		order := func(a, b place) int { return better(candidate{a, scores[a]}, candidate{b, scores[b]}) }
		for _, at := range slices.SortedFunc(maps.Keys(scores), order) {
			if !yield(at) {
				return
			}
		}
		for at, ok := next(); ok; at, ok = next() {
			if scores[at] == 0 && !yield(at) {
				return
			}
		}
	}
}
