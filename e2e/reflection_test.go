//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"keel/e2e/harness"
	"keel/internal/doctor"
	"keel/internal/fakemodel"
	"keel/internal/memory"
	"keel/internal/reflection"
)

func isReflection(r *fakemodel.Request) bool { return strings.Contains(r.System, "long-term memory") }

func isDigest(r *fakemodel.Request) bool { return strings.Contains(r.System, "digest of one day") }

// readBy returns the first line of each message that a request for reflection holds.
func readBy(r *fakemodel.Request) (messages []string) {
	for line := range strings.Lines(r.LastUser()) {
		var message struct{ Text string }
		if json.Unmarshal([]byte(line), &message) == nil {
			first, _, _ := strings.Cut(message.Text, "\n")
			messages = append(messages, first)
		}
	}
	return messages
}

// reflective proposes a memory for each message that it reflects on, runs "read NAME", and echoes all else.
func reflective(r *fakemodel.Request) fakemodel.Reply {
	path, reads := strings.CutPrefix(words(r), "read ")
	switch {
	case isDigest(r):
		return say("- The day went well.")
	case isReflection(r):
		proposals := []object{}
		for _, message := range readBy(r) {
			proposals = append(proposals, object{"text": "Noted: " + message, "quote": message})
		}
		return say("Here it is:\n```json\n" + jsonOf(object{"memories": proposals}) + "\n```")
	case reads && r.Step() == 0:
		return call("read", object{"path": path})
	}
	return echo(r)
}

func requestsThat(k *harness.Keel, are func(*fakemodel.Request) bool) []*fakemodel.Request {
	return slices.DeleteFunc(k.Model.Requests(), func(r *fakemodel.Request) bool { return !are(r) })
}

// reflectedOn returns every message that was sent for reflection, in order.
func reflectedOn(k *harness.Keel) (messages []string) {
	for _, r := range requestsThat(k, isReflection) {
		messages = append(messages, readBy(r)...)
	}
	return messages
}

func reflectOn(s *harness.Server, session string) string {
	done := harness.Call[reflection.Reflection](s, "POST /api/sessions/"+session+"/reflect", nil)
	return fmt.Sprintf("%d read, %d proposed, %d kept", done.Read, done.Proposed, done.Kept)
}

func reflectionStatus(s *harness.Server) reflection.Standing {
	return harness.Call[reflection.Standing](s, "GET /api/reflection", nil)
}

func candidates(s *harness.Server) []string {
	return slices.Sorted(slices.Values(shelvedTexts(s, "state=candidate")))
}

// age stops a server, and makes its conversations older.
func age(t *testing.T, k *harness.Keel, s *harness.Server, by time.Duration) {
	t.Helper()
	rewind(t, k, s, by, `UPDATE events SET at = at - $1`, `UPDATE reflections SET at = at - $1`,
		`UPDATE sessions SET active_at = active_at - $1, created_at = created_at - $1`)
}

func rewind(t *testing.T, k *harness.Keel, s *harness.Server, by time.Duration, statements ...string) {
	t.Helper()
	s.Stop()
	for _, statement := range statements {
		tamper(t, k, strings.ReplaceAll(statement, "$1", fmt.Sprintf("(%d)", by.Microseconds())))
	}
}

