package api

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"keel/internal/attachment"
	"keel/internal/endpoint"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/workspace"
)

// maxFile limits one response. A larger file is read in ranges.
const maxFile = 32 << 20

type fileInput struct {
	endpoint.ByID
	Path string `query:"path" required:"true" doc:"As a tool takes it, or a receipt gives it."`
}

func (s Sessions) fileRoutes(api *endpoint.API) {
	endpoint.Raw(api, "GET /api/sessions/{id}/file", "Read a file that the session can read", s.file, producesBytes())
	endpoint.JSON(api, "POST /api/blobs", "Store an image, to send with a message", s.upload, endpoint.Upload, endpoint.Status(http.StatusCreated))
	endpoint.JSON(api, "POST /api/uploads", "Store any file, to send with a message", s.receive, endpoint.Upload, endpoint.Status(http.StatusCreated))
	endpoint.Raw(api, "GET /api/blobs/{id}", "Read stored bytes by their hash", s.blob, producesBytes())
}

func producesBytes() endpoint.Option {
	return endpoint.Produces("application/octet-stream", &huma.Schema{Type: "string", Format: "binary"})
}

func (s Sessions) file(ctx context.Context, in *fileInput) (*huma.StreamResponse, error) {
	ws, err := s.Engine.Files(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	file, err := ws.Open(in.Path)
	if err != nil {
		return nil, workspace.Fault(err)
	}
	return &huma.StreamResponse{Body: func(response huma.Context) {
		defer file.Close()
		if info, err := file.Stat(); err == nil { // So that a reader can tell when it has changed.
			response.SetHeader("ETag", fmt.Sprintf(`"%x-%x"`, info.ModTime().UnixNano(), info.Size()))
			response.SetHeader("Cache-Control", "no-store")
		}
		serve(response, file)
	}}, nil
}

func (s Sessions) upload(_ context.Context, in *struct{ RawBody []byte }) (model.Image, error) {
	return s.Engine.Blobs.PutImage(in.RawBody)
}

type uploadInput struct {
	Name    string `query:"name" required:"true"`
	RawBody []byte
}

func (s Sessions) receive(_ context.Context, in *uploadInput) (attachment.Upload, error) {
	return attachment.Receive(s.Engine.Blobs, in.Name, in.RawBody)
}

func (s Sessions) blob(_ context.Context, in *endpoint.ByID) (*huma.StreamResponse, error) {
	data, err := s.Engine.Blobs.Get(in.ID)
	return &huma.StreamResponse{Body: func(response huma.Context) { serve(response, bytes.NewReader(data)) }}, err
}

// serve sends bytes that anybody may have written, so never as a live page.
func serve(response huma.Context, content io.ReadSeeker) {
	r, w := humago.Unwrap(response)
	w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	// A player asks for all the rest of a file, and comes back for what it does not get.
	if from, open := strings.CutSuffix(r.Header.Get("Range"), "-"); open {
		if start, err := strconv.ParseUint(strings.TrimPrefix(from, "bytes="), 10, 62); err == nil {
			r.Header.Set("Range", fmt.Sprintf("bytes=%d-%d", start, start+maxFile-1))
		}
	}
	http.ServeContent(&bounded{ResponseWriter: w, request: r}, r, "", time.Time{}, content)
}

// bounded answers with a problem in place of a body that is over [maxFile].
type bounded struct {
	http.ResponseWriter
	request *http.Request
	refused error
}

func (b *bounded) WriteHeader(status int) {
	if size, _ := strconv.ParseInt(b.Header().Get("Content-Length"), 10, 64); size <= maxFile {
		b.ResponseWriter.WriteHeader(status)
		return
	}
	b.refused = fault.TooLarge.Mark(lang.Errorf("That is more than %d MB; ask for it in parts, with a Range header.", maxFile>>20))
	b.Header().Del("Content-Length")
	endpoint.WriteProblem(b.ResponseWriter, b.request, endpoint.ProblemOf(b.refused))
}

func (b *bounded) Write(data []byte) (int, error) {
	if b.refused != nil {
		return 0, b.refused
	}
	return b.ResponseWriter.Write(data)
}
