//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"keel/e2e/harness"
	"keel/internal/command"
	"keel/internal/skill"
	"keel/internal/store"
	"keel/internal/transcript"
)

func skillText(description, body string) string {
	return "---\ndescription: " + description + "\n---\n" + body + "\n"
}

func writeSkill(k *harness.Keel, folder, description, body string) {
	k.Write(filepath.Join(folder, "SKILL.md"), skillText(description, body))
}

func omits(t *testing.T, what, got string, unwanted ...string) {
	t.Helper()
	for _, text := range unwanted {
		if strings.Contains(got, text) {
			t.Errorf("%s holds %q: %.2000s", what, text, got)
		}
	}
}

func noError(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

// nextRequest returns the body of the request that one more message causes.
func nextRequest(k *harness.Keel, s *harness.Server, session string) string {
	s.Ask(session, "hello")
	return string(last(k.Model.Requests()).Body)
}

// guarantee: skill-reference-stays-small
func TestASkillShowsOnlyAsItsName(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, obedient)
	writeSkill(k, k.Home+"/skills/brew", "Make tea.", "BODY: warm the pot.")
	k.Write(k.Home+"/skills/brew/guide.md", "BODY: three minutes.")
	events := follow(t, s, session, 0)
	sent := func(what string) {
		t.Helper()
		contains(t, what, said(last(k.Model.Requests())), "BODY: warm the pot.", k.Home+"/skills/brew")
	}
	s.Await(slash(s, session, "/brew green").RunID)
	sent("the command")
	other := s.Session()
	s.Ask(other, "/brew black")
	sent("the message")
	asked := k.Run("ask", "/brew white")
	sent("keel ask")

	loading := doing("skill", object{"name": "brew"}, "skill", object{"name": "brew", "file": "guide.md"}, "skill", object{"name": "brew", "file": "absent.md"})
	run := s.Ask(session, loading)
	contains(t, "the results", run.Answer, "warm the pot", "three minutes", "absent.md")
	updates := events.until(func(u transcript.Update) bool { return u.RunID == run.ID && u.Status != "" && !u.Status.Open() })

	stream, _ := json.Marshal(updates)
	turns := s.Turns(session)
	stored, _ := json.Marshal([]any{turns[0], s.Turns(other), calls(turns[1])})
	contains(t, "the transcripts", string(stored), "/brew green", "/brew black", "Loaded the skill brew.")
	contains(t, "the stream", string(stream), "Loaded the skill brew.")
	shown := []string{string(stored), asked.Stdout, asked.Stderr, k.Run("session", "show", other).Stdout, k.Run("session", "list").Stdout}
	for _, update := range updates {
		if data, _ := json.Marshal(update); !strings.Contains(string(data), "absent.md") && update.ID != 0 { // The model's answer repeats its results.
			shown = append(shown, string(data))
		}
	}
	for _, request := range k.Model.Requests() {
		if len(request.Tools) == 0 && !strings.Contains(string(request.Body), "absent.md") { // It asks for a title.
			shown = append(shown, string(request.Body))
		}
	}
	omits(t, "what is shown", strings.Join(shown, "\n"), "BODY", k.Home)
}

func TestTheNearerSkillWinsAndChangesApplyAtOnce(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, obedient)
	omits(t, "a request with no skills", nextRequest(k, s, session), "Skills.", `"name":"skill"`)
	for _, shelf := range []string{k.Home + "/skills", k.Home + "/agents/keel/skills", ".claude/skills", ".agents/skills", ".keel/skills"} {
		writeSkill(k, shelf+"/brew", "From "+shelf+".", "BODY")
		request := nextRequest(k, s, session)
		contains(t, "the request", request, "- brew: From "+shelf+".")
		equal(t, "how often it is listed", strings.Count(request, "- brew:"), 1)
		omits(t, "the request", request, "BODY")
	}
	writeSkill(k, ".keel/skills/brew", "Edited.", "BODY")
	contains(t, "after an edit", nextRequest(k, s, session), "- brew: Edited.")
	equal(t, "remove", k.Run("skill", "remove", "brew", "--project").Code, 0)
	contains(t, "after a removal", nextRequest(k, s, session), "- brew: From .agents/skills.")

	writeSkill(k, k.Home+"/skills/status", "Not Keel's.", "IMPOSTOR")
	contains(t, "/status", slash(s, session, "/status").Text, "Directory")
	s.Ask(session, "/status")
	s.Ask(session, " /brew")
	omits(t, "the history", said(last(k.Model.Requests())), "IMPOSTOR", "BODY")
	commands := harness.Call[store.Page[command.Command]](s, "GET /api/commands?limit=200&session_id="+session, nil)
	equal(t, "the last command", last(commands.Items).Name, "brew")
}

