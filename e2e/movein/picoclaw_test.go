//go:build linux

package movein

import (
	"flag"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
)

var picoclaw = flag.String("picoclaw", "", "the `PATH` of a PicoClaw binary, to import a directory that it makes")

// picoFiles are of a directory that was copied from another machine.
func picoFiles() files {
	return files{
		"config.json": `{"version": 3,
			"agents": {
				"defaults": {"workspace": "/home/pi/.picoclaw/workspace", "model_name": "daily"},
				"list": [{"id": "main", "default": true}, {"id": "Garden", "name": "园丁", "model": "local"}]},
			"model_list": [
				{"model_name": "daily", "provider": "deepseek", "model": "deepseek-chat", "api_base": "https://api.deepseek.com/v1"},
				{"model_name": "unused", "provider": "groq", "model": "llama"},
				{"model_name": "local", "model": "ollama/qwen3", "api_base": "http://attic:11434/v1"},
				{"model_name": "locked", "provider": "mistral", "model": "large"},
				{"model_name": "filed", "provider": "zhipu", "model": "glm-4.7"}],
			"channel_list": {
				"telegram": {"enabled": true, "type": "telegram", "allow_from": ["telegram:7000000001"]},
				"discord": {"enabled": false, "type": "discord", "allow_from": [123456789012345678, "22|pat", "@sam"]},
				"slack": {"enabled": false, "type": "slack"},
				"irc": {"enabled": true, "type": "irc"}},
			"heartbeat": {"enabled": true, "interval": 45}}`,
		".security.yml": `channel_list:
  telegram: {settings: {token: "1:hush-telegram"}}
  discord: {settings: {token: hush-discord}}
model_list:
  daily:0: {api_keys: [hush-deepseek-1, hush-deepseek-2]}
  locked:0: {api_keys: ["enc://AAAA"]}
  filed:0: {api_keys: ["file://glm.key"]}
`,
		"glm.key":                             "hush-from-a-file\n",
		"workspace/AGENT.md":                  "---\nname: ferry\n---\n\nYou run a ferry.\n",
		"workspace/SOUL.md":                   "说话要简短。\n",
		"workspace/USER.md":                   "Call me Captain.\n",
		"workspace/HEARTBEAT.md":              "# Tasks\n\n- Look at the tide.\n",
		"workspace/memory/MEMORY.md":          "# Notes\n\n## 家人\n\n- 女儿对花生过敏\n  - 也不能吃核桃\n\n## Keys\n\nThe key is hush-deepseek-1.\n",
		"workspace/memory/202603/20260314.md": "# 2026-03-14\n\nThe mast was mended.\n",
		"workspace/skills/knots/SKILL.md":     skillFile("knots", "Tie a bowline."),
		"workspace/skills/knots/more/list.md": "Hitches.\n",
		"workspace/cron/jobs.json": `{"version": 1, "jobs": [
			{"id": "a", "name": "早报", "enabled": true, "schedule": {"kind": "cron", "expr": "0 9 * * 1-5", "tz": "Asia/Shanghai"},
			 "payload": {"kind": "agent_turn", "message": "总结新闻", "channel": "telegram", "to": "7000000001"}},
			{"id": "b", "name": "Disk", "enabled": true, "schedule": {"kind": "every", "everyMs": 3600000}, "payload": {"command": "df -h"}},
			{"id": "c", "name": "Far off", "enabled": true, "schedule": {"kind": "at", "atMs": 4102444800000}, "payload": {"message": "Celebrate."}}]}`,
		"workspace-garden/SOUL.md":               "You tend roses.\n",
		"workspace-garden/memory/MEMORY.md":      "-\u00a0The soil is clay.\n",
		"workspace-garden/skills/prune/SKILL.md": skillFile("prune", "Cut in March."),
	}
}

