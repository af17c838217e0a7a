package chat

import (
	"testing"

	tea "charm.land/bubbletea/v2"

	"keel/internal/cli/view"
)

func TestALabelIsOneUnit(t *testing.T) {
	var (
		left, right  = tea.Key{Code: tea.KeyLeft}, tea.Key{Code: tea.KeyRight}
		back, del    = tea.Key{Code: tea.KeyBackspace}, tea.Key{Code: tea.KeyDelete}
		word, upper  = tea.Key{Code: 'w', Mod: tea.ModCtrl}, tea.Key{Code: 'u', Mod: tea.ModAlt}
		home, letter = tea.Key{Code: tea.KeyHome}, tea.Key{Code: 'x', Text: "x"}
	)
	for want, keys := range map[string][]tea.Key{
		"一\n二\tAx":     {back, letter},
		"一\n二x":        {word, word, letter},
		"一\n二x\tB":     {left, back, letter},
		"一\n二xx\tB":    {home, right, del, letter, letter},
		"一\n二\tAx\tB":  {home, right, right, letter},
		"一\n二x\tA\tB":  {left, left, letter},
		"一\n二\tAxx\tB": {left, upper, letter, letter},
	} {
		e := newEditor(view.Page{}, &history{})
		e.resize(80, 10)
		for _, text := range []string{"一\n二", "\tA", "\tB"} {
			e.insert(text)
		}
		for _, key := range keys {
			e.press(tea.KeyPressMsg(key))
		}
		if got := e.text(); got != want {
			t.Errorf("%v gave %q, want %q", keys, got, want)
		}
	}
}
