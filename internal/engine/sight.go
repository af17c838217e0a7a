package engine

import (
	"slices"

	"keel/internal/journal"
)

// filesInSight is how many a session remembers. One that it has forgotten counts as never read.
const filesInSight = 1000

// A sight is what files held when a session last read or wrote them. A later entry
// outranks an earlier one, so that a step only appends.
type sight []journal.Seen

func (s *sight) apply(body journal.Body) {
	switch body := body.(type) {
	case journal.Input:
		if body.Steer { // Any other is read only once its run starts.
			s.add(body.Seen...)
		}
	case journal.Inner:
		// Calls that run side by side have their intents in order, and their receipts in any.
		if s.follow(body.Planned); body.Receipt != nil {
			s.apply(*body.Receipt)
		}
	case journal.Receipt:
		s.add(body.Seen)
		s.follow(body.Changes)
	case journal.Undone:
		for _, path := range body.Restored {
			s.add(journal.Seen{Path: path})
		}
	}
}

// follow takes in the session's own changes. One that began from something that
// the session had not seen, as a command's may, or that may be another session's, leaves the file to be read again.
func (s *sight) follow(changes []journal.Change) {
	for _, c := range changes {
		if seen := s.of(c.Path); c.Doubt != journal.Crowd && (seen == "" || seen == c.Before || c.Before == "") {
			s.add(journal.Seen{Path: c.Path, Hash: c.After})
		}
	}
}

func (s *sight) add(files ...journal.Seen) {
	for _, file := range files {
		if file.Path != "" && s.of(file.Path) != file.Hash {
			*s = append(*s, file)
		}
	}
	if len(*s) > 2*filesInSight {
		*s = s.latest()
	}
}

// latest returns the last entry of each of the most recent files.
func (s *sight) latest() (kept sight) {
	met := map[string]bool{}
	for _, file := range slices.Backward(*s) {
		if !met[file.Path] && len(kept) < filesInSight {
			met[file.Path], kept = true, append(kept, file)
		}
	}
	slices.Reverse(kept)
	return kept
}

func (s *sight) of(path string) (hash string) {
	for _, file := range slices.Backward(*s) {
		if file.Path == path {
			return file.Hash
		}
	}
	return ""
}

// seen is [tool.Env.Seen]. It looks at the state as it is now, which has the inner calls so far.
func (s *session) seen(path string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state.Seen.of(path)
}
