//go:build linux

package confinement

import (
	"os"
	"path/filepath"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
)

func TestACommandCannotChangeAStoredImageThroughItsLink(t *testing.T) {
	inEachTier(t, func(t *testing.T, m *machine) {
		m.serve(t)
		s := m.session(t)
		m.put("a.png", string(fakemodel.Sketch()))
		s.call("read", object{"path": "a.png"})
		hash := harness.Call[object](m.server, "POST /api/blobs", fakemodel.Sketch())["hash"].(string)
		links, _ := filepath.Glob(filepath.Join(m.Home, "files", "*", hash[:12], "image.png"))
		if len(links) != 1 {
			t.Fatalf("the image has the paths %q", links)
		}
		s.bash("f=" + links[0] + "; chmod 666 $f; echo more >>$f; truncate -s 1 $f; ln $f l && chmod 666 l && echo more >>l")
		contains(t, "reading it", s.bash("cmp a.png "+links[0]+" && echo same"), "same")
		if info, err := os.Stat(links[0]); err != nil || info.Mode() != 0o400 {
			t.Errorf("its mode has changed: %v, %v", info, err)
		}
	})
}
