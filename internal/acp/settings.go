package acp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/permission"
)

const (
	// unset is the value of a model or a level that the session leaves to its agent and the config.
	unset = "default"
	// offeredModels bounds a menu that a gateway could fill with thousands.
	offeredModels = 1000
)

// settings returns the session's as they stand. Editors show either the modes or the options, which have them too.
func (t *thread) settings() (*sdk.SessionModeState, []sdk.SessionConfigOption) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.session
	modes := []sdk.SessionConfigSelectOption{
		option(permission.ReadOnly, lang.T("Read-only"), lang.T("Changes nothing")),
		option(permission.Ask, lang.T("Ask first"), lang.T("Asks before every change and every command")),
		option(permission.Auto, lang.T("Auto"), lang.T("Asks only to leave the sandbox")),
	}
	if s.Mode == permission.Full { // It must be confirmed, which a menu cannot do and /permission can.
		modes = append(modes, option(permission.Full, lang.T("Full access"), lang.T("Never asks, and runs commands outside the sandbox")))
	}
	state := &sdk.SessionModeState{CurrentModeId: sdk.SessionModeId(s.Mode)}
	for _, mode := range modes {
		state.AvailableModes = append(state.AvailableModes, sdk.SessionMode{Id: sdk.SessionModeId(mode.Value), Name: mode.Name, Description: mode.Description})
	}

	models := []sdk.SessionConfigSelectOption{option(unset, strings.TrimSpace(lang.T("Default")+" "+t.usual), "")}
	if s.Model != "" && !slices.Contains(t.models, s.Model) {
		models = append(models, option(s.Model, s.Model, ""))
	}
	for _, name := range t.models {
		models = append(models, option(name, name, ""))
	}
	levels := []sdk.SessionConfigSelectOption{option(unset, lang.T("Default"), "")}
	for _, level := range model.ThinkingLevels {
		levels = append(levels, option(level, string(level), ""))
	}
	return state, []sdk.SessionConfigOption{
		menu(sdk.SessionConfigOptionCategoryMode, lang.T("Permissions"), string(s.Mode), modes),
		menu(sdk.SessionConfigOptionCategoryModel, lang.T("Model"), s.Model, models),
		menu(sdk.SessionConfigOptionCategoryThoughtLevel, lang.T("Thinking level"), string(s.Thinking), levels),
	}
}

func option[T ~string](value T, name, description string) sdk.SessionConfigSelectOption {
	o := sdk.SessionConfigSelectOption{Value: sdk.SessionConfigValueId(value), Name: name}
	if description != "" {
		o.Description = &description
	}
	return o
}

// menu returns the one of a category, which is its id too.
func menu(category sdk.SessionConfigOptionCategory, name, current string, options sdk.SessionConfigSelectOptionsUngrouped) sdk.SessionConfigOption {
	m := sdk.NewSessionConfigOptionSelect(sdk.SessionConfigValueId(cmp.Or(current, unset)), sdk.SessionConfigSelectOptions{Ungrouped: &options})
	m.Select.Id, m.Select.Name, m.Select.Category = sdk.SessionConfigId(category), name, &category
	return m
}

func (t *thread) showSettings() {
	modes, options := t.settings()
	t.send(sdk.SessionUpdate{ConfigOptionUpdate: &sdk.SessionConfigOptionUpdate{ConfigOptions: options}})
	t.send(sdk.SessionUpdate{CurrentModeUpdate: &sdk.SessionCurrentModeUpdate{CurrentModeId: modes.CurrentModeId}})
}

// changed shows a change to the session, from whichever surface.
func (t *thread) changed(c journal.Changed) {
	if c.Title != nil {
		t.send(sdk.SessionUpdate{SessionInfoUpdate: &sdk.SessionSessionInfoUpdate{Title: sdk.PatchSet(*c.Title)}})
	}
	if c.Mode == nil && c.Model == nil && c.Thinking == nil {
		return
	}
	if session, err := t.Client.Session(t.alive, t.talk().ID); err == nil { // Otherwise the follower fails too.
		t.keep(session)
		t.showSettings()
	}
}

// keep takes the session as it now is, unless later news has overtaken that.
func (t *thread) keep(session journal.Session) {
	t.change(func() {
		if session.ID == t.session.ID && session.Seq >= t.session.Seq {
			t.session = session
		}
	})
}

// offerModels comes after the session is open, since it asks every provider. Without it, /model still works.
func (t *thread) offerModels() {
	var names []string
	for cursor := ""; len(names) < offeredModels; {
		page, _ := t.Client.Discover(t.alive, "", cursor, 2*pageSize)
		for _, m := range page.Items {
			if m.Error == "" {
				names = append(names, m.Name)
			}
		}
		if cursor = page.Next; cursor == "" {
			break
		}
	}
	t.change(func() { t.models = names })
	t.showSettings()
}

func (t *thread) offerCommands() {
	commands, err := t.talk().Commands(t.alive)
	if err != nil {
		return // The editor keeps those that it has.
	}
	var offered []sdk.AvailableCommand
	for _, c := range commands {
		command := sdk.AvailableCommand{Name: c.Name, Description: c.Help}
		if c.Args != "" {
			command.Input = &sdk.AvailableCommandInput{Unstructured: &sdk.UnstructuredCommandInput{Hint: c.Args}}
		}
		offered = append(offered, command)
	}
	t.send(sdk.SessionUpdate{AvailableCommandsUpdate: &sdk.SessionAvailableCommandsUpdate{AvailableCommands: offered}})
}

func (a *agent) SetSessionMode(ctx context.Context, r sdk.SetSessionModeRequest) (sdk.SetSessionModeResponse, error) {
	_, err := a.configure(ctx, r.SessionId, journal.Changed{Mode: new(permission.Mode(r.ModeId))})
	return sdk.SetSessionModeResponse{}, err
}

func (a *agent) SetSessionConfigOption(ctx context.Context, r sdk.SetSessionConfigOptionRequest) (sdk.SetSessionConfigOptionResponse, error) {
	chosen := cmp.Or(r.ValueId, &sdk.SetSessionConfigOptionValueId{})
	var c journal.Changed
	value := string(chosen.Value)
	if value == unset {
		value = ""
	}
	switch sdk.SessionConfigOptionCategory(chosen.ConfigId) {
	case sdk.SessionConfigOptionCategoryMode:
		c.Mode = new(permission.Mode(value))
	case sdk.SessionConfigOptionCategoryModel:
		c.Model = &value
	case sdk.SessionConfigOptionCategoryThoughtLevel:
		c.Thinking = new(model.Thinking(value))
	default:
		return sdk.SetSessionConfigOptionResponse{}, failure(fault.Invalid.Mark(lang.Errorf("A session's options are mode, model and thought_level.")))
	}
	options, err := a.configure(ctx, chosen.SessionId, c)
	return sdk.SetSessionConfigOptionResponse{ConfigOptions: options}, err
}

func (a *agent) configure(ctx context.Context, id sdk.SessionId, c journal.Changed) ([]sdk.SessionConfigOption, error) {
	t, err := a.thread(id)
	if err != nil {
		return nil, err
	}
	session, err := a.Client.ChangeSession(ctx, t.talk().ID, c)
	t.keep(session)
	_, options := t.settings()
	return options, failure(err)
}
