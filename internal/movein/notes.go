package movein

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"keel/internal/memory"
	"keel/internal/snip"
)

// addNotes makes a memory of each passage of a Markdown file. Each is recalled
// by itself, so it starts with its headings, and with its day if the file is a diary's.
func (f folder) addNotes(agent, name string) {
	day, kind := dayOf(path.Base(name)), memory.Fact
	if day != "" {
		kind = memory.Event
	}
	for _, p := range passagesOf(f.written(name)) {
		if isStock(p.headings[1] + " " + p.text) {
			continue
		}
		titles := slices.DeleteFunc(p.headings[:], func(title string) bool { return title == "" || title == day })
		lead := strings.TrimSpace(day + " " + strings.TrimSpace(strings.TrimPrefix(strings.Join(titles, " / "), day)))
		if lead != "" {
			lead = snip.Characters(lead, 100) + ": "
		}
		f.addNote(note{Content: memory.Content{Text: p.text, Kind: kind}, agent: agent, file: f.show(name)}, lead)
	}
}

// addNote adds a note, in several parts if it is too long for one memory. Each part starts with lead.
func (h *household) addNote(n note, lead string) {
	room := memory.Longest - utf8.RuneCountInString(lead)
	for rest := n.Text; rest != ""; {
		part := snip.Characters(rest, room)
		if end := strings.LastIndexAny(part, "\n。 "); part != rest && end > len(part)/2 {
			_, size := utf8.DecodeRuneInString(part[end:])
			part = part[:end+size]
		}
		n.Text, rest = lead+part, rest[len(part):]
		h.notes = append(h.notes, n)
	}
}

// dayOf returns the date that a file's name starts with, or "".
func dayOf(name string) string {
	for _, layout := range []string{time.DateOnly, "20060102"} {
		if day, err := time.Parse(layout, snip.Characters(name, len(layout))); err == nil {
			return day.Format(time.DateOnly)
		}
	}
	return ""
}

// A passage is a paragraph, or an item of a list, with the lists and code that belong to it.
type passage struct {
	// headings are those that it is under, by their levels.
	headings [6]string
	text     string
}

var blockStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(#{1,6})\s+|(?:[-*+]|\d+[.)])(?:\s+|$)|[-*_]{3,}\s*$|<!--(?:[^-]|-[^-])*-->\s*$)`)
})

func passagesOf(text string) (all []passage) {
	var (
		headings      [6]string
		titles        int
		open          strings.Builder
		fenced, apart bool
	)
	end := func() {
		all = append(all, passage{headings, strings.TrimSpace(open.String())})
		open.Reset()
	}
	for line := range strings.Lines(strings.ReplaceAll(text, "\u00a0", " ")) {
		fence := strings.HasPrefix(strings.TrimSpace(line), "```")
		switch start := blockStart().FindStringSubmatch(line); {
		case fenced || fence:
			fenced = fenced != fence
		case start != nil:
			end()
			if line = line[len(start[0]):]; start[1] != "" {
				clear(headings[len(start[1]):])
				headings[len(start[1])-1], line = strings.TrimSpace(line), ""
			}
			if start[1] == "#" {
				titles++
			}
		case apart && strings.TrimLeft(line, " \t\n") == line:
			end()
		}
		apart = strings.TrimSpace(line) == ""
		open.WriteString(line)
	}
	end()
	if titles == 1 { // Then it is the file's, and says nothing of one passage.
		for i := range all {
			all[i].headings[0] = ""
		}
	}
	return slices.DeleteFunc(all, func(p passage) bool { return p.text == "" })
}
