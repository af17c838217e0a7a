package backup

import (
	"bufio"
	"cmp"
	"io"
)

const relayed = 1 << 20

// relay is write(to), but on two processors: write fills one buffer while to takes the one before.
func relay(to io.Writer, write func(io.Writer) error) error {
	out, in := io.Pipe()
	taken := make(chan error)
	go func() {
		_, err := io.CopyBuffer(struct{ io.Writer }{to}, out, make([]byte, relayed)) // A file would use a small buffer of its own.
		out.CloseWithError(err)
		taken <- err
	}()
	buffer := bufio.NewWriterSize(in, relayed)
	err := cmp.Or(write(buffer), buffer.Flush(), in.Close())
	return cmp.Or(<-taken, err)
}
