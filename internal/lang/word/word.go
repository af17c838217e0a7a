// Package word translates the single words that the API has for states and kinds.
package word

import (
	"cmp"

	"keel/internal/lang"
)

// Of returns one as a person reads it. In English they are the same.
func Of[W ~string](w W) string { return cmp.Or(words()[string(w)], string(w)) }

func words() map[string]string {
	return map[string]string{
		// Automations and their executions.
		"scheduled": lang.T("scheduled"), "listening": lang.T("listening"), "failing": lang.T("failing"), "over": lang.T("over"),
		"paused": lang.T("paused"), "running": lang.T("running"), "queued": lang.T("queued"), "retrying": lang.T("retrying"),
		"delivering": lang.T("delivering"), "completed": lang.T("completed"), "undelivered": lang.T("undelivered"), "failed": lang.T("failed"),
		"skipped": lang.T("skipped"), "missed": lang.T("missed"), "stopped": lang.T("stopped"), "schedule": lang.T("schedule"),
		"manual": lang.T("manual"),
		// Plans.
		"draft": lang.T("draft"), "waiting": lang.T("waiting"), "needs_you": lang.T("needs_you"), "cancelled": lang.T("cancelled"),
		"discarded": lang.T("discarded"),
		// Apps.
		"on": lang.T("on"), "off": lang.T("off"), "broken": lang.T("broken"), "held": lang.T("held"),
		"removed": lang.T("removed"),
		// Accounts and deliveries.
		"misconfigured": lang.T("misconfigured"), "needs_login": lang.T("needs_login"), "connecting": lang.T("connecting"), "online": lang.T("online"),
		"pending": lang.T("pending"), "unconfirmed": lang.T("unconfirmed"),
		// Memories.
		"preference": lang.T("preference"), "fact": lang.T("fact"), "event": lang.T("event"), "workflow": lang.T("workflow"),
		"kept": lang.T("kept"), "candidate": lang.T("candidate"), "superseded": lang.T("superseded"), "expired": lang.T("expired"),
		"user": lang.T("user"), "agent": lang.T("agent"), "reflection": lang.T("reflection"), "import": lang.T("import"),
		// Requests.
		"conversation": lang.T("conversation"), "summary": lang.T("summary"), "title": lang.T("title"), "digest": lang.T("digest"),
		"vision": lang.T("vision"),
		// Rules and skills.
		"allow": lang.T("allow"), "deny": lang.T("deny"), "global": lang.T("global"), "project": lang.T("project"),
		"session": lang.T("session"),
		// The doctor's checks.
		"config": lang.T("config"), "secrets": lang.T("secrets"), "store": lang.T("store"), "sandbox": lang.T("sandbox"),
		"model": lang.T("model"), "budget": lang.T("budget"), "skills": lang.T("skills"), "channels": lang.T("channels"),
		"projects": lang.T("projects"), "apps": lang.T("apps"), "lsp": lang.T("lsp"), "desktop": lang.T("desktop"),
		"cluster": lang.T("cluster"), "embeddings": lang.T("embeddings"), "image": lang.T("image"), "speech": lang.T("speech"),
		"transcription": lang.T("transcription"), "web": lang.T("web"),
		// Where inputs come from.
		"terminal": lang.T("terminal"), "editor": lang.T("editor"), "command": lang.T("command"), "automation": lang.T("automation"),
		"plan": lang.T("plan"), "leader": lang.T("leader"), "workers": lang.T("workers"), "wechat": lang.T("wechat"),
		"feishu": lang.T("feishu"),
	}
}
