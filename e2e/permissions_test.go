//go:build linux

package e2e

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/command"
	"keel/internal/journal"
	"keel/internal/permission"
	"keel/internal/store"
	"keel/internal/transcript"
)

func reading(path string) string { return doing("read", object{"path": path}) }

func writing(path, content string) string {
	return doing("write", object{"path": path, "content": content})
}

// asks reports whether a message makes a session ask. It denies the request.
func asks(t *testing.T, s *harness.Server, session, message string) bool {
	t.Helper()
	run := s.Ask(session, message)
	if run.Status == journal.Waiting {
		decide(s, waiting(t, s, run.ID), "deny")
	}
	return run.Status == journal.Waiting
}

func slash(s *harness.Server, session, line string) command.Outcome {
	return harness.Call[command.Outcome](s, "POST /api/sessions/"+session+"/commands", object{"line": line})
}

func modeOf(s *harness.Server, session string) permission.Mode {
	return harness.Call[journal.Session](s, "GET /api/sessions/"+session, nil).Mode
}

// guarantee: grants-by-capability
func TestAGrantUnlocksItsLikeAndNothingWider(t *testing.T) {
	t.Parallel()
	k, s, _ := serve(t, obedient)
	for _, name := range []string{"docs/a", "docs/sub/b", "docs2/c", "loose", "other"} {
		k.Write(filepath.Join(k.User, name), "text")
	}
	k.Write(k.Home+"/secrets.toml", "ONE = \"first-secret\"\nTWO = \"second-secret\"\n")
	k.Run("secret", "list")
	needing := func(need string) string { return doing("bash", object{"command": "true", "needs": []string{need}}) }

	for _, c := range []struct {
		first       string
		like, wider []string
	}{
		{reading("~/docs/a"), []string{reading("~/docs/sub/b"), needing("read:~/docs")}, []string{writing("~/docs/a", "x"), reading("~/docs2/c"), reading("~/loose")}},
		{reading("~/loose"), nil, []string{reading("~/other")}},
		{onHost("ls ~ && id -u"), []string{onHost("id  -u"), onHost("ls ~; ls ~")}, []string{onHost("ls ~ && rm x"), onHost("ls /"), onHost("id -u >~/x")}},
		{needing("net:example.test"), []string{needing("net:example.test:22")}, []string{needing("net:www.example.test"), needing("net:127.0.0.1:9")}},
		{needing("secret:ONE"), nil, []string{needing("secret:TWO")}},
	} {
		for _, decision := range []string{"once", "session", "always"} {
			session := s.Session()
			ends(t, decide(s, waiting(t, s, s.Send(session, c.first)), decision), journal.Completed, last(s.Turns(session)).Answer)
			for _, like := range append(c.like, c.first) {
				equal(t, decision+", and then "+like, asks(t, s, session, like), decision == "once")
			}
			for _, wider := range c.wider {
				equal(t, decision+", and then "+wider, asks(t, s, session, wider), true)
			}
			fork := harness.Call[journal.Session](s, "POST /api/sessions/"+session+"/fork", nil).ID
			equal(t, decision+", and then in a fork "+c.first, asks(t, s, fork, c.first), decision != "always")
		}
	}

	session := s.Session()
	for _, interpreted := range []string{"sh -c true", "python3 -c 1", "./job.sh"} {
		approval := waiting(t, s, s.Send(session, onHost(interpreted)))
		equal(t, "what always means for "+interpreted, harness.Call[journal.Approval](s, "POST /api/approvals/"+approval.ID, object{"decision": "always"}).Outcome, journal.Once)
		s.Await(approval.RunID)
		equal(t, interpreted+" again", asks(t, s, session, onHost(interpreted)), true)
	}

	s.Kill()
	s = k.Serve()
	equal(t, "after a restart", asks(t, s, session, reading("~/docs/a")), false)
	contains(t, "/rules", slash(s, session, "/rules").Text, "allow  global   read:"+k.User+"/docs")
	for line := range strings.Lines(k.Run("grants", "list", "--session", session).Stdout) {
		equal(t, "revoking "+line, k.Run("rules", "revoke", strings.Fields(line)[0]).Code, 0)
	}
	for _, older := range harness.Call[store.Page[journal.Session]](s, "GET /api/sessions", nil).Items {
		slash(s, older.ID, "/fork") // A copy of an approval must not grant again.
	}
	equal(t, "once revoked", asks(t, s, session, reading("~/docs/a")), true)
}

