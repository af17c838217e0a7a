package checkpoint

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"keel/internal/blob"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/undo"
	"keel/internal/workspace"
)

// maxListed is how many changes a receipt names. The rest are bundled.
const maxListed = 50

// publish turns deltas into a receipt's changes, and tells of those that undo cannot cover. Their
// versions are copied to the blobs, where they last as long as the turn, whatever becomes of the shadow.
func (s *shadow) publish(ws workspace.Workspace, blobs *blob.Store, deltas []delta) (changes []journal.Change, notice string, err error) {
	var missed []string
	hidden := slices.DeleteFunc(ws.Hidden(), func(tree string) bool { return !workspace.Contains(ws.Dir, tree) })
	for _, d := range merge(deltas) {
		switch abs := filepath.Join(ws.Dir, d.path); {
		case workspace.InAny(hidden, abs): // Another session's checkpoint saw it.
		case d.before.Omitted != 0 || d.after.Omitted != 0:
			missed = append(missed, d.change(ws).Path)
		default:
			changes = append(changes, d.change(ws))
		}
	}
	if len(missed) > 0 {
		notice = lang.T("Undo will not cover %s: no copy is kept of a file that is over %d MB or cannot be read.", undo.Name(missed, 0), maxFile>>20)
	}

	listed := min(len(changes), maxListed)
	changes, rest := changes[:listed:listed], changes[listed:]
	for _, c := range changes {
		if err := cmp.Or(s.export(blobs, c.Before), s.export(blobs, c.After)); err != nil {
			return nil, "", err
		}
	}
	if len(rest) > 0 {
		bundle := journal.Change{Bundled: len(rest), Found: true}
		_ = os.MkdirAll(s.home, 0o700) // It may have been purged meanwhile.
		bundle.After, err = blobs.PutFrom(s.home, func(w io.Writer) error { return undo.WriteBundle(w, rest, s.get) })
		changes = append(changes, bundle)
	}
	return changes, notice, err
}

func (s *shadow) export(blobs *blob.Store, hash string) error {
	if hash == "" {
		return nil
	}
	content, err := s.get(hash)
	if err == nil {
		_, err = blobs.Put(content)
	}
	return err
}

// merge sorts deltas by path, and makes one of those that follow from each other. A gap is left for undo to see.
func merge(deltas []delta) (merged []delta) {
	slices.SortStableFunc(deltas, func(a, b delta) int { return strings.Compare(a.path, b.path) })
	for _, d := range deltas {
		if i := len(merged) - 1; i >= 0 && merged[i].path == d.path && merged[i].after.same(d.before) {
			merged[i].after, merged[i].doubt = d.after, cmp.Or(merged[i].doubt, d.doubt)
		} else {
			merged = append(merged, d)
		}
	}
	return slices.DeleteFunc(merged, func(d delta) bool { return d.before.same(d.after) })
}

func (d delta) change(ws workspace.Workspace) journal.Change {
	c := journal.Change{
		Path: ws.Show(filepath.Join(ws.Dir, d.path)), Created: !d.before.exists(), Deleted: !d.after.exists(), NewDirs: d.newDirs,
		Before: d.before.Hash, After: d.after.Hash, Was: d.before.Mode, Is: d.after.Mode, Found: true, Doubt: d.doubt,
	}
	if d.isDir() {
		c.Path += "/"
	}
	if c.Quoted = !utf8.ValidString(c.Path); c.Quoted {
		c.Path = strconv.Quote(c.Path)
	}
	return c
}
