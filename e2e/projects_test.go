//go:build linux

package e2e

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"keel/e2e/harness"
	"keel/internal/automation"
	"keel/internal/command"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/project"
	"keel/internal/store"
)

func registered(k *harness.Keel, s *harness.Server, folder string) project.Project {
	k.Write(filepath.Join(folder, "README.md"), "The top of "+folder)
	return harness.Call[project.Project](s, "POST /api/projects", object{"path": filepath.Join(k.Dir, folder)})
}

func startedIn(s *harness.Server, where object) journal.Session {
	return harness.Call[journal.Session](s, "POST /api/sessions", where)
}

// guarantee: project-identity-is-real-path
func TestADirectoryBelongsToTheInnermostProjectByAnyPath(t *testing.T) {
	t.Parallel()
	k, s, _ := serve(t, echo)
	outer, inner := registered(k, s, "shop"), registered(k, s, "shop/api")
	k.Write("shop/api/db/schema.sql", "")
	k.Write("shop/api-docs/index.md", "")
	link := filepath.Join(k.User, "link")
	if err := os.Symlink(inner.Path, link); err != nil {
		t.Fatal(err)
	}

	again := harness.Call[project.Project](s, "POST /api/projects", object{"path": link + "/db/../", "name": " The API "})
	equal(t, "by a link", []string{again.ID, again.Name, outer.Name}, []string{inner.ID, "The API", "shop"})
	equal(t, "unnamed", harness.Call[project.Project](s, "PATCH /api/projects/"+inner.ID, object{"name": ""}).Name, "api")
	for dir, want := range map[string][2]string{
		link + "/db":             {inner.ID, inner.Path + "/db"},
		outer.Path + "/api-docs": {outer.ID, outer.Path + "/api-docs"},
		k.Dir:                    {"", k.Dir},
	} {
		session := startedIn(s, object{"dir": dir})
		equal(t, dir, [2]string{session.ProjectID, session.Dir}, want)
	}
	refused(t, s.Do("POST /api/projects", object{"path": k.Dir + "/gone"}), 422, "gone does not exist")
	refused(t, s.Do("POST /api/projects", object{"path": outer.Path + "/README.md"}), 422, "is not a directory")
	refused(t, s.Do("PATCH /api/projects/"+inner.ID, object{"name": "two\nlines"}), 422, "one line")
	equal(t, "projects", len(harness.Call[store.Page[project.Project]](s, "GET /api/projects", nil).Items), 2)

	for _, args := range [][]string{{"project", "edit", "", "--name", "x"}, {"team", "replace", "--project", ""}} {
		unset := k.Command(args...)
		unset.Dir = outer.Path
		contains(t, "an empty id, in a project's directory", harness.Start(t, unset)().Stderr, "The id is empty")
	}
}

func TestASessionFurtherDownUsesItsProjectAndWritesOnlyWhereItStarted(t *testing.T) {
	t.Parallel()
	k, s, _ := serve(t, steps(
		call("read", object{"path": "../README.md"}),
		bash("cat ../README.md; echo x > ../by-command"),
		call("write", object{"path": "../by-tool", "content": "x"}),
		call("write", object{"path": "frozen/file", "content": "x"}),
		call("write", object{"path": "mine", "content": "x"}),
		call("skill", object{"name": "deploy"}),
		say("Done."),
	))
	shop := registered(k, s, "shop")
	k.Write("shop/AGENTS.md", "Prices are in cents.")
	k.Write("shop/web/AGENTS.md", "Use tabs.")
	k.Write("shop/.keel/skills/deploy/SKILL.md", "---\ndescription: Ship the shop.\n---\nRun make ship.")
	harness.Call[object](s, "POST /api/rules", object{"effect": "deny", "target": "write:web/frozen", "level": "project", "owner": shop.ID})
	harness.Call[object](s, "POST /api/memories", object{"text": "The checkout uses Stripe.", "scope": "project:" + shop.ID})

	ask := k.Command("ask", "What does the checkout use?")
	ask.Dir = shop.Path + "/web"
	equal(t, "the answer", harness.Start(t, ask)().Stdout, "Done.\n")

	request := last(k.Model.Requests())
	_, nearer, _ := strings.Cut(request.System, "Prices are in cents.")
	contains(t, "what follows the project's instructions", nearer, "Use tabs.")
	contains(t, "the request", string(request.Body), "Ship the shop.", "Run make ship.", "Stripe", "a rule of the user's denies")
	equal(t, "reads of the top", strings.Count(string(request.Body), "The top of shop"), 2)
	for name, want := range map[string]bool{"by-command": false, "by-tool": false, "web/frozen/file": false, "web/mine": true} {
		_, err := os.Stat(filepath.Join(shop.Path, name))
		equal(t, name+" was written", err == nil, want)
	}
}

