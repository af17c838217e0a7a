//go:build linux

package e2e

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"keel/e2e/harness"
	"keel/internal/command"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/search"
	"keel/internal/store"
)

// talked imports a conversation in which the user and the agent take turns.
func talked(s *harness.Server, texts ...string) (session string) {
	var messages []object
	for i, text := range texts {
		messages = append(messages, spoken([]string{"user", "assistant"}[i%2], text))
	}
	return imported(s, object{"title": "Talk", "messages": messages}).ID
}

func searched(s *harness.Server, query string, more ...string) store.Page[search.Hit] {
	return harness.Call[store.Page[search.Hit]](s, "GET /api/search?q="+strings.Join(append([]string{url.QueryEscape(query)}, more...), "&"), nil)
}

// textsFound returns the texts that a search finds, best first.
func textsFound(s *harness.Server, query string, more ...string) (texts []string) {
	for _, hit := range searched(s, query, more...).Items {
		texts = append(texts, hit.Text)
	}
	return texts
}

func TestSearchFindsWordsPhrasesAndAnswersInEveryScript(t *testing.T) {
	t.Parallel()
	s := harness.Bare(t).Serve()
	const (
		bought, night, asked, answer = "I bought two bikes.", "The night train is full.", "Which camera should I take?", "The small one."
		cafe, chinese, cat           = "Meet at the Café Ａ１", "下周去北京出差", "我养了一只猫"
		japanese, korean             = "昨日は東京ですしを食べた", "주말에 서울에서 집을 봤어요"
	)
	talked(s, bought, "A train at night is slow.", night, "东北的京剧很少")
	talked(s, asked, answer)
	talked(s, cafe, chinese, cat, japanese, korean)
	for query, want := range map[string][]string{
		"buying a BIKE": {bought}, `"night trains"`: {night}, "“night train” bikes": {night}, "cafe a1": {cafe},
		"camera": {asked}, "What camera did I take?": {asked, answer}, `"which"`: {asked},
		"北京": {chinese}, "猫": {cat}, "東京": {japanese}, "すし": {japanese}, "서울": {korean}, "집": {korean},
		"submarine": nil, "?!": nil,
	} {
		equal(t, query, textsFound(s, query), want)
	}
	equal(t, "a Chinese question", textsFound(s, "我什么时候去北京？")[0], chinese)
	equal(t, "a Japanese question", textsFound(s, "どこですしを食べましたか")[0], japanese)
	equal(t, "a Korean question", textsFound(s, "언제 서울에 갔어요?")[0], korean)

	hit := searched(s, "bikes").Items[0]
	equal(t, "the hit", fmt.Sprint(hit.Title, " ", hit.Turn, " ", hit.Role, " ", hit.Snippet, " ", hit.Highlights), "Talk 1 user "+bought+" [{13 18}]")
	equal(t, "its run", s.Await(hit.RunID).Answer, "A train at night is slow.")
}

func TestSearchTakesAnyTextAsText(t *testing.T) {
	t.Parallel()
	s := harness.Bare(t).Serve()
	long := strings.Repeat("padding ", 1<<17-1) + "walrus"
	talked(s, "a kiwi", long)
	for _, query := range []string{`kiwi"`, "NOT kiwi", "-kiwi*", "terms:kiwi ^", "NEAR(kiwi, ", "kiwi'; --", "kiwi \x00 \xff", `"" kiwi`, strings.Repeat("kiwi ", 400)} {
		equal(t, query, textsFound(s, query), []string{"a kiwi"})
	}
	hit := searched(s, "walrus").Items[0]
	equal(t, "a whole megabyte and the snippet of its end", hit.Text == long && strings.HasSuffix(hit.Snippet, "padding walrus"), true)
	refused(t, s.Do("GET /api/search?q="+strings.Repeat("a", 2001), nil), http.StatusUnprocessableEntity)
	refused(t, s.Do("GET /api/search", nil), http.StatusUnprocessableEntity)
	refused(t, s.Do("GET /api/search?q=a&after=soon", nil), http.StatusUnprocessableEntity, "2027-03-01")
	refused(t, s.Do("GET /api/search?q=a&cursor=x", nil), http.StatusUnprocessableEntity, "cursor")
}

