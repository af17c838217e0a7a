package terms

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// IsEveryday reports whether a term turns up whatever the subject is, as "want", "good" and 想 do.
// A few short texts cannot show that by their counts, as many long ones would.
func IsEveryday(term string) bool {
	first, size := utf8.DecodeRuneInString(term)
	if second, _ := utf8.DecodeRuneInString(term[size:]); isCJK(first) && isCJK(second) {
		const plain = everydayCharacters + particles
		glued := strings.ContainsAny(term, particles) && strings.ContainsRune(plain, first) && strings.ContainsRune(plain, second)
		return glued || strings.Contains(everydayPairs, term)
	}
	return everydayStems()[term] || isCJK(first) && strings.ContainsRune(everydayCharacters, first)
}

var everydayStems = sync.OnceValue(func() map[string]bool {
	stems := map[string]bool{}
	for _, term := range Of(everydayWords) {
		stems[term] = true
	}
	return stems
})

// These leave out what a person's life is told in, such as "work", "live", 生日 and 车.
const (
	everydayWords = `add ask come explain feel find get give go help keep know let like look make mean need put say see seem show
		start suggest take talk tell thank think try use want
		day kind lot one part people thing time today way year anything everything nothing something someone user
		bad best better big different every few first good great last little long more most new next nice old other right same small sure
		actually already always around away back before down even maybe never now off often ok okay only out over really still up usually well yes yet`
	everydayCharacters = "一二三四五六七八九十两百千万半每各次种条件点位年月日号周天时分间期今明昨早晚前后上下中内外里边面左右" +
		"大小多少长短高低新老好坏真太最更常再才只先已正全同别来去到出进回起开关走过做作用使想看说讲话问知道见听找写读发打放拿取" +
		"能会可应该得让帮请需为成生变行动定现比以于而及其之所如果然因此并等向事情物东西人子头手心气力方法式样意思理解度性化" +
		"实本体表示数合当相无有处部主重自公国地名平安通提加题错世界形概念识认算完花吃喝买感觉"
	everydayPairs = "喜欢 知道 觉得 认为 希望 需要 想要 应该 可能 能够 帮我 帮忙 告诉 使用 推荐 解释 继续 开始 谢谢 看看 起来 不错" +
		" 今天 明天 昨天 每天 现在 时间 最近 以前 以后 之前 之后 东西 事情 问题 一般 一点 一种 一起 非常 比较 真的 没有 还是 或者 用户"
)

// Denies reports whether a text has an English word of denial, which is a function word and yet turns it round.
func Denies(text string) bool {
	for token := range In(text) {
		if token.Filler && (strings.HasSuffix(token.Term, "nt") || slices.Contains([]string{"no", "not", "nor", "cannot"}, token.Term)) {
			return true
		}
	}
	return false
}
