//go:build linux

package e2e

import (
	"bytes"
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/transcript"
)

var longTurns = flag.Int("turns", 160, "how many turns each protocol's long session has")

func isSummary(r *fakemodel.Request) bool { return strings.HasPrefix(r.System, "Summarise") }

// summarising is a script that also writes summaries.
func summarising(script fakemodel.Script) fakemodel.Script {
	return func(r *fakemodel.Request) fakemodel.Reply {
		if isSummary(r) {
			return say("Task: go on. 任务：继续。")
		}
		return script(r)
	}
}

func agreeing(*fakemodel.Request) fakemodel.Reply { return say("ok") }

// windowed serves a model that has a window, and that Keel is told has one.
func windowed(t *testing.T, window int, more string, script fakemodel.Script) (*harness.Keel, *harness.Server, string) {
	t.Helper()
	k := harness.Bare(t)
	k.Model = harness.Fake(t, fakemodel.Config{Window: window, Script: script})
	k.WriteConfig(fmt.Sprintf("model = \"fake/m\"\ntitles = false\n%s\n%scontext_window = %d\n", more, harness.Provider("fake", k.Model), window))
	s := k.Serve()
	return k, s, s.Session()
}

func count[T any](all []T, counts func(T) bool) int {
	return len(slices.DeleteFunc(slices.Clone(all), func(each T) bool { return !counts(each) }))
}

func notes(s *harness.Server, session string) (all string) {
	for _, turn := range s.Turns(session) {
		all += strings.Join(texts(turn, transcript.StepNote), "\n")
	}
	return all
}

const primer = `[primer]
sections = [{ name = "tone", order = 10, text = "Be brief, PRIMED." }]
history = [{ user = "Who are you, PRIMED?", assistant = "Your assistant." }]
`

func longReply(r *fakemodel.Request) fakemodel.Reply {
	reply := fakemodel.Reply{Reasoning: "Let me think. 让我想想。"}
	switch text := r.LastUser(); {
	case r.Step() == 0 && strings.Contains(text, "HUGE"):
		return reply.Call("bash", object{"command": "yes '汉字 and words' | head -c 10000000"})
	case r.Step() == 0 && strings.Contains(text, "FILES"):
		return reply.Call("read", object{"path": "notes"}).Call("grep", object{"pattern": "笔记"}).Call("read", object{"path": "a.png"})
	}
	reply.Text = strings.Repeat("好的，我明白了。Understood, <that> is \"fine\". ", 8)
	return reply
}

func longMessage(turn int) string {
	text := fmt.Sprintf("第 %d 轮：%s", turn, strings.Repeat([]string{"请继续这个很长的对话。", "Please go on with this. "}[turn/7%2], 1+turn%30))
	switch {
	case turn%500 == 37:
		return text + "HUGE"
	case turn%50 == 12:
		return text + "FILES"
	case turn == 70:
		return text + strings.Repeat("超出窗口的一条消息 ", 30_000)
	}
	return text
}

// guarantee: requests-are-replayable, budget-at-the-wire, cjk-counts
func TestALongSessionIsNeverRefusedAndEveryRequestIsRebuilt(t *testing.T) {
	t.Parallel()
	script := summarising(longReply)
	for _, service := range services[:4] {
		t.Run(service.profile, func(t *testing.T) {
			t.Parallel()
			k := harness.Bare(t)
			k.Model = harness.Fake(t, fakemodel.Config{Profile: service.profile, Models: []string{service.model}, Window: 32_000, BindThinking: true, Script: script})
			config := fmt.Sprintf("model = %q\ntitles = false\n%s%scontext_window = 32000\n", service.name(), primer, harness.Provider(service.preset, k.Model))
			k.WriteConfig(config)
			k.Write("notes", strings.Repeat("笔记：a line of notes, 第二部分。\n", 1500))
			k.Write("a.png", string(noise(16)))
			s := k.Serve()
			session := s.Session()
			for turn := range *longTurns {
				if turn == 150 {
					s.Kill()
					s = k.Serve()
				}
				if run := s.Ask(session, longMessage(turn)); run.Status != journal.Completed {
					t.Fatalf("turn %d: %+v", turn, run)
				}
			}

			s.Kill()
			k.WriteConfig("") // What is stored must be enough.
			s = k.Serve()
			sent, listed := k.Model.Requests(), requestsOf(s, session)
			equal(t, "requests", len(listed), len(sent))
			for i, request := range listed {
				if body := s.Do("GET /api/requests/"+request.ID+"/body", nil); !bytes.Equal([]byte(body.Body), sent[i].Body) {
					t.Fatalf("request %d is rebuilt as %d %.300s", i, body.Status, body.Body)
				}
			}
			if summaries := count(sent, isSummary); summaries == 0 || summaries > *longTurns/10 {
				t.Errorf("there were %d summaries", summaries)
			}
		})
	}
}

