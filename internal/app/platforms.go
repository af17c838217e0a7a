package app

import (
	"keel/internal/channel"
	"keel/internal/channel/discord"
	"keel/internal/channel/feishu"
	"keel/internal/channel/qq"
	"keel/internal/channel/slack"
	"keel/internal/channel/telegram"
	"keel/internal/channel/wechat"
)

// platforms are offered in this order.
func platforms() []channel.Platform {
	return []channel.Platform{
		telegram.Platform(),

		feishu.Platform(), feishu.Lark(),

		wechat.Platform(),

		qq.Platform(),

		slack.Platform(),

		discord.Platform(),
	}
}
