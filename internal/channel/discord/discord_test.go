package discord

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"keel/internal/channel"
	"keel/internal/channel/channeltest"
	"keel/internal/channel/discord/fakediscord"
	"keel/internal/config"
)

func connect(t *testing.T) (*fakediscord.Server, *adapter) {
	t.Helper()
	fake := fakediscord.Start()
	t.Cleanup(fake.Close)
	base := fake.Settings()["base_url"].(string)
	a := Platform().Open(config.Channel{Token: fake.Settings()["token"].(string), BaseURL: base, ExtraURL: base})
	if _, err := a.Connect(t.Context()); err != nil {
		t.Fatal(err)
	}
	return fake, a.(*adapter)
}

var errEnough = errors.New("enough")

// receive reconnects, as the core does, until it has stored n messages.
func receive(t *testing.T, a *adapter, cursor *string, n int) (got []channel.Message) {
	t.Helper()
	for len(got) < n {
		if err := a.Receive(t.Context(), *cursor, func(messages []channel.Message, next string) error {
			if got = append(got, messages...); next != "" {
				*cursor = next
			}
			if len(got) >= n {
				return errEnough
			}
			return nil
		}); err != nil && !errors.Is(err, errEnough) {
			t.Fatal(err)
		}
	}
	return got
}

func TestAResumeReplaysWhatWasNotStored(t *testing.T) {
	fake, a := connect(t)
	var cursor string
	fake.Say(channeltest.Said{From: fake.Person(1), Text: "one"})
	receive(t, a, &cursor, 1)
	fake.Say(channeltest.Said{From: fake.Person(2), Text: "two"})
	unstored := cursor
	receive(t, a, &unstored, 1)
	if got := receive(t, a, &cursor, 1); got[0].Text != "two" || len(fake.Refusals()) > 0 {
		t.Errorf("got %+v and %q", got, fake.Refusals())
	}
}

func TestAfterALongAbsenceKnownChatsAreReadFromTheirHistory(t *testing.T) {
	fake, a := connect(t)
	var cursor string
	said := channeltest.Said{From: fake.Person(1), InGroup: true, Mention: true, Text: "one"}
	fake.Say(said)
	receive(t, a, &cursor, 1)
	fake.ExpireSession()
	for _, said.Text = range []string{"two", "three"} {
		fake.Say(said)
	}
	if got := receive(t, a, &cursor, 2); len(got) != 2 || got[0].Text != "two" || got[1].Text != "three" || !got[0].Chat.Group || !got[0].Addressed {
		t.Errorf("got %+v", got)
	}
}

func TestTextStaysTextAndARepeatIsDropped(t *testing.T) {
	fake, a := connect(t)
	out := channel.Outgoing{Chat: channel.Chat{ID: fakediscord.Group, Group: true}, Key: "k", Text: "__a__ <@1> ||b|| https://example.com/a_b\n\n````\n```\n````"}
	if got, want := render(out.Text), "**a** \\<@1> \\|\\|b\\|\\| https://example.com/a_b\n\n```\n`\u200b`\u200b`\n```"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	first, err := a.Send(t.Context(), out)
	if again, _ := a.Send(t.Context(), out); err != nil || again != first || len(fake.Seen("")) != 1 {
		t.Errorf("got %v, and the group sees %v", err, fake.Seen(""))
	}
}

func TestOnlyDiscordsHostIsDownloadedFrom(t *testing.T) {
	fake, a := connect(t)
	other, _ := connect(t)
	other.Say(channeltest.Said{From: fake.Person(1), Files: []channeltest.File{{Name: "a"}}})
	if _, err := a.Download(t.Context(), channel.Media{Ref: other.Settings()["base_url"].(string) + "/attachments/0?hm=signed"}); channel.CauseOf(err) != channel.Refused {
		t.Errorf("got %v", err)
	}
}

func TestTheFakeRefusesBreaches(t *testing.T) {
	fake, a := connect(t)
	const route = "POST /channels/" + fakediscord.Group + "/messages"
	for _, request := range []object{
		compose(channel.Outgoing{Text: strings.Repeat("a", 2001)}),
		compose(channel.Outgoing{}),
		compose(channel.Outgoing{Text: "a", Buttons: slices.Repeat([]channel.Button{{Label: "b", Data: "same"}}, 2)}),
		{"content": "@everyone"},
	} {
		if err := a.call(t.Context(), route, request, nil); channel.CauseOf(err) != channel.Refused {
			t.Errorf("%.100v: got %v", request, err)
		}
	}
	a.me.Load().intents |= intentContent
	if err := a.Receive(t.Context(), "", nil); channel.CauseOf(err) != channel.Expired || len(fake.Refusals()) != 5 {
		t.Errorf("got %v and %q", err, fake.Refusals())
	}
}
