package automation

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"keel/internal/blob"
	"keel/internal/endpoint"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/store"
)

const (
	largestPayload = 256 << 10
	// mostQueued is how many calls of one webhook may wait for their turn.
	mostQueued = 100
)

// A Hook is what a sender needs in order to fire an automation.
type Hook struct {
	URL    string `json:"url" doc:"Only the path, if Keel is not listening."`
	Secret string `json:"secret"`
}

func secretName(id string) string { return "KEEL_WEBHOOK_" + strings.ToUpper(id) }

// hook reveals an automation's secret, which it makes the first time, or anew.
func (s *Scheduler) hook(ctx context.Context, id string, anew bool) (Hook, error) {
	a, err := s.record(ctx, id)
	if err != nil {
		return Hook{}, err
	}
	if !a.Webhook {
		return Hook{}, fault.Conflict.Mark(lang.Errorf("This automation has no webhook; turn that on first."))
	}
	defer s.Config.Hold(secretName(id))()
	hook := Hook{URL: s.Origin() + "/hooks/" + id, Secret: s.Config.Secrets()[secretName(id)]}
	if hook.Secret == "" || anew {
		hook.Secret = "whsec_" + base64.StdEncoding.EncodeToString([]byte(rand.Text() + rand.Text())[:48])
		err = s.Config.SetSecret(secretName(id), hook.Secret)
	}
	return hook, err
}

// verify returns a name for a signed request that no replay can change, or "" if it is not signed with the secret.
func verify(secret string, header http.Header, body []byte) (cause string) {
	if secret == "" {
		return ""
	}
	if hook, err := standardwebhooks.NewWebhook(secret); err == nil && hook.Verify(body, header) == nil {
		return "id:" + blob.Hash([]byte(header.Get(standardwebhooks.HeaderWebhookID)))
	}
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(body)
	if hmac.Equal([]byte(header.Get("X-Hub-Signature-256")), []byte("sha256="+hex.EncodeToString(mac.Sum(nil)))) {
		return "body:" + blob.Hash(body) // GitHub signs nothing else, not even the id of its delivery.
	}
	return ""
}

// receive serves a request that has no token. It tells whoever cannot sign nothing, not even whether the automation exists.
func (s *Scheduler) receive(w http.ResponseWriter, r *http.Request) {
	id := r.PathValue("id")
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, largestPayload))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		endpoint.WriteProblem(w, r, endpoint.Problem(http.StatusRequestEntityTooLarge, lang.T("A webhook's body can be %d KB at most.", largestPayload>>10)))
		return
	}
	cause := verify(s.Config.Secrets()[secretName(id)], r.Header, body)
	if err != nil || cause == "" {
		detail := lang.T("The signature is missing, wrong or more than five minutes old. Sign as Standard Webhooks or GitHub does.")
		endpoint.WriteProblem(w, r, endpoint.Problem(http.StatusUnauthorized, detail))
		return
	}
	x, err := s.called(r.Context(), id, cause, body)
	if err != nil {
		endpoint.WriteProblem(w, r, endpoint.ProblemOf(err))
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusAccepted)
	_ = json.NewEncoder(w).Encode(map[string]string{"id": x.ID}) // The sender has gone.
}

// called queues an execution for a request. None is skipped for another, since each brings its own news.
func (s *Scheduler) called(ctx context.Context, id, cause string, body []byte) (Execution, error) {
	payload := s.Office.Engine.Vault.Redact(strings.ReplaceAll(strings.ToValidUTF8(string(body), "\ufffd"), "\x00", "\ufffd"))
	return s.trigger(ctx, slot{automation: id, cause: cause, source: Webhook, payload: payload}, func(tx *store.Tx) error {
		var listening bool
		var queued int
		tx.Find([]any{&listening}, `SELECT webhook AND NOT paused FROM automations WHERE id = $1`, id)
		tx.Get(&queued, `SELECT count(*) FROM executions WHERE automation_id = $1 AND `+isOpen, id)
		switch {
		case !listening:
			return fault.Conflict.Mark(lang.Errorf("This automation is paused, or its webhook is off."))
		case queued >= mostQueued:
			return fault.Unavailable.Mark(lang.Errorf("This automation has %d calls waiting already; send this again later.", mostQueued))
		}
		return nil
	})
}
