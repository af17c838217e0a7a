//go:build linux

package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/attachment"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/memory"
)

func isGone(t *testing.T, k *harness.Keel, texts ...string) {
	t.Helper()
	for _, text := range texts {
		equal(t, "the files that hold "+text, k.Traces(text), nil)
	}
}

func done(t *testing.T, response harness.Response) {
	t.Helper()
	if response.Status != http.StatusNoContent {
		t.Fatalf("got %d %s", response.Status, response.Body)
	}
}

// guarantee: forget-means-gone
func TestADeletedMemoryIsInNoFile(t *testing.T) {
	t.Parallel()
	k, s, session := serveWithTitles(t, "", summarising(func(r *fakemodel.Request) fakemodel.Reply {
		if strings.Contains(r.LastUser(), "look it up") && r.Step() == 0 {
			return call("recall", object{"query": "locker"})
		}
		return say("ok")
	}))
	locker := memorise(s, "My locker opens with quokka4711.")
	pinned := memorise(s, "Sign as 青鸟衔书.", object{"pinned": true})
	s.Ask(session, "What opens my locker?")
	contains(t, "a request", said(k.Model.Requests()[0]), "quokka4711", "青鸟衔书")
	awaitTitles(t, s, session, 1)
	harness.Call[memory.Memory](s, "PATCH /api/memories/"+locker.ID, object{"text": "My locker opens with numbat0815."})
	s.Await(slash(s, session, "/compact").RunID)
	contains(t, "a tool's result", sentFor(k, s, session, "look it up"), "numbat0815")
	fork := harness.Call[journal.Session](s, "POST /api/sessions/"+session+"/fork", nil).ID

	done(t, s.Do("DELETE /api/memories/"+locker.ID, nil))
	done(t, s.Do("DELETE /api/memories/"+pinned.ID, nil))
	isGone(t, k, "quokka", "numbat", "青鸟")
	for _, id := range []string{session, fork} {
		omits(t, "a later request", sentFor(k, s, id, "And my locker?"), "quokka", "numbat", "青鸟")
	}
	refused(t, s.Do("GET /api/requests/"+requestsOf(s, session)[0].ID+"/body", nil), http.StatusGone, "erased")
	contains(t, "what the first answer was given", s.Do("GET /api/runs/"+session+"-1/memories", nil).Body, `"text":""`)
}

// guarantee: forget-means-gone
func TestADeletedTurnOrSessionTakesAllThatWasMadeFromIt(t *testing.T) {
	t.Parallel()
	for _, whole := range []bool{false, true} {
		k, s, _ := serveWithTitles(t, "", func(r *fakemodel.Request) fakemodel.Reply {
			secret := strings.Contains(string(r.Body), "wombat")
			switch {
			case (isTitle(r) || isSummary(r)) && secret:
				return say("About a wombat")
			case words(r) == "my wombat" && r.Step() == 0:
				return bash("yes wombat | head -9000").Call("write", object{"path": "w.txt", "content": "wombat file"}).Call("remember", object{"text": "Has a wombat."})
			case words(r) == "my wombat":
				return say("Your wombat.")
			}
			return say("ok")
		})
		session := harness.Call[journal.Session](s, "POST /api/sessions", object{"dir": k.Dir}).ID
		upload := func(text string) attachment.Upload {
			return harness.Call[attachment.Upload](s, "POST /api/uploads?name=a.txt", []byte(text))
		}
		run := s.Await(s.Post(session, object{"id": "m1", "text": "my wombat", "uploads": []any{upload("wombat upload"), upload("shared upload")}})).ID
		awaitTitles(t, s, session, 1)
		s.Ask(session, "second turn")
		s.Await(slash(s, session, "/compact").RunID)
		other := s.Session()
		s.Await(s.Post(other, object{"text": "mine too", "uploads": []any{upload("shared upload")}}))
		if traces := k.Traces("wombat"); len(traces) < 6 {
			t.Fatalf("the test leaves too little to erase: %q", traces)
		}

		if whole {
			unpacked := filepath.Join(k.Home, "files", session, "unpacked") // As a command outside the sandbox may leave it.
			k.Write(filepath.Join(unpacked, "a.txt"), "wombat")
			if err := os.Chmod(unpacked, 0o500); err != nil {
				t.Fatal(err)
			}
			done(t, s.Do("DELETE /api/sessions/"+session, nil))
		} else {
			done(t, s.Do("DELETE /api/runs/"+run, nil))
			equal(t, "the title", titleOf(s, session), "second turn")
			equal(t, "the turns", len(s.Turns(session)), 2)
			equal(t, "its message, sent again", s.Post(session, object{"id": "m1", "text": "my wombat"}), run)
			refused(t, s.Do("GET /api/runs/"+run, nil), http.StatusNotFound)
			sent := sentFor(k, s, session, "fourth turn")
			contains(t, "the next request", sent, "second turn")
			omits(t, "the next request", sent, "wombat")
		}
		isGone(t, k, "wombat")
		equal(t, "files of the other session's upload", len(k.Traces("shared upload")), 2)
		equal(t, "the user's own file", k.Read("w.txt"), "wombat file")
	}
}

