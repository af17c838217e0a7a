package wechat

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"keel/internal/channel"
	"keel/internal/channel/channeltest"
	"keel/internal/channel/wechat/fakewechat"
	"keel/internal/config"
)

type rig struct {
	*testing.T
	*fakewechat.Server
	bot    *adapter
	cursor string
	sends  int
}

var _ channeltest.Fake = (*fakewechat.Server)(nil)

// start fails the test if the fake has refused another number of things by its end.
func start(t *testing.T, breaches int) *rig {
	t.Parallel()
	r := &rig{T: t, Server: fakewechat.Start()}
	r.Set(fakewechat.Quirks{Unhurried: true})
	r.reopen()
	t.Cleanup(func() {
		if r.Close(); len(r.Refusals()) != breaches {
			t.Errorf("refused %q, want %d refusals", r.Refusals(), breaches)
		}
	})
	return r
}

func (r *rig) reopen() {
	s := r.Settings()
	r.bot = open(config.Channel{Token: s["token"].(string), AppID: s["app_id"].(string), BaseURL: s["base_url"].(string), ExtraURL: s["extra_url"].(string)})
}

// hear has somebody speak, and returns all that the adapter then hands over.
func (r *rig) hear(said channeltest.Said) (got []channel.Message) {
	said.From = r.Person(1)
	r.Say(said)
	enough := errors.New("enough")
	err := r.bot.Receive(r.Context(), r.cursor, func(messages []channel.Message, cursor string) error {
		if got, r.cursor = messages, cursor; len(messages) > 0 {
			return enough
		}
		return nil
	})
	if !errors.Is(err, enough) {
		r.Fatal(err)
	}
	return got
}

func (r *rig) answer(m channel.Message, out channel.Outgoing) (string, error) {
	r.sends++
	out.Chat, out.Token, out.Key = m.Chat, m.Token, fmt.Sprint(r.sends)
	return r.bot.Send(r.Context(), out)
}

func TestCursorResumesAndEndsWithItsLogin(t *testing.T) {
	r := start(t, 0)
	r.hear(channeltest.Said{Text: "one"})
	if got := r.hear(channeltest.Said{Text: "two"}); len(got) != 1 || got[0].Text != "two" || got[0].ID != "7400000000000000002" {
		t.Errorf("got %+v", got)
	}
	r.Rotate(true)
	if err := r.bot.Receive(t.Context(), r.cursor, nil); channel.CauseOf(err) != channel.Expired {
		t.Errorf("an ended login gave %v", err)
	}
	r.reopen()
	if got := r.hear(channeltest.Said{Text: "three"}); got[len(got)-1].Text != "three" {
		t.Errorf("got %+v", got)
	}
}

func TestMediaIsDecryptedWithEachFormOfKey(t *testing.T) {
	r := start(t, 0)
	r.Set(fakewechat.Quirks{Transcript: "spoken"})
	files := []channeltest.File{{Image: true, Data: []byte("15 bytes of it.")}, {Image: true, Data: []byte("16 bytes of it..")}, {Name: "a.txt", Data: []byte{}}, {Voice: true, Data: []byte("silk")}}
	media := r.hear(channeltest.Said{Files: files})[0].Media
	for i, file := range files {
		body, err := r.bot.Download(t.Context(), media[i])
		if err != nil {
			t.Fatal(err)
		}
		if data, _ := io.ReadAll(body); !bytes.Equal(data, file.Data) || media[i].Name != file.Name {
			t.Errorf("%+v holds %q", media[i], data)
		}
	}
	if !media[3].Voice || media[3].Transcript != "spoken" {
		t.Errorf("speech came as %+v", media[3])
	}
	media[0].Ref = strings.Replace(media[0].Ref, "key=", "key=0", 1)
	if _, err := r.bot.Download(t.Context(), media[0]); err == nil {
		t.Error("a bad key decrypted")
	}
}

func TestFilesGoEncrypted(t *testing.T) {
	r := start(t, 0)
	m := r.hear(channeltest.Said{Text: "hi"})[0]
	for i, mediaType := range []string{"image/png", "video/mp4", "audio/mpeg"} {
		data := bytes.Repeat([]byte("x"), 15+i)
		if _, err := r.answer(m, channel.Outgoing{File: &channel.File{Name: "a", Type: mediaType, Data: data}}); err != nil {
			t.Fatal(err)
		}
		if got := r.Seen(m.Sender)[i].File; !bytes.Equal(got.Data, data) || got.Image != (i == 0) {
			t.Errorf("%s came as %+v", mediaType, got)
		}
	}
	r.Set(fakewechat.Quirks{Forgetful: true})
	if _, err := r.answer(m, channel.Outgoing{File: &channel.File{Name: "a"}}); channel.CauseOf(err) != channel.Passing {
		t.Errorf("a lost upload gave %v", err)
	}
}

