package manifest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
	strict "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"keel/internal/automation/timetable"
	"keel/internal/lang"
	"keel/internal/permission"
)

const (
	maxManifest = 256 << 10
	maxIcon     = 32 << 10
	maxPrompt   = 4 << 10
	// shownProblems bounds those that one error names.
	shownProblems = 10
)

// UnmarshalJSON takes a plain string too.
func (l *Label) UnmarshalJSON(data []byte) error {
	type both Label
	if data[0] == '"' {
		return json.Unmarshal(data, &l.En)
	}
	return json.Unmarshal(data, (*both)(l))
}

// Read returns the manifest of a package, or all that is wrong with it.
func Read(files Files) (m Manifest, err error) {
	written, err := files.Text(Name)
	if err != nil {
		return m, err
	}
	text := []byte(written)
	if len(text) > maxManifest {
		return m, lang.Errorf("%s is over the limit of %d KB.", Name, maxManifest>>10)
	}
	var value any
	err = strict.Unmarshal(text, &value) // encoding/json would merge a key that is there twice, and replace what is not UTF-8.
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		line := 1 + bytes.Count(text[:syntax.ByteOffset], []byte("\n"))
		if errors.Is(err, jsontext.ErrDuplicateName) {
			return m, lang.Errorf("%s has the key %.100q twice, at line %d.", Name, syntax.JSONPointer.LastToken(), line)
		}
		return m, lang.Errorf("%s is not JSON, at line %d: %w", Name, line, syntax.Err)
	}
	problems := misshapen(value)
	if len(problems) == 0 {
		if err = mistyped(json.Unmarshal(text, &m)); err == nil {
			problems = slices.Concat(m.checkFiles(files), m.checkNames(), m.checkTools(), m.Hooks.check(), m.Capabilities.check())
		}
	}
	if err = cmp.Or(err, errors.Join(problems[:min(len(problems), shownProblems)]...)); err != nil {
		return m, lang.Errorf("%s is wrong:\n%w", Name, err)
	}
	return m, nil
}

// misshapen returns where a value does not fit the type.
func misshapen(value any) (problems []error) {
	registry := huma.NewMapRegistry("#/$defs/", huma.DefaultSchemaNamer)
	schema := registry.Schema(reflect.TypeFor[Manifest](), false, "")
	spellOut(value, "name", "description")
	for list, key := range map[string]string{"actions": "label", "commands": "help"} {
		object, _ := value.(map[string]any)
		items, _ := object[list].([]any)
		for _, item := range items {
			spellOut(item, key)
		}
	}
	var result huma.ValidateResult
	huma.Validate(registry, schema, huma.NewPathBuffer(nil, 0), huma.ModeWriteToServer, value, &result)
	for _, err := range result.Errors {
		detail, _ := errors.AsType[*huma.ErrorDetail](err)
		problems = append(problems, reword(detail))
	}
	return problems
}

// mistyped words an error of encoding/json's without the names of Go's types.
func mistyped(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return lang.Errorf("%s: it cannot be this %s", wrong.Field[strings.LastIndex(wrong.Field, ".")+1:], wrong.Value)
	}
	return err
}

// spellOut gives the labels of an object their long form.
func spellOut(value any, keys ...string) {
	object, _ := value.(map[string]any)
	for _, key := range keys {
		if text, short := object[key].(string); short {
			object[key] = map[string]any{"en": text}
		}
	}
}

