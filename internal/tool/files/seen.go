package files

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"keel/internal/journal"
	"keel/internal/stamp"
	"keel/internal/workspace"
)

// A version is a file for as long as it does not change.
type version struct {
	path  string
	stamp stamp.Mark
}

// hashes has those of the long files that were read last, so that to page through one hashes it once.
var hashes = sync.OnceValue(func() *lru.Cache[version, string] {
	cache, _ := lru.New[version, string](64) // Only its size could be wrong.
	return cache
})

// A hashing reader learns a file's hash from the very bytes that are shown, so
// that one which fits a page is read only once.
type hashing struct {
	file *os.File
	// sum is nil if the hash is known, or of no use.
	sum   hash.Hash
	known string
	// long is set for a file whose hash is worth keeping.
	long  *version
	ended bool
}

func newHashing(file *os.File) *hashing { return &hashing{file: file, sum: sha256.New()} }

func (h *hashing) Read(p []byte) (int, error) {
	n, err := h.file.Read(p)
	if h.sum != nil {
		h.sum.Write(p[:n])
	}
	h.ended = err == io.EOF
	return n, err
}

// recall spares the hashing of a file that was hashed before, or is too large to be edited anyway.
func (h *hashing) recall() {
	if h.ended {
		return
	}
	now := time.Now()
	switch info, err := h.file.Stat(); {
	case err != nil || info.Size() > workspace.MaxChange:
		h.sum = nil
	case info.Size() > budget:
		h.long = &version{h.file.Name(), stamp.MarkOf(info)}
		if h.known, _ = hashes().Get(*h.long); h.known != "" {
			h.sum = nil
		}
		h.long.stamp = h.long.stamp.Trusted(now)
	}
}

// seen reads the rest of the file, if that is needed.
func (h *hashing) seen(ws workspace.Workspace) journal.Seen {
	seen := journal.Seen{Path: ws.Show(filepath.Clean(h.file.Name())), Hash: h.known}
	if h.sum != nil && !h.ended {
		_, _ = io.CopyN(io.Discard, h, workspace.MaxChange) // Only its end counts.
	}
	if h.sum != nil && h.ended {
		if seen.Hash = hex.EncodeToString(h.sum.Sum(nil)); h.long != nil {
			hashes().Add(*h.long, seen.Hash)
		}
	}
	return seen
}
