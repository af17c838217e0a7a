package qq

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"keel/internal/channel"
	"keel/internal/channel/channeltest"
	"keel/internal/channel/link"
	"keel/internal/channel/qq/fakeqq"
	"keel/internal/config"
)

var _ channeltest.Fake = (*fakeqq.Server)(nil)

type bench struct {
	*fakeqq.Server
	t      *testing.T
	bot    *adapter
	cursor string
	serial int
}

func newBench(t *testing.T, policy fakeqq.Policy) *bench {
	t.Parallel()
	fake := fakeqq.Start()
	t.Cleanup(fake.Close)
	fake.Set(policy)
	s := fake.Settings()
	return &bench{Server: fake, t: t, bot: open(config.Channel{
		AppID: s["app_id"].(string), AppSecret: s["app_secret"].(string), BaseURL: s["base_url"].(string), ExtraURL: s["extra_url"].(string),
	})}
}

// receive makes one connection, which the fake ends with a code once a message has come.
func (b *bench) receive(code int) (got []channel.Message, err error) {
	ctx, cancel := context.WithTimeout(b.t.Context(), time.Minute)
	defer cancel()
	err = b.bot.Receive(ctx, b.cursor, func(messages []channel.Message, cursor string) error {
		if cursor != "" {
			b.cursor = cursor
		}
		if got = append(got, messages...); len(messages) > 0 {
			b.Kick(code)
		}
		return nil
	})
	return got, err
}

func (b *bench) hear(said channeltest.Said) channel.Message {
	b.t.Helper()
	said.From = b.Person(1)
	b.Say(said)
	got, err := b.receive(reconnect)
	if err != nil || len(got) != 1 {
		b.t.Fatalf("got %+v, %v", got, err)
	}
	return got[0]
}

func (b *bench) reply(to channel.Message, out channel.Outgoing) error {
	b.serial++
	out.Chat, out.Token, out.Key, out.Serial = to.Chat, to.Token, "key", b.serial
	_, err := b.bot.Send(b.t.Context(), out)
	return err
}

// reconnect is the opcode with which the gateway asks for that.
const reconnect = 7

func TestGatewayResumesOrElseIdentifies(t *testing.T) {
	b := newBench(t, fakeqq.Policy{})
	b.hear(channeltest.Said{Text: "one"})
	if m := b.hear(channeltest.Said{Text: "two", InGroup: true, Mention: true}); m.Text != "two" || !m.Addressed || !m.Chat.Group || b.Sessions() != 1 {
		t.Errorf("got %+v in session %d", m, b.Sessions())
	}
	b.ForgetSession()
	if _, err := b.receive(0); err != nil || b.cursor != noSession {
		t.Fatalf("a session that is gone left %q, %v", b.cursor, err)
	}
	if _, err := b.receive(4914); channel.CauseOf(err) != channel.Expired || b.Sessions() != 2 || len(b.Refusals()) > 0 {
		t.Errorf("got %v in session %d, with %q", err, b.Sessions(), b.Refusals())
	}
}

func TestTokenIsRenewedAndAnEndedSecretSaysSo(t *testing.T) {
	b := newBench(t, fakeqq.Policy{})
	m := b.hear(channeltest.Said{Text: "hi"})
	b.ExpireToken()
	if err := b.reply(m, channel.Outgoing{Text: "a"}); err != nil {
		t.Error(err)
	}
	b.Rotate(true)
	if err := b.reply(m, channel.Outgoing{Text: "b"}); channel.CauseOf(err) != channel.Expired {
		t.Errorf("got %v", err)
	}
}

func TestRepeatIsDroppedAndWhatIsNoReplyIsHeld(t *testing.T) {
	b := newBench(t, fakeqq.Policy{})
	m := b.hear(channeltest.Said{Text: "hi"})
	b.Fail(1, channeltest.Lost)
	lost := b.reply(m, channel.Outgoing{Text: "a"})
	b.serial--
	if err := b.reply(m, channel.Outgoing{Text: "a"}); lost == nil || channel.CauseOf(lost) != channel.Unknown || err != nil || len(b.Seen(m.Sender)) != 1 {
		t.Errorf("got %v, then %v, and %+v", lost, err, b.Seen(m.Sender))
	}
	var err error
	for range b.bot.Limits(m.Chat).Allowance {
		err = b.reply(m, channel.Outgoing{Text: "more"})
	}
	b.Set(fakeqq.Policy{Delay: 6 * time.Minute})
	late := b.hear(channeltest.Said{Text: "hi", InGroup: true})
	for _, err := range []error{err, b.reply(late, channel.Outgoing{Text: "a"}), b.reply(channel.Message{Chat: m.Chat}, channel.Outgoing{Text: "a"})} {
		if channel.CauseOf(err) != channel.Held {
			t.Errorf("got %v", err)
		}
	}
	if want := []string{"one reply too many", "a reply after its window"}; !slices.Equal(b.Refusals(), want) {
		t.Errorf("refused %q", b.Refusals())
	}
}

