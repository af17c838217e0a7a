package movein

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"keel/internal/config"
	"keel/internal/lang"
	"keel/internal/memory"
)

// molibot reads settings.json, and the lists that are in SQLite beside it.
type molibot struct {
	folder
	settings node
	lists    database
}

func readMolibot(top folder) error {
	const lists = "db/settings.sqlite"
	if !top.has(lists) {
		return lang.Errorf("It holds no %s.", lists)
	}
	m := molibot{top, top.json("settings.json"), top.database(lists)}
	m.readProviders()
	m.readAgents()
	m.readBots()
	m.readMemories()
	return nil
}

func (m molibot) readProviders() {
	if m.settings.text("providerMode") != "custom" {
		m.model = choice{m.settings.text("piModelProvider"), m.settings.text("piModelName")}
	}
	for row := range m.lists.rows("settings_custom_providers") {
		s := piService(row.text("id"), credential{value: row.text("api_key")})
		if base := row.text("base_url"); base != "" {
			s.name, s.api = cmp.Or(row.text("name"), s.id), "openai"
			if row.text("protocol") == "anthropic" {
				s.api = "anthropic"
			}
			endpoint := strings.TrimRight(base, "/") + path.Join("/", cmp.Or(row.text("path"), "/v1"))
			s.address = strings.TrimSuffix(strings.TrimSuffix(endpoint, "/chat/completions"), "/messages")
		}
		if row.text("api_key") == "" && (s.address == "" || row.number("enabled") == 0) {
			continue
		}
		m.addService(s)
		if m.settings.text("providerMode") == "custom" && (m.model == choice{} || s.id == m.settings.text("defaultCustomProviderId")) {
			m.model = choice{s.id, row.text("default_model")}
		}
	}
	for name, login := range m.json("auth.json").fields() {
		if login.text("type") != "api_key" {
			m.setAside(Provider, name, signedIn())
		} else {
			m.addService(piService(name, credential{value: login.text("key")}))
		}
	}
	m.addVariables(m.variables())
	m.model = cmp.Or(routed(m.settings.at("modelRouting")), m.model)
}

// routed reads a model that is written as "custom|provider|model" or "pi|provider|model".
func routed(routing node) choice {
	if parts := strings.SplitN(routing.text("textModelKey"), "|", 3); len(parts) == 3 {
		return choice{parts[1], parts[2]}
	}
	return choice{}
}

// moliPersona joins instruction files, of which a bot's outrank its agent's, and those the shared ones.
func moliPersona(folders ...folder) string {
	return personaIn(folders, "IDENTITY.md", "SOUL.md", "SONG.md", "AGENTS.md", "BOT.md", "TOOLS.md")
}

func (m molibot) readAgents() {
	m.addPersona(persona{name: "main", text: moliPersona(m.folder)})
	for row := range m.lists.rows("settings_agents") {
		id := row.text("id")
		own := m.sub("agents").sub(id)
		own.addPersona(persona{
			id: id, name: id, text: moliPersona(own, m.folder), model: routed(row.embedded("model_routing_json")),
			profile: config.Agent{Name: row.text("name"), Description: row.text("description")},
		})
	}
}

func (m molibot) readBots() {
	dirs := map[string]string{"web": "moli-w", "telegram": "moli-t", "feishu": "moli-f", "qq": "moli-q", "weixin": "moli-wx"}
	for row := range m.lists.rows("settings_channel_instances") {
		platform, keys := row.text("channel_key"), row.embedded("credentials_json")
		a := account{id: strings.TrimSuffix(platform+"-"+row.text("id"), "-default"), platform: platform, agent: row.text("agent_id"), keys: map[string]credential{
			"token": {value: keys.text("token")}, "app_id": {value: keys.text("appId")}, "app_secret": {value: cmp.Or(keys.text("appSecret"), keys.text("clientSecret"))},
		}}
		own := m.sub(path.Join(dirs[platform], "bots", row.text("id")))
		if moliPersona(own) != "" || own.has("USER.md") {
			text := moliPersona(own, m.sub("agents").sub(cmp.Or(a.agent, ".")), m.folder)
			a.agent = "bot/" + a.id
			own.addPersona(persona{id: a.agent, name: a.id, text: text, profile: config.Agent{Name: row.text("name")}})
		} else {
			own.sub("skills").addSkills(a.agent)
		}
		for _, id := range row.embedded("allowed_chat_ids_json").texts() {
			if strings.HasPrefix(id, "-") || strings.HasPrefix(id, "oc_") {
				a.groups = append(a.groups, id)
			} else {
				a.people = append(a.people, id)
			}
		}
		for _, name := range slices.Concat(own.glob("events/*.json"), own.glob("*/scratch/events/*.json")) {
			m.readEvent(own.json(name), own.show(name), a)
		}
		if platform != "web" {
			m.accounts = append(m.accounts, a)
		}
	}
}

// readEvent passes over those that are done, and Molibot's own housekeeping.
func (m molibot) readEvent(event node, file string, of account) {
	j := job{id: cmp.Or(event.text("taskId"), file), agent: of.agent, off: event.off("enabled")}
	switch kind := event.text("type"); {
	case event.at("managed").exists() || event.text("execution") == "internal":
		return
	case kind == "periodic":
		j.When = cronLine(event.text("schedule"), cmp.Or(event.text("timezone"), m.settings.text("timezone")))
	case kind == "one-shot" && event.text("status", "state") != "completed":
		j.At, j.Timezone = event.text("at"), m.settings.text("timezone")
	default:
		return
	}
	if j.Name = cmp.Or(event.text("name"), event.text("text"), j.id); event.text("delivery") == "text" {
		j.Text = event.text("text")
	} else {
		j.Prompt = event.text("text")
	}
	if of.platform != "web" {
		j.chat = of.platform + ":" + event.text("chatId")
	}
	m.jobs = append(m.jobs, j)
}

func (m molibot) readMemories() {
	const nodes, entries = "db/mory.sqlite", "memory/entries.json"
	m.addNotes("", "memory/MEMORY.md")
	for row := range m.database(nodes).rows("memory_nodes") {
		if row.text("archived_at") == "" {
			columns := object{"content": row.text("l1_summary"), "type": row.text("memory_type"), "state": row.text("lifecycle_state"), "namespace": row.text("user_id")}
			m.readMemory(node{columns}.with(row.embedded("l2_detail")), nodes)
		}
	}
	for _, entry := range m.json(entries).list("items") {
		m.readMemory(entry, entries)
	}
}

// readMemory has what is not plainly the owner's wait for review: Molibot also remembers the people in its chats.
func (m molibot) readMemory(record node, file string) {
	if record.on("privacySuppressed") || record.off("allowInjection") || record.text("state") == "archived" {
		m.setAside(Memory, file, lang.Errorf("Those that you had told Molibot not to use stay behind."))
		return
	}
	kinds := map[string]memory.Kind{"user_preference": memory.Preference, "event": memory.Event, "skill": memory.Workflow}
	n := note{Content: memory.Content{Text: record.text("content"), Kind: kinds[record.text("type")], Pinned: record.on("pinned")}, file: file}
	n.ExpiresAt, _ = time.Parse(time.RFC3339, record.text("expiresAt")) // With no time, it lasts.
	n.doubtful = !strings.HasPrefix(record.text("namespace"), "owner:") || record.text("state") == "disputed"
	m.addNote(n, "")
}
