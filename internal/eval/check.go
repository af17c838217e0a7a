package eval

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"keel/internal/lang"
	"keel/internal/snip"
)

// A check takes one text from what the agent left behind, and says what must be true of it.
type check struct {
	// At most one of these names the text. With none it is the last answer.
	File string `toml:"file"`
	// Run is a command, and the text the start of what it prints.
	Run string `toml:"run"`
	// Of is "memories", "memories in use", "automations" or "todo".
	Of string `toml:"of"`

	// Absent wants no such file.
	Absent bool `toml:"absent"`
	// Fires is when the automations must, taken together.
	Fires schedule `toml:"fires"`

	// The text has all, one and none of these, in any case, width and spacing.
	Has   []string `toml:"has"`
	Any   []string `toml:"any"`
	Lacks []string `toml:"lacks"`
	// Number is in it, however it is grouped or padded with zeros, and not as one of several guesses.
	Number float64 `toml:"number"`
	// Is is all of it, but for space at the ends of lines, and empty lines around it.
	Is string `toml:"is"`
	// JSON is the value that it spells.
	JSON string `toml:"json"`
	// Matches is a regular expression for all of it.
	Matches string `toml:"matches"`
}

// flaw says what is wrong with a text, or nothing.
func (c check) flaw(text string) string {
	has := func(words string) bool { return strings.Contains(fold(text), fold(words)) }
	if i := slices.IndexFunc(c.Has, func(words string) bool { return !has(words) }); i >= 0 {
		return lang.T("%s is missing from %s", quote(c.Has[i]), quote(text))
	}
	if i := slices.IndexFunc(c.Lacks, has); i >= 0 {
		return lang.T("%s should not be in %s", quote(c.Lacks[i]), quote(text))
	}
	number := strconv.FormatFloat(c.Number, 'f', -1, 64)
	switch {
	case c.Any != nil && !slices.ContainsFunc(c.Any, has):
		return lang.T("%s is missing from %s", quote(c.Any[0]), quote(text))
	case c.Number != 0 && !slices.Contains(numbersIn(text), c.Number):
		return lang.T("%s is missing from %s", number, quote(text))
	case c.Number != 0 && offersChoice(text, c.Number):
		return lang.T("%s is only one of several guesses in %s", number, quote(text))
	case c.JSON != "" && !sameJSON(text, c.JSON):
		return lang.T("wanted %s, and got %s", quote(c.JSON), quote(text))
	case c.Matches != "" && !regexp.MustCompile(`^(?:`+c.Matches+`)$`).MatchString(strings.Join(linesOf(text), "\n")):
		return lang.T("%s does not have the form that was asked for", quote(text))
	case c.Is != "":
		return difference(linesOf(text), linesOf(c.Is))
	}
	return ""
}

func fold(text string) string {
	return snip.OneLine(strings.ToLower(norm.NFKC.String(text)))
}

func quote(text string) string {
	const most = 200
	return "“" + snip.Ends(strings.Join(linesOf(text), " ⏎ "), most, " … ") + "”"
}

func linesOf(text string) (lines []string) {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		lines = append(lines, strings.TrimRight(line, " \t\r\n"))
	}
	return lines
}

// difference names the first line that is not as wanted, if there is one.
func difference(got, want []string) string {
	same := 0
	for same < min(len(got), len(want)) && got[same] == want[same] {
		same++
	}
	if same == max(len(got), len(want)) {
		return ""
	}
	line := func(lines []string) string { return quote(strings.Join(lines[same:min(same+1, len(lines))], "")) }
	return lang.T("line %d should be %s, and is %s", same+1, line(want), line(got))
}

// numbersIn takes commas for those of thousands only where all of a figure's are, since they also part cells and clauses.
func numbersIn(text string) (numbers []float64) {
	grouped := regexp.MustCompile(`^\d{1,3}(,\d{3})+(\.\d+)?$`)
	for _, figures := range regexp.MustCompile(`\d+([,.]\d+)*`).FindAllString(fold(text), -1) {
		if grouped.MatchString(figures) {
			figures = strings.ReplaceAll(figures, ",", "")
		}
		for figure := range strings.SplitSeq(figures, ",") {
			number, _ := strconv.ParseFloat(figure, 64) // What is no number is not the one wanted.
			numbers = append(numbers, number)
		}
	}
	return numbers
}

func sameJSON(a, b string) bool {
	var x, y any
	return json.Unmarshal([]byte(a), &x) == nil && json.Unmarshal([]byte(b), &y) == nil && reflect.DeepEqual(x, y)
}