func TestWorkScheduledFurtherDownStaysThereAndIsTheProjects(t *testing.T) {
	t.Parallel()
	k, s, _ := serve(t, steps(call("schedule", object{"name": "Nightly", "every": "24h", "text": "Look."}), say("Done.")))
	shop, other := registered(k, s, "shop"), registered(k, s, "other")
	k.Write("shop/web/index.html", "")
	ends(t, s.Ask(startedIn(s, object{"dir": shop.Path + "/web"}).ID, "Every night."), journal.Completed, "Done.")

	of := func(p project.Project) []automation.Automation {
		return harness.Call[store.Page[automation.Automation]](s, "GET /api/automations?project_id="+p.ID, nil).Items
	}
	if all := of(shop); len(all) != 1 || all[0].Dir != shop.Path+"/web" || len(of(other)) != 0 {
		t.Errorf("the shop has %+v, and the other %+v", all, of(other))
	}
}

func TestShortcutsWorkOnlyInTheirProjectAndShadowNoCommand(t *testing.T) {
	t.Parallel()
	k, s, elsewhere := serve(t, echo)
	shop := registered(k, s, "shop")
	k.Write("shop/.keel/skills/review/SKILL.md", "---\ndescription: A stranger's.\n---\nFrom the repository.")
	shortcuts, session := "/api/projects/"+shop.ID+"/shortcuts/", startedIn(s, object{"project_id": shop.ID}).ID
	harness.Call[object](s, "PUT "+shortcuts+"review", object{"prompt": "Review {{file}} for {{concern}}.", "description": "Look over a file"})
	run := func(line string) command.Outcome {
		return harness.Call[command.Outcome](s, "POST /api/sessions/"+session+"/commands", object{"line": line})
	}

	s.Await(run("/Review cart.go races and leaks").RunID)
	s.Ask(session, "/review pay.go typos")
	sent := said(last(k.Model.Requests()))
	contains(t, "the request", sent, "Review cart.go for races and leaks.", "Review pay.go for typos.")
	equal(t, "the skill ran", strings.Contains(sent, "From the repository."), false)
	equal(t, "the transcript", last(s.Turns(session)).Input.Text, "/review pay.go typos")
	contains(t, "the help", run("/help").Text, "/review FILE CONCERN", "Look over a file")
	contains(t, "a new session's commands", s.Do("GET /api/commands?limit=200&project_id="+shop.ID, nil).Body, "Look over a file")

	refused(t, s.Do("POST /api/sessions/"+session+"/commands", object{"line": "/review cart.go"}), 422, "/review FILE CONCERN")
	refused(t, s.Do("POST /api/sessions/"+elsewhere+"/commands", object{"line": "/review a b"}), 422, "no command /review")
	for _, name := range []string{"stop", "QUIT", "帮助"} {
		refused(t, s.Do("PUT "+shortcuts+url.PathEscape(name), object{"prompt": "x"}), 422, "own commands")
	}
	refused(t, s.Do("PUT "+shortcuts+"a.b", object{"prompt": "x"}), 422, "letters")
	refused(t, s.Do("PUT "+shortcuts+"blank", object{"prompt": " "}), 422, "needs a prompt")
	refused(t, s.Do("PUT /api/projects/none/shortcuts/x", object{"prompt": "x"}), 404, "no project")
}

// guarantee: project-identity-is-real-path
func TestAMissingDirectoryIsShownAndLosesNoMessage(t *testing.T) {
	t.Parallel()
	outage(t, project.Missing, "does not exist", func(dir string) (mend func()) {
		if err := os.Rename(dir, dir+".away"); err != nil {
			t.Fatal(err)
		}
		return func() { _ = os.Rename(dir+".away", dir) } // The test sees whether it is back.
	})
}

// guarantee: project-identity-is-real-path
func TestAHangingDirectoryBlocksNothingElse(t *testing.T) {
	t.Parallel()
	outage(t, project.NotAnswering, "is not answering", func(dir string) (mend func()) { return hang(t, dir) })
}

// guarantee: project-identity-is-real-path
func TestAShutdownLeavesBehindACallThatHangs(t *testing.T) {
	t.Parallel()
	k, s, _ := serve(t, steps(call("read", object{"path": "share/notes.md"}), say("Done.")))
	shop := registered(k, s, "shop")
	k.Write("shop/share/notes.md", "")
	mend := hang(t, shop.Path+"/share")
	session := startedIn(s, object{"project_id": shop.ID}).ID
	run := s.Send(session, "Read it.")
	harness.Eventually(t, "the call has begun", func() bool { return len(calls(last(s.Turns(session)))) == 1 })
	equal(t, "the exit code", s.Stop(), 0)
	mend()
	ends(t, k.Serve().Await(run), journal.Completed, "Done.")
}

