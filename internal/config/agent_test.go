package config

import "testing"

func TestNoToolsIsNotAllTools(t *testing.T) {
	s, dir := openText(t, "[agents.plain]\ntools = []\n")
	must(t, s.Update(func(c *Config) { c.Agents["other"] = Agent{Skills: []string{}} }))
	agents := open(t, dir).Config().Agents
	if plain, other := agents["plain"], agents["other"]; plain.Tools == nil || plain.Skills != nil || other.Tools != nil || other.Skills == nil {
		t.Errorf("got %#v from:\n%s", agents, get(t, dir, "config.toml"))
	}
}
