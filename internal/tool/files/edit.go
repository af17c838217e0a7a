package files

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"keel/internal/permission"
	"keel/internal/tool"
	"keel/internal/workspace"
)

type editArgs struct {
	Path string `json:"path"`
	Old  string `json:"old"`
	New  string `json:"new"`
	All  bool   `json:"all,omitempty" doc:"Replace every match"`
}

func (a editArgs) Targets() []permission.Target { return writes(a.Path) }

func edit(_ context.Context, env tool.Env, args editArgs) (tool.Result, error) {
	old, replacement := toLF(args.Old), toLF(args.New)
	switch old {
	case "":
		return tool.Result{}, errors.New("old is empty. To insert, put a neighbouring line in both old and new; to create a file, use write")
	case replacement:
		return tool.Result{}, errors.New("old and new are the same, so there is nothing to change")
	}
	return change(env.Workspace, args.Path, func(before []byte) ([]byte, string, error) {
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
		starts := find(doc.text, old, args.All)
		switch {
		case len(starts) == 0:
			return nil, "", fmt.Errorf("old was not found. It must match exactly, spaces and tabs too. %s", nearest(doc.text, old))
		case len(starts) > 1 && !args.All:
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
