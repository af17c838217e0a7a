package movein

import (
	"context"
	"os"

	"keel/internal/endpoint"
)

// MoveOrigins are the programs that can be moved from.
type MoveOrigins struct {
	Programs []Program `json:"programs" nullable:"false"`
	Found    []string  `json:"found" nullable:"false" doc:"The ids of those whose usual place exists."`
}

// Routes adds moving in to the API.
func (mover *Mover) Routes(api *endpoint.API) {
	endpoint.JSON(api, "GET /api/move-in", "Name the programs that can be imported from", origins)
	endpoint.JSON(api, "POST /api/move-in", "Import another program's data directory", func(ctx context.Context, in *struct{ Body MoveRequest }) (MoveReport, error) {
		return mover.Move(ctx, in.Body)
	})
}

func origins(context.Context, *struct{}) (MoveOrigins, error) {
	all := MoveOrigins{Programs: Programs(), Found: []string{}}
	for _, p := range all.Programs {
		if _, err := os.Stat(p.Dir); err == nil {
			all.Found = append(all.Found, p.ID)
		}
	}
	return all, nil
}
