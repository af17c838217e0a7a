package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"keel/internal/permission"
	"keel/internal/snip"
	"keel/internal/tool"
	"keel/internal/workspace"
)

// maxPlaces is how many servers are asked about one folder.
const maxPlaces = 4

type args struct {
	Action  string `json:"action" enum:"definition,references,implementations,type,symbols,rename,diagnostics"`
	Path    string `json:"path" doc:"A file that declares or uses the symbol. For symbols and diagnostics it may be a folder"`
	Symbol  string `json:"symbol,omitempty" maxLength:"500" doc:"Name or Type.Method. For symbols, what to search the project for"`
	Line    int    `json:"line,omitempty" minimum:"0" doc:"Tells apart two of one name"`
	NewName string `json:"new_name,omitempty" maxLength:"500" doc:"For rename"`
}

func (a args) OnlyReads() bool { return a.Action != "rename" }

func (a args) Targets() []permission.Target {
	if a.OnlyReads() {
		return []permission.Target{permission.Read.Of(a.Path)}
	}
	return []permission.Target{permission.Write.Of(a.Path)}
}

// surveys says that the action is about files, and not about one symbol.
func (a args) surveys() bool { return a.Action == "symbols" || a.Action == "diagnostics" }

// Group returns the lsp tool.
func (p *Pool) Group() tool.Group {
	return tool.Fixed("lsp", "definitions, references, rename, errors", tool.NewPlanner("lsp",
		"Ask a language server about a symbol by its name, rename it in all files, or list symbols or errors. Returns path:line: text.", tool.Other, p.call))
}

// A query is a call at one server, which is its own for the while.
type query struct {
	*server
	args
	ws     workspace.Workspace
	redact func(string) string
	// target is the file or folder that the call names, and files are this server's of it.
	target string
	files  []string
}

func (p *Pool) call(ctx context.Context, env tool.Env, a args) (result tool.Result, err error) {
	switch {
	case !a.surveys() && strings.TrimSpace(a.Symbol) == "":
		return result, fmt.Errorf("%s needs a symbol, such as Name or Type.Method", a.Action)
	case a.Action == "rename" && (a.NewName == "" || strings.ContainsAny(a.NewName, " \t\r\n.")):
		return result, errors.New("rename needs new_name: one name, without its type or package")
	}
	target, err := env.Workspace.Resolve(a.Path, workspace.Read)
	if err != nil {
		return result, err
	}
	shares, leftOut, err := p.share(ctx, env, a, target)
	if err != nil {
		return result, err
	}
	result.Failed = true // Until one server has answered.
	for _, each := range shares {
		var part tool.Result
		err := p.use(ctx, each.place, func(ctx context.Context, s *server) (err error) {
			part, err = query{s, a, env.Workspace, env.Vault().Redact, target, each.files}.run(ctx)
			return err
		})
		if err != nil {
			part = tool.Result{Text: err.Error()}
		}
		result = tool.Result{Text: tool.Lines(result.Text, part.Text), Changes: part.Changes, Failed: result.Failed && err != nil}
	}
	if leftOut != "" {
		result.Text = tool.Lines(result.Text, fmt.Sprintf("[One call asks %d servers at most, so %s was left out, and there may be more. Name a smaller folder.]", maxPlaces, env.Workspace.Show(leftOut)))
	}
	if a.OnlyReads() { // No watcher sees such a call.
		result.Text = tool.Lines(result.Text, p.news(ctx, env, a.Action == "diagnostics"))
	}
	return result, nil
}

// A share is the files that one server answers for.
type share struct {
	place
	files []string
}

// share finds the servers for a file, or for the files in a folder. If there are too many, leftOut is the root of the first that had no room.
func (p *Pool) share(ctx context.Context, env tool.Env, a args, target string) (shares []share, leftOut string, err error) {
	ws := env.Workspace
	if info, err := os.Stat(target); err != nil || !info.IsDir() {
		if _, err := load(ws, target); err != nil {
			return nil, "", err
		}
		at, err := p.placeOf(env, target)
		return []share{{at, []string{target}}}, "", err
	}
	if !a.surveys() || a.Action == "symbols" && a.Symbol == "" {
		return nil, "", fmt.Errorf("%s is a folder. Name a file, or search it with the action symbols and a symbol", ws.Show(target))
	}
	languages, lacking := p.languages(), map[string]bool{}
	for path := range sources(ctx, ws, target) {
		l, known := languageOf(languages, path)
		i := slices.IndexFunc(shares, func(s share) bool { return s.name == l.name && s.marked && workspace.Contains(s.root, path) })
		if i < 0 && known && !lacking[l.name] {
			at, why := p.placeOf(env, path)
			lacking[l.name], err = why != nil, cmp.Or(err, why)
			i = slices.IndexFunc(shares, func(s share) bool { return s.name == at.name && s.root == at.root })
			if i < 0 && why == nil && len(shares) < maxPlaces {
				i, shares = len(shares), append(shares, share{place: at})
			} else if i < 0 && why == nil {
				leftOut = cmp.Or(leftOut, at.root)
			}
		}
		if i >= 0 {
			shares[i].files = append(shares[i].files, path)
		}
	}
	if len(shares) == 0 {
		return nil, "", cmp.Or(err, fmt.Errorf("%s holds no file that a language server is set up for", ws.Show(target)))
	}
	return shares, leftOut, nil
}

