package broker

import (
	"context"
	"fmt"
	"net"
	"time"

	"golang.org/x/sys/unix"

	"keel/internal/sandbox/proxy"
)

// Forward makes the command's server on a port reachable on the host's 127.0.0.1
// until ctx ends, and returns the port there: the same, if that is free.
func (b *Broker) Forward(ctx context.Context, port int) (int, error) {
	// The server may still be starting, and may need this very port of the host's.
	for start := time.Now(); len(b.servers(port)) == 0; time.Sleep(20 * time.Millisecond) {
		if ctx.Err() != nil || time.Since(start) > patience {
			return 0, fmt.Errorf("nothing in this job listens on port %d. Read its output to see which port it uses", port)
		}
	}
	listener, err := net.Listen("tcp4", fmt.Sprint("127.0.0.1:", port))
	switch {
	case err != nil && len(b.serversIn(unix.Socket, port)) > 0: // It is there already.
		return port, nil
	case err == nil && len(b.servers(port)) == 0: // Beside it, Keel would pass for a stranger.
		listener.Close()
		err = unix.EADDRINUSE
	}
	if err != nil {
		if listener, err = net.Listen("tcp4", "127.0.0.1:0"); err != nil {
			return 0, err
		}
	}
	context.AfterFunc(ctx, func() { listener.Close() })
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			if far, err := b.dial(port); err == nil {
				go proxy.Splice(ctx, near, far)
			} else {
				near.Close()
			}
		}
	}()
	return listener.Addr().(*net.TCPAddr).Port, nil
}
