package skill

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
	"go.yaml.in/yaml/v3"

	"keel/internal/blob"
	"keel/internal/command"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/snip"
	"keel/internal/tool"
)

// maxDrafts bounds what a model can leave in the data directory.
const maxDrafts = 50

// lesson is what /learn asks of the model.
func lesson(name string) string {
	text := "Write a skill from the work in this conversation, so that the same kind of task goes well next time. " +
		"Keep the steps and commands that worked, the user's corrections and the pitfalls. " +
		"Leave out secrets, and whatever was true only this once. " +
		"Save it by calling draft_skill with name, description and body; if you lack that tool, load the group skills."
	if name != "" {
		text += " What the user wrote after /learn is its name."
	}
	return text
}

type draftArgs struct {
	Name        string `json:"name" doc:"Lower case, with hyphens"`
	Description string `json:"description" doc:"What it does and when to use it, in a sentence or two"`
	Body        string `json:"body" minLength:"1" doc:"The instructions, in Markdown"`
}

// Targets is empty, since a draft does nothing until the user accepts it.
func (draftArgs) Targets() []permission.Target { return nil }

func (l *Library) draftGroup() tool.Group {
	return tool.Fixed("skills", "draft a skill from this work",
		tool.New("draft_skill", "Save a draft of a skill, for the user to accept. The same name replaces the draft.", tool.Idempotent, l.saveDraft))
}

// draftText returns a SKILL.md, once it has been read back.
func draftText(name, description, body string) (string, error) {
	front, err := yaml.Marshal(head{Name: name, Description: prose(description)})
	if err != nil {
		return "", err
	}
	text := fmt.Sprintf("---\n%s---\n\n%s\n", front, strings.TrimSpace(body))
	_, err = parse(strings.NewReader(text), "")
	return text, err
}

func (l *Library) saveDraft(_ context.Context, _ tool.Env, args draftArgs) (tool.Result, error) {
	name := cleanName(args.Name)
	text, err := draftText(name, snip.Legible(args.Description), args.Body)
	if err != nil {
		return tool.Result{}, err
	}
	l.Changing.Lock()
	defer l.Changing.Unlock()
	if _, err := l.draft(name); err != nil && len(l.drafts()) >= maxDrafts {
		return tool.Result{}, errors.New("too many drafts are waiting; ask the user to accept or drop some")
	}
	folder := filepath.Join(l.Home.SkillDrafts(), name)
	if err = os.MkdirAll(folder, 0o700); err == nil {
		err = atomic.WriteFile(filepath.Join(folder, fileName), strings.NewReader(text))
	}
	if err != nil {
		return tool.Result{}, err
	}
	return tool.Result{
		Text:   "Saved as a draft. It does nothing until the user accepts it, which you cannot do for them.",
		Notice: lang.T("The draft %[1]s waits for you: read it with `keel skill show --draft %[1]s`, then `keel skill accept %[1]s` or `/skills accept %[1]s`.", name),
	}, nil
}

func (l *Library) drafts() []Skill {
	skills := []Skill{}
	for _, e := range (shelf{Draft, l.Home.SkillDrafts()}).list(ownDisk{}, nothingKnown) {
		skills = append(skills, e.Skill)
	}
	return skills
}

func (l *Library) draft(name string) (Document, error) {
	folder := filepath.Join(l.Home.SkillDrafts(), name)
	if _, err := os.Stat(folder); err != nil || name == "" || name != cleanName(name) {
		return Document{}, fault.NotFound.Mark(lang.Errorf("There is no draft %.80q; `keel skill list --drafts` shows them.", name))
	}
	d := read(ownDisk{}, Draft, folder)
	d.Digest = blob.Hash([]byte(d.Description + "\n" + d.Body))
	return d, nil
}

// An Acceptance makes a draft a skill.
type Acceptance struct {
	Destination
	Digest  string `json:"digest,omitempty" doc:"That of the draft as it was shown. A draft that has changed since is refused."`
	Replace bool   `json:"replace,omitempty" doc:"Without this, a skill that has the name is kept, and the draft refused."`
}

func (l *Library) accept(ctx context.Context, name string, a Acceptance) (Skill, error) {
	to, err := l.shelfAt(ctx, a.Destination)
	if err != nil {
		return Skill{}, err
	}
	l.Changing.Lock()
	defer l.Changing.Unlock()
	d, err := l.draft(name)
	switch {
	case err != nil:
		return Skill{}, err
	case d.Problem != "":
		return Skill{}, fault.Invalid.Mark(lang.Errorf("The skill %s cannot be used. %s", name, d.Problem))
	case a.Digest != "" && a.Digest != d.Digest:
		return Skill{}, fault.Conflict.Mark(lang.Errorf("The draft %s has changed since it was shown; read it again.", name))
	}
	folder, taken := to.slots()(d.Name)
	if taken && !a.Replace {
		return Skill{}, fault.Conflict.Mark(lang.Errorf("There is a skill %[1]s already; `keel skill accept --replace %[1]s` replaces it.", name))
	}
	if err := to.put([]move{{d.Folder, folder}}); err != nil {
		return Skill{}, err
	}
	installed := d.Skill
	installed.Level, installed.Folder = to.level, filepath.Join(to.dir, folder)
	return installed, os.RemoveAll(d.Folder)
}

func (l *Library) drop(name string) error {
	l.Changing.Lock()
	defer l.Changing.Unlock()
	d, err := l.draft(name)
	if err != nil {
		return err
	}
	return os.RemoveAll(d.Folder)
}

// learn is /learn, which [Library.expand] turns into the request.
func (l *Library) learn() command.Command {
	return l.Sender("learn", "[NAME]", lang.T("Have the agent draft a skill from this conversation"))
}
