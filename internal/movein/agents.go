package movein

import (
	"cmp"
	"context"
	"path/filepath"
	"reflect"
	"slices"

	"keel/internal/agent"
	"keel/internal/config"
	"keel/internal/lang"
	"keel/internal/permission"
)

// longestInstructions is how many bytes one agent's persona, or a USER.md, may have.
const longestInstructions = 200_000

func (m *move) agents(ctx context.Context) {
	for _, p := range m.personas {
		if p.id != "" || p.text != "" {
			m.once(ctx, entryOf(Agent, p.id), p.name, func(item *MovedItem) error { return m.agent(p, item) })
		}
	}
}

// agent makes the main agent Keel's default one, if the owner has not yet made anything of that.
func (m *move) agent(p persona, item *MovedItem) (err error) {
	text, err := m.instructions(p.text, item)
	if err != nil {
		return err
	}
	if (config.Config{Agents: map[string]config.Agent{permission.DefaultAgent: p.profile}}).Check() != nil {
		p.profile.Avatar = ""
	}
	if p.id != "" && p.model.model != "" {
		if p.profile.Model, err = m.modelFor(p.model); err != nil {
			item.note(err.Error())
		}
	}
	fits := func(name string) bool {
		table, taken := m.settings.Agents[name]
		own, err := config.ReadText(m.agentFile(name, agent.PersonaFile))
		if taken {
			return own == text && reflect.DeepEqual(table, p.profile)
		}
		return err == nil && (own == "" || own == text)
	}
	switch {
	case p.id != "":
		item.As = firstOf(m.names(p.name), func(name string) bool { return name != permission.DefaultAgent && fits(name) })
	case fits(permission.DefaultAgent):
		item.As = permission.DefaultAgent
	default:
		item.As = firstOf(m.names(m.from.ID), fits)
	}
	if item.As == "" {
		return lang.Errorf("The folder %s cannot be read.", m.agentFile("", ""))
	} else if _, taken := m.settings.Agents[item.As]; taken {
		item.Outcome = Present
		return nil
	}
	if text != "" {
		if err := m.do(func() error { return config.WriteText(m.agentFile(item.As, agent.PersonaFile), text) }); err != nil {
			return err
		}
	}
	return m.configure(nil, func(c *config.Config) { c.Agents = plus(c.Agents, item.As, p.profile) })
}

func (m *move) agentFile(name, file string) string {
	return filepath.Join(m.Home.Agent(name), file)
}

// instructions returns a text as it is saved.
func (m *move) instructions(text string, item *MovedItem) (string, error) {
	switch {
	case text == "":
		return "", nil
	case len(text) > longestInstructions:
		return "", lang.Errorf("It is longer than %d KB. Shorten it, and import again.", longestInstructions/1000)
	case len(text) > agent.LongestShown:
		item.note(lang.T("A model is given only its first %d KB.", agent.LongestShown>>10))
	}
	return m.redact(text) + "\n", nil
}

// isMain reports whether an id means the main agent, as does any that no other has.
func (m *move) isMain(id string) bool {
	return id == "" || !slices.ContainsFunc(m.personas, func(p persona) bool { return p.id == id })
}

// agentFor returns an agent's name in Keel.
func (m *move) agentFor(id string) (string, error) {
	if m.isMain(id) {
		id = ""
	}
	name := m.ledger[entryOf(Agent, id)]
	if _, there := m.settings.Agents[name]; there {
		return name, nil
	} else if id == "" {
		return permission.DefaultAgent, nil
	}
	return "", lang.Errorf("Its agent, %.64s, is not in Keel.", cmp.Or(name, id))
}

// keeperOf returns the agent that alone gets an agent's skills and memories. The main one's are for all, which is "".
func (m *move) keeperOf(id string) (string, error) {
	if m.isMain(id) {
		return "", nil
	}
	return m.agentFor(id)
}

func (m *move) userFiles(ctx context.Context) {
	for _, p := range m.personas {
		if p.user != "" && (p.id == "" || p.user != m.personas[0].user) {
			m.once(ctx, entryOf(User, p.id), p.userFile, func(item *MovedItem) error { return m.userFile(p, item) })
		}
	}
}

// userFile tells all agents what the main one knew of its user, or only that one if Keel has a USER.md of its own.
func (m *move) userFile(p persona, item *MovedItem) error {
	name, missing := m.agentFor(p.id)
	text, err := m.instructions(p.user, item)
	if err = cmp.Or(missing, err); err != nil {
		return err
	}
	places := []string{m.agentFile(name, agent.UserFile)}
	if p.id == "" {
		places = slices.Insert(places, 0, filepath.Join(string(m.Home), agent.UserFile))
	}
	for _, path := range places {
		item.As, _ = filepath.Rel(string(m.Home), path) // It is below that.
		if own, err := config.ReadText(path); own == text {
			item.Outcome = Present
			return nil
		} else if own == "" && err == nil {
			return m.do(func() error { return config.WriteText(path, text) })
		}
	}
	return lang.Errorf("Keel keeps its own %s. Copy into it what you want.", item.As)
}
