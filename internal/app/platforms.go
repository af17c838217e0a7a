package app

import "keel/internal/channel"

// platforms are offered in this order: telegram, feishu, wechat, qq, slack, discord.
func platforms() []channel.Platform { //nolint:unused // The hub is yet to come.
	return []channel.Platform{
		// telegram

		// feishu

		// wechat

		// qq

		// slack

		// discord
	}
}
