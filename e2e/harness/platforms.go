package harness

import (
	"maps"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"keel/internal/channel/channeltest"
	"keel/internal/channel/discord/fakediscord"
	"keel/internal/channel/feishu/fakefeishu"
	"keel/internal/channel/qq/fakeqq"
	"keel/internal/channel/slack/fakeslack"
	"keel/internal/channel/telegram/faketelegram"
	"keel/internal/channel/wechat/fakewechat"
)

// Platforms start the strict fake of each chat platform.
var Platforms = map[string]func() channeltest.Fake{
	"telegram": func() channeltest.Fake { return faketelegram.Start() },
	"feishu":   func() channeltest.Fake { return fakefeishu.Start() },
	"wechat":   func() channeltest.Fake { return fakewechat.Start() },
	"qq":       func() channeltest.Fake { return fakeqq.Start() },
	"slack":    func() channeltest.Fake { return fakeslack.Start() },
	"discord":  func() channeltest.Fake { return fakediscord.Start() },
}

// Account returns the table for a fake's bot, with its present credentials and more settings.
func Account(t testing.TB, name string, fake channeltest.Fake, settings Object) string {
	account := maps.Clone(settings)
	maps.Copy(account, fake.Settings())
	table, err := toml.Marshal(account)
	if err != nil {
		t.Fatal(err)
	}
	return "[channels." + name + "]\n" + string(table)
}
