package terms

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Asked returns the distinct telling terms of a question, in order. Function
// words are left out, unless the question has nothing else. Of Chinese,
// Japanese and Korean it gives the pairs, and a single character only where
// that stands alone between function words.
func Asked(text string) []string { return new(question).terms(text) }

// AskedLoosely is [Asked] with every telling character besides. Chinese words of
// like meaning often share one, so it finds more, and more that is beside the point.
func AskedLoosely(text string) []string { return (&question{loose: true}).terms(text) }

func (q *question) terms(text string) []string {
	for token := range In(text) {
		if r, _ := utf8.DecodeRuneInString(token.Term); isCJK(r) {
			if len(q.run)%2 == 1 && IsCharacter(token.Term) { // no pair joins it to the last
				q.endRun()
			}
			q.run = append(q.run, token.Term)
			continue
		}
		q.endRun()
		q.add(token.Term, !token.Filler)
	}
	q.endRun()
	if len(q.telling) == 0 {
		return distinct(q.rest)
	}
	return distinct(q.telling)
}

// A question sorts its terms into those that tell and the rest.
type question struct {
	loose         bool
	telling, rest []string
	run           []string // of unbroken CJK: characters at even places, pairs between them
}

func (q *question) add(term string, tells bool) {
	if tells {
		q.telling = append(q.telling, term)
	} else if len(q.telling) == 0 {
		q.rest = append(q.rest, term)
	}
}

// How surely a character belongs to a function word. A particle may also be
// half of a word, as 的 is in 目的, so a pair with one particle still tells.
const (
	content = iota
	particle
	filler
)

func (q *question) endRun() {
	run := q.run
	q.run = run[:0]
	if len(run) <= 1 {
		for _, only := range run {
			q.add(only, !strings.Contains(particles, only))
		}
		return
	}
	kinds := kindsIn(run)
	// Two characters by themselves are a word, except in Korean, which puts
	// spaces after its particles.
	first, _ := utf8.DecodeRuneInString(run[0])
	word := len(kinds) == 2 && !unicode.Is(unicode.Hangul, first)
	for i, kind := range kinds {
		last := i == len(kinds)-1
		lone := !word && (i == 0 || kinds[i-1] != content) && (last || kinds[i+1] != content)
		if kind == content && (lone || q.loose) {
			q.add(run[2*i], true)
		}
		if !last {
			q.add(run[2*i+1], kind+kinds[i+1] <= particle)
		}
	}
}

// kindsIn classes each character of a run.
func kindsIn(run []string) []int {
	kinds := make([]int, len(run)/2+1)
	for i, term := range run {
		switch {
		case i%2 == 1 && strings.Contains(fillerPairs, term):
			kinds[i/2], kinds[i/2+1] = filler, filler
		case i%2 == 0 && kinds[i/2] == content && strings.Contains(particles, term):
			kinds[i/2] = particle
		}
	}
	return kinds
}

const (
	particles = "的了吗嗎呢吧啊呀嘛着过過是在有和与與或也都就还還又很把被给給对對从從我你您他她它这這那哪谁誰几幾个個些么麼啥不没沒叫要" +
		"はがをにのでともへか" + "은는이가을를에의도"
	fillerPairs = "什么 什麼 怎么 怎麼 么样 麼樣 怎样 为何 如何 哪里 哪裡 哪儿 哪个 哪些 多少 时候 時候 我们 我們 你们 他们 她们 它们 咱们" +
		" 这个 這個 那个 那個 这些 那些 这里 那里 一个 一下 一些 可以 是否 请问 請問 因为 所以 但是 如果 已经 关于 来着" +
		" です ます まし した すか 무엇 어디 언제 누구"
)

// distinct drops repeats. A pasted document can be a question too, so only a
// short list is searched term by term.
func distinct(all []string) []string {
	kept := all[:0]
	if len(all) <= 32 {
		for _, term := range all {
			if !slices.Contains(kept, term) {
				kept = append(kept, term)
			}
		}
		return kept
	}
	seen := map[string]bool{}
	for _, term := range all {
		if !seen[term] {
			seen[term] = true
			kept = append(kept, term)
		}
	}
	return kept
}

// IsQuestion reports whether a text asks something, as opposed to listing words.
func IsQuestion(text string) bool {
	if strings.ContainsAny(text, "?？") {
		return true
	}
	for token := range In(text) {
		if strings.Contains(interrogatives, " "+token.Term+" ") {
			return true
		}
	}
	return false
}

const interrogatives = " what when where which who whom whose whi how did" + // as they are stemmed
	" 什么 什麼 怎么 怎麼 怎样 如何 多少 多久 哪 谁 誰 几 幾 啥 吗 嗎 呢 どこ いつ なぜ すか 무엇 어디 언제 누구 "