func (m Manifest) checkFiles(files Files) (problems []error) {
	for _, named := range [][2]string{{"server", m.Server}, {"page", m.Page}, {"prompt", m.Prompt}} {
		if named[1] != "" && !files.Has(named[1]) {
			problems = append(problems, lang.Errorf("%s: the package has no file %.100q", named[0], named[1]))
		}
	}
	if _, err := m.IconIn(files); err != nil {
		problems = append(problems, err)
	}
	if prompt, err := files.Text(m.Prompt); err != nil {
		problems = append(problems, err)
	} else if len(prompt) > maxPrompt {
		problems = append(problems, lang.Errorf("prompt: it is over the limit of %d KB", maxPrompt>>10))
	}
	if n := len(files.Migrations()); n != m.DataVersion {
		problems = append(problems, lang.Errorf("data_version: it is %d, and migrations/ has %d .sql files", m.DataVersion, n))
	}
	if m.Server == "" && len(m.Handlers())+m.DataVersion > 0 {
		problems = append(problems, lang.Errorf("server: tools, commands, hooks, schedules and data need one"))
	}
	if m.Page == "" && (len(m.Actions) > 0 || m.Capabilities.Microphone) {
		problems = append(problems, lang.Errorf("page: actions and the microphone need one"))
	}
	return problems
}

// IconIn returns the icon as a page can show it: an emoji, or a data: URL.
func (m Manifest) IconIn(files Files) (string, error) {
	if !strings.Contains(m.Icon, ".") && utf8.RuneCountInString(m.Icon) <= 8 {
		return m.Icon, nil
	}
	url, isImage := files.DataURL(m.Icon)
	if !isImage || len(url) > maxIcon*4/3+32 {
		return "", lang.Errorf("icon: %.100q is neither an emoji nor an image of up to %d KB in the package", m.Icon, maxIcon>>10)
	}
	return url, nil
}

// Handlers returns those that the server module must have, such as "tools.add".
func (m Manifest) Handlers() (names []string) {
	for _, t := range m.Tools {
		names = append(names, "tools."+t.Name)
	}
	for _, c := range m.Commands {
		names = append(names, "commands."+c.Name)
	}
	for _, s := range m.Capabilities.Schedules {
		names = append(names, "jobs."+s.Job)
	}
	if len(m.Hooks.Before) > 0 {
		names = append(names, "hooks.before")
	}
	if len(m.Hooks.After) > 0 {
		names = append(names, "hooks.after")
	}
	return names
}

func (m Manifest) checkNames() (problems []error) {
	names := m.Handlers()
	for _, a := range m.Actions {
		names = append(names, "actions."+a.ID)
	}
	for i, name := range names {
		if slices.Index(names, name) < i {
			problems = append(problems, lang.Errorf("%s: it is there twice", name))
		}
	}
	return problems
}

func (m Manifest) checkTools() (problems []error) {
	for _, t := range m.Tools {
		check, err := t.Checker()
		if err == nil && t.Example != nil {
			if err = check(t.Example); err != nil {
				err = lang.Errorf("its example does not fit its schema: %w", err)
			}
		}
		if err != nil {
			problems = append(problems, errorAt("tools."+t.Name, err))
		}
	}
	return problems
}

// check refuses what could match no tool, since a hook that guards something would silently not run.
func (h Hooks) check() (problems []error) {
	name := regexp.MustCompile(`^[\w*-]+$`)
	for _, pattern := range slices.Concat(h.Before, h.After) {
		if !name.MatchString(pattern) {
			problems = append(problems, lang.Errorf("hooks: %.100q is not one tool's name, in which * may match anything", pattern))
		}
	}
	return problems
}

func (c Capabilities) check() (problems []error) {
	for _, host := range c.Hosts {
		err := permission.Net.Of(host).Check(permission.Allow)
		if err == nil && permission.Covers([]string{host}, "any", 443) || strings.Contains(host, "*:") {
			err = lang.Errorf("%q names no host", host)
		}
		if err != nil {
			problems = append(problems, errorAt("capabilities.hosts", err))
		}
	}
	for _, s := range c.Schedules {
		if s.When().IsZero() {
			continue
		}
		settled, err := s.When().Settle(time.Now())
		if every, _ := timetable.Duration(settled.Every); err == nil && s.Every != "" && every < time.Minute {
			err = lang.Errorf("it may run once a minute at most")
		}
		if err != nil {
			problems = append(problems, errorAt("jobs."+s.Job, err))
		}
	}
	return problems
}

func errorAt(place string, err error) error { return errors.New(place + ": " + err.Error()) }
