package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"keel/internal/workspace"
)

// maxUses is how many uses of a word are followed, to learn whether they mean the same thing.
const maxUses = 40

// kinds names the protocol's kinds of symbol, which count from 1.
const kinds = "symbol file module namespace package type method property field constructor enum interface function variable constant " +
	"string number boolean array object key null member struct event operator type"

// A rawSymbol is the protocol's DocumentSymbol, or its SymbolInformation.
type rawSymbol struct {
	Name, ContainerName   string
	Kind                  int
	Range, SelectionRange span
	Location              *location
	Children              []rawSymbol
}

func (r rawSymbol) kind() string {
	names := strings.Fields(kinds)
	if r.Kind < 0 || r.Kind >= len(names) {
		return names[0]
	}
	return names[r.Kind]
}

// A symbol is something that a file declares or uses.
type symbol struct {
	// name has those of the symbols around it too, with dots between.
	name, kind string
	// spot is where its name stands, and whole is all of its declaration.
	spot
	whole span
	// local says that it is declared within a function or a value.
	local bool
	// definition is what it stands for, if it is only a use.
	definition spot
}

// plainName turns each server's way to write a name, such as (*List[T]).Len, List::len or impl Sized for List<T>, into List.Len.
func plainName(name string) string {
	var plain strings.Builder
	depth := 0
	for _, r := range strings.ReplaceAll(name, "::", ".") {
		switch {
		case r == '[' || r == '<':
			depth++
		case r == ']' || r == '>':
			depth--
		case depth == 0 && !strings.ContainsRune("(*)", r):
			plain.WriteRune(r)
		}
	}
	if words := strings.Fields(plain.String()); len(words) > 1 && words[0] == "impl" {
		return words[len(words)-1]
	}
	return cmp.Or(plain.String(), name)
}

func lastName(name string) string { return name[strings.LastIndex(name, ".")+1:] }

// ownerOf returns all of a name but the last.
func ownerOf(name string) string { return name[:max(0, strings.LastIndex(name, "."))] }

func join(outer, name string) string { return strings.TrimPrefix(outer+"."+plainName(name), ".") }

// symbols returns those of a file, in its order.
func (s *server) symbols(ctx context.Context, path string) (all []symbol, err error) {
	d, err := s.open(path)
	if err != nil {
		return nil, err
	}
	if s.hasty {
		if _, _, err := s.diagnose(ctx, []string{path}); err != nil {
			return nil, err
		}
		s.hasty = false
	}
	var tree []rawSymbol
	if err := s.ask(ctx, "textDocument/documentSymbol", object{"textDocument": object{"uri": uriOf(path)}}, &tree); err != nil {
		return nil, err
	}
	var flatten func(level []rawSymbol, outer symbol)
	flatten = func(level []rawSymbol, outer symbol) {
		for _, r := range level {
			if r.Location != nil {
				r.Range, r.SelectionRange, outer.name = r.Location.Range, r.Location.Range, plainName(r.ContainerName)
			}
			found := symbol{name: join(outer.name, r.Name), kind: r.kind(), spot: spot{path, r.SelectionRange.Start}, whole: r.Range}
			found.local = outer.local || slices.Contains([]string{"function", "method", "constructor", "variable", "constant"}, outer.kind)
			if at := d.words(lastName(found.name), d.offset(found.position), d.offset(r.SelectionRange.End)); len(at) > 0 {
				found.position = d.position(at[0]) // Some servers select more than the name.
			}
			all = append(all, found)
			flatten(r.Children, found)
		}
	}
	flatten(tree, symbol{})
	slices.SortStableFunc(all, func(a, b symbol) int { return a.compare(b.spot) })
	return all, nil
}

func (s spot) compare(other spot) int {
	return cmp.Or(cmp.Compare(s.path, other.path), cmp.Compare(s.Line, other.Line), cmp.Compare(s.Character, other.Character))
}

// ask is [server.call] for a question about the code. It waits while the server indexes, since the answer would leave things out.
func (s *server) ask(ctx context.Context, method string, params object, result any) error {
	if err := s.await(ctx, func() bool { return s.narrates || !s.working() }); err != nil {
		return err
	}
	return s.call(ctx, method, params, result)
}

// locations is an answer that is none, one or many.
type locations []location

func (l *locations) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]location)(l))
}

// followAligned is [server.follow] for spots that are to be shown. A server may count
// the lines of a file with separators in its own way, until it is sent that.
func (s *server) followAligned(ctx context.Context, relation string, from spot) ([]spot, error) {
	spots, err := s.follow(ctx, relation, from)
	known := len(s.documents)
	for i, to := range spots {
		if s.documents[to.path] != nil || i > 0 && spots[i-1].path == to.path || !s.handles(to.path) {
			continue
		}
		if t, err := load(s.view, to.path); err == nil && strings.ContainsAny(t.body, separators) {
			s.put(to.path, t)
		}
	}
	if len(s.documents) > known {
		return s.follow(ctx, relation, from)
	}
	return spots, err
}

