package card

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"golang.org/x/text/width"

	"keel/internal/fault"
	"keel/internal/lang"
)

// Parse reads a card's number, written as 12, #12 or @#12.
func Parse(text string) (int, error) {
	number, err := strconv.Atoi(strings.TrimLeft(strings.TrimSpace(width.Fold.String(text)), "@#"))
	if err != nil || number < 1 {
		return 0, fault.Invalid.Mark(lang.Errorf("%.40q is not a card's number, such as 12.", text))
	}
	return number, nil
}

// A Ref is a card's number as a model writes it: bare, or in a string. Zero is no card.
type Ref int

// Schema names no type, since models differ in which they send.
func (Ref) Schema(huma.Registry) *huma.Schema { return &huma.Schema{Description: "A card's number"} }

// UnmarshalJSON implements [encoding/json.Unmarshaler].
func (r *Ref) UnmarshalJSON(data []byte) error {
	text := strings.TrimSuffix(strings.Trim(string(data), `"`), ".0")
	if text == "" || text == "null" || text == "0" {
		return nil
	}
	number, err := Parse(text)
	*r = Ref(number)
	return err
}

var mention = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[@＠][#＃]([0-9０-９]+)`) })

// Mentioned returns the numbers that a text names as @#12, each once.
func Mentioned(text string) (numbers []int) {
	const most = 10
	if !strings.Contains(text, "#") && !strings.Contains(text, "＃") {
		return nil
	}
	for _, match := range mention().FindAllStringSubmatch(text, -1) {
		if number, err := Parse(match[1]); err == nil && len(numbers) < most && !slices.Contains(numbers, number) {
			numbers = append(numbers, number)
		}
	}
	return numbers
}
