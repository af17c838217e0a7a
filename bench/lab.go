//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
)

// A lab installs agents for one measurement, and ends them afterwards.
type lab struct {
	scratch string
	// products has Keel first.
	products []product
	agents   []*agent
}

// install gives a product a HOME, a port and a model of its own.
func (l *lab) install(ctx context.Context, p product) (*agent, error) {
	home, err := os.MkdirTemp(l.scratch, "")
	if err != nil {
		return nil, err
	}
	return l.installAt(ctx, p, home)
}

func (l *lab) installAt(ctx context.Context, p product, home string) (_ *agent, err error) {
	a := &agent{product: p, home: home, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: crowd, DisableCompression: true}}}
	if a.model, err = startModel(); err != nil {
		return nil, err
	}
	l.agents = append(l.agents, a)
	if a.address, err = freeAddress(); err != nil {
		return nil, err
	}
	// No key of the user's gets in. A request for any other host would go to the
	// model as its proxy, which refuses it, and that fails the measurement.
	a.env = []string{"HOME=" + a.home, "PATH=/usr/bin:/bin", "HTTP_PROXY=" + a.model.URL, "HTTPS_PROXY=" + a.model.URL}
	a.workspace = filepath.Join(a.home, p.workspace)
	if err := os.MkdirAll(a.workspace, 0o700); err != nil {
		return nil, err
	}
	return a, p.configure(ctx, a)
}

// installAll installs every product.
func (l *lab) installAll(ctx context.Context) ([]*agent, error) {
	return each(l.products, func(p product) (*agent, error) { return l.install(ctx, p) })
}

// converse installs and starts every product, and opens a session with each.
func (l *lab) converse(ctx context.Context) ([]session, error) {
	agents, err := l.installAll(ctx)
	if err != nil {
		return nil, err
	}
	return each(agents, func(a *agent) (session, error) { return a.startSession(ctx) })
}

// serveKeel installs and starts Keel alone.
func (l *lab) serveKeel(ctx context.Context) (*agent, error) {
	a, err := l.install(ctx, l.products[0])
	if err == nil {
		_, err = a.start(ctx)
	}
	return a, err
}

func (l *lab) close() (err error) {
	for _, a := range l.agents {
		a.stop()
		a.model.Close()
		if refused := a.model.fake.Refusals(); len(refused) > 0 {
			err = errors.Join(err, fmt.Errorf("%s sent a request that was not for its model: %w", a.name, refused[0]))
		}
	}
	return err
}

func freeAddress() (*net.TCPAddr, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	return listener.Addr().(*net.TCPAddr), listener.Close()
}
