package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"keel/internal/permission"
	"keel/internal/tool"
	"keel/internal/workspace"
)

type editArgs struct {
	Path  string      `json:"path,omitempty"`
	Old   string      `json:"old,omitempty"`
	New   *string     `json:"new,omitempty" nullable:"false"`
	All   bool        `json:"all,omitempty" doc:"Replace every match"`
	Edits []editEntry `json:"edits,omitempty" nullable:"false"`
}

// An editEntry is one edit of several. New is a pointer, since to forget it must not be to delete.
type editEntry struct {
	Path string  `json:"path,omitempty"`
	Old  string  `json:"old,omitempty"`
	New  *string `json:"new,omitempty" nullable:"false"`
	All  bool    `json:"all,omitempty"`
}

// list returns the edits in order, each with its path.
func (a editArgs) list() []editEntry {
	if len(a.Edits) == 0 {
		return []editEntry{{a.Path, a.Old, a.New, a.All}}
	}
	edits := slices.Clone(a.Edits)
	for i := range edits {
		edits[i].Path, edits[i].All = cmp.Or(edits[i].Path, a.Path), edits[i].All || a.All
	}
	return edits
}

func (a editArgs) Targets() (targets []permission.Target) {
	for _, r := range a.list() {
		if target := permission.Write.Of(r.Path); r.Path != "" && !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
	}
	return targets
}

func edit(ctx context.Context, env tool.Env, args editArgs) (tool.Result, error) {
	if len(args.Edits) > 0 && args.Old != "" {
		return tool.Result{}, errors.New("both old and edits were given, so nothing was changed. Put every edit in edits")
	}
	d, edits := draft{env: env}, args.list()
	for i, r := range edits {
		if err := cmp.Or(ctx.Err(), r.apply(&d)); err != nil {
			if len(args.Edits) > 0 {
				err = fmt.Errorf("edit %d of %d failed, so none was made: %w", i+1, len(edits), err)
			}
			return tool.Result{}, err
		}
	}
	return d.result(), nil
}

func (r editEntry) apply(d *draft) error {
	switch {
	case r.Path == "":
		return errors.New("path is missing. Name the file to edit")
	case r.Old == "":
		return errors.New("old is empty. To insert, put a neighbouring line in both old and new; to create a file, use write")
	case r.New == nil:
		return errors.New(`new is missing. To delete old, give ""`)
	}
	old, replacement := toLF(r.Old), toLF(*r.New)
	if old == replacement {
		return errors.New("old and new are the same, so there is nothing to change")
	}
	return d.change(r.Path, func(before []byte) ([]byte, string, error) {
		if before == nil {
			return nil, "", errors.New("it does not exist. Create it with write")
		}
		doc, err := parse(before)
		if err != nil {
			return nil, "", err
		}
		if !utf8.ValidString(doc.text) && utf8.RuneCountInString(replacement) < len(replacement) {
			return nil, "", errors.New("it is not UTF-8, so text beyond ASCII would corrupt it. Convert it with iconv first")
		}
		starts := find(doc.text, old, r.All)
		switch {
		case len(starts) == 0:
			return nil, "", fmt.Errorf("old was not found. It must match exactly, spaces and tabs too. %s", nearest(doc.text, old, d.env.Vault().Redact))
		case len(starts) > 1 && !r.All:
			return nil, "", fmt.Errorf("old matches in %s. Include more of the surrounding text, or set all", places(doc.text, starts))
		case int64(len(starts))*int64(len(replacement)) > workspace.MaxChange:
			return nil, "", fmt.Errorf("replacing %d matches would take it over %d MB", len(starts), workspace.MaxChange>>20)
		}
		after, err := doc.replace(starts, old, replacement)
		return after, "Replaced " + places(doc.text, starts) + " in", err
	})
}

// find returns where old starts in text. Matches that overlap cannot all be
// replaced, but they do make a single one ambiguous.
func find(text, old string, disjoint bool) (starts []int) {
	step := 1
	if disjoint {
		step = len(old)
	}
	for at := 0; ; at += step {
		i := strings.Index(text[at:], old)
		if i < 0 {
			return starts
		}
		at += i
		starts = append(starts, at)
	}
}

// places counts offsets in text, and gives the lines of the first few.
func places(text string, starts []int) string {
	const most = 20
	var numbers []string
	line, counted := 1, 0
	for _, start := range starts[:min(len(starts), most)] {
		line, counted = line+strings.Count(text[counted:start], "\n"), start
		numbers = append(numbers, strconv.Itoa(line))
	}
	switch {
	case len(starts) == 1:
		return "1 place (line " + numbers[0] + ")"
	case len(starts) > most:
		numbers = append(numbers, "…")
	}
	return fmt.Sprintf("%d places (lines %s)", len(starts), strings.Join(numbers, ", "))
}