func TestSearchFiltersAndPages(t *testing.T) {
	t.Parallel()
	k := harness.New(t, echo)
	k.Configure("[agents.cook]\n")
	s := k.Serve()
	project := harness.Call[object](s, "POST /api/projects", object{"path": k.Dir})["id"].(string)
	old := imported(s, object{"agent": "cook", "archived": true, "messages": []object{
		spoken("user", "plum jam", "2020-03-10T12:00:00Z"), spoken("assistant", "plum tart", "2020-07-10T12:00:00Z"),
	}}).ID
	imported(s, object{"project_id": project, "messages": []object{spoken("user", "plum tree", "2021-01-10T12:00:00Z")}})
	var many []string
	for i := range 45 {
		many = append(many, fmt.Sprint("plum ", i))
	}
	talked(s, many...)
	for filter, want := range map[string][]string{
		"session_id=" + old + "&role=user": {"plum jam"}, "agent=cook&role=assistant": {"plum tart"}, "project_id=" + project: {"plum tree"},
		"after=2020-07-10T12:00:00Z&before=2021-01-01": {"plum tart"}, "channel=telegram": nil, "session_id=none": nil,
	} {
		equal(t, filter, textsFound(s, "plum", filter), want)
	}
	equal(t, "a date in the question", textsFound(s, "Which plum did I mention in March 2020?")[0], "plum jam")

	var paged []string
	for page := searched(s, "plum", "limit=7"); ; page = searched(s, "plum", "limit=7", "cursor="+page.Next) {
		for _, hit := range page.Items {
			paged = append(paged, hit.Text)
		}
		if page.Next == "" {
			break
		}
	}
	equal(t, "the pages", paged, textsFound(s, "plum", "limit=200"))
	equal(t, "their hits", len(paged), 48)
}

func TestASearchWithAStrictFilterFindsWhatThousandsOutrank(t *testing.T) {
	t.Parallel()
	k := harness.New(t, echo)
	k.Configure("[agents.cook]\n")
	s := k.Serve()
	long := "plum " + strings.Repeat("and so on ", 300)
	imported(s, object{"agent": "cook", "messages": []object{spoken("user", long+"a", "2020-03-10T12:00:00Z"), spoken("user", long+"b", "2020-05-10T12:00:00Z")}})
	talked(s, slices.Repeat([]string{"plum"}, 3000)...)
	for filter, want := range map[string][]string{
		"agent=cook": {long + "b", long + "a"}, "before=2020-04-01": {long + "a"}, "agent=cook&after=2020-04-01": {long + "b"}, "channel=telegram": nil,
	} {
		equal(t, filter, textsFound(s, "plum", filter), want)
	}
	first := searched(s, "plum", "agent=cook", "limit=1")
	equal(t, "the second page", textsFound(s, "plum", "agent=cook", "cursor="+first.Next), []string{long + "a"})
}

// guarantee: retention-is-enforced
func TestSearchFollowsRetentionTrashAndForks(t *testing.T) {
	t.Parallel()
	_, s, session := serve(t, steps(say("Noted.")))
	runs := map[journal.Retention]string{}
	for _, retention := range journal.Retentions {
		runs[retention] = s.Await(s.Post(session, object{"text": "heron " + retention, "retention": retention})).ID
	}
	finds := func(when string, want ...string) {
		t.Helper()
		equal(t, when, slices.Sorted(slices.Values(textsFound(s, "heron"))), want)
	}
	finds("at first", "heron no_memory", "heron standard")
	done(t, s.Do("PATCH /api/runs/"+runs[journal.Standard], object{"retention": "not_searchable"}))
	done(t, s.Do("PATCH /api/runs/"+runs[journal.TurnOnly], object{"retention": "standard"}))
	both := []string{"heron no_memory", "heron turn_only"}
	finds("with one tightened and one loosened", both...)
	for _, c := range [][2]object{{{"retention": "not_searchable"}, {"retention": "standard"}}, {{"trashed": true}, {"trashed": false}}} {
		harness.Call[object](s, "PATCH /api/sessions/"+session, c[0])
		finds(fmt.Sprint(c[0]))
		harness.Call[object](s, "PATCH /api/sessions/"+session, c[1])
		finds(fmt.Sprint(c[1]), both...)
	}

	fork := harness.Call[journal.Session](s, "POST /api/sessions/"+session+"/fork", object{}).ID
	finds("with a fork", both...)
	equal(t, "the session shown", searched(s, "heron").Items[0].SessionID, session)
	equal(t, "in the fork", len(textsFound(s, "heron", "session_id="+fork)), 2)
	done(t, s.Do("DELETE /api/sessions/"+session, nil))
	finds("with only the fork", both...)
}