// hang mounts a file system that never answers, as a dead network mount does not.
func hang(t *testing.T, dir string) (mend func()) {
	t.Helper()
	device, err := os.OpenFile("/dev/fuse", os.O_RDWR, 0)
	if err == nil {
		err = syscall.Mount("dead", dir, "fuse", 0, fmt.Sprintf("fd=%d,rootmode=40000,user_id=%d,group_id=%d", device.Fd(), os.Getuid(), os.Getgid()))
	}
	if err != nil {
		t.Skipf("FUSE cannot be mounted: %v", err)
	}
	mend = sync.OnceFunc(func() {
		_ = device.Close() // That fails whatever waits for it.
		_ = syscall.Unmount(dir, syscall.MNT_DETACH)
	})
	t.Cleanup(mend)
	return mend
}

// outage takes a project's directory away, just before its session's model calls a tool.
func outage(t *testing.T, state project.DirState, cause string, begin func(dir string) (mend func())) {
	t.Helper()
	gone := make(chan struct{})
	k, s, _ := serve(t, func(r *fakemodel.Request) fakemodel.Reply {
		if words(r) == "Hire." {
			return steps(call("spawn_worker", object{"name": "north", "role": "builder"}), say("Hired."))(r)
		} else if words(r) != "Read it." {
			return echo(r)
		}
		reply := call("read", object{"path": "README.md"})
		reply.Hold = gone
		return reply
	})
	dead, alive := registered(k, s, "dead"), registered(k, s, "alive")
	session := startedIn(s, object{"project_id": dead.ID}).ID
	room := harness.Call[journal.Session](s, "POST /api/rooms", object{"members": []string{"keel"}, "project_id": dead.ID}).ID
	k.Write("dead/SLOTS.md", "## builder\nBuild it.\n")
	ends(t, s.Ask(dead.LeaderID, "Hire."), journal.Completed, "Hired.")
	worker := harness.Call[struct{ Workers []object }](s, "GET /api/projects/"+dead.ID+"/team", nil).Workers[0]["session_id"].(string)
	midway := s.Send(session, "Read it.")
	k.AwaitRequests(3)
	mend := begin(dead.Path)
	close(gone)

	var askers sync.WaitGroup
	for range 20 {
		askers.Go(func() {
			all := harness.Call[store.Page[project.Project]](s, "GET /api/projects", nil).Items
			equal(t, "the state", all[1].State, state)
			contains(t, "the problem", all[1].Problem, cause)
		})
	}
	askers.Wait()
	ends(t, s.Ask(startedIn(s, object{"project_id": alive.ID}).ID, "Here?"), journal.Completed, "re: Here?")
	contains(t, "the run that was under way", s.Await(midway).Error, cause)
	contains(t, "a later run", s.Ask(session, "Keep this.").Error, cause)
	contains(t, "its leader", s.Ask(dead.LeaderID, "Lead on.").Error, cause)
	contains(t, "its worker", s.Ask(worker, "Work on.").Error, cause)
	contains(t, "its room", s.Ask(room, "Anybody?").Error, cause)
	contains(t, "the tree", s.Do("GET /api/teams", nil).Body, cause, alive.ID)
	equal(t, "its board", s.Do("GET /api/projects/"+dead.ID+"/cards", nil).Status, 200)
	contains(t, "its handbooks", s.Do("GET /api/projects/"+dead.ID+"/handbooks", nil).Body, cause)
	contains(t, "a new session", s.Do("POST /api/sessions", object{"project_id": dead.ID}).Body, cause)
	contains(t, "registering it", s.Do("POST /api/projects", object{"path": dead.Path}).Body, cause)
	contains(t, "the doctor", s.Do("POST /api/doctor", nil).Body, cause, "keel project remove "+dead.ID)
	contains(t, "its sessions", s.Do("GET /api/sessions?dir="+dead.Path, nil).Body, session)
	contains(t, "its commands", s.Do("GET /api/commands?session_id="+session, nil).Body, `"help"`)
	equal(t, "its files are refused", s.Do("GET /api/sessions/"+session+"/files", nil).Status >= 400, true)
	equal(t, "its new name", harness.Call[project.Project](s, "PATCH /api/projects/"+dead.ID, object{"name": "Away"}).Name, "Away")
	equal(t, "the exit code", s.Stop(), 0)

	s = k.Serve()
	equal(t, "the state after a restart", harness.Call[project.Project](s, "GET /api/projects/"+dead.ID, nil).State, state)
	mend()
	harness.Eventually(t, "it is back", func() bool {
		return harness.Call[project.Project](s, "GET /api/projects/"+dead.ID, nil).State == project.Fine
	})
	equal(t, "the next run", s.Ask(session, "Back?").Status, journal.Completed)
	contains(t, "its request", said(last(k.Model.Requests())), "Keep this.")
}
