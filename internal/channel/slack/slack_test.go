package slack

import (
	"errors"
	"io"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"keel/internal/channel"
	"keel/internal/channel/channeltest"
	"keel/internal/channel/channeltest/push"
	"keel/internal/channel/slack/fakeslack"
	"keel/internal/config"
)

var _ channeltest.Fake = (*fakeslack.Server)(nil)

const person = "U1"

var private = channel.Chat{ID: "D" + person}

type bench struct {
	*testing.T
	*fakeslack.Server
	bot *adapter
}

// start fails the test unless the fake saw so many breaches.
func start(t *testing.T, breaches int) bench {
	fake := fakeslack.Start()
	keys := fake.Settings()
	b := bench{t, fake, Platform().Open(config.Channel{Token: keys["token"].(string), AppToken: keys["app_token"].(string), BaseURL: fake.URL, ExtraURL: fake.URL, Timeout: 1}).(*adapter)}
	t.Cleanup(func() {
		fake.Close()
		if len(fake.Refusals()) != breaches {
			t.Errorf("want %d breaches, got %q", breaches, fake.Refusals())
		}
	})
	return b
}

// expect takes pairs of what is and what should be.
func (b bench) expect(pairs ...any) {
	b.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if diff := cmp.Diff(pairs[i+1], pairs[i]); diff != "" {
			b.Errorf("pair %d: %s", i/2+1, diff)
		}
	}
}

func (b bench) send(out channel.Outgoing) string {
	b.Helper()
	id, err := b.bot.Send(b.Context(), out)
	b.expect(err, nil)
	return id
}

func TestThreadKeepsItsRootButtonsAndPress(t *testing.T) {
	b := start(t, 0)
	taken := push.Receive(t, b.bot)
	root := b.Say(channeltest.Said{From: person, InGroup: true, Text: "lunch & tea?"})
	b.expect((<-taken).Addressed, false)
	for range 2 {
		b.SayWith(channeltest.Said{From: person, InGroup: true, Mention: true, Text: "book it"}, object{"thread_ts": root})
	}
	m := <-taken
	quote, err := b.bot.Quoted(t.Context(), m.Chat, m.Quote.ID)
	b.expect(m.Text, "book it", m.SenderName, "Member U1", m.Addressed, true, quote.Text, "lunch & tea?", err, nil, (<-taken).Quote == nil, true)

	id := b.send(channel.Outgoing{Chat: m.Chat, Text: "Sure?", Buttons: []channel.Button{{Label: "A & B", Data: "P1 1"}, {Label: strings.Repeat("long", 30), Data: "P1 2"}}})
	b.Press(person, b.Seen("")[0], "A & B")
	press := <-taken // The echo of the bot's own message came first.
	b.expect(b.Find(id).Thread, root, press.Chat, m.Chat, press.Press, &channel.Press{Data: "P1 1", Message: id})
	b.expect(b.bot.Edit(t.Context(), id, channel.Outgoing{Chat: m.Chat, Text: "Done"}), nil)
	b.expect(b.Seen("")[0].Text, "Done", len(b.Seen("")[0].Buttons), 0)
}

func TestWordsAreWhatWasTyped(t *testing.T) {
	b := start(t, 0)
	taken := push.Receive(t, b.bot)
	b.SayWith(channeltest.Said{From: person}, object{"subtype": "message_changed"})
	b.SayWith(channeltest.Said{From: person}, object{"text": "<#C1|ops> <!here> <http://example.com|example.com> <https://example.com?a&amp;b|this> &lt;b&gt;"})
	b.Command(person, "model small")
	b.Say(channeltest.Said{From: person, Odd: true})
	b.expect((<-taken).Text, "#ops @here example.com [this](https://example.com?a&b) <b>", (<-taken).Text, "/model small", (<-taken).Unknown, "blocks")
}

func TestTextMentionsNobody(t *testing.T) {
	b := start(t, 0)
	b.send(channel.Outgoing{Chat: private, Text: "**<a@b.c>** <!channel> @here a_b \\*x\\*\n\n```go\nif a<b && *p {}\n```"})
	b.send(channel.Outgoing{Chat: private, Text: strings.Repeat("<@U1>", 600), Plain: true})
	seen := b.Seen(person)
	b.expect(seen[0].Text, "<a@b.c> <!channel> @here a_b *x*\n\nif a<b && *p {}", seen[0].Bold, []string{"<a@b.c>"}, seen[0].Code, []string{"if a<b && *p {}"})
	b.expect(strings.ReplaceAll(seen[1].Text, "\n", ""), strings.Repeat("<@U1>", 600))
}

