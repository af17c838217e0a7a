package eval

import "testing"

func TestOneBadReplyDoesNotEndAModelThatHasAnswered(t *testing.T) {
	passed := Result{Status: Passed, Spent: Spent{Steps: 1}}
	choked, gone := Result{Status: Unanswered, Reason: "choked"}, Result{Status: Unanswered, Reason: "gone", lasting: true}
	for how, c := range map[string]struct {
		results   []Result
		unreached string
	}{
		"now and then":   {[]Result{passed, choked, passed, choked}, ""},
		"twice in a row": {[]Result{passed, choked, choked}, "choked"},
		"from the start": {[]Result{{Status: Skipped}, choked}, "choked"},
		"for good":       {[]Result{passed, gone}, "gone"},
	} {
		var s Score
		for _, r := range c.results {
			s.note(r)
		}
		if s.Unreached != c.unreached || s.Failed != 0 {
			t.Errorf("%s: it is unreached for %q, with %d failed", how, s.Unreached, s.Failed)
		}
	}
}