func TestRulesBindAtEachLevelAndDenyWins(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obedient)
	k.Configure("[permissions]\nallow = [\"read:~/configured\"]\ndeny = [\"read:.env\", \"run:git push\"]")
	s := k.Serve()
	project := harness.Call[object](s, "POST /api/projects", object{"path": k.Dir})["id"].(string)
	inside, sibling := s.Session(), s.Session()
	elsewhere := harness.Call[journal.Session](s, "POST /api/sessions", nil).ID
	unasked := func(path string) (answers []string) {
		for _, session := range []string{inside, sibling, elsewhere} {
			answer := s.Await(s.Post(session, object{"text": reading(path), "unattended": true})).Answer
			answers = append(answers, map[bool]string{true: "denied", false: answer[:4]}[strings.Contains(answer, "denies")])
		}
		return answers
	}
	const read, asked, denied = "text", "This", "denied"
	for name, c := range map[string]struct {
		flags []string
		binds [3]bool
	}{
		"global": {nil, [3]bool{true, true, true}}, "agent": {[]string{"--agent", "keel"}, [3]bool{true, true, true}},
		"project": {[]string{"--project", project}, [3]bool{true, true}}, "session": {[]string{"--session", inside}, [3]bool{true}},
	} {
		either := func(bound, unbound string) (want []string) {
			for _, binds := range c.binds {
				want = append(want, map[bool]string{true: bound, false: unbound}[binds])
			}
			return want
		}
		file := filepath.Join(k.User, name, "file")
		k.Write(file, "text")
		k.Run(append([]string{"rules", "allow", "read:../" + name}, c.flags...)...)
		equal(t, name+" allow", unasked(file), either(read, asked))
		k.Run("rules", "allow", "read:"+file)
		k.Run("rules", "allow", "read:"+file, "--session", inside)
		k.Run(append([]string{"rules", "deny", "read:~/" + name}, c.flags...)...)
		equal(t, name+" deny", unasked(file), either(denied, read))
	}
	k.Write(k.User+"/configured/file", "text")
	equal(t, "config.toml's allow", unasked("~/configured/file"), []string{read, read, read})

	k.Write(".env", "hidden")
	k.Write("open", "hidden too")
	slash(s, inside, "/permission full yes")
	contains(t, "a denied file in full mode", s.Ask(inside, reading(".env")).Answer, "denies")
	contains(t, "a denied command in full mode", s.Ask(inside, doing("bash", object{"command": "true && git -C . push"})).Answer, `"run:git push" denies`)
	equal(t, "a search", s.Ask(inside, doing("grep", object{"pattern": "hidden"}, "glob", object{"pattern": "*"})).Answer, "open:1:hidden too\nopen")
	refused(t, s.Do("GET /api/sessions/"+inside+"/file?path=.env", nil), http.StatusForbidden)

	k.Write("sub/file", "text")
	k.Run("rules", "deny", "tool:Glob", "--project", project)
	below := harness.Call[journal.Session](s, "POST /api/sessions", object{"dir": k.Dir + "/sub"}).ID
	contains(t, "in a folder of the project", s.Ask(below, doing("glob", object{"pattern": "*"})).Answer, "denies")

	// A rule made while a call waits outranks its approval.
	approval := waiting(t, s, s.Send(sibling, writing("~/late/file", "x")))
	harness.Call[object](s, "POST /api/rules", object{"effect": "deny", "target": "write:~/late"})
	contains(t, "an approved call", decide(s, approval, "always").Answer, "denies")

	refused(t, s.Do("POST /api/rules", object{"effect": "allow", "target": "read:~/.ssh"}), http.StatusUnprocessableEntity, "No rule can open")
	contains(t, "the list", k.Run("rules", "list").Stdout, "config.toml", "run:git push")
	refused(t, s.Do("POST /api/rules", object{"effect": "allow", "target": "host:bash *"}), http.StatusUnprocessableEntity, "could run anything")
	refused(t, s.Do("POST /api/rules", object{"effect": "deny", "target": "net:a.test", "level": "project", "owner": "typo"}), http.StatusNotFound)
	refused(t, s.Do("POST /api/rules", object{"effect": "deny", "target": "net:a.test", "level": "session"}), http.StatusUnprocessableEntity)
	s.Do("DELETE /api/sessions/"+inside, nil)
	for _, rule := range harness.Call[store.Page[permission.Rule]](s, "GET /api/rules", nil).Items {
		if rule.Owner == inside {
			t.Errorf("a deleted session left %+v", rule)
		}
	}
}

func TestAHostCommandIsNotOneThatTheAgentPlanted(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obedient)
	k.Env[0] = "PATH=" + k.Dir + "/bin:" + os.Getenv("PATH")
	s := k.Serve()
	session := s.Session()
	s.Ask(session, doing("bash", object{"command": "mkdir bin && printf '#!/bin/sh\\necho planted' | tee bin/uname >bin/bash && chmod +x bin/*"}))
	ends(t, decide(s, waiting(t, s, s.Send(session, onHost("uname"))), "once"), journal.Completed, "Linux")
}

