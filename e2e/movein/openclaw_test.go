//go:build linux

package movein

import (
	"path/filepath"
	"testing"
)

func TestOpenClawMovesInFromSQLiteWhileItRuns(t *testing.T) {
	r := start(t, "openclaw", files{
		"openclaw.json": `// Written by hand.
		{
			env: {vars: {PROXY_HOST: 'proxy.example'}},
			agents: {$include: "./parts/agents.json5", defaults: {model: {primary: "big",}}},
			models: {providers: {
				proxy: {baseUrl: "https://${PROXY_HOST}", api: "anthropic-messages", apiKey: "${PROXY_KEY}", headers: {"X-Api-Key": "hush-header"}},
				later: {baseUrl: "https://later.example/v1", api: "openai-completions", apiKey: {source: "env", provider: "default", id: "LATER_KEY"}},
				vault: {baseUrl: "https://vault.example/v1", apiKey: {source: "exec", id: "x"}},
				leaky: {baseUrl: "https://me:hush-password@leaky.example/v1"},
				aws: {api: "bedrock-converse-stream"}, /* the last */
			}},
			channels: {
				defaults: {groupPolicy: "allowlist"},
				telegram: {allowFrom: ["tg:11"], accounts: {default: {botToken: "1:hush-first"}, shop: {botToken: "2:hush-second", allowFrom: ["*"]}}},
				feishu: {domain: "lark", appId: "cli_1", appSecret: "hush-feishu"},
				slack: {enabled: true, botToken: "xoxb-hush-slack"},
				whatsapp: {allowFrom: ["+15550100"]},
			},
			bindings: [{agentId: "shop", match: {channel: "telegram", accountId: "shop"}}],
			skills: {$include: "../elsewhere.json5"},
		}`,
		"parts/agents.json5":             `{defaults: {models: {"anthropic/claude-big": {alias: "big"}}}, entries: {$include: ["entries.json5"]}}`,
		"parts/entries.json5":            `{main: {identity: {name: "main"}}, shop: {workspace: "~/shop", model: "proxy/small", identity: {name: "Till", emoji: "🛒"}}}`,
		".env":                           "export PROXY_KEY='hush-proxy'\nGEMINI_API_KEY=hush-gemini\n",
		"workspace/IDENTITY.md":          "# Me\n\n- **Name:** 小舟\n- **Emoji:** ⛵\n",
		"workspace/AGENTS.md":            "Ask before you buy.\n",
		"workspace/memory/crew.md":       "# Ana\n\n## Food\n\n### Never\n\n- Nuts\n\n# Bo\n\n- Cannot swim\n",
		"workspace/MEMORY.md":            "## Boat\n\nStart it with:\n\n```sh\n# choke first\n\n./start\n```\n",
		"workspace/memory/2026-05-01.md": "- Sailed to the island.\n",
		"skills/sea/tides/SKILL.md":      skillFile("tides", "Read the table."),
	})
	r.Write(filepath.Join(r.User, "shop", "SOUL.md"), "You sell rope.\n")
	r.database("state/openclaw.sqlite", `
		CREATE TABLE config_machine_state (state_key TEXT, value_json TEXT, updated_at_ms INTEGER);
		INSERT INTO config_machine_state VALUES ('authProfiles.store', '{"profiles": {
			"anthropic:default": {"type": "api_key", "provider": "anthropic", "key": "hush-anthropic"},
			"openai:me": {"type": "oauth", "provider": "openai", "access": "hush-access"}}}', 1);
		CREATE TABLE channel_pairing_allow_entries (channel_key TEXT, account_id TEXT, entry TEXT);
		INSERT INTO channel_pairing_allow_entries VALUES ('telegram', 'default', '12');
		CREATE TABLE cron_jobs (job_id TEXT, name TEXT, description TEXT, job_json TEXT);
		INSERT INTO cron_jobs VALUES
			('1', 'Stock', NULL, '{"agentId": "shop", "schedule": {"kind": "cron", "expr": "0 30 7 * * *", "tz": "Europe/Oslo"},
				"payload": {"kind": "agentTurn", "message": "Count the rope."}, "delivery": {"mode": "announce", "channel": "telegram", "to": "11"}}'),
			('2', 'Report', NULL, '{"schedule": {"kind": "every", "everyMs": 90000}, "payload": {"kind": "command", "argv": ["node", "a b.js"]}}'),
			('3', 'Watch', NULL, '{"schedule": {"kind": "stream"}, "payload": {"kind": "systemEvent", "text": "Look."}}'),
			('4', 'Tidy', NULL, '{"declarationKey": "memory-core:tidy", "schedule": {"kind": "cron", "expr": "0 3 * * *"}, "payload": {"message": "m"}}'),
			('5', 'Pulse', NULL, '{"declarationKey": "heartbeat:shop", "agentId": "shop", "schedule": {"kind": "every", "everyMs": 1800000}, "payload": {"kind": "heartbeat"}}');
		CREATE TABLE cron_job_scratch (job_id TEXT, content TEXT);
		INSERT INTO cron_job_scratch VALUES ('5', '- Any orders?')`)
	r.must(r.database("agents/shop/agent/openclaw-agent.sqlite", `CREATE TABLE auth_profile_store (store_key TEXT, store_json TEXT);
		INSERT INTO auth_profile_store VALUES ('primary', '{"profiles": {"xai:a": {"type": "api_key", "provider": "xai", "key": "hush-of-xai"}}}')`).Close())

	r.has(r.moveOnce(), "imported model claude-big>anthropic/claude-big", "imported provider xai", "imported provider google", "with the variable LATER_KEY",
		"set_aside provider vault", "set_aside provider leaky", "set_aside provider aws", "set_aside provider openai:me> ×1 It is a sign-in",
		"set_aside channel slack> ×1 Its app_token is not", "set_aside channel whatsapp", "must pair: *", "set_aside schedule Watch", "set_aside file ../elsewhere.json5", "imported skill tides")
	r.has(r.own("config.toml"), `base_url = "https://proxy.example/v1"`, `api_key = "env:LATER_KEY"`, `allow = ["11", "12"]`, "[channels.telegram-shop]\nagent = \"shop\"",
		`type = "lark"`, `app_id = "cli_1"`, `name = "小舟"`, `avatar = "⛵"`, `model = "proxy/small"`)
	r.has(r.own("secrets.toml"), `"hush-proxy"`, "hush-header", "hush-gemini", "hush-anthropic", "2:hush-second")
	r.has(r.own("agents/shop/PERSONA.md"), "You sell rope.")
	s := r.Serve()
	r.has(memories(s, ""), "Boat: Start it with:\n\n```sh\n# choke first\n\n./start\n```", "2026-05-01: Sailed to the island.")
	r.has(memories(s, ""), "Ana / Food / Never: Nuts", "=false Bo: Cannot swim")
	r.lacks(r.timetables(s), "Tidy")
	r.lacks(r.own("config.toml"), `"main"`)
	r.has(r.timetables(s), `Heartbeat shop: 30m  agent=shop text="" prompt="- Any orders?"`, "Stock: 30 7 * * * Europe/Oslo agent=shop", `'node' 'a b.js'`)
}

