//go:build linux

// Package week uses the built binary as one person would, with every feature in
// one data directory. Other packages try each feature; this one tries where they meet.
package week

import (
	"flag"
	"slices"
	"strings"
	"sync"
	"testing"

	"keel/e2e/harness"
	"keel/internal/channel/channeltest"
	"keel/internal/channel/telegram/faketelegram"
	"keel/internal/fakemodel"
	"keel/internal/overview"
)

func TestMain(m *testing.M) {
	// A week is spent waiting, since Telegram takes one message a second.
	if err := flag.Set("test.parallel", "8"); err != nil {
		panic(err)
	}
	harness.Main(m)
}

type object = harness.Object

var call = fakemodel.Call

// A life is one person's Keel, and their phone.
type life struct {
	*testing.T
	*harness.Keel
	server *harness.Server
	phone  channeltest.Fake
	// scripts has the calls with which the model answers a message that holds some words.
	scripts sync.Map
}

// begin returns an empty data directory, with a model and a bot that it has yet to be told of.
func begin(t *testing.T, service fakemodel.Config) *life {
	t.Parallel()
	l := &life{T: t, Keel: harness.Bare(t), phone: faketelegram.Start()}
	service.Script = l.reply
	l.Model = harness.Fake(t, service)
	t.Cleanup(func() {
		l.phone.Close()
		l.equal("what Telegram refused", strings.Join(l.phone.Refusals(), "\n"), "")
	})
	return l
}

// on has the model answer some words with calls, and then with the last one's result. It returns the words.
func (l *life) on(words string, calls ...fakemodel.Reply) string {
	l.scripts.Store(words, calls)
	return words
}

func (l *life) reply(r *fakemodel.Request) fakemodel.Reply {
	said, _, _ := strings.Cut(r.LastUser(), "\n")
	if strings.Contains(r.System, "JSON") && len(r.Tools) == 0 { // Reflection.
		return fakemodel.Say("[]")
	}
	for words, script := range l.scripts.Range {
		switch calls := script.([]fakemodel.Reply); {
		case len(r.Tools) == 0 || r.NoCalls || !strings.Contains(r.LastUser(), words.(string)):
		case r.Step() < len(calls):
			return calls[r.Step()]
		default:
			return fakemodel.Say("**Done:** " + r.Results()[0].Text)
		}
	}
	return fakemodel.Say("**re:** " + said)
}

// heard returns the requests whose latest message holds some words.
func (l *life) heard(words string) []*fakemodel.Request {
	return slices.DeleteFunc(l.Model.Requests(), func(r *fakemodel.Request) bool { return !strings.Contains(r.LastUser(), words) })
}

// keel runs a command that must succeed, and returns its output.
func (l *life) keel(args ...string) string {
	l.Helper()
	return l.piping("", args...)
}

func (l *life) piping(input string, args ...string) string {
	l.Helper()
	cmd := l.Command(args...)
	cmd.Stdin = strings.NewReader(input)
	exit := harness.Start(l.T, cmd)()
	if exit.Code != 0 {
		l.Fatalf("keel %q: %+v", args, exit)
	}
	return strings.TrimSpace(exit.Stdout)
}

// connect adds the bot, and pairs its owner.
func (l *life) connect() {
	l.Helper()
	bot := l.phone.Settings()
	l.piping(bot["token"].(string), "channel", "add", "telegram", "--base-url", bot["base_url"].(string))
	l.text("/start")
	code := l.needs("a pairing", func(n overview.Needs) int { return n.Pairings.Count }).Pairings.Items[0].Code
	l.sees(code)
	l.keel("channel", "pair", code)
}

func (l *life) text(words string) {
	l.phone.Say(channeltest.Said{From: l.phone.Person(1), Text: words})
}

// sees returns the first message on the phone that holds a text, or a file of that name.
func (l *life) sees(text string) (found channeltest.Seen) {
	l.Helper()
	harness.Eventually(l.T, "the phone shows "+text, func() bool {
		return slices.ContainsFunc(l.phone.Seen(l.phone.Person(1)), func(s channeltest.Seen) bool {
			found = s
			return strings.Contains(s.Text, text) && !strings.HasSuffix(s.Text, "…") || s.File != nil && s.File.Name == text
		})
	})
	return found
}

func (l *life) home() overview.Home {
	return harness.Call[overview.Home](l.server, "GET /api/home", nil)
}

// needs returns what Home asks for, once that has one of a kind.
func (l *life) needs(what string, count func(overview.Needs) int) (needs overview.Needs) {
	l.Helper()
	harness.Eventually(l.T, "Home has "+what, func() bool { needs = l.home().Needs; return count(needs) == 1 })
	return needs
}

func (l *life) approval() overview.Asking {
	l.Helper()
	return l.needs("an approval", func(n overview.Needs) int { return n.Approvals.Count }).Approvals.Items[0]
}

func (l *life) holds(got string, wanted ...string) {
	l.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			l.Errorf("%q is not in:\n%.1500s", want, got)
		}
	}
}

func (l *life) equal(what string, got, want any) {
	l.Helper()
	if got != want {
		l.Errorf("%s: got %v, want %v", what, got, want)
	}
}
