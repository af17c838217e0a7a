package tool

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"keel/internal/blob"
	"keel/internal/journal"
	"keel/internal/permission"
	"keel/internal/secret"
	"keel/internal/snip"
)

// maxDiff limits what is shown of a change.
const maxDiff = 256 << 10

// makePlan learns what the tool would change, so that it can be shown, bound
// to an approval and recorded, before any of it happens.
func (p *passage) makePlan(ctx context.Context) error {
	p.plan = p.run(ctx)
	for _, c := range p.plan.Changes {
		// The model has only ever seen the file with its secrets left out.
		marker := []byte(secret.Marker)
		if bytes.Count(c.After, marker) > bytes.Count(c.Before, marker) && p.Vault.Redact(string(c.Before)) != string(c.Before) {
			p.plan = Result{Failed: true, Text: fmt.Sprintf("%s was not changed: %s…] only stands in for a secret, which this would destroy. "+
				"Use edit on the other parts of the file.", p.env.Workspace.Show(c.Path), secret.Marker)}
		}
	}
	declared := len(p.valid.targets)
	for _, c := range p.plan.Changes {
		if !slices.Contains(p.verdict.Writes, c.Path) {
			p.valid.targets = append(p.valid.targets, permission.Write.Of(c.Path))
		}
	}
	if len(p.valid.targets) == declared {
		return nil
	}
	return p.permit()
}

// applyPlan makes all the changes, or else takes back those that it has made.
func (p *passage) applyPlan() Result {
	ws := p.env.Workspace
	for i, c := range p.plan.Changes {
		if err := ws.Replace(c.Path, c.Before, c.After); err != nil {
			stuck := slices.DeleteFunc(slices.Clone(p.plan.Changes[:i]), func(made Change) bool { return ws.Replace(made.Path, made.After, made.Before) == nil })
			if i > 0 && len(stuck) == 0 {
				err = fmt.Errorf("%w. No file was changed", err)
			}
			return Result{Text: err.Error(), Failed: true, Changes: stuck}
		}
	}
	if p.plan.Applied != nil {
		p.plan.Applied()
	}
	return p.plan
}

// describePlan returns the changes as a diff, and a hash of all their bytes.
func (p *passage) describePlan() (diff, digest string) {
	if len(p.plan.Changes) == 0 {
		return "", ""
	}
	shown := slices.Clone(p.plan.Changes)
	for i, c := range shown {
		shown[i].Path = p.env.Workspace.Show(c.Path)
		digest += shown[i].origin() + "\x00" + blob.Hash(c.Before) + blob.Hash(c.After)
		if c.Gist != nil {
			shown[i].Before, shown[i].After = c.Gist.Before, c.Gist.After
		}
	}
	return Diff(p.Vault, shown...), blob.Hash([]byte(digest))
}

func (c Change) origin() string {
	if c.Before == nil {
		return "/dev/null"
	}
	return c.Path
}

func (c Change) destination() string {
	if c.After == nil {
		return "/dev/null"
	}
	return c.Path
}

// Diff shows changes to people, with no secret and within [maxDiff].
func Diff(vault *secret.Vault, changes ...Change) (diff string) {
	for _, c := range changes {
		diff += udiff.Unified(c.origin(), c.destination(), string(c.Before), string(c.After))
	}
	diff = strings.ToValidUTF8(vault.Redact(diff), "\uFFFD")
	return snip.Ends(diff, maxDiff, fmt.Sprintf("\n\n[… %d KB of this diff are not shown …]\n\n", (len(diff)-maxDiff)>>10+1))
}

// keep stores both versions of each file, which is what lets a change be undone.
func (p *passage) keep(changes []Change) (kept []journal.Change) {
	for _, c := range changes {
		change := journal.Change{Path: p.env.Workspace.Show(c.Path), Created: c.Before == nil, Deleted: c.After == nil, NewDirs: c.NewDirs, Was: c.Was, Is: c.Is}
		if !change.Deleted {
			change.After = p.keepVersion(c.After)
		}
		if !change.Created {
			change.Before = p.keepVersion(c.Before)
		}
		kept = append(kept, change)
	}
	return kept
}

// keepVersion returns no hash if it fails. The change is a fact even so.
func (g *Gate) keepVersion(content []byte) (hash string) {
	hash, err := g.Blobs.Put(content)
	if err != nil {
		slog.Error("cannot keep a version of a changed file", "error", err)
		return ""
	}
	return hash
}
