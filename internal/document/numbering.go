package document

import (
	"cmp"
	"strconv"
	"strings"
)

// levels is how many a list or an outline has.
const levels = 9

// styles holds those of a DOCX, by id.
type styles map[string]*node

func stylesOf(root *node) styles {
	found := styles{}
	for style := range root.all("style") {
		found[style.attr("styleId")] = style
	}
	return found
}

// setting returns a paragraph's own, or else that of the nearest style that it is based on.
func (s styles) setting(own *node, path ...string) string {
	value, style := own.val(path...), s[own.val("pStyle")]
	for range levels { // They may form a loop.
		value, style = cmp.Or(value, style.at("pPr").val(path...)), s[style.val("basedOn")]
	}
	return value
}

// heading goes by a style's name, which is English in every language, as its id is not.
func (s styles) heading(own *node) int {
	name := strings.ToLower(cmp.Or(s[own.val("pStyle")].val("name"), own.val("pStyle")))
	if level, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(name, "heading"))); err == nil && strings.HasPrefix(name, "heading") {
		return min(max(level, 1), levels)
	} else if name == "title" {
		return 1
	}
	if level, err := strconv.Atoi(s.setting(own, "outlineLvl")); err == nil && level >= 0 && level < levels {
		return level + 1
	}
	return 0
}

// A numbering counts the items of a DOCX's lists, which it holds by id. A file has only the rules, and people cite the numbers.
type numbering map[string]*list

type list struct {
	levels [levels]*node
	// counts is shared by the lists of one definition, which go on from each other unless they have a restart.
	counts  *[levels]int
	restart map[int]int
}

func numberingOf(root *node) numbering {
	definitions, lists := map[string]list{}, numbering{}
	define := func(l *list, within *node) {
		for level := range within.all("lvl") {
			l.levels[min(max(level.number("ilvl"), 0), levels-1)] = level
		}
	}
	for n := range root.all("abstractNum") {
		l := list{counts: new([levels]int)}
		define(&l, n)
		definitions[n.attr("abstractNumId")] = l
	}
	for n := range root.all("num") {
		l := definitions[n.val("abstractNumId")]
		define(&l, n)
		l.counts, l.restart = cmp.Or(l.counts, new([levels]int)), map[int]int{}
		for override := range n.all("lvlOverride") {
			if start := override.at("startOverride"); start != nil {
				l.restart[override.number("ilvl")] = start.number("val")
			}
		}
		lists[n.attr("numId")] = &l
	}
	return lists
}

// next returns the marker of a list's next item, or "" if there is no such list.
func (n numbering) next(id string, depth int) string {
	l := n[id]
	if l == nil || depth < 0 || depth >= levels {
		return ""
	}
	l.counts[depth]++
	if start, restarts := l.restart[depth]; restarts {
		l.counts[depth] = start - l.start(depth) + 1
		delete(l.restart, depth)
	}
	clear(l.counts[depth+1:])
	if mark := l.levels[depth].val("lvlText"); mark == "☐" || mark == "☑" { // Unlike other bullets, it says something.
		return mark
	}
	if l.levels[depth] == nil || l.levels[depth].val("numFmt") == "bullet" {
		return bullet
	}
	marker := l.levels[depth].val("lvlText")
	for i := range depth + 1 {
		l.counts[i] = max(l.counts[i], 1)
		marker = strings.ReplaceAll(marker, "%"+strconv.Itoa(i+1), numeral(l.start(i)+l.counts[i]-1, l.levels[i].val("numFmt")))
	}
	return strings.TrimSpace(marker)
}

func (l *list) start(depth int) int {
	if start := l.levels[depth].at("start"); start != nil {
		return start.number("val")
	}
	return 1
}

func numeral(n int, format string) string {
	switch {
	case format == "none":
		return ""
	case n < 1 || n > 99:
	case strings.HasPrefix(format, "lower"):
		return strings.ToLower(numeral(n, "upper"+format[len("lower"):]))
	case format == "upperLetter":
		return strings.Repeat(string(rune('A'+(n-1)%26)), (n+25)/26)
	case format == "upperRoman":
		return strings.Split(",X,XX,XXX,XL,L,LX,LXX,LXXX,XC", ",")[n/10] + strings.Split(",I,II,III,IV,V,VI,VII,VIII,IX", ",")[n%10]
	case strings.Contains(format, "Counting"):
		return strings.Split(",十,二十,三十,四十,五十,六十,七十,八十,九十", ",")[n/10] + strings.Split(",一,二,三,四,五,六,七,八,九", ",")[n%10]
	}
	return strconv.Itoa(n)
}
