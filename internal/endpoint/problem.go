package endpoint

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/secret"
)

var statuses = map[fault.Kind]int{
	fault.Internal:    http.StatusInternalServerError,
	fault.Invalid:     http.StatusUnprocessableEntity,
	fault.TooLarge:    http.StatusRequestEntityTooLarge,
	fault.NotFound:    http.StatusNotFound,
	fault.Forbidden:   http.StatusForbidden,
	fault.Conflict:    http.StatusConflict,
	fault.Unavailable: http.StatusServiceUnavailable,
	fault.Gone:        http.StatusGone,
	fault.Full:        http.StatusInsufficientStorage,
}

// KindOf returns the kind of failure that a status stands for.
func KindOf(status int) fault.Kind {
	for kind, its := range statuses {
		if its == status {
			return kind
		}
	}
	return fault.Internal
}

type vaultKey struct{}

// WithVault returns a context for requests whose problems the vault redacts.
func WithVault(ctx context.Context, vault *secret.Vault) context.Context {
	return context.WithValue(ctx, vaultKey{}, vault)
}

func redact(ctx context.Context, problem *huma.ErrorModel) {
	vault, _ := ctx.Value(vaultKey{}).(*secret.Vault)
	problem.Detail = vault.Redact(problem.Detail)
	for _, each := range problem.Errors {
		each.Location, each.Message = vault.Redact(each.Location), vault.Redact(each.Message)
	}
}

// Problem returns a problem with a status.
func Problem(status int, detail string) *huma.ErrorModel {
	return &huma.ErrorModel{Status: status, Title: http.StatusText(status), Detail: detail}
}

// ProblemOf returns the problem that reports err.
func ProblemOf(err error) *huma.ErrorModel {
	if problem, ok := errors.AsType[*huma.ErrorModel](err); ok {
		return problem
	}
	kind := fault.KindOf(err)
	if kind == fault.Internal && errors.Is(err, context.Canceled) { // Its sender has left, or Keel is stopping.
		return Problem(http.StatusServiceUnavailable, lang.T("Keel was cut off while it did this, and may have done it; look, and if need be send it again."))
	} else if kind == fault.Internal {
		slog.Error("request failed", "error", err)
	}
	return Problem(statuses[kind], err.Error())
}

// TooLarge returns the error for a body that is past a limit.
func TooLarge(limit int64) error {
	return fault.TooLarge.Mark(lang.Errorf("The request is over the limit of %d MB.", limit>>20))
}

// WriteProblem answers with a problem, outside any route that would.
func WriteProblem(w http.ResponseWriter, r *http.Request, problem *huma.ErrorModel) {
	redact(r.Context(), problem)
	answer := struct {
		*huma.ErrorModel
		// Error is where OpenAI's clients look.
		Error map[string]string `json:"error,omitempty"`
	}{ErrorModel: problem}
	if strings.HasPrefix(r.URL.Path, "/v1/") {
		answer.Error = map[string]string{"message": problem.Detail, "type": "keel_error"}
	}
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(problem.Status)
	_ = json.NewEncoder(w).Encode(answer) // The client has gone.
}

// plain is a [huma.Transformer] that redacts a problem, puts what failed
// validation into its one sentence, and drops the values, which may be huge or secret.
func plain(ctx huma.Context, _ string, value any) (any, error) {
	problem, ok := value.(*huma.ErrorModel)
	if !ok {
		return value, nil
	}
	if problem.Detail == "request body is required" { // The library's words, which somebody who sends an empty file would see.
		problem.Detail = lang.T("The file or request that was sent is empty.")
	}
	if redact(ctx.Context(), problem); len(problem.Errors) == 0 {
		return value, nil
	}
	const shown = 10
	problem.Errors = problem.Errors[:min(len(problem.Errors), shown)]
	causes := make([]string, len(problem.Errors))
	for i, each := range problem.Errors {
		each.Value, each.Location = nil, fmt.Sprintf("%.200s", each.Location)
		causes[i] = strings.TrimPrefix(each.Location+": "+each.Message, ": ")
	}
	if problem.Detail = strings.Join(causes, "; "); problem.Status == http.StatusUnsupportedMediaType {
		problem.Detail = lang.T("The body must be JSON, sent with \"Content-Type: application/json\".")
	}
	return problem, nil
}
