package channel_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"keel/internal/channel"
	"keel/internal/channel/discord"
	"keel/internal/channel/feishu"
	"keel/internal/channel/qq"
	"keel/internal/channel/slack"
	"keel/internal/channel/telegram"
	"keel/internal/channel/wechat"
	"keel/internal/config"
)

func TestNoAdapterWaitsForEverToBeginReceiving(t *testing.T) {
	t.Parallel()
	over := make(chan struct{})
	mute := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-over }))
	defer mute.Close()
	defer close(over)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var receiving sync.WaitGroup
	for _, p := range []channel.Platform{discord.Platform(), feishu.Platform(), qq.Platform(), slack.Platform(), telegram.Platform(), wechat.Platform()} {
		receiving.Go(func() {
			adapter := p.Open(config.Channel{BaseURL: mute.URL, ExtraURL: mute.URL, Timeout: 1})
			if err := adapter.Receive(ctx, "", func([]channel.Message, string) error { return nil }); err == nil || ctx.Err() != nil {
				t.Errorf("%s did not notice that nothing answers: %v", p.Type, err)
			}
		})
	}
	receiving.Wait()
}
