//go:build linux

package movein

import "testing"

func TestMolibotMovesIn(t *testing.T) {
	r := start(t, "molibot", files{
		"settings.json":                     `{"providerMode": "custom", "defaultCustomProviderId": "c2", "timezone": "Asia/Shanghai", "modelRouting": {"textModelKey": ""}}`,
		"auth.json":                         `{"openai-codex": {"type": "oauth", "access": "hush-access"}}`,
		"SOUL.md":                           "---\ntitle: Soul\n---\n\n温和而直接。\n",
		"AGENTS.md":                         "Check twice.\n",
		"USER.md":                           "我住在杭州。\n",
		"agents/coach/SOUL.md":              "You coach runners.\n",
		"skills/pace/SKILL.md":              skillFile("pace", "Divide."),
		"moli-f/bots/work/BOT.md":           "Be formal.\n",
		"moli-t/bots/default/events/a.json": `{"type": "periodic", "taskId": "run-1", "chatId": "41", "text": "该跑步了", "delivery": "text", "schedule": "0 7 * * *", "timezone": "Asia/Tokyo"}`,
		"moli-t/bots/default/events/b.json": `{"type": "one-shot", "chatId": "41", "text": "Done long ago", "at": "2020-01-01T08:00:00+08:00", "status": {"state": "completed"}}`,
		"moli-t/bots/default/events/c.json": `{"type": "periodic", "execution": "internal", "text": "Housekeeping", "schedule": "0 3 * * *"}`,
		"moli-w/bots/default/events/d.json": `{"type": "one-shot", "chatId": "web", "text": "Plan the race", "at": "2099-01-01T08:00:00+08:00"}`,
	})
	r.database("db/settings.sqlite", `
		CREATE TABLE settings_custom_providers (id, name, enabled, base_url, api_key, protocol, default_model, path);
		INSERT INTO settings_custom_providers VALUES
			('google', 'Google', 1, '', 'hush-google', 'openai-compatible', '', '/v1/chat/completions'),
			('groq', 'Groq', 0, '', '', 'openai-compatible', '', '/v1/chat/completions'),
			('c2', 'My Relay', 1, 'https://relay.example/', 'hush-relay', 'anthropic', 'big', '/v1/messages');
		CREATE TABLE settings_agents (id, name, description, enabled, model_routing_json);
		INSERT INTO settings_agents VALUES ('coach', '教练', 'Trains me', 1, '{"textModelKey": "pi|google|flash"}');
		CREATE TABLE settings_channel_instances (channel_key, id, name, enabled, agent_id, credentials_json, allowed_chat_ids_json);
		INSERT INTO settings_channel_instances VALUES
			('web', 'default', 'Web', 1, '', '{}', '[]'),
			('telegram', 'default', 'Bot', 1, 'coach', '{"token": "1:hush-telegram"}', '["41", "-10042"]'),
			('feishu', 'work', 'Work', 1, '', '{"appId": "cli_2", "appSecret": "hush-feishu"}', '[]'),
			('qq', 'q', 'QQ', 1, '', '{"appId": "77", "clientSecret": "hush-of-qq"}', '[]'),
			('weixin', 'w', 'WeChat', 1, '', '{}', '[]')`)
	r.database("db/mory.sqlite", `
		CREATE TABLE memory_nodes (user_id, memory_type, l1_summary, l2_detail, lifecycle_state, archived_at);
		INSERT INTO memory_nodes VALUES
			('owner:owner', 'user_preference', '喜欢清晨跑步', '{"pinned": true}', 'active', NULL),
			('chat:default:telegram:99', 'user_fact', 'Has a bad knee', NULL, 'active', NULL),
			('owner:owner', 'user_fact', 'An old wording', NULL, 'active', '2026-01-01'),
			('owner:owner', 'user_fact', 'A private matter', '{"privacySuppressed": true}', 'active', NULL)`)

	report := r.moveOnce()
	r.has(report, "imported model big>my-relay/big", "set_aside provider openai-codex", "imported channel qq-q", "log in to it again", "set_aside memory db/mory.sqlite> ×1")
	r.lacks(report, "groq", "Done long ago", "Housekeeping")
	r.has(r.own("config.toml"), `base_url = "https://relay.example/v1"`, `model = "google/flash"`, `groups = ["-10042"]`, `owner = "41"`, `agent = "coach"`, `agent = "feishu-work"`)
	r.has(r.own("agents/coach/PERSONA.md"), "You coach runners.\n\nCheck twice.")
	r.has(r.own("agents/feishu-work/PERSONA.md"), "温和而直接。\n\nCheck twice.\n\nBe formal.")
	r.has(r.own("USER.md")+r.own("skills/pace/SKILL.md"), "我住在杭州。", "Divide.")
	s := r.Serve()
	if kept := memories(s, ""); kept != "owner preference pinned=true 喜欢清晨跑步\n" {
		t.Errorf("kept are:\n%s", kept)
	}
	r.has(memories(s, "&state=candidate"), "Has a bad knee")
	r.has(r.timetables(s), `0 7 * * * Asia/Tokyo agent=coach text="该跑步了"`, `prompt="Plan the race"`)
}