// guarantee: compaction-keeps-the-record
func TestOldResultsAreTrimmedBeforeAnythingIsSummarised(t *testing.T) {
	t.Parallel()
	k, s, session := windowed(t, 16_000, "", summarising(func(r *fakemodel.Request) fakemodel.Reply {
		if r.Step() > 0 || !strings.HasPrefix(words(r), "[[") {
			return say("ok")
		}
		return obedient(r)
	}))
	page := strings.Repeat("some words on a line\n", 400)
	k.Write("page", page)
	for range 8 {
		s.Ask(session, doing("read", object{"path": "page"}, "read", object{"path": "page", "limit": 1}))
		if bytes.Contains(last(k.Model.Requests()).Body, []byte("[Trimmed.")) {
			break
		}
	}
	contains(t, "the request", string(last(k.Model.Requests()).Body), "[Trimmed.")
	equal(t, "summaries so far", count(k.Model.Requests(), isSummary), 0)

	huge := "START " + strings.Repeat("汉", 100_000) + " END"
	equal(t, "a message larger than the window", s.Ask(session, huge).Status, journal.Completed)
	contains(t, "what the model gets of it", last(k.Model.Requests()).LastUser(), "START 汉", "[Cut here", "汉 END")
	contains(t, "what the user is told", notes(s, session), "only the start and the end")
	equal(t, "the next", s.Ask(session, "hello").Status, journal.Completed)

	s.Stop()
	stored := fmt.Sprint(readJournal(t, k, session))
	contains(t, "the journal", stored, huge, strings.TrimSpace(page))
}

// guarantee: compaction-keeps-the-record
func TestAFailedSummaryLosesNothing(t *testing.T) {
	t.Parallel()
	var summary atomic.Pointer[fakemodel.Reply]
	k, s, session := windowed(t, 12_000, "", func(r *fakemodel.Request) fakemodel.Reply {
		if isSummary(r) {
			return *summary.Load()
		}
		return say("ok")
	})
	s.Ask(session, "Remember PINEAPPLE.")
	for _, bad := range []fakemodel.Reply{{Fail: fakemodel.Quota}, {}, {Text: "Half", Finish: fakemodel.Length}} {
		summary.Store(&bad)
		contains(t, "/compact", s.Await(slash(s, session, "/compact").RunID).Error, "could not be finished")
	}
	filler := strings.Repeat("filler ", 500)
	run := s.Ask(session, filler)
	for ; run.Status == journal.Completed; run = s.Ask(session, filler) {
		contains(t, "a request", said(last(k.Model.Requests())), "PINEAPPLE")
	}
	contains(t, "once it no longer fits", run.Error, "Nothing is lost")

	summary.Store(new(say("They like PINEAPPLE.")))
	ends(t, s.Ask(session, "and now?"), journal.Completed, "ok")
	summaries := slices.DeleteFunc(k.Model.Requests(), func(r *fakemodel.Request) bool { return !isSummary(r) })
	contains(t, "what was summarised", said(last(summaries)), "Remember PINEAPPLE.")
	contains(t, "the request", said(last(k.Model.Requests())), "They like PINEAPPLE.", "and now?")
}

