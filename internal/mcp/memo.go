package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/natefinch/atomic"

	"keel/internal/blob"
	"keel/internal/mcp/oauth"
)

// A memo is what a server last said that a later process needs. Losing it costs little.
type memo struct {
	// Of is a hash of the command or URL, since a name may pass to another server.
	Of string `json:"of"`
	// Listing keeps a session's prompt the same while the server is down.
	Listing *listing `json:"listing,omitempty"`
	// Challenge tells the next sign-in what to ask for.
	Challenge *oauth.Challenge `json:"challenge,omitempty"`
}

// A listing is what a server offers, in its own terms.
type listing struct {
	Tools     []*sdk.Tool `json:"tools"`
	Resources bool        `json:"resources"`
	Prompts   bool        `json:"prompts"`
}

func (s *server) memoPath() string { return filepath.Join(s.hub.Dir, s.id+".json") }

func (s *server) memo() (m memo) {
	data, _ := os.ReadFile(s.memoPath()) // There may be none.
	of := blob.Hash(fmt.Appendf(nil, "%q %q", s.settings.Command, s.settings.URL))
	if json.Unmarshal(data, &m) != nil || m.Of != of {
		return memo{Of: of}
	}
	return m
}

// amend saves a change to the memo, if it is one.
func (s *server) amend(change func(*memo)) {
	s.amending.Lock()
	defer s.amending.Unlock()
	m := s.memo()
	before, _ := json.Marshal(m) // All of it came from JSON.
	change(&m)
	after, _ := json.Marshal(m)
	if bytes.Equal(before, after) {
		return
	}
	err := os.MkdirAll(s.hub.Dir, 0o700)
	if err == nil {
		err = atomic.WriteFile(s.memoPath(), bytes.NewReader(after))
	}
	if err != nil {
		slog.Warn("what an MCP server offers could not be noted", "server", s.name, "error", err)
	}
}
