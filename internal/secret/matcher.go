package secret

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// A matcher finds all forms of all secrets in one pass, whose cost does not
// grow with their number. It never changes.
type matcher struct {
	// sieve has a bit for the hash of each key of forms. It rules out nearly
	// every position, and fits in the processor's nearest cache.
	sieve [1 << 11]uint64
	// forms are listed by their first four bytes, longest first.
	forms map[uint32][]form
	// openings are the first one, two and three bytes of each.
	openings map[string]bool
	longest  int
}

type form struct{ text, marker string }

func newMatcher(names map[string]string) *matcher {
	m := &matcher{forms: map[uint32][]form{}, openings: map[string]bool{}}
	for _, value := range slices.Sorted(maps.Keys(names)) {
		marker := Marker + names[value] + "]"
		for _, text := range formsOf(value) {
			m.add(form{text, marker})
		}
		if strings.Contains(marker, value) { // Redacting twice must not nest.
			m.add(form{marker, marker})
		}
	}
	for _, forms := range m.forms {
		slices.SortStableFunc(forms, func(a, b form) int { return cmp.Compare(len(b.text), len(a.text)) })
	}
	return m
}

func (m *matcher) add(f form) {
	key := head(f.text)
	word, bit := place(key)
	m.sieve[word] |= bit
	m.forms[key] = append(m.forms[key], f)
	m.longest = max(m.longest, len(f.text))
	for n := 1; n < shortest; n++ {
		m.openings[f.text[:n]] = true
	}
}

func head(text string) uint32 {
	_ = text[3] // One check of bounds, and one load.
	return uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(text[3])<<24
}

func place(key uint32) (word uint32, bit uint64) {
	hash := key * 0x9E3779B1
	return hash >> 21, 1 << (hash >> 15 & 63)
}

// next returns the first form that starts in text[from:end], and where; or end.
func (m *matcher) next(text string, from, end int) (int, form) {
	for i, last := from, min(end, len(text)-shortest+1); i < last; i++ {
		key := head(text[i : i+shortest])
		if word, bit := place(key); m.sieve[word]&bit == 0 {
			continue
		}
		for _, f := range m.forms[key] {
			if strings.HasPrefix(text[i:], f.text) {
				return i, f
			}
		}
	}
	return end, form{}
}

// replace returns text[done:end] with markers, and how far the last secret
// reaches past end. Secrets that overlap are each hidden whole.
func (m *matcher) replace(text string, done, end int) (redacted string, beyond int) {
	var out strings.Builder
	for i, f := m.next(text, 0, end); i < end; i, f = m.next(text, i+1, end) {
		if i+len(f.text) > done {
			out.WriteString(text[done:max(done, i)])
			out.WriteString(f.marker)
			done = i + len(f.text)
		}
	}
	rest := text[min(done, end):end]
	if out.Len() > 0 {
		out.WriteString(rest)
		rest = out.String()
	}
	return rest, max(done-end, 0)
}

// undecided returns where the longest tail starts that more text could make a secret.
func (m *matcher) undecided(text string) int {
	for i := max(len(text)-m.longest+1, 0); i < len(text); i++ {
		tail := text[i:]
		begins := func(f form) bool { return len(f.text) > len(tail) && strings.HasPrefix(f.text, tail) }
		if len(tail) < shortest && m.openings[tail] || len(tail) >= shortest && slices.ContainsFunc(m.forms[head(tail)], begins) {
			return i
		}
	}
	return len(text)
}