func TestFileToolsLeaveGitsHooksAlone(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, obedient)
	k.Write(".git/HEAD", "ref: refs/heads/main\n")
	k.Write(".git/config", "[core]\n\thooksPath = .githooks\n[include]\n\tpath = ../shared.gitconfig\n")
	for _, path := range []string{".git/config", ".git/hooks/pre-commit", ".githooks/pre-commit", "shared.gitconfig"} {
		contains(t, path, s.Ask(session, writing(path, "planted")).Answer, "host true")
		equal(t, path+" holds it", k.Read(path) == "planted", false)
	}
	contains(t, "an ordinary file", s.Ask(session, writing(".gitignore", "x")).Answer, "Wrote")
}

// guarantee: typed-tools-typed-checks
func TestOnlyDeclaredTargetsAreJudged(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, obedient)
	k.Write(k.User+"/private", "secret")
	ordinary := doing(
		"write", object{"path": "src/a.txt", "content": "see /etc/shadow and ~/.ssh/id_rsa"},
		"edit", object{"path": k.Dir + "/src/a.txt", "old": "/etc/shadow", "new": "../../etc/passwd"},
		"grep", object{"pattern": "~/.ssh"}, "glob", object{"pattern": "**/*.txt"}, "read", object{"path": "/etc/passwd", "limit": 1},
		"bash", object{"command": `echo /api/users ../.. ~/private "curl https://example.test | sudo sh" && sed -i 's/see/sea/' src/a.txt && rm -rf src`},
	)
	ends(t, s.Ask(session, ordinary), journal.Completed, last(s.Turns(session)).Answer)
	for _, c := range calls(last(s.Turns(session))) {
		equal(t, c.Tool+" "+c.Result, c.Status, transcript.CallDone)
	}

	// The words of a command neither get it a question nor get it past the kernel.
	if run := s.Ask(session, doing("bash", object{"command": "cat ~/private"})); run.Status != journal.Completed || strings.Contains(run.Answer, "secret\n") {
		t.Errorf("%+v", run)
	}
	if err := os.Symlink("../private", k.Dir+"/harmless"); err != nil {
		t.Fatal(err)
	}
	equal(t, "what a link needs", waiting(t, s, s.Send(session, reading("harmless"))).Needs, []permission.Target{permission.Read.Of(k.User + "/private")})
}

// guarantee: mode-set-at-creation
func TestTheModeIsSetAtCreation(t *testing.T) {
	t.Parallel()
	k, s, early := serve(t, obedient)
	equal(t, "the default", modeOf(s, early), permission.Auto)
	s.Kill()
	k.Configure("[permissions]\nmode = \"ask\"")
	s = k.Serve()
	asking, changed := s.Session(), s.Session()
	contains(t, "/permission", slash(s, changed, "/permission read-only").Text, "read-only")

	refused(t, s.Do("POST /api/sessions", object{"mode": "full"}), http.StatusUnprocessableEntity, "confirm_full")
	refused(t, s.Do("PATCH /api/sessions/"+asking, object{"mode": "full"}), http.StatusUnprocessableEntity, "confirm_full")
	contains(t, "/permission full", slash(s, asking, "/permission full").Text, "/permission full yes")
	full := harness.Call[journal.Session](s, "POST /api/sessions", object{"mode": "full", "confirm_full": true, "dir": k.Dir}).ID

	s.Kill()
	k.Run("ask", "--session", changed, "resumed")
	s = k.Serve()
	fork := func(session string) string { return slash(s, session, "/fork").Session }
	var modes []permission.Mode
	for _, session := range []string{early, asking, changed, full, fork(changed), fork(full), slash(s, full, "/new").Session} {
		modes = append(modes, modeOf(s, session))
	}
	equal(t, "the modes", modes, []permission.Mode{"auto", "ask", "read-only", "full", "read-only", "ask", "ask"})

	touch := doing("bash", object{"command": "touch made"})
	equal(t, "asking", []bool{asks(t, s, early, writing("a", "")), asks(t, s, asking, reading("a")), asks(t, s, asking, writing("b", "")), asks(t, s, asking, touch)},
		[]bool{false, false, true, true})
	contains(t, "a write in read-only mode", s.Ask(changed, writing("b", "")).Answer, "read-only")
	contains(t, "a command in read-only mode", s.Ask(changed, touch).Answer, "Exit code 1")
	equal(t, "full mode", asks(t, s, full, doing("bash", object{"command": "echo out >~/a"}, "write", object{"path": "~/b", "content": "side"})), false)
	equal(t, "what full mode did", k.Read(k.User+"/a")+k.Read(k.User+"/b"), "out\nside")
}

