package supervisor

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"strings"
	"time"

	"keel/internal/home/locate"
	"keel/internal/lang"
)

// stopped is the error of finding nobody at the socket, or nobody any more.
type stopped struct{}

func (stopped) Error() string { return lang.T("The service has stopped.") }

// An Owner is whichever process has a data directory, reached by its private socket.
type Owner struct {
	home   string
	client *http.Client
}

// OwnerOf returns the owner of a data directory, which need not have one yet.
func OwnerOf(home string) Owner {
	dial := func(context.Context, string, string) (net.Conn, error) {
		conn, err := locate.Dial(home)
		if err != nil {
			return nil, stopped{}
		}
		return conn, nil
	}
	// An idle connection would keep a passing owner from leaving.
	return Owner{home, &http.Client{Transport: &http.Transport{DialContext: dial, DisableKeepAlives: true}}}
}

// A refusal is an answer of the API that is no success.
type refusal struct {
	Status int
	Detail string
}

func (r refusal) Error() string { return cmp.Or(r.Detail, http.StatusText(r.Status)) }

func (o Owner) open(ctx context.Context, method, path string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://keel"+path, nil)
	if err != nil {
		return nil, err
	}
	response, err := o.client.Do(request)
	if errors.Is(err, stopped{}) {
		return nil, stopped{}
	} else if err != nil {
		return nil, lang.Errorf("The service does not answer: %w", errors.Unwrap(err))
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response, nil
	}
	defer response.Body.Close()
	refused := refusal{Status: response.StatusCode}
	_ = json.NewDecoder(response.Body).Decode(&refused) // The status will do.
	return nil, refused
}

func (o Owner) call(ctx context.Context, method, path string, answer any) error {
	response, err := o.open(ctx, method, path)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return json.NewDecoder(response.Body).Decode(answer)
}

// version returns that of an owner that is healthy.
func (o Owner) version(ctx context.Context, patience time.Duration) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var health struct{ Version string }
	err := o.call(ctx, http.MethodGet, "/healthz", &health)
	return health.Version, err
}

// A Link is a code that signs in once, and the origin that takes it.
type Link struct{ Origin, Code string }

// Link returns a new one, for the service's own address and not a proxy's.
func (o Owner) Link(ctx context.Context) (Link, error) {
	var made struct {
		URL   string
		Local string `json:"local_origin"`
	}
	err := o.call(ctx, http.MethodPost, "/api/sign-in/links", &made)
	if refused, ok := errors.AsType[refusal](err); ok && refused.Status == http.StatusConflict {
		err = lang.Errorf("A keel command in a terminal has Keel's data. The service starts when that has ended.")
	}
	_, code, _ := strings.Cut(made.URL, "#")
	return Link{made.Local, code}, err
}

// follow gives hear each frame of the live stream, which has one every two
// seconds. It returns why it could not go on.
func (o Owner) follow(ctx context.Context, silence time.Duration, hear func(frame string) error) error {
	ctx, hangUp := context.WithCancelCause(ctx)
	defer hangUp(nil)
	watchdog := time.AfterFunc(silence, func() { hangUp(lang.Errorf("The service has stopped answering.")) })
	defer watchdog.Stop()
	response, err := o.open(ctx, http.MethodGet, "/api/events")
	if err != nil {
		return cmp.Or[error](context.Cause(ctx), stopped{})
	}
	defer response.Body.Close()
	for lines := bufio.NewScanner(response.Body); lines.Scan(); watchdog.Reset(silence) {
		if frame, ok := strings.CutPrefix(lines.Text(), "data:"); ok {
			if err := hear(frame); err != nil {
				return err
			}
		}
	}
	return cmp.Or[error](context.Cause(ctx), stopped{})
}