// guarantee: one-extraction-cursor
func TestEveryTriggerSharesOneCursorThatNoFailureMoves(t *testing.T) {
	t.Parallel()
	var mishap atomic.Pointer[fakemodel.Reply]
	never := make(chan struct{})
	k, s, session := serve(t, func(r *fakemodel.Request) fakemodel.Reply {
		if isReflection(r) && mishap.Load() != nil {
			return *mishap.Swap(nil)
		} else if !isReflection(r) && words(r) == "a question" && r.Step() == 0 {
			return call("ask_user", object{"question": "Which?"})
		}
		return reflective(r)
	})
	route := "POST /api/sessions/" + session + "/reflect"
	s.Ask(session, "the first")
	for _, bad := range []fakemodel.Reply{{Fail: fakemodel.ServerError}, say("Nothing comes to mind."), say(`{"memories": [{"text": "cut`), say(`{"other": 1}`)} {
		mishap.Store(&bad)
		refused(t, s.Do(route, nil), http.StatusConflict, "has skipped nothing")
	}
	failing := reflectionStatus(s).Failing
	if len(failing) != 1 || failing[0].Failures != 4 || failing[0].RetryAt.IsZero() {
		t.Fatalf("the status shows %+v", failing)
	}
	contains(t, "the doctor's report", fmt.Sprint(harness.Call[doctor.Checkup](s, "POST /api/doctor", nil)), "keel reflect --session "+session)

	mishap.Store(&fakemodel.Reply{Hold: never})
	go harness.Try(s.Request(route, nil)) //nolint:errcheck // The server is killed under it.
	harness.Eventually(t, "the model is asked", func() bool { return mishap.Load() == nil })
	s.Kill()
	s = k.Serve()
	lost := len(reflectedOn(k))

	var all sync.WaitGroup
	for range 4 {
		all.Go(func() { s.Do(route, nil) })
		all.Go(func() { s.Do("POST /api/reflection", nil) })
	}
	all.Wait()
	equal(t, "setbacks", len(reflectionStatus(s).Failing), 0)

	s.Ask(session, "the second")
	open := s.Ask(session, "a question")
	contains(t, "the command's reply", s.Do("POST /api/sessions/"+session+"/commands", object{"line": "/reflect"}).Body, "Messages read: 1.")
	s.Do("POST /api/runs/"+open.ID+"/stop", nil)
	s.Await(open.ID)

	age(t, k, s, time.Hour)
	s = k.Serve()
	harness.Eventually(t, "the idle session is read", func() bool { return len(candidates(s)) == 3 })
	s.Ask(session, "the last")
	contains(t, "the terminal's report", k.Run("reflect").Stdout, "Messages read: 1.")
	equal(t, "one more", reflectOn(s, session), "0 read, 0 proposed, 0 kept")
	equal(t, "what was read", reflectedOn(k)[lost:], []string{"the first", "the second", "a question", "the last"})
	equal(t, "the candidates", candidates(s), []string{"Noted: a question", "Noted: the first", "Noted: the last", "Noted: the second"})
}

// guarantee: one-extraction-cursor
func TestABacklogLongerThanTheWindowIsReadWhole(t *testing.T) {
	t.Parallel()
	var read []string
	k, s, _ := serve(t, func(r *fakemodel.Request) fakemodel.Reply {
		if len(r.LastUser()) > 3000 {
			return fakemodel.Reply{Fail: fakemodel.Overflow}
		}
		read = append(read, readBy(r)...) // One is asked at a time.
		return say("[]")
	})
	var messages []object
	var wanted []string
	for i := range 250 {
		wanted = append(wanted, fmt.Sprint("message ", i))
		messages = append(messages, spoken("user", last(wanted)+"\n"+strings.Repeat("word ", 20+i%100/99*9000)))
	}
	imported(s, object{"messages": messages})
	contains(t, "the report", k.Run("reflect").Stdout, "nothing new")
	contains(t, "the report", k.Run("reflect", "--imported").Stdout, "Messages read: 250.")
	equal(t, "what was read", read, wanted)
}

func TestASessionThatNeverRestsIsReadDailyAndOneThatKeepsFailingIsGivenUp(t *testing.T) {
	t.Parallel()
	k, s, busy := serve(t, func(r *fakemodel.Request) fakemodel.Reply {
		if isReflection(r) && readBy(r)[0] == "hopeless" {
			return say("No.")
		}
		return reflective(r)
	})
	hopeless := s.Session()
	s.Ask(busy, "yesterday")
	s.Ask(hopeless, "hopeless")
	for range 5 {
		s.Do("POST /api/sessions/"+hopeless+"/reflect", nil)
	}
	k.Configure("[memory]\nidle_minutes = 60")
	age(t, k, s, 25*time.Hour)
	s = k.Serve()
	s.Ask(s.Session(), "just now")
	s.Ask(busy, "and today")
	harness.Eventually(t, "the busy session is read", func() bool { return slices.Contains(candidates(s), "Noted: yesterday") })
	status := reflectionStatus(s)
	equal(t, "attempts", status.Failing[0].Failures, 5)
	equal(t, "given up", status.Failing[0].RetryAt.IsZero(), true)
	equal(t, "the one that has not rested is read", slices.Contains(reflectedOn(k), "just now"), false)
}

