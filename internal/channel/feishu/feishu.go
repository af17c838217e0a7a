// Package feishu speaks to a custom app's bot on Feishu or Lark, which differ
// only in their hosts. Events come over the long connection, so Keel needs no public address.
package feishu

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"sync"
	"time"

	"keel/internal/channel"
	"keel/internal/config"
	"keel/internal/lang"
)

// Platform is Feishu.
func Platform() channel.Platform {
	return platform("feishu", lang.T("Feishu"), "https://open.feishu.cn")
}

// Lark is Feishu outside China.
func Lark() channel.Platform { return platform("lark", "Lark", "https://open.larksuite.com") }

func platform(name, title, host string) channel.Platform {
	return channel.Platform{
		Type: name, Title: title, Keys: []string{"app_id", "app_secret"},
		Steps: func() []string {
			return []string{
				lang.T("Open the [developer console](%s/app), create a custom app, and add the **Bot** feature to it.", host),
				lang.T("Under **Permissions & Scopes**, add %s.", "`im:message`, `im:message.p2p_msg:readonly`, `im:message.group_at_msg:readonly`, `im:resource`"),
				lang.T("Copy the App ID and App Secret from **Credentials & Basic Info**, and add the account to Keel now: the next step works only while Keel is connected."),
				lang.T("Under **Events & Callbacks**, choose the persistent connection on both tabs. Add the event `im.message.receive_v1` and the callback `card.action.trigger`."),
				lang.T("Create a version and publish it. Then search for the bot by its name, and send it a message."),
			}
		},
		Open: func(account config.Channel) channel.Adapter {
			return &adapter{title: title, host: strings.TrimSuffix(cmp.Or(account.BaseURL, host), "/"), account: account}
		},
	}
}

type adapter struct {
	title, host string
	account     config.Channel

	mu      sync.Mutex
	self    string
	token   string
	renewAt time.Time

	// typing maps a chat to the path of the reaction that stands for typing there.
	typing sync.Map
}

func (a *adapter) Connect(ctx context.Context) (channel.Bot, error) {
	info, err := a.call(ctx, http.MethodGet, "/bot/v3/info", nil)
	if err != nil {
		return channel.Bot{}, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.self = info.Bot.OpenID
	return channel.Bot{ID: info.Bot.OpenID, Name: info.Bot.Name}, nil
}

func (a *adapter) isSelf(openID string) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return openID == a.self
}

func (*adapter) Limits(channel.Chat) channel.Limits {
	return channel.Limits{
		// A request may have 30 KB, against which styling counts for more than its bytes.
		Text: 20_000, Measure: func(markdown string) int { return len(encode(encode(render(markdown)))) },
		Buttons: 10, File: 30 << 20, Pace: 250 * time.Millisecond, Dedup: time.Hour,
	}
}
