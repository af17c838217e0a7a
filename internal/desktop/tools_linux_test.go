package desktop_test

import (
	"os"
	"path/filepath"
	"testing"

	"keel/internal/config"
	"keel/internal/desktop"
	"keel/internal/desktop/atspi"
	"keel/internal/journal"
)

func TestTheGroupIsAbsentForGuestsAndWithoutABackend(t *testing.T) {
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, "config.toml"), []byte("[desktop]\ntools = true\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	settings, err := config.Open(home)
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		backend desktop.Backend
		guest   bool
		groups  int
	}{"the owner": {atspi.Backend{}, false, 1}, "a guest": {atspi.Backend{}, true, 0}, "another system": {nil, false, 0}} {
		desk := desktop.Desk{Config: settings, Backend: c.backend}
		if got := desk.Kit()(journal.Created{Guest: c.guest}).Groups; len(got) != c.groups {
			t.Errorf("%s has %d groups", name, len(got))
		}
	}
}
