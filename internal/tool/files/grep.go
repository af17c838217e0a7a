package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"math"
	"os"
	"runtime"
	"slices"
	"sync"
	"unicode/utf8"

	"keel/internal/permission"
	"keel/internal/tool"
	"keel/internal/workspace"
)

type grepArgs struct {
	Pattern string `json:"pattern" doc:"Regular expression; (?i) ignores case"`
	Path    string `json:"path,omitempty"`
}

func (a grepArgs) Targets() []permission.Target { return reads(a.Path) }

func grep(ctx context.Context, env tool.Env, args grepArgs) (tool.Result, error) {
	ws := env.Workspace
	p, err := compile(args.Pattern)
	if err != nil {
		return tool.Result{}, fmt.Errorf("%w. The syntax is RE2: no lookaround, and a backslash before a literal ( [ { . * + ? or |", err)
	}
	path, err := ws.Resolve(args.Path, workspace.Read)
	if err != nil {
		return tool.Result{}, err
	}
	found := &listing{workspace: ws, quote: func(line []byte) string { return p.withColumn(line, env.Vault().Redact) }}
	file, err := ws.Open(path)
	switch {
	case err == nil:
		defer file.Close()
		if err = grepFile(ctx, newScanner(p), file, path, found); err != nil {
			err = fmt.Errorf("%s: %w", ws.Show(path), err)
		}
	case errors.Is(err, workspace.ErrDirectory):
		err = grepTree(ctx, p, path, found)
	}
	if err != nil {
		return tool.Result{}, err
	}
	none := "No matches. Binary files, links and git-ignored files are skipped."
	if utf8.RuneCountInString(args.Pattern) < len(args.Pattern) {
		none += " In a file that is not UTF-8, such as GBK, only ASCII is found."
	}
	return tool.Result{Text: found.text(none)}, nil
}

func grepFile(ctx context.Context, s *scanner, file io.Reader, path string, found *listing) error {
	return s.scan(ctx, file, func(number int, line []byte) bool {
		return found.add(Row{found.show(path), number, found.quote(line)})
	})
}

// withColumn quotes a line. Of a long one it gives the column, so that read can go straight there.
func (p *pattern) withColumn(line []byte, redact func(string) string) string {
	if len(line) <= excerptWidth {
		return string(line)
	}
	return fmt.Sprintf("[column %d] %s", p.regexp.FindIndex(line)[0]+1, p.around(line, redact))
}

// around returns the excerpt of a line that has its first match. It redacts first, since the cut could split a secret.
func (p *pattern) around(line []byte, redact func(string) string) string {
	safe := redact(string(line))
	if at := p.regexp.FindStringIndex(safe); at != nil {
		return excerpt(safe, at[0])
	}
	return excerpt(safe, 0)
}

// A batch is some files of one folder. A worker searches it and closes done.
type batch struct {
	folder
	found listing
	done  chan struct{}
}

// grepTree searches batches in parallel and merges them in the walk's order,
// so the answer, and where it is cut, are the same every time.
func grepTree(parent context.Context, p *pattern, dir string, found *listing) error {
	root, err := found.workspace.OpenDir(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(parent)
	defer cancel()

	const lookahead = 64 // Batches, each of which holds a descriptor.
	todo, ordered := make(chan *batch, lookahead), make(chan *batch, lookahead)
	running.Go(func() {
		defer close(todo)
		defer close(ordered)
		for f := range batches(walk(ctx, found.workspace, root, dir, math.MaxInt)) {
			b := &batch{f, listing{workspace: found.workspace, quote: found.quote}, make(chan struct{})}
			todo <- b
			ordered <- b
		}
	})
	for range runtime.GOMAXPROCS(0) {
		running.Go(func() {
			s := newScanner(p)
			for b := range todo {
				b.search(ctx, s)
			}
		})
	}
	for b := range ordered {
		if <-b.done; !found.full && !found.merge(&b.found) {
			cancel()
		}
	}
	return parent.Err()
}

// batches cuts folders into small ones that hold only regular files, each with
// a root of its own, which outlasts the walk's.
func batches(folders iter.Seq[folder]) iter.Seq[folder] {
	const size = 32
	return func(yield func(folder) bool) {
		for f := range folders {
			if f.err != nil && !yield(folder{path: f.path, err: f.err}) {
				return
			}
			regular := slices.DeleteFunc(slices.Clone(f.entries), func(e fs.DirEntry) bool { return !e.Type().IsRegular() })
			for entries := range slices.Chunk(regular, size) {
				root, err := f.root.OpenRoot(".")
				if !yield(folder{root: root, path: f.path, entries: entries, err: err}) {
					return
				}
			}
		}
	}
}

func (b *batch) search(ctx context.Context, s *scanner) {
	defer close(b.done)
	if b.found.miss(b.path, b.err); b.err != nil {
		return
	}
	defer b.root.Close()
	for _, entry := range b.entries {
		if ctx.Err() != nil || b.found.full {
			return
		}
		path := b.path + entry.Name()
		if err := searchIn(ctx, s, b.root, entry.Name(), path, &b.found); !errors.Is(err, errBinary) {
			b.found.miss(path, err)
		}
	}
}

func searchIn(ctx context.Context, s *scanner, root *os.Root, name, path string, found *listing) error {
	file, err := workspace.OpenIn(root, name)
	if err != nil {
		return err
	}
	defer file.Close()
	return grepFile(ctx, s, file, path, found)
}
