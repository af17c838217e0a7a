// Package slack speaks to a Slack app's bot. Events come by Socket Mode, so Keel needs no public address.
package slack

import (
	"cmp"
	"context"
	_ "embed"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"keel/internal/channel"
	"keel/internal/channel/markup"
	"keel/internal/config"
	"keel/internal/lang"
	"keel/internal/markdown"
)

//go:embed manifest.yaml
var manifest string

// Platform is Slack.
func Platform() channel.Platform {
	return channel.Platform{
		Type: "slack", Title: "Slack", Keys: []string{"token", "app_token"},
		Steps: func() []string {
			return []string{
				lang.T("Open [Your Apps](https://api.slack.com/apps), choose **Create New App** and **From a manifest**, and paste this as YAML:") + "\n\n" + markdown.Fenced("yaml", manifest),
				lang.T("Under **Basic Information**, generate an **App-Level Token** with the scope `connections:write`. It starts with `xapp-`, and is the app token."),
				lang.T("Under **Install App**, install it to your workspace. The **Bot User OAuth Token** starts with `xoxb-`, and is the token."),
				lang.T("Add the account to Keel, then write to the bot under **Apps** in Slack. Slack keeps `/new` and the like for itself, so type `/keel new`."),
			}
		},
		Open: func(account config.Channel) channel.Adapter {
			names, _ := lru.New[string, string](256) // It fails only for a size below 1.
			threads, _ := lru.New[channel.Chat, bool](256)
			return &adapter{account: account, host: strings.TrimSuffix(cmp.Or(account.BaseURL, "https://slack.com"), "/"), names: names, threads: threads}
		},
	}
}

type adapter struct {
	account config.Channel
	host    string
	// self is the bot's id as a user.
	self atomic.Value
	// names are people's, by their ids, and threads are those whose first message has been handed over.
	names   *lru.Cache[string, string]
	threads *lru.Cache[channel.Chat, bool]
}

func (a *adapter) Connect(ctx context.Context) (channel.Bot, error) {
	var who struct {
		Name string `json:"user"`
		User string `json:"user_id"`
		Team string `json:"team_id"`
	}
	if err := a.call(ctx, "auth.test", url.Values{}, &who); err != nil {
		return channel.Bot{}, err
	}
	a.self.Store(who.User)
	return channel.Bot{ID: who.Team + ":" + who.User, Name: who.Name}, nil
}

func (*adapter) Limits(channel.Chat) channel.Limits {
	return channel.Limits{
		// The text is a section's, and the pace is that of chat.update: 50 a minute.
		Text: maxSection, Measure: func(markdown string) int { return markup.Units(render(markdown)) },
		Buttons: 25, File: 1 << 30, Pace: 1200 * time.Millisecond,
	}
}
