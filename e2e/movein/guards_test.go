//go:build linux

package movein

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"keel/e2e/harness"
	"keel/internal/memory"
	"keel/internal/store"
)

// guarantee: upgrade-keeps-data
func TestAnImportSetsABadItemAsideGoesOnAndNeverRunsTwice(t *testing.T) {
	r := start(t, "picoclaw", picoFiles())
	r.put(files{
		"workspace/USER.md":                "\xd6\xd0\xce\xc4",
		"workspace/skills/bare/SKILL.md":   "No head.\n",
		"workspace/memory/20260101.md":     "- A bell \a rang.\n- " + strings.Repeat("很长的一句话。", 200),
		"workspace/skills/zebras/SKILL.md": skillFile("zebras", "Count stripes."),
		"workspace/cron/jobs.json": `{"jobs": [7,
			{"id": "a", "name": "Wrong", "schedule": {"kind": "cron", "expr": "61 * * * *"}, "payload": {"message": "m"}},
			{"id": "b", "name": "Past", "schedule": {"kind": "at", "atMs": 1000000000000}, "payload": {"message": "m"}},
			{"id": "c", "name": "Sound", "schedule": {"kind": "every", "everyMs": 60000}, "payload": {"message": "m"}}]}`,
	})
	report := r.moveOnce()
	r.has(report, "set_aside file workspace/USER.md> ×1 It is not text in UTF-8", "set_aside skill bare> ×1 SKILL.md does not start", "imported skill zebras",
		"set_aside memory workspace/memory/20260101.md> ×1 A memory is plain text", "imported memory workspace/memory/20260101.md> ×2",
		"It has no message", "set_aside schedule Wrong", "set_aside schedule Past", "imported schedule Sound")

	s := r.Serve()
	routes := []string{"DELETE /api/agents/garden"}
	for _, a := range automations(s) {
		routes = append(routes, "DELETE /api/automations/"+a.ID)
	}
	for _, m := range harness.Call[store.Page[memory.Memory]](s, "GET /api/memories", nil).Items {
		routes = append(routes, "DELETE /api/memories/"+m.ID)
	}
	for _, route := range routes {
		if answer := s.Do(route, nil); answer.Status >= 300 {
			t.Fatalf("%s: %+v", route, answer)
		}
	}
	r.WriteConfig("")
	for _, name := range []string{"skills", "agents"} {
		r.must(os.RemoveAll(filepath.Join(r.Home, name)))
	}
	// From another place too, nothing that was deleted comes back, and only what was mended is new.
	r.put(files{"workspace/skills/bare/SKILL.md": skillFile("bare", "Mended.")})
	r.must(os.Rename(r.source, filepath.Join(r.Dir, "copy")))
	if again := r.move("copy"); again.Imported != 1 || memories(s, "") != "" || len(automations(s)) > 0 || r.own("config.toml")+r.own("agents/keel/PERSONA.md") != "" {
		t.Errorf("%+v", again)
	}
	r.has(r.own("skills/bare/SKILL.md"), "Mended.")
}

// guarantee: upgrade-keeps-data
func TestAnImportThatIsKilledGoesOnWhereItWas(t *testing.T) {
	const agents, notes, jobs = 20, 1500, 150
	all := picoFiles()
	var entries, schedules []string
	for i := range agents {
		entries = append(entries, fmt.Sprintf(`{"id": "a%d"}`, i))
		all[fmt.Sprintf("workspace-a%d/SOUL.md", i)] = fmt.Sprint("You are number ", i)
	}
	for i := range jobs {
		schedules = append(schedules, fmt.Sprintf(`{"id": "%d", "schedule": {"kind": "every", "everyMs": 60000}, "payload": {"message": "Job %[1]d"}}`, i))
	}
	all["workspace/memory/MEMORY.md"] = ""
	for i := range notes {
		all["workspace/memory/MEMORY.md"] += fmt.Sprintf("- Crate %d is full.\n", i)
	}
	all["config.json"] = `{"model_list": [], "agents": {"list": [{"id": "main"}, ` + strings.Join(entries, ",") + `]}}`
	all["workspace/cron/jobs.json"] = `{"jobs": [` + strings.Join(schedules, ",") + `]}`
	r := start(t, "picoclaw", all)

	for _, begun := range []func(*harness.Server) bool{
		func(*harness.Server) bool { return r.own("agents/a0/PERSONA.md") != "" },
		func(s *harness.Server) bool { return memories(s, "") != "" },
		func(s *harness.Server) bool { return len(automations(s)) > 0 },
	} {
		s, ended := r.Serve(), make(chan error)
		request := s.Request("POST /api/move-in", harness.Object{"program": "picoclaw"})
		go func() {
			_, err := harness.Try(request)
			ended <- err
		}()
		harness.Eventually(t, "the import to get there", func() bool { return begun(s) })
		s.Kill()
		t.Log("the import ended with", <-ended)
	}
	s := r.Serve()
	r.move()
	if got := len(automations(s)); got != jobs+1 {
		t.Errorf("there are %d automations", got)
	}
	if got := strings.Count(s.Do("GET /api/memories/export", nil).Body, "Crate "); got != notes {
		t.Errorf("there are %d memories", got)
	}
	if folders, _ := os.ReadDir(filepath.Join(r.Home, "agents")); len(folders) != agents+1 || strings.Count(r.own("config.toml"), "[agents.") != agents+1 {
		t.Errorf("the agents are %v in\n%s", folders, r.own("config.toml"))
	}
}