// guarantee: forget-means-gone
func TestNoStrayCopyOutlivesAnErasureInABusyDatabase(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k, s, _ := serve(t, agreeing)
	random := rand.New(rand.NewPCG(1, 2))
	var file strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&file, "- secret%04dx %s\n", i, strings.Repeat("a", random.IntN(600)))
	}
	harness.Call[memory.Intake](s, "POST /api/memories/import", []byte(file.String()))
	for range 12 {
		some := shelved(s, fmt.Sprint("cursor=", 500+random.IntN(2500)))
		random.Shuffle(len(some), func(i, j int) { some[i], some[j] = some[j], some[i] })
		var ids []string
		for _, m := range some[:len(some)*2/3] {
			ids = append(ids, m.ID)
		}
		done(t, s.Do("POST /api/memories/review", object{"drop": ids}))
	}
	kept, found := s.Do("GET /api/memories/export", nil).Body, 0
	for _, name := range []string{"keel.db", "keel.db-wal"} {
		data, _ := os.ReadFile(filepath.Join(k.Home, name))
		for _, secret := range regexp.MustCompile(`secret\d+x`).FindAllString(string(data), -1) {
			if found++; !strings.Contains(kept, secret) {
				t.Errorf("%s has %s", name, secret)
			}
		}
	}
	if n := strings.Count(kept, "secret"); found < n || n > 2500 {
		t.Errorf("%d are kept, and %d were found", n, found)
	}
	omits(t, "the doctor", s.Do("POST /api/doctor", nil).Body, "cannot be used")
}

// guarantee: retention-is-enforced
func TestRetentionDecidesContextListAndMemory(t *testing.T) {
	t.Parallel()
	w := newWorkbench(t)
	s := w.server
	send := func(session, text string, retention journal.Retention, reply fakemodel.Reply) string {
		w.next <- reply
		return s.Await(s.Post(session, object{"text": text, "retention": retention})).ID
	}
	for i, retention := range journal.Retentions {
		session, word := s.Session(), fmt.Sprint("gecko", i)
		send(session, word, retention, call("remember", object{"text": word}))
		send(session, "next", journal.Standard, say("ok"))
		equal(t, string(retention)+": transcript, context, the list's search, memory", []bool{
			s.Turns(session)[0].Input.Text == word, strings.Contains(string(last(w.Model.Requests()).Body), word),
			len(listedSessions(s, "&q="+word)) == 1, len(shelved(s, "q="+word)) == 1,
		}, []bool{true, i < 3, i < 2, i < 1})
	}

	for text, want := range map[string]journal.Retention{
		"Don't remember this: I am ill": journal.NoMemory, "我病了，不要记住": journal.NoMemory, "I don't remember this song": "",
	} {
		send(w.session, text, journal.Standard, say("ok"))
		equal(t, text, w.lastTurn().Retention, want)
	}

	first := send(w.session, "I keep bees", journal.Standard, call("remember", object{"text": "I keep bees"}))
	send(w.session, "Strike that", journal.Standard, call("withhold", object{"level": "turn_only", "of": "last_turn"}))
	send(w.session, "Go on", journal.Standard, say("ok"))
	omits(t, "the context", string(last(w.Model.Requests()).Body), "bees", "Strike")
	equal(t, "memories of it", shelvedTexts(s, "q=bees"), nil)
	done(t, s.Do("PATCH /api/runs/"+first, object{"retention": "standard"}))
	send(w.session, "Go on", journal.Standard, say("ok"))
	contains(t, "the context once it is loosened", string(last(w.Model.Requests()).Body), "I keep bees")

	contains(t, "/retention", slash(s, w.session, "/retention not_searchable").Text, "no search finds it")
	send(w.session, "Private", journal.Standard, say("ok"))
	slash(s, w.session, "/保留方式 standard")
	equal(t, "a turn that began meanwhile", w.lastTurn().Retention, journal.NotSearchable)
	refused(t, s.Do("POST /api/sessions/"+w.session+"/messages", object{"text": "x", "retention": "never"}), http.StatusUnprocessableEntity, "turn_only")
}

