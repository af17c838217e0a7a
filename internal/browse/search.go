package browse

import (
	"cmp"
	"context"
	"errors"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/sahilm/fuzzy"

	"keel/internal/tool/files"
	"keel/internal/workspace"
)

// A search runs as somebody types, so in a huge tree it answers with what it has.
const (
	patience = 3 * time.Second
	maxNames = 200_000
)

// A FileMatch is a file or folder whose name matches, or a line that does.
type FileMatch struct {
	Path string `json:"path"`
	Dir  bool   `json:"dir,omitempty"`
	Line int    `json:"line,omitempty"`
	Text string `json:"text,omitempty" doc:"The line, or of a long one the part around the match."`
}

// FileMatches are the answer to a search.
type FileMatches struct {
	Items []FileMatch `json:"items" nullable:"false"`
	More  bool        `json:"more,omitempty" doc:"There are more matches, or the tree was too large to search it all."`
}

// keep makes an answer of the first matches of a search that may have run out of time.
func keep[T any](all []T, limit int, more bool, err error, match func(T) FileMatch) (FileMatches, error) {
	if errors.Is(err, context.DeadlineExceeded) {
		more, err = true, nil
	}
	found := FileMatches{Items: []FileMatch{}, More: more || len(all) > limit}
	for _, each := range all[:min(limit, len(all))] {
		found.Items = append(found.Items, match(each))
	}
	return found, err
}

// Contents returns the first lines that hold a text, in any case.
func Contents(ctx context.Context, ws workspace.Workspace, text string, limit int, redact func(string) string) (FileMatches, error) {
	if strings.TrimSpace(text) == "" {
		return FileMatches{Items: []FileMatch{}}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	rows, more, err := files.Search(ctx, ws, strings.ToValidUTF8(text, "\ufffd"), redact)
	return keep(rows, limit, more, err, func(row files.Row) FileMatch { return FileMatch{Path: row.Path, Line: row.Line, Text: row.Text} })
}

// Names returns the files and folders whose paths hold a query's letters in order,
// best first. With no query, it returns the top level.
func Names(ctx context.Context, ws workspace.Workspace, query string, limit int) (FileMatches, error) {
	if query = strings.ToLower(strings.TrimSpace(query)); query == "" {
		top, err := entries(ctx, ws, ".")
		top = slices.DeleteFunc(top, func(f DirEntry) bool { return f.Ignored })
		return keep(top, limit, false, err, func(f DirEntry) FileMatch { return FileMatch{Path: f.Path, Dir: f.Dir} })
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var paths []string // A folder's ends in a slash, as people type it.
	err := files.Walk(ctx, ws, ".", math.MaxInt, func(entry files.Entry) bool {
		switch {
		case entry.Ignored:
		case entry.Type.IsDir():
			paths = append(paths, entry.Path+"/")
		default:
			paths = append(paths, entry.Path)
		}
		return len(paths) < maxNames
	})
	return keep(ranked(query, paths), limit, len(paths) == maxNames, err, func(m fuzzy.Match) FileMatch {
		name, dir := strings.CutSuffix(m.Str, "/")
		return FileMatch{Path: name, Dir: dir}
	})
}

// ranked puts the paths that spell a query out before those that only have its letters.
func ranked(query string, paths []string) fuzzy.Matches {
	matches := fuzzy.FindNoSort(strings.ReplaceAll(query, " ", ""), paths)
	tiers := make([]int, len(paths))
	for i, m := range matches {
		whole := strings.ToLower(m.Str)
		name := path.Base(whole)
		stem := strings.TrimSuffix(name, path.Ext(name))
		ways := []bool{name == query || stem == query, strings.HasPrefix(name, query), strings.Contains(name, query), strings.Contains(whole, query)}
		if tiers[m.Index] = slices.Index(ways, true); tiers[m.Index] < 0 {
			tiers[m.Index] = len(ways)
		} else {
			matches[i].Score = -len(m.Str)
		}
	}
	slices.SortStableFunc(matches, func(a, b fuzzy.Match) int {
		return cmp.Or(cmp.Compare(tiers[a.Index], tiers[b.Index]), cmp.Compare(b.Score, a.Score))
	})
	return matches
}