func TestNothingOfTheOwnersIsReplaced(t *testing.T) {
	r := start(t, "picoclaw", picoFiles())
	const settings = "model = \"deepseek/mine\" # Mine.\n\n[providers.deepseek]\napi_key = \"my-own-key\"\n\n[agents.garden]\n\n[channels.telegram]\ndisabled = true\ntoken = \"9:my-own-bot\"\n"
	own := files{"USER.md": "Mine.", "agents/keel/PERSONA.md": "Mine too.", "skills/knots/SKILL.md": skillFile("knots", "My way."), "secrets.toml": `"channels.discord.token" = "my-old-token"`}
	for name, text := range own {
		r.Write(filepath.Join(r.Home, name), text)
	}
	r.WriteConfig(settings)
	r.has(r.moveOnce(), "provider deepseek>deepseek-picoclaw", "set_aside model deepseek-chat> ×1 Keel keeps its default model", "agent main>picoclaw", "agent Garden>garden-picoclaw",
		"channel telegram>telegram-picoclaw", "user workspace/USER.md>agents/picoclaw/USER.md", "set_aside skill knots")
	for name, text := range own {
		r.has(r.own(name), text)
	}
	r.has(r.own("config.toml"), strings.Split(settings, "\n")...)
	r.has(r.own("agents/garden-picoclaw/skills/prune/SKILL.md"), "Cut in March.")
	r.has(r.timetables(r.Serve()), "Asia/Shanghai agent=picoclaw")
}

func TestLinksAndPipesBringNothingIn(t *testing.T) {
	r := start(t, "picoclaw", files{"config.json": `{"model_list": []}`, "workspace/skills/knots/SKILL.md": skillFile("knots", "Tie.")})
	outside := filepath.Join(r.User, "outside")
	r.Write(filepath.Join(outside, "SKILL.md"), skillFile("outside", "hush, this is elsewhere"))
	for _, name := range []string{"SOUL.md", "skills/knots/more.md", "skills/half/SKILL.md"} {
		r.link("workspace/"+name, filepath.Join(outside, "SKILL.md"))
	}
	r.link("workspace/memory", "../../outside")
	r.link("workspace/skills/whole", outside)
	r.must(syscall.Mkfifo(filepath.Join(r.source, "workspace", "USER.md"), 0o600))
	r.has(r.moveOnce(), "workspace/SOUL.md> ×1 It is a link", "workspace/memory> ×1 It is a link", "skills/whole> ×1 It is a link", "half/SKILL.md> ×1 It is a link",
		"Its links are left out: more.md", "workspace/USER.md> ×1 It is not an ordinary file")
}

func TestAnotherDirectoryIsRefusedWithTheCause(t *testing.T) {
	r := start(t, "picoclaw", files{"config.json": `{"editor": "vi"}`, "openclaw.json": "{\n  key: 'hush',\n  oops\n}", "cut/config.json": "{\n\"model_list\": ["})
	for cause, args := range map[string][]string{
		"is another program's":          {"picoclaw"},
		"There is no such folder":       {"openclaw"},
		"damaged at line 4":             {"openclaw", r.source},
		"damaged at line 2":             {"picoclaw", r.source + "/cut"},
		"holds no db/settings.sqlite":   {"molibot", r.source},
		"not a directory":               {"picoclaw", r.source + "/config.json"},
		"Write it as: keel import moli": {"molibot", "one", "two"},
	} {
		if exit := r.Keel.Run(append([]string{"import"}, args...)...); exit.Code == 0 || !strings.Contains(exit.Stderr, cause) || strings.Contains(exit.Stderr, "hush") {
			t.Errorf("%v: %+v", args, exit)
		}
	}
}

func TestTheReportIsReadInBothLanguages(t *testing.T) {
	r := start(t, "picoclaw", picoFiles())
	r.has(r.Keel.Run("import", "picoclaw", "--dry-run").Stdout, "agent: Garden → garden", "Set aside: 2", "nothing has changed")
	r.Env = append(r.Env, "LC_ALL=zh_CN.UTF-8")
	r.has(r.Keel.Run("import", "picoclaw").Stdout, "已搁置：2", "Keel 没有 irc 渠道。")
}