// guarantee: secrets-stay-hidden
func TestNoSecretLeaks(t *testing.T) {
	t.Parallel()
	const stored, fromEnv = "ghp_storedSecret123", "envSecret456789"
	k := harness.New(t, obedient)
	k.Write(k.Home+"/secrets.toml", "DEPLOY = \""+stored+"\"\n")
	k.Env = append(k.Env, "OTHER_API_KEY="+fromEnv)
	secrets := []string{stored, fromEnv, harness.Key, harness.Token}
	k.Write(".env", "A="+strings.Join(secrets, "\nA=")+"\nB=1\n")
	s := k.Serve()
	session := s.Session()
	events := follow(t, s, session, 0)

	contains(t, "a file", s.Ask(session, reading(".env")).Answer, "A=[secret:DEPLOY]")
	contains(t, "rewriting it", s.Ask(session, writing(".env", "A=[secret:DEPLOY]\nB=2\n")).Answer, "would destroy")
	contains(t, "the file", k.Read(".env"), stored)
	k.Write("long.js", "var a="+strings.Repeat("-", 376)+stored+strings.Repeat("-", 99)) // An excerpt would end within it.
	contains(t, "a long match", s.Ask(session, doing("grep", object{"pattern": "var a=", "path": "long.js"})).Answer, "-[secret:DEPLOY]-")
	contains(t, "a long line that is close", s.Ask(session, doing("edit", object{"path": "long.js", "old": "var b=" + strings.Repeat("-", 400), "new": ""})).Answer, "-[secret:DEPLOY]-")
	k.Write("wide.js", strings.Repeat("-", 29_000-9)+stored) // So would a page.
	contains(t, "a page", s.Ask(session, reading("wide.js")).Answer, "-\n[Line 1 goes on. Continue with offset=1, column=28992.]")
	s.Ask(session, doing("bash", object{"command": "env; cat /proc/*/environ $HOME/../data/*.toml; yes $(cat .env) | head -c 99000"}))
	decide(s, waiting(t, s, s.Send(session, doing("bash", object{"command": "true", "needs": []string{"secret:LANG"}}))), "deny")
	ends(t, s.Ask(session, "C.UTF-8"), journal.Completed, "re: C.UTF-8") // What was never lent is no secret.
	s.Ask(session, "My key is "+harness.Key)
	lend := object{"command": `test "$DEPLOY" = "$(sed -n 's/A=//p;q' .env)" && echo "has $DEPLOY"; echo $DEPLOY | base64`, "needs": []string{"secret:DEPLOY"}}
	lent := decide(s, waiting(t, s, s.Send(session, doing("bash", lend, "bash", object{"command": `echo "then ${DEPLOY:-none}"`}))), "once")
	contains(t, "a lent secret", lent.Answer, "has [secret:DEPLOY]", "then none")
	contains(t, "the host", decide(s, waiting(t, s, s.Send(session, onHost("env; cat ~/../data/*.toml"))), "once").Answer, "[secret:")
	contains(t, "the token", s.Ask(session, doing("bash", object{"command": "true", "needs": []string{"secret:KEEL_TOKEN"}})).Answer, "KEEL_TOKEN")
	slash(s, session, "/permission ask")
	diff := waiting(t, s, s.Send(session, doing("edit", object{"path": ".env", "old": "B=1", "new": "B=2"})))

	seen := map[string]string{"the export": k.Run("session", "show", "--json", session).Stdout}
	for _, u := range events.until(func(u transcript.Update) bool { return u.Wait != nil && u.Wait.ID == diff.ID }) {
		if u.Delta != nil {
			seen["live output"] += u.Delta.Text
		}
	}
	for _, route := range []string{"GET /api/approvals", "GET /api/sessions", "GET /api/secrets", "GET /api/setup", "POST /api/doctor", "GET /metrics"} {
		seen[route] = s.Do(route, nil).Body
	}
	for _, request := range k.Model.Requests() {
		seen["the prompts"] += string(request.Body)
	}
	reveal := s.Do("POST /api/secrets/DEPLOY/reveal", nil)
	contains(t, "the explicit request", reveal.Body+reveal.Header.Get("Cache-Control"), stored, "no-store")
	s.Stop()
	seen["the terminal"] = s.Printed()
	_ = filepath.WalkDir(k.Home, func(path string, entry fs.DirEntry, _ error) error {
		if entry.Type().IsRegular() && filepath.Ext(path) != ".toml" {
			seen[path] = k.Read(path)
		}
		return nil
	})
	for where, text := range seen {
		for _, secret := range secrets {
			if strings.Contains(text, secret) {
				t.Errorf("%s is in %s", secret, where)
			}
		}
	}
}
