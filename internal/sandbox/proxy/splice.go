package proxy

import (
	"context"
	"io"
	"net"
	"sync"
	"time"
)

// lastWords is how long what a command has sent may travel on after its end.
const lastWords = 5 * time.Second

// Splice copies each connection to the other until both have ended, or ctx has,
// and then closes them.
func Splice(ctx context.Context, a, b net.Conn) {
	defer a.Close()
	defer b.Close()
	defer context.AfterFunc(ctx, func() {
		// These fail only on a connection that is closed.
		_ = a.SetDeadline(time.Now().Add(lastWords))
		_ = b.SetDeadline(time.Now().Add(lastWords))
	})()
	var back sync.WaitGroup
	back.Go(func() { pour(a, b) })
	pour(b, a)
	back.Wait()
}

// pour copies a stream and then its end, which is all that the reader learns of
// a failure.
func pour(to, from net.Conn) {
	_, _ = io.Copy(to, from)
	if half, ok := to.(interface{ CloseWrite() error }); !ok || half.CloseWrite() != nil {
		to.Close()
	}
}