func TestCompactOnRequestUsesTheHelperModel(t *testing.T) {
	t.Parallel()
	helper := harness.Fake(t, fakemodel.Config{Script: summarising(agreeing)})
	k := harness.New(t, agreeing)
	k.Configure("[routes]\nhelper = \"cheap/m\"\n" + harness.Provider("cheap", helper))
	s := k.Serve()
	session := s.Session()
	s.Ask(session, "The first thing.")
	compacted := s.Await(slash(s, session, "/compact the things").RunID)
	contains(t, "the answer", compacted.Answer, "tokens")
	contains(t, "the helper's request", helper.Requests()[0].System+said(helper.Requests()[0]), "dwell on this: the things", "The first thing.")
	before := slash(s, session, "/fork 1").Session

	s.Kill()
	s = k.Serve()
	for id, want := range map[string]string{session: "Task: go on.", slash(s, session, "/fork").Session: "Task: go on.", before: "The first thing."} {
		s.Ask(id, "The second thing.")
		request := said(last(k.Model.Requests()))
		contains(t, "the next request", request, want, "The second thing.")
		equal(t, "what else it holds", strings.Count(request, "The first thing.")+strings.Count(request, "Task:")+strings.Count(request, "/compact"), 1)
	}
	equal(t, "the first turn", s.Turns(session)[0].Input.Text, "The first thing.")

	// Loading starts at the snapshot, so damage before it goes unnoticed.
	s.Kill()
	tamper(t, k, `UPDATE events SET body = '{' WHERE run = 1`)
	ends(t, k.Serve().Ask(session, "The third thing."), journal.Completed, "ok")
}

func TestAnOverflowCompactsOnceAndIsLearntFrom(t *testing.T) {
	t.Parallel()
	k := harness.Bare(t)
	k.Model = fakemodel.Start(fakemodel.Config{Key: harness.Key, Window: 8000, Script: summarising(agreeing)})
	t.Cleanup(k.Model.Close)
	k.Configure("")
	s := k.Serve()
	session := s.Session()
	for range 60 {
		ends(t, s.Ask(session, strings.Repeat("more words ", 200)), journal.Completed, "ok")
	}
	equal(t, "refusals", len(k.Model.Refusals()), 1)
}

// guarantee: budget-at-the-wire
func TestNoRequestIsSentThatIsKnownNotToFit(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("word ", 4000)
	for part, config := range map[string]string{
		"system prompt": fmt.Sprintf("[primer]\nsections = [{ name = \"long\", text = %q }]", long),
		"examples":      fmt.Sprintf("[primer]\nhistory = [{ user = \"q\", assistant = %q }]", long),
	} {
		k, s, session := windowed(t, 6000, config, agreeing)
		contains(t, "with a long "+part, s.Ask(session, "hi").Error, "too little of the window")
		equal(t, "requests", len(k.Model.Requests()), 0)
	}
	k, s, session := windowed(t, 1200, "", agreeing)
	contains(t, "with tools that fill it", s.Ask(session, "hi").Error, "too little of the window")
	equal(t, "requests", len(k.Model.Requests()), 0)

	k, s, session = windowed(t, 8000, "", agreeing)
	var images []string
	for side := range 6 {
		images = append(images, harness.Call[object](s, "POST /api/blobs", noise(8+side))["hash"].(string))
	}
	s.Await(s.Post(session, object{"text": "look", "images": images}))
	contains(t, "with more images than fit", k.Model.Requests()[0].LastUser(), "did not fit")
}

// guarantee: cjk-counts
func TestChineseJapaneseAndKoreanCountByTheCharacter(t *testing.T) {
	t.Parallel()
	_, s, _ := serve(t, agreeing)
	for text, least := range map[string]int{"你好": 2000, "こんにちは": 5000, "안녕": 2000, "hello": 1000} {
		session := s.Session()
		s.Ask(session, strings.Repeat(text, 1000))
		if estimate := requestsOf(s, session)[0].Tokens.History; estimate < least || estimate > 2*least {
			t.Errorf("%s a thousand times is taken for %d tokens", text, estimate)
		}
	}
}
