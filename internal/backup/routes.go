package backup

import (
	"bufio"
	"context"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"keel/internal/endpoint"
	"keel/internal/fault"
	"keel/internal/lang"
)

// patience is how long a reader may stall, since deletions and an app wait for a backup.
const patience = time.Minute

type backupInput struct {
	Secrets bool `query:"secrets" doc:"Whether keys and sign-ins go too. Only the command may ask for that."`
}

// Routes adds backups to the API.
func (s Source) Routes(api *endpoint.API) {
	endpoint.Raw(api, "GET /api/backup", "Download a backup", s.download, endpoint.Produces("application/zip", &huma.Schema{Type: huma.TypeString, Format: "binary"}))
}

func (s Source) download(ctx context.Context, in *backupInput) (*huma.StreamResponse, error) {
	if s.DB.Server() != nil {
		return nil, ErrCluster()
	} else if _, local := ctx.Value(http.LocalAddrContextKey).(*net.UnixAddr); in.Secrets && !local {
		return nil, fault.Forbidden.Mark(lang.Errorf("Secrets never leave by the network; run `keel backup --secrets` on Keel's machine."))
	}
	return &huma.StreamResponse{Body: func(response huma.Context) {
		response.SetHeader("Content-Type", "application/zip")
		response.SetHeader("Content-Disposition", `attachment; filename="keel-`+time.Now().Format(timeInNames)+`.zip"`)
		to := impatient{response.BodyWriter().(http.ResponseWriter)}
		defer to.waitUntil(time.Time{})
		buffer := bufio.NewWriterSize(to, 256<<10)
		err := s.Write(ctx, buffer, in.Secrets)
		if err == nil {
			err = buffer.Flush()
		}
		if err != nil {
			slog.Error("a backup failed", "error", err)
			panic(http.ErrAbortHandler) // Or a browser would take the part for the whole.
		}
	}}, nil
}

// ErrCluster refuses to back one up.
func ErrCluster() error {
	return fault.Conflict.Mark(lang.Errorf("A cluster is backed up with pg_dump, and then a copy of its volume."))
}

type impatient struct{ http.ResponseWriter }

func (w impatient) Write(p []byte) (int, error) {
	w.waitUntil(time.Now().Add(patience))
	return w.ResponseWriter.Write(p)
}

func (w impatient) waitUntil(deadline time.Time) {
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(deadline) // It fails if the reader has gone.
}
