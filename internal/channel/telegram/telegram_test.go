package telegram

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"keel/internal/channel"
	"keel/internal/channel/channeltest"
	"keel/internal/channel/telegram/faketelegram"
	"keel/internal/config"
)

func connect(t *testing.T) (*faketelegram.Server, *adapter) {
	t.Helper()
	fake := faketelegram.Start()
	t.Cleanup(fake.Close)
	settings := fake.Settings()
	a := Platform().Open(config.Channel{Token: settings["token"].(string), BaseURL: settings["base_url"].(string)})
	if _, err := a.Connect(t.Context()); err != nil {
		t.Fatal(err)
	}
	return fake, a.(*adapter)
}

var errEnough = errors.New("enough")

// first returns what one poll brings, and fails to store it.
func first(t *testing.T, a *adapter, cursor string) (got []channel.Message, next string) {
	t.Helper()
	if err := a.Receive(t.Context(), cursor, func(m []channel.Message, c string) error { got, next = m, c; return errEnough }); !errors.Is(err, errEnough) {
		t.Fatal(err)
	}
	return got, next
}

func TestOnlyTheCursorConfirmsAndAWebhookLosesNothing(t *testing.T) {
	fake, a := connect(t)
	fake.Say(channeltest.Said{From: fake.Person(1), Text: "hello"})
	fake.SetWebhook()
	first(t, a, "")
	again, cursor := first(t, a, "")
	after, spent := first(t, a, cursor)
	if len(again) != 1 || len(after) != 0 || spent != "0" {
		t.Errorf("got %v, and then %v with the cursor %q", again, after, spent)
	}
}

func TestAnotherPollerIsNamed(t *testing.T) {
	_, a := connect(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error, 2)
	for range 2 {
		go func() { ended <- a.Receive(ctx, "", func([]channel.Message, string) error { return nil }) }()
	}
	if err := <-ended; !says(err, "another program") || channel.CauseOf(err) != channel.Passing {
		t.Errorf("got %v", err)
	}
}

func TestMessagesInGroupsAreRead(t *testing.T) {
	fake, a := connect(t)
	marks := func(kind string, offset, length int) []object {
		return []object{{"type": kind, "offset": offset, "length": length, "url": "https://example.com"}}
	}
	group, me := channel.Chat{ID: "-1", Group: true}, "@"+faketelegram.Username
	for _, test := range []struct {
		fields object
		want   *channel.Message
	}{
		{object{"text": "😀" + me + " hi", "entities": marks("mention", 2, len(me))}, &channel.Message{Text: "😀 hi", Addressed: true}},
		{object{"text": "/new" + me + " x", "entities": marks("bot_command", 0, 4+len(me))}, &channel.Message{Text: "/new x", Addressed: true}},
		{object{"text": "/new@other_bot", "entities": marks("bot_command", 0, 14)}, nil},
		{object{"text": "see it", "entities": marks("text_link", 4, 2), "message_thread_id": 9}, &channel.Message{Text: "see it (https://example.com)"}},
		{
			object{"text": "a", "message_thread_id": 4, "is_topic_message": true, "reply_to_message": object{"forum_topic_created": object{}}},
			&channel.Message{Text: "a", Chat: channel.Chat{Topic: "4"}},
		},
		{
			object{"text": "a", "quote": object{"text": "part"}, "reply_to_message": object{"message_id": 2, "from": object{"id": a.me.Load().ID}, "text": "a part"}},
			&channel.Message{Text: "a", Addressed: true, Quote: &channel.Quote{ID: "2", Text: "part"}},
		},
		{object{"voice": object{"file_id": "v"}}, &channel.Message{Media: []channel.Media{{Ref: "v", Voice: true}}}},
		{object{"sticker": object{}}, &channel.Message{Unknown: "sticker"}},
		{object{"new_chat_members": []object{}}, nil},
	} {
		// Each is from an anonymous administrator, for whom nobody can vouch.
		test.fields["message_id"], test.fields["chat"] = 3, object{"id": -1, "type": "supergroup"}
		test.fields["from"], test.fields["sender_chat"] = object{"id": 1087968824, "is_bot": true}, object{}
		fake.Offer("message", test.fields)
		got, cursor := first(t, a, "")
		first(t, a, cursor)
		var want []channel.Message
		if m := test.want; m != nil {
			m.ID, m.Chat.ID, m.Chat.Group = "3", group.ID, true
			want = append(want, *m)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%v:\n%s", test.fields, diff)
		}
	}
}

func TestASendToAGroupCallsNobodyAndFollowsItsMove(t *testing.T) {
	fake, a := connect(t)
	out := channel.Outgoing{Chat: channel.Chat{ID: decimal(faketelegram.Group), Topic: "4", Group: true}, Text: "@someone **<a@b.c>** `@code`", ReplyTo: "99"}
	id, err := a.Send(t.Context(), out)
	if err := errors.Join(err, a.Edit(t.Context(), id, out)); err != nil {
		t.Fatal(err)
	}
	if seen := fake.Seen("")[0]; seen.Text != "@\u2060someone <a@b.c> @code" || seen.Bold[0] != "<a@b.c>" {
		t.Errorf("the group sees %+v", seen)
	}
	fake.Migrate(-7)
	_, err = a.Send(t.Context(), out)
	if moved, _ := errors.AsType[*channel.Error](err); moved == nil || moved.MovedTo != "-7" {
		t.Errorf("got %v", err)
	}
}

func TestRefusedMarkupIsSentPlain(t *testing.T) {
	fake, a := connect(t)
	const text = "**a\x01**"
	if _, err := a.Send(t.Context(), channel.Outgoing{Chat: channel.Chat{ID: fake.Person(1)}, Text: text}); err != nil || fake.Seen(fake.Person(1))[0].Text != text {
		t.Errorf("got %v and %v", err, fake.Seen(fake.Person(1)))
	}
}

func TestTheFakeRefusesBreaches(t *testing.T) {
	fake, a := connect(t)
	for want, request := range map[string]object{
		"too long":            {"text": strings.Repeat("😀", 2049)},
		"empty":               {"text": " "},
		"parse entities":      {"text": "<b><a@b.c></b>", "parse_mode": "HTML"},
		"thread not found":    {"text": "a", "message_thread_id": 1},
		"replied not found":   {"text": "a", "reply_parameters": object{"message_id": 99}},
		"button_data_invalid": {"text": "a", "reply_markup": object{"inline_keyboard": [][]object{{{"text": "a"}}}}},
	} {
		request["chat_id"] = faketelegram.Group
		if err := a.call(t.Context(), "sendMessage", request, nil); !says(err, want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	for range 20 {
		if err := a.call(t.Context(), "sendMessage", object{"chat_id": fake.Person(1), "text": "a"}, nil); says(err, "retry after") {
			return
		}
	}
	t.Error("a flood was taken")
}
