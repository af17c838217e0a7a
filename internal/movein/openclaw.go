package movein

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"keel/internal/config"
	"keel/internal/lang"
)

// openClaw reads openclaw.json, and the state beside it, which newer versions keep in SQLite and older ones in JSON.
type openClaw struct {
	folder
	settings  node
	variables map[string]string
	state     database
}

func readOpenClaw(top folder) error {
	settings, err := (&includer{folder: top}).load("openclaw.json")
	if err != nil {
		return unreadableConfig("openclaw.json", err)
	}
	o := openClaw{top, settings, textsByName(settings.at("env").with(settings.at("env", "vars"))), top.database("state/openclaw.sqlite")}
	maps.Copy(o.variables, top.variables())
	o.readProviders()
	o.readProfiles()
	o.addVariables(o.variables)
	o.readAgents()
	o.readChannels()
	o.readJobs()
	top.sub("skills").addSkills("")
	return nil
}

func (o openClaw) readProviders() {
	protocols := map[string]string{
		"openai-completions": "openai", "openai-responses": "openai-responses", "anthropic-messages": "anthropic", "google-generative-ai": "gemini", "ollama": "openai",
	}
	for name, entry := range o.settings.fields("models", "providers") {
		api := entry.text("api")
		if api != "" && protocols[api] == "" {
			o.setAside(Provider, name, lang.Errorf("Keel does not speak its protocol, %.40q.", api))
			continue
		}
		s := piService(name, o.credential(entry.at("apiKey")))
		s.api, s.address, s.headers = protocols[api], strings.TrimRight(o.filled(entry.text("baseUrl")), "/"), textsByName(entry.at("headers"))
		for header, value := range s.headers {
			s.headers[header] = o.filled(value)
		}
		if s.address != "" && (api == "anthropic-messages" || api == "ollama") {
			s.address = strings.TrimSuffix(s.address, "/v1") + "/v1"
		}
		o.addService(s)
	}
}

// readProfiles adds the keys that onboarding has stored.
func (o openClaw) readProfiles() {
	var stores []node
	for row := range o.state.rows("config_machine_state") {
		if row.text("state_key") == "authProfiles.store" {
			stores = append(stores, row.embedded("value_json"))
		}
	}
	for _, dir := range o.glob("agents/*/agent") {
		for row := range o.database(dir + "/openclaw-agent.sqlite").rows("auth_profile_store") {
			stores = append(stores, row.embedded("store_json"))
		}
		stores = append(stores, o.json(dir+"/auth-profiles.json"))
	}
	for _, store := range stores {
		for name, profile := range store.fields("profiles") {
			if profile.text("type") != "api_key" {
				o.setAside(Provider, name, signedIn())
			} else {
				o.addService(piService(profile.text("provider"), o.credential(profile.at("key").with(profile.at("keyRef")))))
			}
		}
	}
}

func (o openClaw) choose(model node) choice {
	name := primary(model)
	for full, entry := range o.settings.fields("agents", "defaults", "models") {
		if name != "" && entry.text("alias") == name {
			name = full
		}
	}
	if service, model, found := strings.Cut(name, "/"); found {
		return choice{service, model}
	}
	return choice{model: name}
}

func (o openClaw) readAgents() {
	all, defaults := o.settings.list("agents", "list"), o.settings.at("agents", "defaults")
	for id, entry := range o.settings.fields("agents", "entries") {
		all = append(all, entry.with(node{object{"id": id}}))
	}
	main, others := mainAgent(all)
	o.model = o.choose(defaults.at("model").with(main.at("model")))
	shared := o.filled(defaults.text("workspace"))
	// Versions differ on where an agent's folder is if the config does not say.
	own := func(id string) (dirs []string) {
		if dirs = []string{"workspace-" + id}; shared != "" {
			dirs = append(dirs, path.Join(shared, id))
		}
		return dirs
	}
	o.readAgent("", main, append([]string{cmp.Or(shared, "workspace")}, own(cmp.Or(main.text("id"), "main"))...))
	for _, entry := range others {
		o.readAgent(entry.text("id"), entry, own(entry.text("id")))
	}
}

// workspaceOf returns the folder that an agent's entry names, or else the first of some to have instructions.
func (o openClaw) workspaceOf(entry node, usual []string) folder {
	if named := entry.text("workspace"); named != "" {
		return o.workspace(o.filled(named))
	}
	for _, dir := range usual {
		if ws := o.workspace(dir); ws.has("AGENTS.md") || ws.has("SOUL.md") {
			return ws
		}
	}
	return o.workspace(usual[0])
}

