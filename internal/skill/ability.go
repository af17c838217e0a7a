package skill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"keel/internal/agent"
	"keel/internal/command"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/prompt"
	"keel/internal/tool"
)

const toolName = "skill"

// Ability gives agents their skills, and a way to draft more.
func (l *Library) Ability() agent.Ability {
	full := sync.OnceValue(func() tool.Kit {
		return tool.Kit{
			Core:   []tool.Tool{tool.New(toolName, "Load a skill by name, or search the skills.", tool.ReadOnly, l.call)},
			Groups: []tool.Group{l.draftGroup()},
		}
	})
	return agent.Ability{
		Kit: func(session journal.Created) tool.Kit {
			if l.glance(session).index == "" {
				return tool.Kit{Groups: full().Groups}
			}
			return full()
		},
		Sections: func(session journal.Created) []prompt.Section {
			tools := l.settings(session).Tools // An agent that cannot load skills is not told of them.
			if index := l.glance(session).index; index != "" && (tools == nil || slices.Contains(tools, toolName)) {
				return []prompt.Section{{Name: "skills", Text: index}}
			}
			return nil
		},
		Expand: l.expand, ForGuestsWith: toolName,
	}
}

// expand gives the model the instructions that "/name" invokes. Any other text
// that starts with a slash is a message like the rest.
func (l *Library) expand(session journal.Created, input journal.Input) (journal.Input, error) {
	name, args, ok := command.Parse(input.Text)
	switch {
	case !ok || input.Text[0] != '/' || input.ForModel != "" || input.ByAgent || input.Call != nil:
		return input, nil
	case name == "learn":
		input.ForModel = lesson(args)
		return input, nil
	case l.Reserved(name):
		return input, nil
	}
	s, err := l.survey(session).find(name)
	if fault.KindOf(err) == fault.NotFound {
		return input, nil
	}
	d, err := l.open(session, s)
	if why := cmp.Or(d.Problem, d.Unused); why != "" {
		err = fault.Invalid.Mark(lang.Errorf("The skill %s cannot be used. %s", name, why))
	}
	input.ForModel = "The user invoked this skill. Follow it now.\n" + d.forModel()
	if strings.Contains(d.Body, "$ARGUMENTS") {
		input.ForModel += "\n$ARGUMENTS means what the user wrote after /" + name + "."
	}
	return input, err
}

func (d Document) forModel() string {
	return fmt.Sprintf("<skill name=%q folder=%q>\n%s\n</skill>\nIts paths are relative to that folder. Run its scripts from where you are, by their full paths.",
		d.Name, filepath.ToSlash(d.Folder), cmp.Or(d.Body, d.Description))
}

type callArgs struct {
	Name  string `json:"name,omitempty"`
	File  string `json:"file,omitempty" doc:"Read this file of the skill instead"`
	Query string `json:"query,omitempty"`
}

// Targets is empty, since the tool reads nothing that the session must ask for.
func (callArgs) Targets() []permission.Target { return nil }

func (l *Library) call(_ context.Context, env tool.Env, args callArgs) (tool.Result, error) {
	offered := slices.DeleteFunc(slices.Clone(l.survey(env.Created).skills), func(s Skill) bool { return !s.usable() || s.Manual })
	name := cleanName(args.Name)
	i := slices.IndexFunc(offered, func(s Skill) bool { return s.Name == name })
	if i < 0 {
		return matching(offered, args)
	}
	s, from := offered[i], disk(ownDisk{})
	if s.Level == Project {
		from = env.Workspace
	}
	// A failure has its stand-in too, since its text may hold a path.
	result := tool.Result{Shown: lang.T("The skill %s could not be read.", name)}
	if args.File != "" {
		text, err := readText(env.Workspace, s.Folder, args.File)
		if err != nil {
			return result, err
		}
		return tool.Result{Text: text, Shown: lang.T("Read a file of the skill %s.", name)}, nil
	}
	d := read(from, s.Level, s.Folder)
	if d.Problem != "" {
		return result, errors.New(d.Problem)
	}
	return tool.Result{Text: d.forModel(), Shown: lang.T("Loaded the skill %s.", name)}, nil
}

// matching answers a call that names no skill.
func matching(skills []Skill, args callArgs) (tool.Result, error) {
	var lines []string
	if args.Name != "" {
		lines = append(lines, fmt.Sprintf("You have no skill named %.80q.", args.Name))
	}
	found := search(skills, args.Name+" "+args.Query)
	for _, s := range found {
		lines = append(lines, s.line(400))
	}
	if len(found) == 0 {
		lines = append(lines, "No skill matches. Try a query with other words, or in another language, or go on without one.")
	}
	return tool.Result{Text: strings.Join(lines, "\n"), Failed: args.Name != "" && args.Query == ""}, nil
}

func readText(from disk, folder, name string) (string, error) {
	if !filepath.IsLocal(name) {
		return "", errors.New("file must be a path inside the skill's folder, such as references/guide.md")
	}
	file, err := from.Open(filepath.Join(folder, name))
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxText+1))
	if err == nil && (len(data) > maxText || !utf8.Valid(data)) {
		err = fmt.Errorf("%s is too large or is not text; use read or bash on it", filepath.Join(folder, name))
	}
	return string(data), err
}
