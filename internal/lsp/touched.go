package lsp

import (
	"context"
	"errors"
	"slices"

	"keel/internal/tool"
)

// Touched returns how many references each function, method, type, variable and constant has whose
// text a change alters or removes. A file of no known language has none.
func (p *Pool) Touched(ctx context.Context, env tool.Env, change tool.Change) (map[string]int, error) {
	at, err := p.placeOf(env, change.Path)
	if errors.Is(err, errNoLanguage) {
		return nil, nil
	} else if err = errors.Join(err, checkChange(env, change)); err != nil {
		return nil, err
	}
	counts := map[string]int{}
	err = p.use(ctx, at, func(ctx context.Context, s *server) error {
		references, err := s.referencesTo(ctx, change, -1)
		for name, spots := range references {
			counts[name] = len(spots)
		}
		return err
	})
	return counts, err
}

func checkChange(env tool.Env, c tool.Change) error {
	if err := checkSource(env.Workspace.Show(c.Path), c.Before); err != nil {
		return err
	}
	return checkSource(env.Workspace.Show(c.Path), c.After)
}

// referencesTo returns those of the symbols that a change alters, or of the first so many if that is not
// negative. It leaves the document as it was before the change.
func (s *server) referencesTo(ctx context.Context, c tool.Change, most int) (map[string][]spot, error) {
	type declaration struct{ name, text string }
	after := s.put(c.Path, newText(c.After))
	symbols, err := s.symbols(ctx, c.Path)
	if isFatal(ctx, err) { // If it merely makes nothing of the new text, all counts as altered.
		return nil, err
	}
	kept := map[declaration]bool{}
	for _, each := range symbols {
		kept[declaration{each.name, after.lines(each.whole)}] = true
	}

	before := s.put(c.Path, newText(c.Before))
	if symbols, err = s.symbols(ctx, c.Path); err != nil {
		return nil, err
	}
	counted := []string{"function", "method", "constructor", "type", "struct", "interface", "enum", "variable", "constant"}
	references := map[string][]spot{}
	for _, each := range symbols {
		if each.local || !slices.Contains(counted, each.kind) || kept[declaration{each.name, before.lines(each.whole)}] || len(references) == most {
			continue
		}
		if at := before.offset(each.position); len(before.words(lastName(each.name), at, min(len(before.body), at+len(each.name)))) == 0 || lastName(each.name) == "_" {
			continue // The name is the server's own, as for a callback, and nothing can refer to it.
		}
		spots, err := s.follow(ctx, "references", each.spot)
		if err != nil {
			return references, err
		}
		if len(spots) >= len(references[each.name]) { // Overloads share a name.
			references[each.name] = spots
		}
	}
	return references, nil
}
