package files

import (
	"encoding/hex"
	"hash"
	"io"
	"os"
	"path/filepath"

	"keel/internal/journal"
	"keel/internal/workspace"
)

// A hashing reader learns a file's hash from the very bytes that are shown, so
// that one which fits a page is read only once.
type hashing struct {
	file  *os.File
	sum   hash.Hash
	ended bool
}

func (h *hashing) Read(p []byte) (int, error) {
	n, err := h.file.Read(p)
	h.sum.Write(p[:n])
	h.ended = err == io.EOF
	return n, err
}

// seen reads the rest of the file, unless it is too large to be edited anyway.
func (h *hashing) seen(ws workspace.Workspace) journal.Seen {
	if !h.ended {
		if info, err := h.file.Stat(); err == nil && info.Size() <= workspace.MaxChange {
			_, _ = io.CopyN(io.Discard, h, workspace.MaxChange) // Only its end counts.
		}
	}
	seen := journal.Seen{Path: ws.Show(filepath.Clean(h.file.Name()))}
	if h.ended {
		seen.Hash = hex.EncodeToString(h.sum.Sum(nil))
	}
	return seen
}