func TestAKillWhileIndexingLosesAndDoublesNothing(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	k := harness.Bare(t)
	k.Env = append(k.Env, "KEEL_QUIET=1")
	const rounds, each = 3, 3000
	for round := range rounds {
		s := k.Serve()
		texts := make([]string, each)
		for i := range texts {
			if texts[i] = fmt.Sprintf("line %d", i); i%50 == 49 {
				texts[i] = fmt.Sprintf("milestone %d %d", round, i)
			}
		}
		talked(s, texts...)
		before := k.Read(k.Home + "/keel.db-wal")
		go func() { _, _ = harness.Try(s.Request("GET /api/search?q=line", nil)) }() // The kill may cut it off.
		harness.Eventually(t, "a batch is being written", func() bool { return k.Read(k.Home+"/keel.db-wal") != before })
		s.Kill()
	}
	texts := textsFound(k.Serve(), "milestone", "limit=200")
	equal(t, "the hits", len(texts), rounds*each/50)
	equal(t, "the different ones", len(slices.Compact(slices.Sorted(slices.Values(texts)))), len(texts))
}

// guarantee: forget-means-gone
func TestTheAgentSearchesAndKeepsNoCopy(t *testing.T) {
	t.Parallel()
	id := regexp.MustCompile(`\[id (\S+),`)
	k, s, searcher := serve(t, func(r *fakemodel.Request) fakemodel.Reply {
		switch {
		case words(r) == "where is the spare key" && r.Step() == 0:
			return call("search_chats", object{"query": "spare key"})
		case words(r) == "where is the spare key" && r.Step() == 1:
			return call("search_chats", object{"read": id.FindStringSubmatch(r.Results()[0].Text)[1]})
		}
		return say("Done.")
	})
	past := talked(s, "The spare key is under the quokka statue.", "Near the axolotl pond, then.", "The numbat code is private.")
	done(t, s.Do("PATCH /api/runs/"+past+"-2", object{"retention": "not_searchable"}))
	sent := sentFor(k, s, searcher, "where is the spare key")
	equal(t, "hit, reading, neighbour and withheld turn", []int{
		strings.Count(sent, "quokka"), strings.Count(sent, "axolotl"), strings.Count(sent, "numbat"), strings.Count(sent, "[id "+searcher),
	}, []int{2, 1, 0, 0})

	for _, trashed := range []bool{true, false} {
		harness.Call[object](s, "PATCH /api/sessions/"+past, object{"trashed": trashed})
		equal(t, "whether it is still sent", strings.Contains(sentFor(k, s, searcher, "thanks"), "quokka"), !trashed)
	}
	done(t, s.Do("DELETE /api/sessions/"+past, nil))
	equal(t, "whether it is sent once deleted", strings.Contains(sentFor(k, s, searcher, "thanks"), "quokka"), false)
	equal(t, "the hits", textsFound(s, "quokka axolotl"), nil)
	isGone(t, k, "quokka", "axolotl")
}

func TestSearchFromTheTerminalAndAsACommand(t *testing.T) {
	t.Parallel()
	k := harness.New(t, steps(say("Noted.")))
	k.Run("ask", "the boiler needs a \x1b[31m service")
	exit := k.Run("search", "boilers") // Each is an owner for a moment.
	contains(t, "the hit", exit.Stdout, "turn 1", "\nthe boiler needs a [31m service\n")
	contains(t, "JSON", k.Run("search", "--json", "--limit", "0", "boiler").Stdout, `"highlights":[{"start":4,"end":10}]`)
	contains(t, "no hit", k.Run("search", "--role", "assistant", "boiler").Stderr, "Nothing was found")
	equal(t, "the exit code of a bad day", k.Run("search", "--after", "soon", "boiler").Code, 2)

	s := k.Serve()
	outcome := harness.Call[command.Outcome](s, "POST /api/sessions/"+s.Session()+"/commands", object{"line": "/搜索 boiler"})
	contains(t, "the outcome", outcome.Text, "the boiler needs", "/resume "+searched(s, "boiler").Items[0].SessionID)
}

