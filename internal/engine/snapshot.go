package engine

import (
	"context"
	"encoding/json"
	"log/slog"
	"math"

	"keel/internal/journal"
	"keel/internal/prompt"
)

// snapshot stages the folded state once a compacted session is at rest. Loading
// starts from the latest, so it costs the same at any length of journal.
func (s *session) snapshot(run int) {
	if !s.state.compacted || s.state.busy() {
		return
	}
	history, err := s.state.history.Snapshot()
	var facts json.RawMessage
	if err == nil {
		facts, err = journal.Marshal(s.state.facts)
	}
	if err != nil {
		slog.Error("cannot take a snapshot", "session", s.id, "error", err) // The events say the same.
		return
	}
	s.stage(run, journal.Snapshot{History: history, Facts: facts})
}

// fold returns a session's state.
func fold(ctx context.Context, j *journal.Journal, id string) (folded state, err error) {
	for event, err := range j.Since(ctx, id, math.MaxInt64) {
		if snapshot, ok := event.Body.(journal.Snapshot); ok && err == nil {
			if folded.history, err = prompt.Restore(snapshot); err == nil {
				err = json.Unmarshal(snapshot.Facts, &folded.facts)
			}
		}
		if err != nil {
			return folded, err
		}
		folded.apply(event)
	}
	return folded, nil
}