// follow returns, in order, the definitions, the references or the implementations of what is at a spot.
func (s *server) follow(ctx context.Context, relation string, from spot) (spots []spot, err error) {
	params := from.params()
	if relation == "references" {
		params["context"] = object{"includeDeclaration": false}
	}
	var found locations
	err = s.ask(ctx, "textDocument/"+relation, params, &found)
	for _, l := range found {
		if to := l.spot(); to.path != "" {
			spots = append(spots, to)
		}
	}
	slices.SortFunc(spots, spot.compare)
	return slices.Compact(spots), err
}

// locate finds a symbol by its name: among those that a file declares, and else among its words. A line, from 1, chooses among several.
func (s *server) locate(ctx context.Context, path, name string, line int) (spot, error) {
	declared, err := s.symbols(ctx, path)
	if err != nil {
		return spot{}, err
	}
	name = plainName(name)
	var exact, inner []symbol
	for _, each := range declared {
		switch {
		case line > 0 && each.Line != line-1:
		case each.name == name:
			exact = append(exact, each)
		case strings.HasSuffix(each.name, "."+name):
			inner = append(inner, each)
		}
	}
	if len(exact) > 1 { // Rust's impl blocks have the name of their type.
		exact = slices.DeleteFunc(exact, func(each symbol) bool { return each.kind == "object" })
	}
	candidates := exact
	if len(candidates) == 0 {
		candidates = inner
	}
	if len(candidates) == 0 {
		if candidates, err = s.meanings(ctx, path, name, line); err != nil {
			return spot{}, err
		}
	}
	return s.choose(path, name, line, candidates)
}

// meanings returns the first use of a word for each thing that it stands for in a file. In a comment it stands for none.
func (s *server) meanings(ctx context.Context, path, name string, line int) (uses []symbol, err error) {
	d, word := s.documents[path], lastName(name)
	from, to := 0, len(d.body)
	if line > 0 {
		from, to = d.offset(position{Line: line - 1}), d.offset(position{Line: line})
	}
	offsets, qualifier := d.words(name, from, to), len(name)-len(word)
	if len(offsets) == 0 {
		offsets, qualifier = d.words(word, from, to), 0
	}
	seen := map[spot]bool{}
	for _, offset := range offsets[:min(len(offsets), maxUses)] {
		use := symbol{name: word, spot: spot{path, d.position(offset + qualifier)}}
		definitions, err := s.follow(ctx, "definition", use.spot)
		if isFatal(ctx, err) {
			return nil, err
		}
		if len(definitions) > 0 && !seen[definitions[0]] {
			use.definition = definitions[0]
			seen[use.definition], uses = true, append(uses, use)
		}
	}
	if len(uses) == 0 && len(offsets) > 0 { // It may be built in.
		uses = append(uses, symbol{name: word, spot: spot{path, d.position(offsets[0] + qualifier)}})
	}
	if qualifier == 0 && word != name && line == 0 {
		return s.ownedAs(ctx, name, uses)
	}
	return uses, nil
}

// ownedAs drops the uses of a bare word that are known to be of another type than a name says.
func (s *server) ownedAs(ctx context.Context, name string, uses []symbol) (kept []symbol, err error) {
	var others []string
	for _, use := range uses {
		declared, _, err := s.declaration(ctx, use.definition)
		if err != nil {
			return nil, err
		}
		if owner := ownerOf(declared.name); owner == "" || lastName(owner) == lastName(ownerOf(name)) {
			kept = append(kept, use)
		} else {
			others = append(others, declared.name)
		}
	}
	if len(kept) == 0 && len(others) > 0 {
		return nil, fmt.Errorf("%s neither declares nor uses %.200q, but only %.500s", s.view.Show(uses[0].path), name, strings.Join(others, ", "))
	}
	return kept, nil
}

// declaration returns the symbol whose name is at a spot, and all those of its file. Outside the project it finds none.
func (s *server) declaration(ctx context.Context, at spot) (found symbol, all []symbol, err error) {
	if !s.handles(at.path) || !workspace.Contains(s.root, at.path) {
		return found, nil, nil
	}
	if all, err = s.symbols(ctx, at.path); isFatal(ctx, err) {
		return found, nil, err
	}
	if i := slices.IndexFunc(all, func(each symbol) bool { return each.spot == at }); i >= 0 {
		found = all[i]
	}
	return found, all, nil
}

func (s *server) choose(path, name string, line int, candidates []symbol) (spot, error) {
	file := s.view.Show(path)
	switch {
	case len(candidates) == 0 && line > 0:
		return spot{}, fmt.Errorf("%.200q is not on line %d of %s. Leave line out, or read the file", name, line, file)
	case len(candidates) == 0:
		return spot{}, fmt.Errorf("%s neither declares nor uses %.200q. To search the project, use the action symbols with the path \".\"", file, name)
	case len(candidates) == 1:
		return candidates[0].spot, nil
	}
	lines := make([]string, len(candidates))
	for i, c := range candidates {
		lines[i] = entry(file, c.Line, c.name+": "+strings.TrimSpace(s.documents[path].line(c.Line)))
	}
	return spot{}, fmt.Errorf("%.200q is ambiguous. Give its line, or a longer name:\n%s", name, bounded(lines, 20))
}