// byTopic gives a text a dimension for each topic that it touches. The second model has them in another order.
func byTopic(_ context.Context, e fakemodel.Embedding) ([]float32, fakemodel.Failure) {
	if strings.Contains(e.Text, "indigestible") {
		return nil, fakemodel.Overflow
	}
	vector := []float32{0, 0, 0, 0.1}
	for i, topic := range []string{"puppy|dog", "sedan|car", "rain"} {
		if regexp.MustCompile(topic).MatchString(e.Text) {
			vector[i] = 1
		}
	}
	if e.Model == "second" {
		slices.Reverse(vector)
	}
	return vector, ""
}

func withEmbeddings(t *testing.T, k *harness.Keel, embed fakemodel.Embedder) *fakemodel.Server {
	server := harness.Fake(t, fakemodel.Config{Models: []string{"first", "second"}, Embed: embed})
	k.Configure("[routes]\nembeddings = \"vectors/first\"\n" + harness.Provider("vectors", server))
	return server
}

// guarantee: retention-is-enforced
func TestSearchByMeaningSendsOnlyWhatMayBeSearched(t *testing.T) {
	t.Parallel()
	k := harness.New(t, func(r *fakemodel.Request) fakemodel.Reply {
		if r.Step() == 0 {
			return call("search_chats", object{"query": words(r)})
		}
		return say("re: " + words(r))
	})
	server := withEmbeddings(t, k, byTopic)
	s := k.Serve()
	s.Await(s.Post(s.Session(), object{"text": "a private puppy", "retention": "not_searchable"}))
	pets := talked(s, "The puppy slept.", "A dog in the rain.", "The sedan is old."+strings.Repeat(" Very old.", 500), "An indigestible puppy.")
	harness.Eventually(t, "the messages are embedded in the background", func() bool { return len(server.Embedded()) >= 3 })
	want := []string{"A dog in the rain.", "The puppy slept."}
	harness.Eventually(t, "their vectors are stored", func() bool { return slices.Equal(textsFound(s, "dog"), want) })
	equal(t, "with a filter", textsFound(s, "dog", "role=user"), want[1:])
	equal(t, "in quotes", textsFound(s, `"dog"`), want[:1])
	s.Stop()

	k.WriteConfig(strings.Replace(k.Read(k.Home+"/config.toml"), "vectors/first", "vectors/second", 1))
	k.Env = append(k.Env, "KEEL_QUIET=1")
	s = k.Serve()
	harness.Eventually(t, "searches have embedded it again", func() bool { return slices.Equal(textsFound(s, "dog"), want) })
	equal(t, "whether the second model got it", slices.Contains(server.Embedded(), fakemodel.Embedding{Model: "second", Text: want[1]}), true)
	done(t, s.Do("DELETE /api/runs/"+pets+"-1", nil))
	equal(t, "once it is deleted", textsFound(s, "dog"), nil)
	equal(t, "whether the private turn was sent", strings.Contains(fmt.Sprint(server.Embedded()), "private"), false)
}

func TestSearchOutlastsAnEmbeddingsEndpointThatFailsOrHangs(t *testing.T) {
	t.Parallel()
	for fault, detail := range map[string]string{"fails": "vectors/first fails", "hangs": "vectors/first did not answer"} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			k := harness.New(t, echo)
			var mended atomic.Bool
			withEmbeddings(t, k, func(ctx context.Context, e fakemodel.Embedding) ([]float32, fakemodel.Failure) {
				if mended.Load() {
					return byTopic(ctx, e)
				}
				if fault == "hangs" {
					<-ctx.Done()
				}
				return nil, fakemodel.Overloaded
			})
			k.Env = append(k.Env, "KEEL_QUIET=1")
			s := k.Serve()
			talked(s, "The puppy slept.")
			equal(t, "by words", textsFound(s, "puppy"), []string{"The puppy slept."})
			contains(t, "the doctor", k.Run("doctor").Stdout, detail, "words alone")
			mended.Store(true)
			contains(t, "the doctor", k.Run("doctor").Stdout, "vectors/first answers")
			harness.Eventually(t, "it goes by meaning", func() bool { return len(textsFound(s, "dog")) == 1 })
		})
	}
}

// guarantee: retention-is-enforced
func TestAHitIsNotTitledByAWithheldTurn(t *testing.T) {
	t.Parallel()
	_, s, session := serve(t, agreeing)
	s.Await(s.Post(session, object{"text": "my diagnosis", "retention": "turn_only"}))
	s.Ask(session, "a lentil soup")
	found := s.Do("GET /api/search?q=lentil", nil).Body
	contains(t, "the hits", found, "a lentil soup")
	omits(t, "the hits", found, "diagnosis")
}