func (o openClaw) readAgent(id string, entry node, usual []string) {
	ws := o.workspaceOf(entry, usual)
	identity, name := ws.written("IDENTITY.md"), cmp.Or(entry.text("id"), "main")
	// Onboarding fills these in with the id, which is no name to tell a model.
	titles := slices.DeleteFunc([]string{entry.text("identity", "name"), labelled(identity, "Name"), entry.text("name")}, func(title string) bool { return title == name })
	ws.addPersona(persona{
		id: id, name: name, model: o.choose(entry.at("model")),
		text: personaIn([]folder{ws}, "IDENTITY.md", "SOUL.md", "AGENTS.md", "TOOLS.md"),
		profile: config.Agent{
			Name:   cmp.Or(titles...),
			Avatar: cmp.Or(entry.text("identity", "emoji"), labelled(identity, "Emoji")),
		},
	})
	ws.sub("memory").addDiary(id)
	every := cmp.Or(entry.text("heartbeat", "every"), o.settings.text("agents", "defaults", "heartbeat", "every"), "30m")
	off := strings.Trim(every, "0smh") == ""
	if off {
		every = "30m"
	}
	o.addHeartbeat(id, ws.written("HEARTBEAT.md"), every, off)
}

// labelled returns the value on a line of IDENTITY.md such as "- **Name:** Ada".
func labelled(identity, label string) string {
	match := regexp.MustCompile(`(?mi)^[-* ]*` + label + `[*]*:[* ]*([^\s_(*].{0,60})$`).FindStringSubmatch(identity)
	if match == nil {
		return ""
	}
	return strings.TrimSpace(match[1])
}

func (o openClaw) readChannels() {
	for platform, shared := range o.settings.fields("channels") {
		if platform == "defaults" || platform == "modelByChannel" {
			continue
		}
		accounts := shared.at("accounts")
		if alone := o.account(platform, "default", shared); !accounts.at("default").exists() && (len(alone.keys) > 0 || !accounts.exists()) {
			o.accounts = append(o.accounts, alone)
		}
		for id, entry := range accounts.fields() {
			o.accounts = append(o.accounts, o.account(platform, id, shared.with(entry)))
		}
	}
}

func (o openClaw) account(platform, id string, entry node) account {
	a := account{id: platform, platform: platform, agent: o.boundTo(platform, id), keys: map[string]credential{}}
	a.people = slices.Concat(entry.texts("allowFrom"), entry.texts("dm", "allowFrom"), o.paired(platform, id))
	for _, setting := range [][2]string{
		{"token", "botToken"}, {"token", "token"}, {"app_token", "appToken"}, {"app_id", "appId"}, {"app_secret", "appSecret"}, {"app_secret", "clientSecret"},
	} {
		if written := entry.at(setting[1]); written.exists() {
			a.keys[setting[0]] = o.credential(written)
		}
	}
	if name, inside := o.within(entry.text("tokenFile")); inside {
		a.keys["token"] = credential{value: o.text(name)}
	}
	if id != "default" {
		a.id += "-" + id
	} else {
		for setting, suffix := range map[string]string{"token": "_BOT_TOKEN", "app_token": "_APP_TOKEN"} {
			if key := cmp.Or(a.keys[setting], credential{value: o.variables[strings.ToUpper(platform)+suffix]}); key != (credential{}) {
				a.keys[setting] = key
			}
		}
	}
	if a.address = entry.text("apiRoot"); entry.text("domain") == "lark" {
		a.platform = "lark"
	}
	return a
}

// paired returns the people whom the owner has let in by a code.
func (o openClaw) paired(platform, id string) []string {
	people := o.json("credentials/" + platform + "-" + id + "-allowFrom.json").texts("allowFrom")
	if id == "default" {
		people = append(people, o.json("credentials/"+platform+"-allowFrom.json").texts("allowFrom")...)
	}
	for row := range o.state.rows("channel_pairing_allow_entries") {
		if row.text("channel_key") == platform && row.text("account_id") == id {
			people = append(people, row.text("entry"))
		}
	}
	return people
}

// boundTo returns the agent that answers a whole account.
func (o openClaw) boundTo(platform, id string) (agent string) {
	for _, binding := range o.settings.list("bindings") {
		match := binding.at("match")
		if match.text("channel") != platform || match.at("peer").exists() || match.text("guildId")+match.text("teamId") != "" {
			continue
		}
		switch cmp.Or(match.text("accountId"), "default") {
		case id:
			return binding.text("agentId")
		case "*":
			agent = cmp.Or(agent, binding.text("agentId"))
		}
	}
	return agent
}

func (o openClaw) readJobs() {
	var entries []node
	for row := range o.state.rows("cron_jobs") {
		entries = append(entries, node{object{"id": row.text("job_id"), "name": row.text("name")}}.with(row.embedded("job_json")))
	}
	if entries == nil {
		entries = o.json("cron/jobs.json").list("jobs")
	}
	checklists := map[string]string{}
	for row := range o.state.rows("cron_job_scratch") {
		checklists[row.text("job_id")] = row.text("content")
	}
	for _, entry := range entries {
		j := clawJob(entry)
		j.agent = entry.text("agentId")
		switch declarer, _, _ := strings.Cut(entry.text("declarationKey"), ":"); declarer {
		case "memory-core", "skill-collection-review": // OpenClaw's own housekeeping.
		case "heartbeat":
			o.addHeartbeat(j.agent, checklists[j.id], span(entry.number("schedule", "everyMs")/1000), j.off)
		default:
			o.jobs = append(o.jobs, j)
		}
	}
}
