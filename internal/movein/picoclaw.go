package movein

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"keel/internal/config"
	"keel/internal/lang"
)

// picoClaw reads config.json, with the keys that .security.yml holds for it.
type picoClaw struct {
	folder
	settings, security node
	// models are the entries of model_list by their names.
	models map[string]picoModel
}

type picoModel struct {
	service service
	model   string
}

func readPicoClaw(top folder) error {
	settings, err := top.readJSON("config.json")
	if err != nil {
		return unreadableConfig("config.json", err)
	}
	if !settings.at("model_list").exists() && !settings.at("agents", "defaults").exists() {
		return lang.Errorf("Its config.json is another program's, since it has no model_list and no agents.")
	}
	p := picoClaw{folder: top, settings: settings, models: map[string]picoModel{}}
	if yaml.Unmarshal([]byte(top.text(".security.yml")), &p.security.value) != nil { // Its words would quote the keys.
		top.failed(".security.yml", lang.Errorf("It is damaged."))
	}
	p.readModels()
	p.readAgents()
	p.readChannels()
	top.sub("skills").addSkills("")
	return nil
}

func (p picoClaw) credential(written string) credential {
	file, inFile := strings.CutPrefix(written, "file://")
	switch {
	case written == "[NOT_HERE]":
		return credential{}
	case strings.HasPrefix(written, "enc://"):
		return credential{problem: lang.Errorf("Its key is encrypted. Write it out in .security.yml and import again, or add it to Keel by hand.")}
	case inFile:
		key, err := p.readText(file, largestFile)
		if err != nil {
			return credential{problem: lang.Errorf("Its key is in %s. %w", file, pathless(err))}
		}
		return credential{value: key}
	}
	return credential{value: written}
}

// readModels adds the services that have keys. A new config lists dozens that have none.
func (p picoClaw) readModels() {
	logins, namesakes := p.json("auth.json"), map[string]int{}
	for _, entry := range p.settings.list("model_list") {
		name := entry.text("model_name")
		entry = entry.with(p.security.at("model_list", name)).with(p.security.at("model_list", fmt.Sprintf("%s:%d", name, namesakes[name])))
		m := picoEntry(entry)
		for _, written := range append(entry.texts("api_keys"), entry.text("api_key")) {
			if key := p.credential(written); key != (credential{}) {
				m.service.keys = append(m.service.keys, key)
			}
		}
		switch login := logins.at("credentials", m.service.name); {
		case entry.text("auth_method") == "" || !login.exists():
		case login.text("auth_method") == "token":
			m.service.keys = append(m.service.keys, credential{value: login.text("access_token")})
		default:
			m.service.keys = append(m.service.keys, credential{problem: signedIn()})
		}
		if len(m.service.keys) > 0 {
			p.addService(m.service)
		}
		if namesakes[name]++; namesakes[name] == 1 {
			p.models[name] = m
		}
	}
}

func picoEntry(entry node) picoModel {
	name, model := strings.ToLower(entry.text("provider")), entry.text("model")
	if prefix, rest, found := strings.Cut(model, "/"); name == "" && found {
		name, model = prefix, rest
	}
	name = cmp.Or(name, "openai")
	s := service{name: name, address: strings.TrimRight(entry.text("api_base"), "/"), headers: textsByName(entry.at("custom_headers"))}
	s.id = name + " " + s.address
	s.preset = cmp.Or(map[string]string{
		"anthropic-messages": "anthropic", "moonshot": "kimi-cn", "zhipu": "glm-cn", "zai": "glm-coding",
		"qwen": "qwen-cn", "qwen-portal": "qwen-cn", "qwen-intl": "qwen", "minimax": "minimax-cn",
	}[name], name)
	switch {
	case name == "gemini":
		s.api = "gemini"
	case name == "anthropic-messages" || strings.HasSuffix(name, "-anthropic"):
		s.api = "anthropic"
	case !slices.Contains([]string{"", "https://api.openai.com/v1", "https://api.anthropic.com/v1"}, s.address):
		s.api = "openai"
	}
	return picoModel{s, model}
}

// choose returns the model with a name. Its service is in use, and so is added even if it needs no key.
func (p picoClaw) choose(name string) choice {
	m, known := p.models[name]
	if !known {
		return choice{model: name}
	}
	p.addService(m.service)
	return choice{m.service.id, m.model}
}

func (p picoClaw) readAgents() {
	defaults := p.settings.at("agents", "defaults")
	usual := cmp.Or(defaults.text("workspace"), "workspace")
	main, others := mainAgent(p.settings.list("agents", "list"))
	first := p.readAgent("", main, cmp.Or(main.text("workspace"), usual))
	if p.model = p.personas[0].model; p.model == (choice{}) {
		p.model = p.choose(cmp.Or(defaults.text("model_name"), defaults.text("model")))
	}
	for _, entry := range others {
		id := entry.text("id")
		p.readAgent(id, entry, cmp.Or(entry.text("workspace"), usual+"/../workspace-"+strings.ToLower(id)))
	}

	for _, entry := range p.workspace(usual).json("cron/jobs.json").list("jobs") {
		p.jobs = append(p.jobs, clawJob(entry))
	}
	tasks, heartbeat := first.text("HEARTBEAT.md"), p.settings.at("heartbeat")
	if _, own, marked := strings.Cut(tasks, "below this line:"); marked {
		tasks = strings.TrimSpace(own)
	}
	p.addHeartbeat("", tasks, fmt.Sprintf("%dm", cmp.Or(heartbeat.number("interval"), 30)), heartbeat.off("enabled"))
}

// readAgent returns the agent's workspace.
func (p picoClaw) readAgent(id string, entry node, dir string) folder {
	ws, files := p.workspace(dir), []string{"AGENT.md", "SOUL.md"}
	if !ws.has("AGENT.md") {
		files = []string{"AGENTS.md", "IDENTITY.md", "SOUL.md"}
	}
	head, _ := frontMatter(ws.text("AGENT.md"))
	ws.addPersona(persona{
		id: id, name: cmp.Or(entry.text("id"), "main"), text: personaIn([]folder{ws}, files...),
		profile: config.Agent{Name: entry.text("name")}, model: p.choose(cmp.Or(head.text("model"), primary(entry.at("model")))),
	})
	ws.sub("memory").addDiary(id)
	return ws
}

func (p picoClaw) readChannels() {
	all := p.settings.at("channels").with(p.security.at("channels")).with(p.settings.at("channel_list")).with(p.security.at("channel_list"))
	for name, entry := range all.fields() {
		entry = entry.with(entry.at("settings"))
		a := account{id: name, platform: cmp.Or(entry.text("type"), name), people: entry.texts("allow_from"), keys: map[string]credential{}}
		for setting, written := range map[string]string{
			"token": cmp.Or(entry.text("bot_token"), entry.text("token")), "app_token": entry.text("app_token"),
			"app_id": entry.text("app_id"), "app_secret": entry.text("app_secret"),
		} {
			if key := p.credential(written); key != (credential{}) {
				a.keys[setting] = key
			}
		}
		if a.platform == "telegram" {
			a.address = entry.text("base_url")
		} else if entry.on("is_lark") {
			a.platform = "lark"
		}
		if a.platform != "pico" && (entry.on("enabled") || len(a.keys) > 0) { // That one is its own web page.
			p.accounts = append(p.accounts, a)
		}
	}
}
