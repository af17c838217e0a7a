package agent

import (
	"cmp"
	"maps"
	"path/filepath"
	"reflect"
	"slices"

	"keel/internal/config"
	"keel/internal/config/configapi"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/permission"
)

// A Profile is an agent's settings.
type Profile struct {
	ID string `json:"id" doc:"The name of its table and its folder."`
	config.Agent
}

// NewAgent asks for an agent. What it leaves out comes from the template.
type NewAgent struct {
	Profile
	Template    string `json:"template,omitempty"`
	Persona     string `json:"persona,omitempty" maxLength:"200000"`
	ConfirmFull bool   `json:"confirm_full,omitempty" doc:"The mode full is refused without this."`
}

// Get returns an agent's settings.
func (r *Roster) Get(id string) (Profile, error) {
	err := r.Check(id)
	return Profile{id, r.Config.Config().Agents[id]}, err
}

// Add makes an agent.
func (r *Roster) Add(wanted NewAgent) (Profile, error) {
	if err := wanted.fill(); err != nil {
		return Profile{}, err
	}
	if err := config.CheckAgentName(wanted.ID); err != nil {
		return Profile{}, fault.Invalid.Mark(err)
	}
	persona := filepath.Join(r.Home.Agent(wanted.ID), PersonaFile)
	err := r.Config.Change(func(c *config.Config) error {
		if exists(*c, wanted.ID) {
			return fault.Conflict.Mark(lang.Errorf("There is an agent %[1]q already; change it with `keel agent edit %[1]s`.", wanted.ID))
		}
		if left, err := readOwn(persona); wanted.Persona != "" && (err != nil || left != "" && left != wanted.Persona) {
			return fault.Conflict.Mark(lang.Errorf("%s is there already; move it away, or add the agent with no persona or template to keep it.", persona))
		}
		before := *c
		before.Agents = maps.Clone(c.Agents)
		if c.Agents[wanted.ID] = wanted.Agent; wanted.ConfirmFull {
			return nil
		}
		return c.CheckNoNewFull(before)
	})
	if err == nil && wanted.Persona != "" {
		err = writeOwn(persona, wanted.Persona)
	}
	return wanted.Profile, err
}

// fill takes from the template each setting that is absent.
func (n *NewAgent) fill() error {
	if n.Template == "" {
		return nil
	}
	templates := Templates()
	i := slices.IndexFunc(templates, func(t Template) bool { return t.ID == n.Template })
	if i < 0 {
		return fault.Invalid.Mark(lang.Errorf("There is no template %.100q; `keel agent templates` names them.", n.Template))
	}
	n.Persona = cmp.Or(n.Persona, templates[i].Persona)
	fillFrom(reflect.ValueOf(&n.Agent).Elem(), reflect.ValueOf(templates[i].Agent))
	return nil
}

func fillFrom(value, template reflect.Value) {
	if value.Kind() == reflect.Struct {
		for i := range value.NumField() {
			fillFrom(value.Field(i), template.Field(i))
		}
	} else if value.IsZero() {
		value.Set(template)
	}
}

// Change applies a merge patch to an agent's table.
func (r *Roster) Change(id string, patch configapi.Patch) (Profile, error) {
	err := r.Check(id)
	if changes, confirmed := patch.Split(); err == nil {
		if changes["id"] == id { // A page may send back what it was given.
			delete(changes, "id")
		}
		err = r.Config.Apply(config.Patch{Changes: map[string]any{"agents": map[string]any{id: changes}}, ConfirmFull: confirmed, Vault: r.Vault})
	}
	return Profile{id, r.Config.Config().Agents[id]}, err
}

func (r *Roster) update(id string, change func(*config.Agent)) error {
	return r.Config.Change(func(c *config.Config) error {
		err := mustExist(*c, id)
		settings := c.Agents[id]
		change(&settings)
		c.Agents[id] = settings
		return err
	})
}

// Remove removes an agent's table. Its folder holds the owner's writing, and stays.
func (r *Roster) Remove(id string) error {
	if id == permission.DefaultAgent {
		return fault.Invalid.Mark(lang.Errorf("The default agent cannot be removed; `keel config unset agents.keel` resets its settings."))
	}
	return r.Config.Change(func(c *config.Config) error {
		err := mustExist(*c, id)
		delete(c.Agents, id)
		return err
	})
}