func TestQuotesOfEachShape(t *testing.T) {
	r := start(t, 0)
	id := r.hear(channeltest.Said{Text: "old"})[0].ID
	for shape, want := range map[string]*channel.Quote{"full": {Text: "old"}, "stub": {ID: id}, "": {ID: id}} {
		r.Set(fakewechat.Quirks{Quotes: shape})
		if diff := cmp.Diff(want, r.hear(channeltest.Said{Text: "new", Quote: id})[0].Quote); diff != "" {
			t.Errorf("%q: %s", shape, diff)
		}
	}
}

func TestSendsBeyondTheAllowanceOrTheWindowAreHeld(t *testing.T) {
	r := start(t, 1)
	m := r.hear(channeltest.Said{Text: "hi"})[0]
	for range r.bot.Limits(m.Chat).Allowance {
		_, err := r.answer(m, channel.Outgoing{Text: "**a**", Plain: true})
		if err = errors.Join(err, r.bot.Typing(t.Context(), channel.Outgoing{Chat: m.Chat, Token: m.Token}, true)); err != nil {
			t.Fatal(err)
		}
	}
	if seen := r.Seen(m.Sender); seen[0].Text != "**a**" || r.Typed() != len(seen) {
		t.Errorf("saw %+v, and %d signals", seen, r.Typed())
	}
	_, spent := r.answer(m, channel.Outgoing{Text: "more"})
	m = r.hear(channeltest.Said{Text: "again"})[0]
	r.CloseWindow(m.Sender)
	if _, late := r.answer(m, channel.Outgoing{Text: "late"}); channel.CauseOf(spent) != channel.Held || channel.CauseOf(late) != channel.Held {
		t.Errorf("got %v and %v", spent, late)
	}
}

func TestSendWithoutAnIDIsUnconfirmed(t *testing.T) {
	r := start(t, 0)
	m := r.hear(channeltest.Said{Text: "hi"})[0]
	for _, quirks := range []fakewechat.Quirks{{Silent: true}, {Terse: true}} {
		r.Set(quirks)
		if id, err := r.answer(m, channel.Outgoing{Text: "a"}); id != "" || err != nil {
			t.Errorf("%+v gave %q, %v", quirks, id, err)
		}
	}
}

func TestFakeRefusesBreaches(t *testing.T) {
	r := start(t, 7)
	r.Set(fakewechat.Quirks{})
	m := r.hear(channeltest.Said{Text: "hi"})[0]
	for _, text := range []string{"", strings.Repeat("字", 5462), "one", "two", "a burst"} {
		_, _ = r.answer(m, channel.Outgoing{Text: text})
	}
	_, _ = r.answer(channel.Message{Chat: m.Chat}, channel.Outgoing{Text: "no token"})
	_ = r.bot.call(t.Context(), "getupdates", object{"get_updates_buf": "forged"}, nil)
	_ = r.bot.call(t.Context(), "sendtyping", object{"ilink_user_id": m.Sender, "typing_ticket": "forged", "status": 1}, nil)
	_ = do(t.Context(), newRequest(r.bot.base, "getupdates", nil), nil)
}

// A person does the next thing of a script at each code, and tries digits in order.
type person struct {
	atCode []func()
	digits []string
	log    []string
}

func (p *person) Show(string) {
	p.log = append(p.log, "code")
	p.atCode[0]()
	p.atCode = p.atCode[1:]
}

func (p *person) Scanned() { p.log = append(p.log, "scanned") }

func (p *person) Digits(_ context.Context, again bool) (digits string, _ error) {
	p.log = append(p.log, fmt.Sprint("digits ", again))
	digits, p.digits = p.digits[0], p.digits[1:]
	return digits, nil
}

func TestLoginFollowsEveryStatus(t *testing.T) {
	r := start(t, 0)
	r.Rotate(true)
	scan := func() { r.Scan(fakewechat.Phone{Person: r.Person(1), Digits: "42", Moved: true}); r.Confirm() }
	p := &person{atCode: []func(){r.ExpireCode, scan, scan}, digits: []string{"1", "2", "3", "42"}}
	got, err := login(t.Context(), r.bot.settings, p)
	if want := "code,code,scanned,digits false,digits true,digits true,code,scanned,digits false,scanned"; err != nil || strings.Join(p.log, ",") != want {
		t.Fatalf("%q, %v", p.log, err)
	}
	if _, err := open(got).Connect(t.Context()); err != nil || got.Owner != r.Person(1) || got.BaseURL == r.bot.base {
		t.Fatalf("%+v, %v", got, err)
	}
	if again, err := login(t.Context(), got, &person{atCode: []func(){scan}}); err != nil || again.Token != got.Token {
		t.Errorf("a bot that is bound got %+v, %v", again, err)
	}
}
