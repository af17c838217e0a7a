// Package bundle turns a package's source into one module and one page. esbuild does that
// in a sealed child, which is given the package's files and can see no others.
package bundle

import (
	"context"
	"errors"
	"os"
	"time"

	"keel/internal/lang"
	"keel/internal/miniapp/manifest"
	"keel/internal/sandbox"
)

const (
	// childName is the argv[0] by which the child knows what it is.
	childName = "keel-bundle"
	patience  = 30 * time.Second
	memory    = 1 << 30
	// largest limits all that is built, since a page may use one image many times.
	largest = 24 << 20
)

// An Order names the entry points among some files. Any may be empty.
type Order struct {
	Files        manifest.Files
	Server, Page string
	// Script is to become one that keeps its names to itself.
	Script string
}

// Built has each as a whole.
type Built struct {
	Server string `json:"server,omitempty"`
	Page   string `json:"page,omitempty"`
	Script string `json:"script,omitempty"`
}

type reply struct {
	Built
	Problem string
}

// Build fails with the file and the line of each mistake.
func Build(ctx context.Context, order Order) (Built, error) {
	peer, err := sandbox.StartPeer(ctx, childName)
	if err != nil {
		return Built{}, err
	}
	defer peer.Close(nil)
	var r reply
	if err = peer.Exchange(order, &r, patience, lang.Errorf("it took over %s", patience)); err == nil && r.Problem != "" {
		err = errors.New(r.Problem)
	} else if err == nil && len(r.Server)+len(r.Page) > largest {
		err = lang.Errorf("it comes to over %d MB", largest>>20)
	}
	if err != nil {
		return Built{}, lang.Errorf("It cannot be built: %w", err)
	}
	return r.Built, nil
}

// Main must be called at the start of main. It returns at once, unless this process is a bundler: then it never does.
func Main() {
	if len(os.Args) == 0 || os.Args[0] != childName {
		return
	}
	unsealed := errors.Join(sandbox.LimitMemory(memory), sandbox.Seal())
	sandbox.Converse(func(order Order) (r reply) {
		err := unsealed
		if err == nil {
			r.Built, err = order.build()
		}
		if err != nil {
			r.Problem = err.Error()
		}
		return r
	})
}

func (o Order) build() (built Built, _ error) {
	b := &builder{files: o.Files}
	if o.Server != "" {
		built.Server, _ = b.bundle(o.Server, forServer)
	}
	if o.Script != "" {
		built.Script, _ = b.bundle(o.Script, forScript)
	}
	if o.Page != "" {
		built.Page = b.page(o.Page)
	}
	return built, errors.Join(b.problems[:min(len(b.problems), 10)]...)
}
