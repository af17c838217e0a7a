package client

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"keel/internal/fault"
)

// listening is an owner at an address.
type listening string

func (l listening) Dial(context.Context) (net.Conn, error) { return l.Visit() }
func (l listening) Visit() (net.Conn, error)               { return net.Dial("tcp", string(l)) }
func (listening) Overdue()                                 {}

func TestADeletionThatFailsHalfwaySaysSo(t *testing.T) {
	var deleted atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if deleted.Swap(true) {
			w.WriteHeader(http.StatusNotFound)
			return
		}
		w.WriteHeader(http.StatusServiceUnavailable)
		_, _ = io.WriteString(w, `{"detail": "It is deleted, but not from the log."}`)
	}))
	defer server.Close()
	c := New(listening(server.Listener.Addr().String()))
	defer c.Close()
	if err := c.act(t.Context(), remove("/thing")); err == nil || err.Error() != "It is deleted, but not from the log." {
		t.Errorf("the deletion gave %v", err)
	}
	if err := c.act(t.Context(), remove("/thing")); fault.KindOf(err) != fault.NotFound {
		t.Errorf("another gave %v", err)
	}
}
