package files

import (
	"fmt"
	"iter"
	"strings"
)

// nearest shows the lines of text that are most like old, so that the model
// can correct itself without reading the file again. Likeness is the share of
// three-byte sequences in common, which needs no words and takes one pass.
func nearest(text, old string, redact func(string) string) string {
	const leastLikeness, mostLines = 0.3, 30

	wanted, total, height := map[string]bool{}, 0, 0
	for line := range strings.Lines(old) {
		height++
		for gram := range trigrams(line) {
			wanted[gram] = true
			total++
		}
	}

	// Running totals, so that any span of lines is one subtraction.
	var lines []string
	hits, grams := []int{0}, []int{0}
	for line := range strings.Lines(text) {
		hit, all := hits[len(lines)], grams[len(lines)]
		for gram := range trigrams(line) {
			if all++; wanted[gram] {
				hit++
			}
		}
		lines, hits, grams = append(lines, line), append(hits, hit), append(grams, all)
	}

	height = min(height, len(lines))
	best, bestLikeness := -1, leastLikeness
	for first := 0; first+height <= len(lines); first++ {
		common := min(total, hits[first+height]-hits[first])
		size := total + grams[first+height] - grams[first]
		if likeness := 2 * float64(common) / float64(max(size, 1)); likeness > bestLikeness {
			best, bestLikeness = first, likeness
		}
	}
	if best < 0 {
		return "Nothing in the file is close: read it again."
	}
	shown := lines[best : best+min(height, mostLines)]
	for i, line := range shown {
		shown[i] = excerpt(redact(strings.TrimSuffix(line, "\n")), 0)
	}
	return fmt.Sprintf("The closest text starts at line %d:\n%s", best+1, strings.Join(shown, "\n"))
}

// trigrams ignores indentation, the commonest thing to get wrong.
func trigrams(line string) iter.Seq[string] {
	return func(yield func(string) bool) {
		text := strings.TrimSpace(line)
		for i := range len(text) - 2 {
			if !yield(text[i : i+3]) {
				return
			}
		}
	}
}
