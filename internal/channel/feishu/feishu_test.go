package feishu

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"keel/internal/channel"
	"keel/internal/channel/channeltest"
	"keel/internal/channel/channeltest/push"
	"keel/internal/channel/feishu/fakefeishu"
	"keel/internal/config"
)

var _ channeltest.Fake = (*fakefeishu.Server)(nil)

const person = "ou_1"

var private = channel.Chat{ID: "oc_" + person}

// start fails the test unless the fake saw so many breaches.
func start(t *testing.T, breaches int) (*fakefeishu.Server, *adapter) {
	fake := fakefeishu.Start()
	t.Cleanup(func() {
		if fake.Close(); len(fake.Refusals()) != breaches {
			t.Errorf("the fake refused %q, want %d", fake.Refusals(), breaches)
		}
	})
	keys := fake.Settings()
	return fake, Lark().Open(config.Channel{AppID: keys["app_id"].(string), AppSecret: keys["app_secret"].(string), BaseURL: fake.URL, Timeout: 1}).(*adapter)
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func send(t *testing.T, a *adapter, out channel.Outgoing) string {
	t.Helper()
	id, err := a.Send(t.Context(), out)
	if err != nil {
		t.Fatal(err)
	}
	return id
}

func TestPostKeepsEveryImageAndFile(t *testing.T) {
	fake, a := start(t, 0)
	files := []channeltest.File{{Data: []byte("one"), Image: true}, {Data: []byte("two"), Image: true}, {Name: "clip.mp4", Data: []byte("three")}}
	fake.Say(channeltest.Said{From: person, InGroup: true, Mention: true, Text: " look", Files: files})
	m := <-push.Receive(t, a)
	equal(t, []any{m.Text, m.Addressed, m.Chat.Group, len(m.Media)}, []any{"look", true, true, 3})
	for i, media := range m.Media {
		body, err := a.Download(t.Context(), media)
		if err != nil {
			t.Fatal(err)
		}
		data, _ := io.ReadAll(body)
		equal(t, data, files[i].Data)
	}
}

func TestContentBecomesWords(t *testing.T) {
	for _, c := range []struct{ kind, content, text, unknown string }{
		{"text", `{"text":"@_user_1 ask @_user_10"}`, "ask @Ops", ""},
		{"post", `{"zh_cn":{"title":"T","content":[[{"tag":"a","text":"x","href":"https://example.com"}],[{"tag":"code_block","language":"GO","text":"f()"}]]}}`, "T\n[x](https://example.com)\n```go\nf()\n```", ""},
		{"post", `{"content":[[{"tag":"text","text":"old"}]],"content_v2":[[{"tag":"md","text":"<at user_id=\"@_user_1\">Keel</at> new![](img_1)"}]]}`, "new", ""},
		{"location", `{"text":"raw"}`, "", "location"},
	} {
		r := reader{names: map[string]string{"@_user_1": "", "@_user_10": "@Ops"}}
		text, media, unknown := r.read(c.kind, c.content)
		equal(t, []any{text, unknown, len(media)}, []any{c.text, c.unknown, strings.Count(c.content, "img_")})
	}
}

func TestWhatWasNotStoredIsNotAcknowledged(t *testing.T) {
	fake, a := start(t, 0)
	id := fake.Say(channeltest.Said{From: person, Text: "hello"})
	full := errors.New("the disk is full")
	err := a.Receive(t.Context(), "", func(messages []channel.Message, _ string) error {
		if len(messages) > 0 {
			return full
		}
		return nil
	})
	equal(t, errors.Is(err, full), true)
	taken := push.Receive(t, a)
	equal(t, (<-taken).ID, id)
	for fake.Unacknowledged() > 0 {
		time.Sleep(time.Millisecond)
	}
	fake.Hang()
	_, open := <-taken
	equal(t, open, false)
}

func TestThreadKeepsItsCardAndThePress(t *testing.T) {
	fake, a := start(t, 0)
	taken := push.Receive(t, a)
	root := fake.SayWith(channeltest.Said{From: person, InGroup: true, Mention: true, Text: "go"}, map[string]any{"thread_id": "omt_1"})
	chat := (<-taken).Chat
	id := send(t, a, channel.Outgoing{Chat: chat, Text: "Run?", Buttons: []channel.Button{{Label: "Yes", Data: "P1 1"}}})
	equal(t, fake.Find(id).Thread, root)
	fake.Press(person, fake.Seen("")[0], "Yes")
	press := <-taken
	equal(t, []any{press.Chat, *press.Press}, []any{chat, channel.Press{Data: "P1 1", Message: id}})
	equal(t, a.Edit(t.Context(), id, channel.Outgoing{Chat: chat, Text: "Allowed", Plain: true}), nil)
	equal(t, []any{fake.Seen("")[0].Text, len(fake.Seen("")[0].Buttons)}, []any{"Allowed", 0})
}

func TestReplyToTheBotIsAddressedAndCanBeQuoted(t *testing.T) {
	fake, a := start(t, 0)
	taken := push.Receive(t, a)
	asked := fake.Say(channeltest.Said{From: person, InGroup: true, Text: "gone"})
	m := <-taken
	fake.Recall(asked)
	id := send(t, a, channel.Outgoing{Chat: m.Chat, Text: "Noon.", ReplyTo: asked})
	fake.Say(channeltest.Said{From: person, InGroup: true, Text: "Sure?", Quote: id})
	reply := <-taken
	quote, err := a.Quoted(t.Context(), m.Chat, reply.Quote.ID)
	equal(t, []any{m.Addressed, reply.Addressed, quote.Text, err}, []any{false, true, "Noon.", nil})
}

func TestTextMentionsNobody(t *testing.T) {
	fake, a := start(t, 0)
	for i, draft := range []bool{false, true} {
		send(t, a, channel.Outgoing{Chat: private, Draft: draft, Text: "**<a@b.c>** <at id=all></at> a_b\\*\n\n```go\nif a<b && *p {}\n```"})
		seen := fake.Seen(person)[i]
		equal(t, []any{seen.Text, seen.Bold, seen.Code}, []any{"<a@b.c> <at id=all></at> a_b*\n\nif a<b && *p {}", []string{"<a@b.c>"}, []string{"if a<b && *p {}"}})
	}
}

func TestFailuresHaveTheirCauses(t *testing.T) {
	fake, a := start(t, 0)
	out := channel.Outgoing{Chat: private, Text: "once", Key: "k"}
	fake.Fail(1, channeltest.Lost)
	_, lost := a.Send(t.Context(), out)
	fake.EndToken()
	equal(t, []any{send(t, a, out), len(fake.Seen(person))}, []any{fake.Seen(person)[0].ID, 1})
	causes := []channel.Cause{channel.CauseOf(lost)}
	for _, how := range []channeltest.Failure{channeltest.Blocked, channeltest.Limited} {
		fake.Fail(1, how)
		_, err := a.Send(t.Context(), out)
		causes = append(causes, channel.CauseOf(err))
	}
	fake.Rotate(true)
	_, err := a.Send(t.Context(), out)
	equal(t, append(causes, channel.CauseOf(err)), []channel.Cause{channel.Unknown, channel.Refused, channel.Passing, channel.Expired})
}

func TestFilesAndTyping(t *testing.T) {
	fake, a := start(t, 0)
	to := channel.Outgoing{Chat: private, ReplyTo: fake.Say(channeltest.Said{From: person, Text: "draw"})}
	equal(t, []any{a.Typing(t.Context(), to, true), fake.Reactions()}, []any{nil, 1})
	equal(t, []any{a.Typing(t.Context(), to, false), fake.Reactions()}, []any{nil, 0})
	for i, file := range []channel.File{{Name: "a.gif", Type: "image/gif", Data: []byte("GIF89a")}, {Name: "报告.txt", Data: []byte("x")}} {
		send(t, a, channel.Outgoing{Chat: private, File: &file})
		equal(t, []any{fake.Seen(person)[i].File.Data, fake.Seen(person)[i].File.Image}, []any{file.Data, i == 0})
	}
}

func TestFakeRefusesBreaches(t *testing.T) {
	post := func(text string) string {
		return encode(object{"zh_cn": object{"content": [][]object{{{"tag": "md", "text": text}}}}})
	}
	breaches := []object{
		{"msg_type": "post", "content": object{}},
		{"msg_type": "post", "content": `{"post":` + post("a") + `}`},
		{"msg_type": "post", "content": post("a"), "uuid": strings.Repeat("u", 51)},
		{"msg_type": "post", "content": post(strings.Repeat("a", 31<<10))},
		{"msg_type": "post", "content": post(`<at user_id="all"></at>`)},
		{"msg_type": "image", "content": `{"image_key":"none"}`},
		{"msg_type": "interactive", "content": `{"schema":"2.0","config":{"update_multi":false}}`},
		{"msg_type": "interactive", "content": `{"schema":"2.0","config":{"update_multi":true},"body":{"elements":[{"tag":"action"}]}}`},
	}
	_, a := start(t, len(breaches)+1)
	for _, body := range breaches {
		_, err := a.post(t.Context(), channel.Outgoing{Chat: private}, body)
		equal(t, channel.CauseOf(err), channel.Refused)
	}
	_, err := a.call(t.Context(), http.MethodPatch, messagePath(send(t, a, channel.Outgoing{Chat: private, Text: "a post"})), object{"content": "{}"})
	equal(t, channel.CauseOf(err), channel.Refused)
}