func TestAnAgentHasItsOwnSkillsAndNoOthers(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obedient)
	k.Configure("[agents.cook]\nskills = [\"stew\"]\n[agents.mute]\ntools = [\"read\"]\n")
	folder := k.Home + "/agents/cook/skills/stew"
	writeSkill(k, folder, "Make stew.", "Run run.sh.")
	k.Write(folder+"/run.sh", "echo simmering")
	writeSkill(k, k.Home+"/skills/brew", "Make tea.", "BODY")
	using := doing("bash", object{"command": "sh " + folder + "/run.sh; echo changed > " + folder + "/run.sh"}, "read", object{"path": folder + "/SKILL.md"})

	contains(t, "the cook", k.Run("ask", "--agent", "cook", using).Stdout, "simmering", "Run run.sh.")
	equal(t, "the script", k.Read(folder+"/run.sh"), "echo simmering")
	omits(t, "the cook's request", string(last(k.Model.Requests()).Body), "Make tea.")
	contains(t, "a skill that it lacks", k.Run("ask", "--agent", "cook", "/brew").Stderr, "not among the skills")
	omits(t, "another agent", k.Run("ask", using).Stdout, "simmering", "Run run.sh.")
	k.Run("ask", "--agent", "mute", "hello")
	omits(t, "an agent without the tool", string(last(k.Model.Requests()).Body), "Make tea.")
}

func TestSkillsThatCannotLoadAreListedAndLeakNothing(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obedient)
	k.Configure("[permissions]\ndeny = [\"read:private\"]\n")
	writeSkill(k, k.User+"/notes", "PRIVATE", "PRIVATE")
	writeSkill(k, "private", "PRIVATE", "PRIVATE")
	writeSkill(k, "shared/fine", "Linked within the project.", "")
	k.Write(k.Home+"/skills/bare/SKILL.md", "No front matter.")
	shelf := k.Dir + "/.claude/skills/"
	noError(t, os.MkdirAll(shelf+"pipe", 0o700), syscall.Mkfifo(shelf+"pipe/SKILL.md", 0o600),
		os.Mkdir(shelf+"file", 0o700), os.Symlink(k.User+"/notes/SKILL.md", shelf+"file/SKILL.md"),
		os.Symlink(k.User+"/notes", shelf+"folder"), os.Symlink("../../private", shelf+"denied"), os.Symlink("../../shared/fine", shelf+"fine"))

	listed := k.Run("skill", "list").Stdout
	contains(t, "the list", listed, "two lines of ---", "is a pipe", "outside the workspace", "denies", "Linked within the project.")
	contains(t, "an invocation", k.Run("ask", "/file").Stderr, "cannot be used")
	k.Run("ask", doing("skill", object{"name": "folder"}, "skill", object{"name": "fine", "file": "../../private/SKILL.md"}))
	omits(t, "the list and the request", listed+string(last(k.Model.Requests()).Body), "PRIVATE")
	contains(t, "the doctor", k.Run("doctor").Stdout, "skills/bare")
}

func TestFiveHundredSkillsCostLittleAndCanBeFound(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, obedient)
	for i := range 500 {
		writeSkill(k, fmt.Sprintf("%s/skills/task-%03d", k.Home, i), strings.Repeat("处理日常工作 and routine work. ", 10), "BODY")
	}
	writeSkill(k, k.Home+"/skills/zz", "整理发票并报销 invoices", "BODY")
	if request := nextRequest(k, s, session); len(request) > 6500 {
		t.Errorf("the first request has %d bytes", len(request))
	}
	for _, query := range []string{"帮我处理发票", "routine Invoices", "how is the invoicing done and what of it"} {
		first, _, _ := strings.Cut(s.Ask(session, doing("skill", object{"query": query})).Answer, ":")
		equal(t, "the best match for "+query, first, "- zz")
	}
	equal(t, "the rows", strings.Count(k.Run("skill", "list").Stdout, "\n"), 501)
	for _, line := range []string{"/skills", "/skills list"} {
		equal(t, "the lines of "+line, strings.Count(slash(s, session, line).Text, "\n"), 30)
	}
	contains(t, "a search", slash(s, session, "/skills 发票").Text, "zz")
}

func TestADraftDoesNothingUntilItIsAccepted(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, obedient)
	s.Await(slash(s, session, "/learn brew").RunID)
	contains(t, "the request", said(last(k.Model.Requests())), "draft_skill")
	draft := func(body string) {
		s.Ask(session, doing("draft_skill", object{"name": "../Brew", "description": "Tea: how.", "body": body}))
	}
	draft("first")
	s.Ask(session, doing("write", object{"path": k.Home + "/skills/brew/SKILL.md", "content": skillText("Tea: how.", "")}))
	omits(t, "the prompt", nextRequest(k, s, s.Session()), "Tea: how.")
	contains(t, "/skills", slash(s, session, "/skills").Text, "brew", "draft")

	shown := harness.Call[skill.Document](s, "GET /api/skill-drafts/brew", nil)
	draft("second")
	refused(t, s.Do("POST /api/skill-drafts/brew/accept", object{"digest": shown.Digest}), http.StatusConflict, "has changed")
	contains(t, "the draft", k.Run("skill", "show", "--draft", "brew").Stdout, "second")
	contains(t, "accepting", slash(s, session, "/skills accept brew").Text, "/brew")
	contains(t, "the prompt", nextRequest(k, s, s.Session()), "- brew: Tea: how.")

	draft("third")
	contains(t, "a name in use", k.Run("skill", "accept", "brew").Stderr, "--replace")
	equal(t, "replacing", k.Run("skill", "accept", "--replace", "brew").Code, 0)
	draft("fourth")
	equal(t, "dropping", k.Run("skill", "drop", "brew").Code, 0)
	contains(t, "the skill", k.Run("skill", "show", "brew").Stdout, "third")
	refused(t, s.Do("GET /api/skill-drafts/brew", nil), http.StatusNotFound)
	refused(t, s.Do("DELETE /api/skill-drafts/..%2Fskills", nil), http.StatusNotFound)
}