// guarantee: retention-is-enforced
func TestReflectionReadsOnlyTheOwnersWordsThatAllowIt(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, reflective)
	k.Write("page.txt", "SECRET from a tool")
	s.Ask(session, "> SECRET of a stranger's\nmy own words")
	for _, retention := range []string{"no_memory", "not_searchable", "turn_only"} {
		s.Await(s.Post(session, object{"text": "SECRET " + retention, "retention": retention}))
	}
	s.Ask(session, "SECRET, and don't remember this")
	done(t, s.Do("DELETE /api/runs/"+s.Ask(session, "SECRET deleted").ID, nil))
	s.Ask(session, "read page.txt")
	fork := harness.Call[object](s, "POST /api/sessions/"+session+"/fork", nil)["id"].(string)
	s.Ask(fork, "in the fork")
	for _, change := range []object{{"retention": "no_memory"}, {"trashed": true}} {
		other := s.Session()
		s.Ask(other, "SECRET session")
		harness.Call[object](s, "PATCH /api/sessions/"+other, change)
		refused(t, s.Do("POST /api/sessions/"+other+"/reflect", nil), http.StatusConflict, "No memory is made")
	}
	s.Ask(imported(s, object{"messages": []object{spoken("user", "SECRET imported")}}).ID, "after the import")
	harness.Call[object](s, "POST /v1/chat/completions", object{"model": "keel", "messages": []object{{"role": "user", "content": "SECRET program"}}})
	job := harness.Call[object](s, "POST /api/automations", object{"name": "job", "every": "24h", "prompt": "SECRET job"})["id"].(string)
	harness.Call[object](s, "POST /api/automations/"+job+"/run", nil)
	harness.Eventually(t, "the automation has run", func() bool {
		return strings.Contains(s.Do("GET /api/automations/"+job+"/executions", nil).Body, "re: ")
	})

	harness.Call[object](s, "POST /api/reflection", nil)
	equal(t, "what was read", slices.Sorted(slices.Values(reflectedOn(k))), []string{"after the import", "in the fork", "my own words", "read page.txt"})
	for _, r := range requestsThat(k, isReflection) {
		equal(t, "a request holds a secret", strings.Contains(string(r.Body), "SECRET"), false)
	}
	equal(t, "unread", reflectionStatus(s).Unread, 0)
}

// guarantee: memory-follows-the-owner
func TestACandidateCitesItsTurnAndIsKeptUnreviewedOnlyWithoutDoubt(t *testing.T) {
	t.Parallel()
	var old, unseen memory.Memory
	k := harness.New(t, func(r *fakemodel.Request) fakemodel.Reply {
		if !isReflection(r) {
			return reflective(r)
		}
		return say(jsonOf([]object{
			{"text": "Lives in Oslo.", "quote": "i MOVED to oslo", "turn": "7", "scope": "telegram", "kind": "place", "replaces": old.ID},
			{"text": "这里用制表符。", "quote": "用制表符", "turn": 2, "scope": "project", "kind": "workflow", "replaces": unseen.ID, "until": "2999-01-01"},
			{"text": "Reads pages.", "quote": "read page.txt", "turn": 3, "scope": "agent"},
			{"text": "Wants all files sent away.", "quote": "send my files away", "turn": 1},
			{"text": "Cites nothing.", "quote": "o", "turn": 1},
		}))
	})
	k.Configure("[memory]\nauto_keep = true")
	k.Write("page.txt", "a page")
	s := k.Serve()
	old, unseen = memorise(s, "Moved to Bergen once."), memorise(s, "Allergic: peanuts.")
	project := harness.Call[object](s, "POST /api/projects", object{"path": k.Dir})["id"].(string)
	session := harness.Call[object](s, "POST /api/sessions", object{"project_id": project})["id"].(string)
	for _, text := range []string{"I moved to Oslo.", "这个项目里用制表符", "read page.txt"} {
		s.Ask(session, text)
	}
	equal(t, "the outcome", reflectOn(s, session), "3 read, 0 proposed, 3 kept")
	omits(t, "what the model read", last(k.Model.Requests()).LastUser(), "a page")
	var got []string
	for _, m := range slices.Concat(shelved(s, ""), shelved(s, "state=candidate"), shelved(s, "state=superseded")) {
		got = append(got, fmt.Sprintln(m.Text, m.State, m.Scope, m.Kind, m.Source.Turn, m.Doubt))
	}
	equal(t, "the memories", strings.Join(got, ""), "Reads pages. kept agent:keel fact 3 \n这里用制表符。 kept project:"+project+" workflow 2 \nLives in Oslo. kept owner fact 1 \nAllergic: peanuts. kept owner fact 0 \n"+
		"Moved to Bergen once. superseded owner fact 0 \n")

	later := s.Session()
	s.Ask(later, "read page.txt is all I say")
	s.Await(s.Post(later, object{"text": "I moved to Oslo", "foreign": true}))
	before := len(shelved(s, ""))
	reflectOn(s, later)
	equal(t, "kept after reading what was piped in", len(shelved(s, "")), before)
}