func TestPicoClawMovesInHoweverItsFilesWereSaved(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"clean":   func(text string) string { return text },
		"notepad": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
	} {
		t.Run(name, func(t *testing.T) {
			all := picoFiles()
			for name, text := range all {
				all[name] = save(text)
			}
			r := start(t, "picoclaw", all)
			report := r.moveOnce()
			r.has(report, "imported model deepseek-chat>deepseek/deepseek-chat", "imported agent main>keel", "imported agent Garden>garden",
				"set_aside provider mistral> ×1 Its key is encrypted", "set_aside channel irc> ×1 Keel has no channel for irc", "must pair: @sam",
				"imported memory workspace/memory/MEMORY.md> ×2", "until you send it to telegram:7000000001")
			r.lacks(report, "groq", "slack")
			settings := r.own("config.toml")
			r.has(settings, `owner = "7000000001"`, `allow = ["123456789012345678", "22"]`, `model = "ollama-picoclaw/qwen3"`, `preset = "glm-cn"`, `name = "园丁"`)
			if strings.Count(settings, "disabled = true") != 2 {
				t.Errorf("not both channels are off:\n%s", settings)
			}
			r.has(r.own("secrets.toml"), `"hush-deepseek-1"`, `"hush-deepseek-2"`, `"hush-from-a-file"`, `"1:hush-telegram"`, `"hush-discord"`)
			r.has(r.own("agents/keel/PERSONA.md"), "You run a ferry.\n\n说话要简短。\n")
			r.has(r.own("skills/knots/more/list.md")+r.own("agents/garden/skills/prune/SKILL.md"), "Hitches.", "Cut in March.")
			s := r.Serve()
			r.has(memories(s, ""), "owner fact pinned=false 家人: 女儿对花生过敏\n  - 也不能吃核桃\n", "owner event pinned=false 2026-03-14: The mast was mended.", "agent:garden fact pinned=false The soil is clay.")
			r.has(r.timetables(s), "早报: 0 9 * * 1-5 Asia/Shanghai", "Disk: 1h", `sh\ndf -h\n`, "Far off: 2100-01-01T", "Heartbeat: 45m")
		})
	}
}

// chat asks the imported default model something, and returns the request that it got.
func (r *rig) chat(model *fakemodel.Server, question string) string {
	r.Helper()
	if exit := r.Keel.Run("ask", question); exit.Code != 0 {
		r.Fatalf("%+v", exit)
	}
	request := model.Requests()[0]
	return request.System + request.LastUser()
}

func fakeModel(t *testing.T) *fakemodel.Server {
	return harness.Fake(t, fakemodel.Config{Script: func(*fakemodel.Request) fakemodel.Reply { return fakemodel.Say("Aye.") }})
}

func TestAnImportedKeelAnswersAsTheOldAgentDid(t *testing.T) {
	model, all := fakeModel(t), picoFiles()
	all["config.json"] = `{"agents": {"defaults": {"model_name": "m"}},
		"model_list": [{"model_name": "m", "provider": "openai", "model": "m", "api_base": "` + model.URL + `", "api_keys": ["` + harness.Key + `"]}]}`
	r := start(t, "picoclaw", all)
	r.move()
	r.has(r.chat(model, "女儿对什么过敏？"), "You run a ferry.", "Call me Captain.", "knots", "花生")
}

func TestADirectoryThatPicoClawMade(t *testing.T) {
	if *picoclaw == "" {
		t.Skip("give -picoclaw PATH")
	}
	model, r := fakeModel(t), start(t, "picoclaw", nil)
	for _, args := range [][]string{
		{"onboard"},
		{"model", "add", "--api-base", model.URL, "--api-key", harness.Key, "--model", "m"},
		{"cron", "add", "--name", "早报", "--message", "总结新闻", "--cron", "0 9 * * 1-5", "--channel", "telegram", "--to", "7000000001"},
	} {
		cmd := exec.CommandContext(t.Context(), *picoclaw, args...)
		cmd.Env = []string{"HOME=" + r.User}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", args, err, out)
		}
	}
	for name, more := range (files{"workspace/SOUL.md": "\nYou run a ferry.\n", "workspace/memory/MEMORY.md": "\n\n- 女儿对花生过敏\n"}) {
		r.put(files{name: r.Read(filepath.Join(r.source, name)) + more})
	}
	report := r.moveOnce()
	r.has(report, "imported memory workspace/memory/MEMORY.md> ×1", "imported schedule 早报", "set_aside file workspace/USER.md", "set_aside skill hardware")
	r.lacks(report, "imported skill", "channel ")
	r.has(r.chat(model, "女儿对什么过敏？"), "You run a ferry.", "花生")
}
