package stamp

import "time"

// A Mark changes whenever a file does, even if its time is set back, so that one with the same mark
// need not be read again. Unlike a [Stamp], it can be stored and compared.
type Mark struct {
	Size     int64  `json:"s"`
	Modified int64  `json:"m"`
	Changed  int64  `json:"c"`
	Inode    uint64 `json:"i"`
}

// Trusted returns a mark to keep. A file that changed within a tick of the file system's
// clock could change again unnoticed, so its mark is made to match none.
func (m Mark) Trusted(seen time.Time) Mark {
	settled := tick
	if m.Changed%int64(10*time.Millisecond) == 0 { // It counts in whole seconds, or hundredths.
		settled = coarseTick
	}
	if seen.Sub(time.Unix(0, m.Changed)) < settled {
		m.Changed = -1
	}
	return m
}
