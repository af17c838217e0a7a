package push

import (
	"context"
	"testing"

	"keel/internal/channel"
)

// Receive connects an adapter, and returns what it hands over until the test ends.
func Receive(t *testing.T, adapter channel.Adapter) <-chan channel.Message {
	t.Helper()
	if _, err := adapter.Connect(t.Context()); err != nil {
		t.Fatal(err)
	}
	taken, ended := make(chan channel.Message, 16), make(chan struct{})
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer close(ended)
		defer close(taken)
		_ = adapter.Receive(ctx, "", func(messages []channel.Message, _ string) error {
			for _, m := range messages {
				taken <- m
			}
			return nil
		})
	}()
	t.Cleanup(func() {
		cancel()
		<-ended
	})
	return taken
}
