package broker

import "testing"

func TestClosedSocketsAreForgotten(t *testing.T) {
	var table sockets
	for inode := range uint64(2 * maxKnown) {
		table.hold(&socket{fd: released, inode: inode})
	}
	if n := len(table.unconnected); n > maxKnown || table.take(2*maxKnown-1) == nil {
		t.Errorf("%d are known, which must be few and include the latest", n)
	}
}