func TestWhatTheBotMayNotSendIsLeftOut(t *testing.T) {
	const tags = ` <@1> <qqbot-at-everyone /> @everyone`
	for name, test := range map[string]struct {
		fakeqq.Policy
		want channeltest.Seen
	}{
		"nothing":  {fakeqq.Policy{}, channeltest.Seen{Text: "a https://b.example" + tags, Bold: []string{"a"}, Buttons: []string{"Yes"}}},
		"buttons":  {fakeqq.Policy{NoButtons: true}, channeltest.Seen{Text: "a https://b.example" + tags, Bold: []string{"a"}}},
		"markdown": {fakeqq.Policy{NoMarkdown: true, NoLinks: true}, channeltest.Seen{Text: "a (a link that QQ does not allow)" + tags}},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, test.Policy)
			m := b.hear(channeltest.Said{Text: "hi"})
			if err := b.reply(m, channel.Outgoing{Text: "**a** https://b.example" + tags, Buttons: []channel.Button{{Label: "Yes", Data: "y"}}}); err != nil {
				t.Fatal(err, b.Refusals())
			}
			got := b.Seen(m.Sender)[0]
			got.ID, got.At = "", time.Time{}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestPressIsAcknowledgedAndPermitsReplies(t *testing.T) {
	b := newBench(t, fakeqq.Policy{})
	m := b.hear(channeltest.Said{Text: "hi", InGroup: true, Mention: true})
	if err := b.reply(m, channel.Outgoing{Text: "*?*", Plain: true, Buttons: slices.Repeat([]channel.Button{{Label: "Yes", Data: "y"}}, 25)}); err != nil {
		t.Fatal(err)
	}
	b.Press(b.Person(2), b.Seen("")[0], "Yes")
	got, err := b.receive(reconnect)
	if err != nil || got[0].Press.Data != "y" || got[0].Sender != b.Person(2) || got[0].Chat != m.Chat || !b.Acknowledged() {
		t.Fatalf("got %+v, %v", got, err)
	}
	if err := b.reply(got[0], channel.Outgoing{File: &channel.File{Name: "a.txt", Data: []byte("a")}}); err != nil || b.Seen("")[1].File.Name != "a.txt" {
		t.Errorf("got %v, and %+v", err, b.Seen(""))
	}
}

func TestEventsAreReadAsWords(t *testing.T) {
	var e event
	err := json.Unmarshal([]byte(`{"id":"m","group_openid":"G","author":{"member_openid":"M"},"mentions":[{"id":"B","is_you":true}],
		"content":"<@B> so <faceType=1,faceId=\"13\",ext=\"eyJ0ZXh0IjoiZ3JpbiJ9\">","attachments":[{"content_type":"voice","url":"//a.example/v","asr_refer_text":"said"}],
		"message_type":103,"msg_elements":[{"content":"old"}],"message_scene":{"ext":["msg_idx=2","ref_msg_idx=1"]}}`), &e)
	want := []channel.Message{{
		ID: "m", Chat: channel.Chat{ID: "G", Group: true}, Sender: "M", Addressed: true, Text: "so [grin]", Token: "msg_id=m",
		Media: []channel.Media{{Ref: "https://a.example/v", Voice: true, Transcript: "said"}}, Quote: &channel.Quote{ID: "1", Text: "old"},
	}}
	if diff := cmp.Diff(want, e.messages(link.Event{Type: "GROUP_MESSAGE_CREATE"})); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestFakeRefusesBreaches(t *testing.T) {
	b := newBench(t, fakeqq.Policy{Proactive: true})
	user := pathOf(channel.Chat{ID: b.Person(1)})
	for i, body := range []object{
		{"msg_type": 0, "content": ""},
		{"msg_type": 0, "content": strings.Repeat("a", 5001)},
		{"msg_type": 0, "content": "<@1>"},
		{"msg_type": 0, "content": "a", "keyboard": object{}},
		{"msg_type": 0, "content": "a", "msg_id": "forged"},
		{"msg_type": 2, "content": "a"},
		{"msg_type": 7, "content": " ", "media": object{"file_info": "forged"}},
	} {
		if _, refused := errors.AsType[*refusal](b.bot.call(t.Context(), http.MethodPost, user+"/messages", body, nil)); !refused || len(b.Refusals()) != i+1 {
			t.Errorf("%.80v was taken", body)
		}
	}
}
