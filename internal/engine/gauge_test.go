package engine

import (
	"testing"

	"keel/internal/journal"
	"keel/internal/model"
)

func TestAReplyThatCountsNothingLeavesTheLastCount(t *testing.T) {
	var g gauge
	g.apply(journal.Request{Choice: model.Choice{Model: "m"}, Tokens: journal.Tokens{History: 6000}})
	g.apply(journal.Reply{Reply: model.Reply{Usage: model.Usage{Input: 8000}}})
	g.apply(journal.Reply{ByRule: true})
	if room := g.room("m", 10_000); room != 7500 {
		t.Errorf("a model that counts a third more is given %d of its 10,000 tokens", room)
	}
}
