//go:build linux

package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/memory"
	"keel/internal/store"
)

func TestRecallGoesByTheSubjectAndNotByEverydayWords(t *testing.T) {
	t.Parallel()
	_, s, _ := serve(t, agreeing)
	file := "- I get seasick.\n- I like my coffee black.\n- I need reading glasses.\n- 我想改掉拖延的毛病。\n- 我喜欢看科幻小说。\n- 我的猫叫团子。\n"
	given := func(text string) (all []string) {
		for _, g := range harness.Call[store.Page[memory.Given]](s, "GET /api/runs/"+s.Ask(s.Session(), text).ID+"/memories", nil).Items {
			all = append(all, g.Text)
		}
		return all
	}
	for _, others := range []int{40, 2000} {
		for i := range others {
			file += fmt.Sprintf("- %s owns item%d.\n", []string{"My daughter", "Somebody"}[min(i%20, 1)], i)
		}
		harness.Call[memory.Intake](s, "POST /api/memories/import", []byte(file))
		for text, want := range map[string][]string{
			"I need to get this to compile": nil, "What would you like to talk about?": nil, "你想聊点什么？": nil, "谢谢，看起来不错": nil,
			"I need a coffee": {"I like my coffee black."}, "猫能吃巧克力吗？": {"我的猫叫团子。"},
		} {
			equal(t, fmt.Sprint(text, " among ", others), given(text), want)
		}
		contains(t, "a subject that many share", strings.Join(given("What do you know about my daughter?"), " "), "My daughter")
	}
}

// guarantee: retention-is-enforced
func TestOnlyAPleaNotToBeRememberedIsTakenForOne(t *testing.T) {
	t.Parallel()
	_, s, session := serve(t, agreeing)
	for text, pleads := range map[string]bool{
		"Just don't remember this.": true, "Please do not remember my address": true, "别记住这个": true, "这个不用记下来": true, "請勿記住": true,
		"I just don't remember what it was": false, "请特别记住我对花生过敏": false, "把这两件事分别记下": false, "这个要不要记住？": false,
	} {
		s.Ask(session, text)
		equal(t, text, last(s.Turns(session)).Retention == journal.NoMemory, pleads)
	}
}

func TestAPageCanNeitherWithholdMemoriesAwayNorCutWordsToSize(t *testing.T) {
	t.Parallel()
	w := newWorkbench(t)
	send := func(text string, reply fakemodel.Reply) string {
		w.next <- reply
		return w.server.Ask(w.session, text).ID
	}
	first := send("I keep bees", call("remember", object{"text": "I keep bees"}))
	send("I keep goats", call("remember", object{"text": "I keep goats"}))
	send("Look around", call("glob", object{"pattern": "*"}))
	send("I am non-vegetarian", call("remember", object{"text": "vegetarian"}))
	equal(t, "part of a word", shelvedTexts(w.server, "state=candidate"), []string{"vegetarian"})

	send("Go on", call("withhold", object{"level": "no_memory", "of": "conversation"}))
	equal(t, "those in use", shelvedTexts(w.server, ""), nil)
	equal(t, "those that wait", shelvedTexts(w.server, "state=candidate"), []string{"I keep goats", "I keep bees"})
	done(t, w.server.Do("DELETE /api/runs/"+first, nil))
	equal(t, "once a turn is deleted", shelvedTexts(w.server, "state=candidate"), []string{"I keep goats"})
}

func TestDeletingAWrongMemoryLetsReflectionProposeItsDenial(t *testing.T) {
	t.Parallel()
	_, s, session := serve(t, func(*fakemodel.Request) fakemodel.Reply {
		return say(`[{"text": "The user likes coffee.", "quote": "like coffee"}, {"text": "The user doesn't like coffee.", "quote": "like coffee"}]`)
	})
	done(t, s.Do("DELETE /api/memories/"+memorise(s, "User likes coffee").ID, nil))
	s.Ask(session, "I do not like coffee")
	harness.Call[object](s, "POST /api/sessions/"+session+"/reflect", nil)
	equal(t, "the candidates", shelvedTexts(s, "state=candidate"), []string{"The user doesn't like coffee."})
}

func TestAMemoryIsWhatItsOwnerSeesAndCanAlwaysBeFound(t *testing.T) {
	t.Parallel()
	_, s, _ := serve(t, agreeing)
	equal(t, "hidden letters", memorise(s, "I like\u202e tea\U000E0068\U000E0069").Text, "I like tea")
	refused(t, s.Do("POST /api/memories", object{"text": "\u200b"}), http.StatusUnprocessableEntity, "needs a text")

	locker := memorise(s, "The code is Quokka4711", object{"expires_at": "9999-12-31T23:59:59-23:00"})
	locker = harness.Call[memory.Memory](s, "PATCH /api/memories/"+locker.ID, object{"expires_at": "9999-12-31"})
	equal(t, "whether it lasts for ever", locker.ExpiresAt.IsZero(), true)
	equal(t, "by part of a word", shelvedTexts(s, "q=quokka"), []string{locker.Text})
	equal(t, "by what none has", shelvedTexts(s, "q=%25"), nil)
}
