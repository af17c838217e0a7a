package room

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"keel/internal/markdown"
)

// everybody holds the names that address all members, unless one of them is so called.
var everybody = []string{"all", "everyone", "所有人", "全体成员", "大家"}

// mentioned returns those whom a text addresses with an @, in its order. Of two names that fit, the longer does.
func mentioned(text string, among []RoomMember) (agents []string) {
	called := map[string][]string{}
	for _, m := range among {
		for _, name := range []string{strings.ToLower(m.Agent), strings.ToLower(m.Name)} {
			called[name] = append(called[name], m.Agent)
		}
	}
	for _, name := range everybody {
		if called[name] == nil {
			called[name] = agentsOf(among)
		}
	}

	pieces := strings.Split(strings.ToLower(strings.ReplaceAll(markdown.Said(text), "＠", "@")), "@")
	before := pieces[0]
	for _, piece := range pieces[1:] {
		longest := ""
		for name := range called {
			if after, fits := strings.CutPrefix(piece, name); fits && len(name) > len(longest) && standsAlone(before, name, after) {
				longest = name
			}
		}
		for _, agent := range called[longest] {
			if !slices.Contains(agents, agent) {
				agents = append(agents, agent)
			}
		}
		before = piece[len(longest):]
	}
	return agents
}

// standsAlone reports whether @name is no part of a longer word, an address or a path.
func standsAlone(before, name, after string) bool {
	previous, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(name)
	last, _ := utf8.DecodeLastRuneInString(name)
	if len(after) > 0 && strings.ContainsAny(after[:1], "./-") { // Those join only what goes on after them.
		after = after[1:]
	}
	next, _ := utf8.DecodeRuneInString(after)
	begins, ends := previous != '/' && (!joins(previous) || !joins(first)), !joins(last) || !joins(next)
	return begins && ends
}

// joins reports whether a character makes one word with its neighbour, as those of scripts with no spaces do not.
func joins(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_') && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

func agentsOf(members []RoomMember) (agents []string) {
	for _, m := range members {
		agents = append(agents, m.Agent)
	}
	return agents
}