func TestFilesGoBothWaysAndTheTokenOnlyToSlack(t *testing.T) {
	b, other := start(t, 0), start(t, 0)
	b.Say(channeltest.Said{From: person, Files: []channeltest.File{{Name: "memo.m4a", Data: []byte("sound"), Voice: true}}})
	m := <-push.Receive(t, b.bot)
	body, err := b.bot.Download(t.Context(), m.Media[0])
	if err != nil {
		t.Fatal(err)
	}
	data, _ := io.ReadAll(body)
	b.send(channel.Outgoing{Chat: private, File: &channel.File{Name: "copy.m4a", Data: data}})
	_, err = b.bot.Download(t.Context(), channel.Media{Ref: other.URL + "/files-pri/F1"})
	b.expect(m.Media[0].Voice, true, b.Seen(person)[0].File, &channeltest.File{Name: "copy.m4a", Data: []byte("sound")}, err != nil, true)
	b.expect(b.bot.Typing(t.Context(), channel.Outgoing{Chat: private, ReplyTo: m.ID}, true), nil, b.Typed(), 1)
}

func TestOnlyWhatIsStoredIsAcknowledgedAndSilenceIsNoticed(t *testing.T) {
	b := start(t, 0)
	id, full := b.Say(channeltest.Said{From: person, Text: "hello"}), errors.New("the disk is full")
	err := b.bot.Receive(t.Context(), "", func(messages []channel.Message, _ string) error {
		return map[bool]error{true: full}[len(messages) > 0]
	})
	b.expect(errors.Is(err, full), true, b.Unacknowledged(), 1)
	taken := push.Receive(t, b.bot)
	b.expect((<-taken).ID, id)
	b.Hang()
	_, open := <-taken
	b.expect(open, false)
}

func TestFailuresHaveTheirCauses(t *testing.T) {
	b := start(t, 0)
	var err error
	for _, c := range []struct {
		how   channeltest.Failure
		cause channel.Cause
	}{{channeltest.Lost, channel.Unknown}, {channeltest.Blocked, channel.Refused}, {channeltest.Limited, channel.Passing}} {
		b.Server.Fail(1, c.how)
		_, err = b.bot.Send(t.Context(), channel.Outgoing{Chat: private, Text: "hello"})
		b.expect(channel.CauseOf(err), c.cause)
	}
	limited, _ := errors.AsType[*channel.Error](err)
	b.Rotate(true)
	_, err = b.bot.Connect(t.Context())
	b.expect(limited.After, time.Second, channel.CauseOf(err), channel.Expired)
}

func TestFakeRefusesBreaches(t *testing.T) {
	breaches := []url.Values{
		{"channel": {"C9"}, "text": {"a"}, "blocks": {"[]"}},
		{"channel": {"C1"}, "text": {"<!channel>"}, "blocks": {"[]"}},
		{"channel": {"C1"}, "text": {"a"}, "blocks": {"[]"}, "thread_ts": {"1.1"}},
		{"channel": {"C1"}, "text": {"a"}, "blocks": {`[{"type":"section","text":{"type":"mrkdwn","text":"@here"}}]`}},
		{"channel": {"C1"}, "text": {"a"}, "blocks": {`[{"type":"section","text":{"type":"mrkdwn","text":"` + strings.Repeat("a", 3001) + `"}}]`}},
		{"channel": {"C1"}, "text": {"a"}, "blocks": {`[{"type":"actions","elements":[]}]`}},
	}
	b := start(t, len(breaches))
	for _, form := range breaches {
		b.expect(channel.CauseOf(b.bot.call(t.Context(), "chat.postMessage", form, nil)), channel.Refused)
	}
}

func TestManifestTurnsSocketModeOn(t *testing.T) {
	var app struct{ Settings map[string]any }
	if err := yaml.Unmarshal([]byte(manifest), &app); err != nil || app.Settings["socket_mode_enabled"] != true {
		t.Errorf("settings %v, error %v", app.Settings, err)
	}
}
