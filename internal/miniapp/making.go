package miniapp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"keel/internal/journal"
	"keel/internal/miniapp/manifest"
	"keel/internal/miniapp/scaffold"
	"keel/internal/miniapp/sdk"
	"keel/internal/permission"
	"keel/internal/skill"
	"keel/internal/tool"
	"keel/internal/workspace"
)

func (r *Registry) makingGroup() tool.Group {
	description := "Make a Mini App (a page with tools and data) or an extension. Start with new, or with copy to change an installed one; then edit, check and install."
	return tool.Fixed("apps", "make an app or extension", tool.NewLooking("app", description, tool.Idempotent, r.lookBeforeInstalling, r.work))
}

type makeArgs struct {
	Action    string `json:"action" enum:"guide,new,copy,check,install,list,log"`
	Path      string `json:"path,omitempty" doc:"Its folder, for new, copy, check and install"`
	ID        string `json:"id,omitempty" doc:"For copy and log. For new, by default the folder's name"`
	Extension bool   `json:"extension,omitempty" doc:"For new: one with no page"`
}

func (a makeArgs) Plans() bool { return a.Action == "new" || a.Action == "copy" }

func (a makeArgs) OnlyReads() bool { return !a.Plans() && a.Action != "install" }

func (a makeArgs) readsFolder() bool { return a.Action == "check" || a.Action == "install" }

func (a makeArgs) folder() string { return cmp.Or(a.Path, a.ID) }

func (a makeArgs) Targets() []permission.Target {
	if a.readsFolder() && a.folder() != "" {
		return []permission.Target{permission.Read.Of(a.folder())}
	}
	return nil
}

// lookBeforeInstalling has the user approve the very bytes that have been tried.
func (r *Registry) lookBeforeInstalling(ctx context.Context, env tool.Env, args makeArgs) ([]permission.Target, error) {
	if args.Action != "install" {
		return nil, nil
	}
	v, err := r.vetWithin(ctx, env, args)
	if a, absent := r.find(v.Manifest.ID); err == nil && absent == nil && a.shipped != nil {
		err = idTaken(a.id)
	}
	env.Tell(v.review.Text)
	return v.targets(), err
}

func (v vetted) targets() []permission.Target {
	return []permission.Target{permission.Install.Of(fmt.Sprintf("%s %s (%.20s)", v.Manifest.ID, v.Manifest.Version, v.Digest))}
}

func (r *Registry) vetWithin(ctx context.Context, env tool.Env, args makeArgs) (v vetted, _ error) {
	if args.folder() == "" {
		return v, errors.New("give the path of the app's folder")
	}
	c, err := within(env.Workspace, args.folder())
	if err == nil {
		v, err = r.vet(ctx, c)
	}
	return v, unfit(args.folder(), err)
}

func (r *Registry) work(ctx context.Context, env tool.Env, args makeArgs) (tool.Result, error) {
	switch args.Action {
	case "new", "copy":
		return r.planFolder(ctx, env.Workspace, args)
	case "check":
		v, err := r.vetWithin(ctx, env, args)
		if err != nil {
			return tool.Result{}, err
		}
		return tool.Result{Text: strings.Join(slices.Concat([]string{"It builds and passes its smoke test."}, v.review.Tried, v.review.Warnings), "\n")}, nil
	case "install":
		return r.installWithin(ctx, env, args)
	case "list":
		return r.listing()
	case "log":
		a, err := r.find(args.ID)
		if err != nil {
			return tool.Result{}, err
		}
		lines := []string{"Its latest lines, which it wrote itself:"}
		for _, line := range a.log() {
			lines = append(lines, line.At.Format("15:04:05 ")+line.Text)
		}
		return tool.Result{Text: strings.Join(lines, "\n")}, nil
	}
	return guide("")
}

func guide(preface string) (tool.Result, error) {
	instructions, err := skill.Builtin("mini-apps")
	return tool.Result{Text: tool.Lines(preface, instructions+"\nkeel.d.ts:\n"+sdk.Types), Shown: cmp.Or(preface, "mini-apps")}, err
}

// planFolder plans a new folder with a scaffold, or with the source of an installed app.
func (r *Registry) planFolder(ctx context.Context, ws workspace.Workspace, args makeArgs) (tool.Result, error) {
	files, err := r.startingPoint(ctx, args)
	if err != nil {
		return tool.Result{}, err
	}
	result, err := guide(fmt.Sprintf("Wrote into %s: %s.", args.folder(), strings.Join(files.Names(), ", ")))
	for _, name := range files.Names() {
		path := ws.Follow(filepath.Join(args.folder(), name))
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			return tool.Result{}, fmt.Errorf("%s is there already, so nothing was written. Give another path", ws.Show(path))
		}
		result.Changes = append(result.Changes, tool.Change{Path: path, After: append([]byte{}, files[name]...), NewDirs: workspace.MissingDirs(path)})
	}
	return result, err
}

func (r *Registry) startingPoint(ctx context.Context, args makeArgs) (manifest.Files, error) {
	if args.folder() == "" {
		return nil, errors.New("give the path of a folder to make")
	} else if args.Action == "new" {
		return scaffold.Files(cmp.Or(args.ID, filepath.Base(args.Path)), args.Extension)
	}
	a, err := r.find(cmp.Or(args.ID, filepath.Base(args.Path)))
	if err != nil {
		return nil, err
	}
	return a.source(ctx, a.state.Load().Digest)
}

func (r *Registry) installWithin(ctx context.Context, env tool.Env, args makeArgs) (tool.Result, error) {
	v, err := r.vetWithin(ctx, env, args)
	if err != nil {
		return tool.Result{}, err
	} else if !env.Covers(v.targets()) {
		return tool.Result{}, errors.New("its files changed after the user had approved them, so nothing was installed")
	}
	installed, err := r.install(ctx, v)
	if err != nil {
		return tool.Result{}, refusal(args.folder(), err)
	}
	m := installed.Manifest
	result := tool.Result{Text: fmt.Sprintf("Installed %s %s (%.12s). It is %s.", m.ID, m.Version, installed.Digest, installed.Status)}
	if installed.Status == On && len(m.Tools) > 0 {
		result.Loads = groupOf(m.ID)
		result.Text += fmt.Sprintf(" You can call its tools now. On any channel, @%s directs a message to it.", m.ID)
	}
	if m.Page != "" {
		result.Card = &journal.AppCard{App: m.ID, Title: m.Name.String(), Text: m.Description.String()}
	}
	return result, nil
}

func (r *Registry) listing() (result tool.Result, _ error) {
	apps, err := r.all()
	for _, a := range apps {
		d := a.describe()
		line := fmt.Sprintf("%s %s, %s, from %s: %s %s", d.ID, d.Manifest.Version, d.Status, cmp.Or(d.Origin, "Keel"), d.Manifest.Description.En, d.Problem)
		result.Text = tool.Lines(result.Text, plainly(line))
	}
	return result, err
}
