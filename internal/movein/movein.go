// Package movein takes over what the owner has built up in another agent program. A reader
// for each program describes its data directory as a household, and one move brings that in.
package movein

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"keel/internal/automation"
	"keel/internal/channel"
	"keel/internal/config"
	"keel/internal/fault"
	"keel/internal/home"
	"keel/internal/lang"
	"keel/internal/memory"
	"keel/internal/secret"
	"keel/internal/skill"
	"keel/internal/store"
	"keel/internal/workspace"
)

// A Program is one that can be moved from.
type Program struct {
	ID    string `json:"id" enum:"openclaw,picoclaw,molibot"`
	Title string `json:"title"`
	Dir   string `json:"dir" doc:"Where it usually keeps its data."`

	read func(folder) error
}

// Programs returns them, each with its usual place for this user.
func Programs() []Program {
	return []Program{
		{"openclaw", "OpenClaw", workspace.ExpandHome(cmp.Or(os.Getenv("OPENCLAW_STATE_DIR"), "~/.openclaw")), readOpenClaw},
		{"picoclaw", "PicoClaw", workspace.ExpandHome(cmp.Or(os.Getenv("PICOCLAW_HOME"), "~/.picoclaw")), readPicoClaw},
		{"molibot", "Molibot", workspace.ExpandHome("~/.molibot"), readMolibot},
	}
}

// A MoveRequest asks for a move.
type MoveRequest struct {
	Program string `json:"program" enum:"openclaw,picoclaw,molibot"`
	Dir     string `json:"dir,omitempty" maxLength:"4096" doc:"Its data directory, from / or ~; by default, its usual place."`
	DryRun  bool   `json:"dry_run,omitempty" doc:"Gives the report, and changes nothing."`
}

// A Mover has all that a move puts things into.
type Mover struct {
	Home      home.Dir
	DB        *store.DB
	Config    *config.Store
	Vault     *secret.Vault
	Shelf     *memory.Shelf
	Skills    *skill.Library
	Scheduler *automation.Scheduler
	Platforms func() []channel.Platform

	moving sync.Mutex
}

// Move brings in what has not come before. An item that cannot come is set aside, and holds back no other.
func (mover *Mover) Move(ctx context.Context, wanted MoveRequest) (MoveReport, error) {
	programs := Programs()
	i := slices.IndexFunc(programs, func(p Program) bool { return p.ID == wanted.Program })
	if i < 0 {
		return MoveReport{}, fault.Invalid.Mark(lang.Errorf("Keel can import from openclaw, picoclaw and molibot."))
	}
	from := programs[i]
	from.Dir = filepath.Clean(workspace.ExpandHome(cmp.Or(wanted.Dir, from.Dir)))

	mover.moving.Lock()
	defer mover.moving.Unlock()
	h := &household{from: from, scratch: mover.Home.MovingIn()}
	defer h.close()
	if err := h.read(); err != nil {
		return MoveReport{}, fault.Invalid.Mark(lang.Errorf("Nothing was imported, since %s cannot be read as a data directory of %s. %w", from.Dir, from.Title, err))
	}
	m, err := mover.begin(ctx, h, wanted.DryRun)
	if err != nil {
		return MoveReport{}, err
	}
	// Keys come first, so that the vault knows them by the time that it reads texts. All else refers to what is before it.
	for _, step := range []func(context.Context){m.providers, m.defaultModel, m.agents, m.channels, m.userFiles, m.skills, m.memories, m.schedules} {
		step(ctx)
	}
	return m.report(), cmp.Or(m.failure, ctx.Err())
}