// guarantee: retention-is-enforced
func TestTheContextHoldsExactlyTheTurnsThatItMayThroughSummariesForksAndRestarts(t *testing.T) {
	t.Parallel()
	marker := regexp.MustCompile(`mark\d+x`)
	marksIn := func(r *fakemodel.Request) []string {
		return slices.Compact(slices.Sorted(slices.Values(marker.FindAllString(string(r.Body), -1))))
	}
	k, s, session := serve(t, func(r *fakemodel.Request) fakemodel.Reply {
		if isSummary(r) {
			return say("Said: " + strings.Join(marksIn(r), " "))
		}
		return say("ok")
	})
	random := rand.New(rand.NewPCG(3, 4))
	level := func() journal.Retention {
		return []journal.Retention{journal.Standard, journal.Standard, journal.TurnOnly}[random.IntN(3)]
	}
	mark := func(number int) string { return fmt.Sprintf("mark%03dx", number) }
	turns, whole, next := map[int]journal.Retention{}, journal.Standard, 1
	for step := range 250 {
		recent := max(1, next-1-random.IntN(12))
		_, exists := turns[recent]
		run := fmt.Sprint(" /api/runs/", session, "-", recent)
		switch dice := random.IntN(40); {
		case dice < 7 && exists:
			turns[recent] = level()
			done(t, s.Do("PATCH"+run, object{"retention": turns[recent]}))
		case dice < 9 && exists:
			delete(turns, recent)
			done(t, s.Do("DELETE"+run, nil))
		case dice < 15:
			s.Await(slash(s, session, "/compact").RunID)
			next++
		case dice == 15 || whole == journal.TurnOnly && dice < 25:
			whole = map[bool]journal.Retention{true: journal.TurnOnly, false: journal.Standard}[dice == 15]
			slash(s, session, "/retention "+string(whole))
		case dice == 25:
			s.Kill()
			s = k.Serve()
		case dice == 26:
			session = slash(s, session, "/fork").Session
		default:
			own, want := level(), []string{mark(next)}
			for number, retention := range turns {
				if journal.Stricter(retention, whole).InContext() {
					want = append(want, mark(number))
				}
			}
			equal(t, "the run", s.Await(s.Post(session, object{"text": mark(next), "retention": own})).ID, fmt.Sprint(session, "-", next))
			sent := last(k.Model.Requests())
			equal(t, fmt.Sprint("the turns sent at step ", step), marksIn(sent), slices.Sorted(slices.Values(want)))
			equal(t, "that request, made again", s.Do("GET /api/requests/"+last(requestsOf(s, session)).ID+"/body", nil).Body, string(sent.Body))
			if turns[next], next = journal.Stricter(own, whole), next+1; t.Failed() {
				return
			}
		}
	}
}