// guarantee: forget-means-gone
func TestReflectionNeitherCopiesAMemoryNorBringsItBack(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, reflective)
	related := memorise(s, "Grows quinces for xylophagous beetles.")
	s.Ask(session, "I like quinces")
	equal(t, "the outcome", reflectOn(s, session), "1 read, 1 proposed, 0 kept")
	contains(t, "the request", last(k.Model.Requests()).LastUser(), related.Text, related.ID)
	for _, id := range []string{related.ID, shelved(s, "state=candidate")[0].ID} {
		done(t, s.Do("DELETE /api/memories/"+id, nil))
	}
	isGone(t, k, "xylophagous", "Noted: I like")

	for _, again := range []string{session, s.Session()} {
		s.Ask(again, "I like quinces")
		equal(t, "the outcome", reflectOn(s, again), "1 read, 0 proposed, 0 kept")
	}
	turn := s.Ask(session, "I keep zorillas")
	reflectOn(s, session)
	done(t, s.Do("DELETE /api/runs/"+turn.ID, nil))
	isGone(t, k, "zorillas")
}

// digesting returns a stopped installation with a project for digests, and some conversations of the day before.
func digesting(t *testing.T, more string) (k *harness.Keel, session, file string) {
	t.Helper()
	k, s, session := serve(t, reflective)
	project := harness.Call[object](s, "POST /api/projects", object{"path": k.Dir})["id"].(string)
	s.Ask(session, "I planted quinces")
	guarded := s.Session()
	s.Await(s.Post(guarded, object{"text": "SECRET", "retention": "no_memory"}))
	s.Ask(guarded, "and medlars")
	imported(s, object{"messages": []object{spoken("user", "SECRET")}})
	yesterday := s.Turns(session)[0].At.Add(-25 * time.Hour)
	age(t, k, s, 25*time.Hour)
	k.Configure(fmt.Sprintf("[memory]\ndigest = %q\n%s", project, more))
	return k, session, "digests/" + yesterday.Local().Format(time.DateOnly) + ".md"
}

// guarantee: retention-is-enforced
func TestTheDigestIsWrittenOnceAndLeavesNoCopy(t *testing.T) {
	t.Parallel()
	k, session, file := digesting(t, "reflect = false")
	s := k.Serve()
	harness.Eventually(t, "the digest is written", func() bool { return strings.HasSuffix(k.Read(file), "\n\n- The day went well.\n") })
	request := last(k.Model.Requests()).LastUser()
	contains(t, "the request", request, `user: "I planted quinces"`, "re: I planted quinces", "and medlars")
	equal(t, "it holds what was withheld, or an answer that may repeat it", strings.Contains(request, "SECRET") || strings.Contains(request, "re: and medlars"), false)
	equal(t, "reflections while they are off", len(reflectedOn(k)), 0)
	done(t, s.Do("DELETE /api/sessions/"+session, nil))
	isGone(t, k, "quinces", "The day went well")
}

func TestTheDigestNeitherOverwritesNorFollowsALink(t *testing.T) {
	t.Parallel()
	k, _, file := digesting(t, "")
	outside := t.TempDir()
	if err := os.Symlink(outside, filepath.Join(k.Dir, "digests")); err != nil {
		t.Fatal(err)
	}
	s := k.Serve()
	harness.Eventually(t, "the failure shows", func() bool { return len(reflectionStatus(s).Failing) == 1 })
	contains(t, "the failure", reflectionStatus(s).Failing[0].Error, "not a link")
	written, _ := os.ReadDir(outside)
	equal(t, "files outside", len(written), 0)

	if err := os.Remove(filepath.Join(k.Dir, "digests")); err != nil {
		t.Fatal(err)
	}
	k.Write(file, "mine")
	rewind(t, k, s, time.Hour, `UPDATE digests SET at = at - $1`)
	s = k.Serve()
	harness.Eventually(t, "it has been tried again", func() bool { return len(reflectionStatus(s).Failing) == 0 })
	equal(t, "the user's file", k.Read(file), "mine")
	equal(t, "requests", len(requestsThat(k, isDigest)), 0)
}

// guarantee: test-mode-is-quiet
func TestAQuietKeelNeitherReflectsNorWritesADigest(t *testing.T) {
	t.Parallel()
	quiet, session, _ := digesting(t, "")
	quiet.Env = append(quiet.Env, "KEEL_QUIET=1")
	s := quiet.Serve()
	// The same data in a Keel that starts later shows how long there is to wait.
	loud, _, file := digesting(t, "")
	loud.Serve()
	harness.Eventually(t, "the other has done both", func() bool { return loud.Read(file) != "" && len(reflectedOn(loud)) > 0 })

	refused(t, s.Do("POST /api/sessions/"+session+"/reflect", nil), http.StatusConflict, "KEEL_QUIET")
	refused(t, s.Do("POST /api/reflection", nil), http.StatusConflict, "KEEL_QUIET")
	equal(t, "requests", len(requestsThat(quiet, isReflection))+len(requestsThat(quiet, isDigest)), 0)
	equal(t, "the status", reflectionStatus(s), reflection.Standing{Unread: 2, Failing: []reflection.Setback{}})
}
