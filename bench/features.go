//go:build linux

package main

import "context"

// A feature is one thing that people do, with how it is done through each interface that offers it.
type feature struct {
	name string
	// api is a request, cli the arguments of keel, chat a message, and page an address. Each may hold a household's {ids}.
	api, cli, chat, page string
	// want is in what each of them gives.
	want string
	// before and after are not timed.
	before, after func(context.Context, *household) error
	// slow has it done only once.
	slow bool
}

const (
	answer   = "A summary."
	lastWord = "That is the last word."
)

var features = []feature{
	{name: "Home", api: "GET /api/home", page: "/", want: "Reminder"},
	{name: "sessions", api: "GET /api/sessions", cli: "session list", page: "/", want: "Notes"},
	{name: "sessions by a title that none has", api: "GET /api/sessions?q=zzz", cli: "session list zzz"},
	{name: "sessions of a project", api: "GET /api/sessions?project_id={project0}", cli: "session list --project {project0}", want: "On "},
	{name: "open a session", api: "GET /api/sessions/{session}/transcript", cli: "session show {session}", page: "/chat/{session}", want: lastWord},
	{name: "open the longest", api: "GET /api/sessions/{longest}/transcript", page: "/chat/{longest}", want: lastWord},
	{name: "its outline", api: "GET /api/sessions/{longest}/outline", want: "number"},
	{name: "export it", api: "GET /api/sessions/{longest}/export", cli: "session export {longest}", want: lastWord},
	{name: "a new conversation", api: `POST /v1/chat/completions {"model": "keel", "messages": [{"role": "user", "content": "Hello"}]}`, cli: "ask Hello", want: answer},
	{name: "the same, with no service", cli: "ask Hello", want: answer, before: stopService, after: startService},
	{name: "the latest one here, again", cli: "ask --continue Hello", want: answer},
	{name: "fork a session", api: "POST /api/sessions/{session}/fork {}", cli: "session fork {session}"},
	{name: "delete a session", api: "DELETE /api/sessions/{spare}", cli: "session delete {spare}", before: spareSession},
	{name: "a session's changes", api: "GET /api/sessions/{worked}/changes", want: "pending"},
	{name: "what can be undone here", api: "GET /api/undoable?dir={workspace}", want: "run_id"},
	{name: "a session's requests", api: "GET /api/sessions/{worked}/requests", cli: "inspect list {worked}", want: "fake/m"},
	{name: "usage", api: "GET /api/usage?by=model", cli: "usage --by model", page: "/settings/usage", want: "fake/m"},
	{name: "search", api: "GET /api/search?q={word}", cli: "search {word}", page: "/search?q={word}", want: "On ", before: newWords},
	{name: "search in Chinese", api: "GET /api/search?q={han}", want: "{han}", before: newWords},
	{name: "search for a common word", api: "GET /api/search?q={common}", want: "{common}", before: newWords},
	{name: "the same in a project", api: "GET /api/search?q={common}&project_id={project0}", want: "{common}", before: newWords},
	{name: "the same in one week", api: "GET /api/search?q={common}&after={monday}&before={sunday}", before: newWords},
	{name: "the same in a session", api: "GET /api/search?q={common}&session_id={longest}", want: "{common}", before: newWords},
	{name: "memories", api: "GET /api/memories", cli: "memory list", page: "/memory", want: " of my "},
	{name: "search them", api: "GET /api/memories?q={common}", cli: "memory list {common}", before: newWords},
	{name: "export them", api: "GET /api/memories/export", cli: "memory export", want: " of my "},
	{name: "forget one", api: "DELETE /api/memories/{spare}", cli: "memory remove {spare}", before: spareMemory},
	{name: "automations", api: "GET /api/automations", cli: "automation list", page: "/automations", want: "Stretch"},
	{name: "one's history", api: "GET /api/automations/{automation}/executions", cli: "automation history Stretch", page: "/automations/{automation}", want: "stretch"},
	{name: "projects", api: "GET /api/teams", cli: "project list", page: "/settings/projects", want: "project0"},
	{name: "a board", api: "GET /api/projects/{project0}/cards?brief=true", cli: "card list --project {project0}", page: "/projects/{project0}", want: "Card 0 "},
	{name: "plans", api: "GET /api/plans", cli: "plan list", page: "/automations/plans", want: "Tidy"},
	{name: "a plan", api: "GET /api/plans/{plan}", cli: "plan show {plan}", page: "/automations/plans/{plan}", want: "Tidy"},
	{name: "rooms", api: "GET /api/rooms", cli: "room list", page: "/rooms", want: "Launch"},
	{name: "open the longest room", api: "GET /api/sessions/{room}/transcript", page: "/chat/{room}", want: answer},
	{name: "a turn in it", cli: "ask --session {room} @all Hello", want: answer},
	{name: "channels", api: "GET /api/channels", cli: "channel list", page: "/settings/channels", want: "telegram"},
	{name: "a turn in a chat", chat: "Hello", want: answer},
	{name: "sessions in a chat", chat: "/sessions", want: "Hello"},
	{name: "approvals", api: "GET /api/approvals", cli: "approvals"},
	{name: "apps", api: "GET /api/apps", cli: "app list", page: "/apps", want: "Todo"},
	{name: "skills", api: "GET /api/skills", cli: "skill list", chat: "/skills skill0", page: "/settings/skills", want: "skill0"},
	{name: "a skill", api: "GET /api/skills/skill4", cli: "skill show skill4", want: "skill4"},
	{name: "agents", api: "GET /api/agents", cli: "agent list", page: "/settings/agents", want: "Critic"},
	{name: "an agent's prompt", api: "GET /api/agents/writer/prompt", cli: "agent prompt writer", want: "server0"},
	{name: "MCP servers", api: "GET /api/mcp/servers", cli: "mcp list", page: "/settings/mcp", want: "server0"},
	{name: "one's tools", api: "POST /api/mcp/servers/server0/inventory {}", cli: "mcp list server0", want: "tool9"},
	{name: "settings", api: "GET /api/config", cli: "config get", want: "fake/m"},
	{name: "change one", api: `PATCH /api/config {"titles": false}`, cli: "config set titles false"},
	{name: "the log", api: "GET /api/logs?q=zzz"},
	{name: "doctor", api: "POST /api/doctor {}", cli: "doctor", slow: true},
	{name: "clean up", api: "POST /api/collections {}", cli: "clean", slow: true},
	{name: "back up", cli: "backup {home}/backup.zip", after: removeBackup, slow: true},
	{name: "restore", cli: "restore {home}/backup.zip", before: moveHouse, after: moveBack, slow: true},
}
