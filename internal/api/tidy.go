package api

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"keel/internal/endpoint"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
)

// sideBySide is how many sessions change at once, and so can share a sync.
const sideBySide = 16

// A Tidying changes where many sessions are kept. Nil leaves a setting as it is.
type Tidying struct {
	IDs      []string `json:"ids" nullable:"false" minItems:"1" maxItems:"200"`
	Archived *bool    `json:"archived,omitempty"`
	Pinned   *bool    `json:"pinned,omitempty"`
	Trashed  *bool    `json:"trashed,omitempty"`
}

// Tidied says what came of a [Tidying]. One session's failure does not hold back the others.
type Tidied struct {
	Changed []string          `json:"changed" nullable:"false"`
	Failed  map[string]string `json:"failed" doc:"Why each of the rest did not change, by its id."`
}

func (s Sessions) tidyRoutes(api *endpoint.API) {
	endpoint.JSON(api, "PATCH /api/sessions", "Archive, pin, trash or restore many sessions", s.tidy)
	endpoint.Action(api, "DELETE /api/trash", "Delete every session in the trash", func(ctx context.Context, _ *struct{}) error {
		return s.Engine.EmptyTrash(ctx, time.Now())
	})
}

func (s Sessions) tidy(ctx context.Context, in *struct{ Body Tidying }) (Tidied, error) {
	ids, changed := in.Body.IDs, journal.Changed{Archived: in.Body.Archived, Pinned: in.Body.Pinned, Trashed: in.Body.Trashed}
	if changed == (journal.Changed{}) {
		return Tidied{}, fault.Invalid.Mark(lang.Errorf("Nothing is to change; give archived, pinned or trashed."))
	}
	failures := make([]error, len(ids))
	var changes errgroup.Group
	changes.SetLimit(sideBySide)
	for i, id := range ids {
		changes.Go(func() error {
			failures[i] = s.Engine.Change(ctx, id, changed)
			return nil
		})
	}
	err := changes.Wait()
	tidied := Tidied{Changed: []string{}, Failed: map[string]string{}}
	for i, id := range ids {
		if failures[i] != nil {
			tidied.Failed[id] = failures[i].Error()
		} else {
			tidied.Changed = append(tidied.Changed, id)
		}
	}
	return tidied, err
}
