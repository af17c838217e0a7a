package provider

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"keel/internal/model"
)

func sayHi(w http.ResponseWriter, _ *http.Request) {
	_, _ = io.WriteString(w, framed(text("Hi"), finish("stop"), "[DONE]"))
	_ = http.NewResponseController(w).Flush()
	_, _ = io.WriteString(w, framed(`{"cost":"0"}`))
}

func TestDeadEndpoint(t *testing.T) {
	server := httptest.NewServer(nil)
	server.Close()
	settings := Settings{BaseURL: server.URL + "/v1?key=hidden"}
	err := open(t, "home", "m", settings).Probe(t.Context(), uncounted)
	wantContains(t, wantClass(t, err, model.ClassUnreachable).Message, server.URL+"/v1", "providers.home.base_url", "!hidden", "!dial")
	_, err = ListModels(t.Context(), "home", settings)
	wantClass(t, err, model.ClassUnreachable)
}

func TestUntrustedCertificate(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(sayHi))
	defer server.Close()
	err := open(t, "home", "m", Settings{BaseURL: server.URL}).Probe(t.Context(), uncounted)
	wantContains(t, wantClass(t, err, model.ClassUnreachable).Message, "certificate")
}

func TestConcurrentSessionsKeepTheirConnections(t *testing.T) {
	const sessions = 40
	var peers sync.Map
	var connections atomic.Int32
	var arrived sync.WaitGroup
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if _, known := peers.LoadOrStore(r.RemoteAddr, true); !known {
			connections.Add(1)
		}
		arrived.Done()
		arrived.Wait()
		sayHi(w, r)
	})
	client := open(t, "home", "m", Settings{BaseURL: url})
	for range 3 {
		arrived.Add(sessions)
		var round sync.WaitGroup
		for range sessions {
			round.Go(func() {
				if err := client.Probe(t.Context(), uncounted); err != nil {
					t.Error(err)
				}
			})
		}
		round.Wait()
	}
	if n := connections.Load(); n >= 2*sessions {
		t.Errorf("three rounds of %d sessions made %d connections", sessions, n)
	}
}

// A dripper answers in memory with a chunk a minute, and then stays silent.
type dripper []string

func (d dripper) RoundTrip(request *http.Request) (*http.Response, error) {
	reader, writer := io.Pipe()
	go func() {
		defer func() { writer.CloseWithError(request.Context().Err()) }()
		for _, chunk := range d {
			select {
			case <-time.After(time.Minute):
				_, _ = io.WriteString(writer, chunk)
			case <-request.Context().Done():
			}
		}
		<-request.Context().Done()
	}()
	return &http.Response{StatusCode: http.StatusOK, Body: reader}, nil
}

func TestOnlyLackOfProgressTimesOut(t *testing.T) {
	probe := func(ctx context.Context, hourOf string) error {
		var chunks dripper
		for range 60 {
			chunks = append(chunks, hourOf)
		}
		client := open(t, "home", "m", Settings{BaseURL: "http://models.test"})
		client.http = &http.Client{Transport: append(chunks, framed(finish("stop"), "[DONE]"))}
		return client.Probe(ctx, uncounted)
	}
	synctest.Test(t, func(t *testing.T) {
		if err := probe(t.Context(), framed(text("word"))); err != nil {
			t.Errorf("a slow reply failed: %v", err)
		}
		for _, keepAlive := range []string{": keep-alive\n\n", framed(`{"type":"ping"}`), framed(text(""))} {
			err := probe(t.Context(), keepAlive)
			wantContains(t, wantClass(t, err, model.ClassTransient).Message, "600 seconds", "providers.home.idle_timeout")
		}
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(5*time.Minute, cancel)
		if err := probe(ctx, framed(text("word"))); !errors.Is(err, context.Canceled) {
			t.Errorf("a stopped reply gave %v", err)
		}
	})
}

// The proxy settings are read once in a process, so the client runs in a child.
func TestHTTPSProxy(t *testing.T) {
	const host = "models.test"
	if os.Getenv("KEEL_TEST_BEHIND_PROXY") != "" {
		if err := open(t, "home", "m", Settings{BaseURL: "https://" + host}).Probe(t.Context(), uncounted); err != nil {
			t.Fatal(err)
		}
		err := open(t, "home", "m", Settings{BaseURL: "https://refused.test"}).Probe(t.Context(), uncounted)
		wantContains(t, wantClass(t, err, model.ClassUnreachable).Message, "HTTPS_PROXY")
		return
	}
	certificate, authority := selfSigned(t, host)
	origin := httptest.NewUnstartedServer(http.HandlerFunc(sayHi))
	origin.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	origin.EnableHTTP2 = true
	origin.StartTLS()
	defer origin.Close()
	var tunnels atomic.Int32
	proxy := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect || r.Host != host+":443" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		tunnels.Add(1)
		if err := tunnel(w, origin.Listener.Addr().String()); err != nil {
			t.Error(err)
		}
	})
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestHTTPSProxy$")
	child.Env = []string{"KEEL_TEST_BEHIND_PROXY=1", "HTTPS_PROXY=" + proxy, "SSL_CERT_FILE=" + authority}
	if output, err := child.CombinedOutput(); err != nil || tunnels.Load() != 1 {
		t.Errorf("%d tunnels, %v:\n%s", tunnels.Load(), err, output)
	}
}

func tunnel(w http.ResponseWriter, address string) error {
	upstream, err := net.Dial("tcp", address)
	if err != nil {
		return err
	}
	defer upstream.Close()
	downstream, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return err
	}
	defer downstream.Close()
	_, err = io.WriteString(downstream, "HTTP/1.1 200 OK\r\n\r\n")
	go func() { _, _ = io.Copy(downstream, upstream) }()
	_, _ = io.Copy(upstream, downstream)
	return err
}

// selfSigned returns a certificate for a host, and the file by which to trust it.
func selfSigned(t *testing.T, host string) (tls.Certificate, string) {
	t.Helper()
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	template := &x509.Certificate{DNSNames: []string{host}, NotAfter: time.Now().Add(time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	file := filepath.Join(t.TempDir(), "authority.pem")
	if err = errors.Join(err, os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), 0o600)); err != nil {
		t.Fatal(err)
	}
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, file
}
