//go:build linux && amd64

package confinement

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"keel/e2e/harness"
)

// dial is the program "dial NETWORK ADDRESS", which prints a server's answer
// and knows nothing of proxies. It returns the exit code.
func dial(network, address string) int {
	var dialer net.Dialer
	if network == "mptcp" {
		network = "tcp"
		dialer.SetMultipathTCP(true)
	}
	conn, err := dialer.Dial(network, address)
	if err == nil {
		_ = conn.SetDeadline(time.Now().Add(harness.Patience))
		_, err = io.WriteString(conn, "GET / HTTP/1.0\r\n\r\n")
	}
	if err == nil && network == "udp" {
		_, err = io.CopyN(os.Stdout, conn, int64(len(canary)))
	} else if err == nil {
		_, err = io.Copy(os.Stdout, conn)
	}
	if err != nil {
		fmt.Println(err)
		return 1
	}
	return 0
}

// listen starts a server of the user's that answers with the canary. It returns
// its address, or "" if this machine cannot listen there.
func (m *machine) listen(t *testing.T, network, address string) string {
	if network == "udp" {
		conn := must(net.ListenPacket(network, address))
		t.Cleanup(func() { conn.Close() })
		go func() {
			for {
				_, from, err := conn.ReadFrom(make([]byte, 100))
				if err != nil {
					return
				}
				_, _ = conn.WriteTo([]byte(canary), from)
			}
		}()
		return conn.LocalAddr().String()
	}
	listener, err := net.Listen(network, address)
	if err != nil {
		t.Log(err)
		return ""
	}
	t.Cleanup(func() { listener.Close() })
	go http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, canary) })) //nolint:errcheck // It ends with the listener.
	if strings.HasPrefix(address, "/") {
		m.give(address)
	}
	return listener.Addr().String()
}

// freePort returns a port on loopback that nothing listens on.
func freePort() int {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}
