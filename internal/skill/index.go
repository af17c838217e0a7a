package skill

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"keel/internal/snip"
	"keel/internal/terms"
)

const (
	// maxIndex bounds the index, in bytes.
	maxIndex = 850
	// fewest is how many skills keep a description when not all can.
	fewest = 6
	// maxQuery bounds a search, in characters, and maxFound its answer.
	maxQuery, maxFound = 200, 10

	heading = "Skills. When one fits the task, load it with the skill tool first, and follow it:"
)

// index returns what the prompt says of some skills, and how many of the first it
// describes. Descriptions get shorter, then give way to names, then to a count.
func index(skills []entry) (text string, described int) {
	if len(skills) == 0 {
		return "", 0
	}
	for room := maxDescription; room >= 48; room -= room / 8 {
		if text, described = describe(skills, room, maxIndex); described == len(skills) {
			return text, described
		}
	}
	const forCount = 80
	text, described = describe(skills[:min(len(skills), fewest)], 72, maxIndex-forCount)
	rest := skills[described:]
	for separator := "\nAlso: "; len(rest) > 0 && len(text)+len(separator)+len(rest[0].Name) <= maxIndex-forCount; separator = ", " {
		text, rest = text+separator+rest[0].Name, rest[1:]
	}
	if len(rest) > 0 {
		text += fmt.Sprintf("\n%d more are not listed.", len(rest))
	}
	return text + "\nSearch them all with the skill tool's query.", described
}

// describe gives a line to each skill, for as long as they fit in a limit.
func describe(skills []entry, room, limit int) (text string, n int) {
	for text = heading; n < len(skills); n++ {
		line := "\n" + skills[n].line(room)
		if len(text)+len(line) > limit {
			break
		}
		text += line
	}
	return text, n
}

// line has at most room bytes of the description.
func (s Skill) line(room int) string { return "- " + s.Name + ": " + shorten(s.Description, room) }

func shorten(text string, room int) string {
	if len(text) <= room {
		return text
	}
	return snip.Head(text, room-len("…")) + "…"
}

// search returns the skills that match a query best. A rare term counts for more
// than a common one, and more in a name than in a description. It may be a part of a word, as xls is of xlsx.
func search(skills []Skill, query string) (found []Skill) {
	names, descriptions := make([]string, len(skills)), make([]string, len(skills))
	for i, s := range skills {
		names[i], descriptions[i] = strings.Join(terms.Of(s.Name), " "), strings.Join(terms.Of(s.Description), " ")
	}
	scores := map[string]float64{}
	for _, term := range terms.Asked(snip.Characters(query, maxQuery)) {
		weights := map[string]float64{}
		for i, s := range skills {
			if strings.Contains(names[i], term) {
				weights[s.Name] = 2
			} else if strings.Contains(descriptions[i], term) {
				weights[s.Name] = 1
			}
		}
		for name, weight := range weights {
			scores[name] += weight / float64(len(weights))
		}
	}
	found = slices.DeleteFunc(slices.Clone(skills), func(s Skill) bool { return scores[s.Name] == 0 })
	slices.SortStableFunc(found, func(a, b Skill) int { return cmp.Compare(scores[b.Name], scores[a.Name]) })
	return found[:min(len(found), maxFound)]
}