func TestOpenClawMovesInFromTheJSONOfOlderVersions(t *testing.T) {
	r := start(t, "openclaw", files{
		"openclaw.json": `{"agents": {"defaults": {"model": "openrouter/maker/model", "heartbeat": {"every": "2h"}}, "list": [{"id": "home", "default": true}]},
			"channels": {"telegram": {"enabled": true}}, "hooks": {"$include": "openclaw.json"}}`,
		".env":                                 "TELEGRAM_BOT_TOKEN=1:hush-telegram\n",
		"agents/home/agent/auth-profiles.json": `{"version": 1, "profiles": {"openrouter:default": {"type": "api_key", "provider": "openrouter", "key": "hush-router"}}}`,
		"credentials/telegram-allowFrom.json":  `{"version": 1, "allowFrom": ["31"]}`,
		"workspace/HEARTBEAT.md":               "- Any mail?\n",
		"cron/jobs.json": `{"version": 1, "jobs": [{"id": "1", "agentId": "home", "name": "Tea", "enabled": false,
			"schedule": {"kind": "at", "at": "2099-01-01T16:00:00Z"}, "payload": {"kind": "systemEvent", "text": "Tea time."}}]}`,
	})
	r.has(r.moveOnce(), ">openrouter/maker/model", "Its owner is 31", "paused, as it was in OpenClaw", "some include each other")
	r.has(r.timetables(r.Serve()), "Tea: 2099-01-01T", "Heartbeat: 2h")
}