func (q query) run(ctx context.Context) (result tool.Result, err error) {
	if q.lazy {
		if _, _, err := q.diagnose(ctx, slices.Sorted(maps.Keys(q.documents))); err != nil {
			return result, err
		}
	}
	var at spot
	if !q.surveys() {
		if at, err = q.locate(ctx, q.target, strings.TrimSpace(q.Symbol), q.Line); err != nil {
			return result, err
		}
	}
	switch q.Action {
	case "rename":
		return q.rename(ctx, at)
	case "diagnostics":
		result.Text, err = q.diagnostics(ctx)
	case "symbols":
		result.Text, err = q.outline(ctx)
	case "type":
		result.Text, err = q.typeOf(ctx, at)
	default:
		var spots []spot
		spots, err = q.followAligned(ctx, strings.Replace(q.Action, "implementations", "implementation", 1), at)
		result.Text = showSpots(q.ws, spots, q.redact)
	}
	result.Text = cmp.Or(result.Text, fmt.Sprintf("%s found no %s.", q.name, q.Action))
	if q.Action == "references" || q.announces {
		result.Text = tool.Lines(result.Text, q.caveat())
	}
	return result, err
}

// outline lists the symbols of a file, or those of the project that match.
func (q query) outline(ctx context.Context) (string, error) {
	var lines []string
	symbols, err := q.symbols(ctx, q.files[0]) // For a search too: some servers know of no project until a file of it is open.
	if q.Symbol == "" || isFatal(ctx, err) {
		for _, each := range symbols {
			if !each.local {
				lines = append(lines, entry(q.ws.Show(each.path), each.Line, each.kind+" "+each.name))
			}
		}
		return bounded(lines, 3*maxLines), err
	}
	var found []rawSymbol
	err = q.ask(ctx, "workspace/symbol", object{"query": q.Symbol}, &found)
	for _, r := range found {
		if r.Location == nil {
			continue
		}
		if at := r.Location.spot(); mayRead(q.ws, at.path) && (q.target == q.files[0] || workspace.Contains(q.target, at.path)) {
			lines = append(lines, entry(q.ws.Show(at.path), at.Line, r.kind()+" "+r.Name))
		}
	}
	return bounded(lines, maxLines), err
}

// typeOf returns a symbol's type and documentation, which are text of the file that defines it.
func (q query) typeOf(ctx context.Context, at spot) (string, error) {
	const longest = 4000
	definitions, err := q.follow(ctx, "definition", at)
	if isFatal(ctx, err) {
		return "", err
	}
	if i := slices.IndexFunc(definitions, func(s spot) bool { return !mayRead(q.ws, s.path) }); i >= 0 {
		return "", fmt.Errorf("%s is defined in %s, which this session may not read", q.Symbol, definitions[i].path)
	}
	var hover struct{ Contents markup }
	err = q.ask(ctx, "textDocument/hover", at.params(), &hover)
	return snip.Ends(strings.TrimSpace(string(hover.Contents)), longest, "\n…\n"), err
}

// markup is a text, or one with its format, or a list of either.
type markup string

func (m *markup) UnmarshalJSON(data []byte) (err error) {
	switch data[0] {
	case '[':
		var parts []markup
		err = json.Unmarshal(data, &parts)
		for _, part := range parts {
			*m += part + "\n"
		}
		return err
	case '{':
		return json.Unmarshal(data, &struct{ Value *markup }{m})
	}
	return json.Unmarshal(data, (*string)(m))
}

func (q query) diagnostics(ctx context.Context) (string, error) {
	most := maxOpen
	if q.wholeProject {
		most = 1
	}
	var opened []string
	var note string
	var refusal error
	for _, path := range q.files {
		if _, err := q.open(path); err != nil {
			refusal = err
		} else if opened = append(opened, path); len(opened) == most {
			break
		}
	}
	switch {
	case len(opened) == 0:
		return "", refusal
	case len(opened) < len(q.files) && !q.wholeProject:
		note = fmt.Sprintf("[%s checked only %d of %d files. Name a smaller folder, or a file.]", q.name, len(opened), len(q.files))
	}
	problems, heard, err := q.diagnose(ctx, opened)
	lines := showProblems(q.ws, slices.DeleteFunc(problems, func(p problem) bool { return !workspace.Contains(q.target, p.path) }))
	switch {
	case !heard:
		note = tool.Lines(note, fmt.Sprintf("[%s has not reported on the present text, so errors may be missing.]", q.name))
	case len(lines) == 0:
		lines = []string{q.name + " found no errors or warnings."}
	}
	return tool.Lines(bounded(lines, maxLines), note), err
}
