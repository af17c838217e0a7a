package agent

import (
	"context"

	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/tool"
	"keel/internal/workspace"
)

// Workspace returns the part of the file system that a session may use, before any rule.
func (r *Roster) Workspace(session journal.Created) workspace.Workspace {
	ws := r.Home.Workspace(session)
	if session.Project != "" && !session.Guest {
		ws.Root = r.Root(session.Project)
	}
	return ws
}

// checkDir refuses a step in a project whose directory is missing or does not answer.
func checkDir(session journal.Created) error {
	if session.Project == "" {
		return nil
	}
	if err := workspace.Present(session.Dir, workspace.Patience); err != nil {
		return lang.Errorf("%w This session goes on once it is back.", err)
	}
	return nil
}

func hanging(session journal.Created) error {
	if session.Project == "" {
		return nil
	}
	return workspace.Hanging(session.Dir)
}

// failing returns a kit in which every call fails with a cause. A call that began in a dead directory could not be stopped.
func failing(cause error) tool.Kit {
	return tool.Kit{Groups: []tool.Group{{
		Name: "unavailable", Description: cause.Error(),
		Has:   func(string) bool { return true },
		Tools: func(context.Context) ([]tool.Tool, error) { return nil, cause },
	}}}
}
