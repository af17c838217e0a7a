package agent

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"keel/internal/config"
	"keel/internal/journal"
	"keel/internal/permission"
	"keel/internal/prompt"
	"keel/internal/stamp"
)

// Brief returns what a session's model is told before the history. The sections
// go from the most shared to the least, so that sessions share a cached prefix.
func (r *Roster) Brief(_ context.Context, session journal.Created) (prompt.Brief, error) {
	brief, _, err := r.brief(session)
	return brief, err
}

func (r *Roster) brief(session journal.Created) (prompt.Brief, *dossier, error) {
	if err := cmp.Or(r.checkSession(session), checkDir(session)); err != nil {
		return prompt.Brief{}, nil, err
	}
	d, err := r.dossier(session)
	if err != nil {
		return prompt.Brief{}, nil, err
	}
	sections := slices.Clone(d.own)
	for _, ability := range r.Abilities {
		if ability.Sections != nil && r.informs(session, ability) {
			sections = append(sections, ability.Sections(session)...)
		}
	}
	sections = append(append(sections, d.place...), prompt.Section{Name: "instructions", Text: session.Instructions})
	return prompt.Brief{Sections: r.forAudience(session, sections), Examples: d.examples}, d, nil
}

// A dossier is all that the settings and the instruction files say to one agent
// in one directory. It is never changed.
type dossier struct {
	version config.Version
	stamps  []stamp.Stamp

	// own is the same in every directory, and place is not.
	own, place []prompt.Section
	examples   []prompt.Example
	// unread is why the directory's instructions are missing, if it has some.
	unread error
}

type dossierKey struct {
	agent, dir, root string
	conversation     bool
}

// dossiers keeps those in use, so that a step reads no file that has not changed.
type dossiers struct {
	mu   sync.Mutex
	kept map[dossierKey]*dossier
}

func (all *dossiers) get(key dossierKey) *dossier {
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.kept[key]
}

func (all *dossiers) put(key dossierKey, d *dossier) {
	const most = 64
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.kept == nil || len(all.kept) >= most {
		all.kept = map[dossierKey]*dossier{}
	}
	all.kept[key] = d
}

func (r *Roster) dossier(session journal.Created) (*dossier, error) {
	key := dossierKey{session.Agent, session.Dir, r.Workspace(session).Root, session.Conversing()}
	old := r.dossiers.get(key)
	if old != nil && old.unread == nil && old.version == r.Config.Version() && !slices.ContainsFunc(old.stamps, stamp.Stamp.Stale) {
		return old, nil
	}
	d, err := r.compile(session)
	if err != nil {
		return nil, err
	}
	if d.unread != nil && (old == nil || old.unread == nil) {
		slog.Warn("a directory's instructions are left out", "error", d.unread)
	}
	r.dossiers.put(key, d)
	return d, nil
}

func (r *Roster) compile(session journal.Created) (*dossier, error) {
	d := &dossier{version: r.Config.Version(), own: []prompt.Section{{Name: "base", Text: prompt.Base}}}
	settings := r.Config.Config()
	paths := r.instructionFiles(session.Agent)
	for _, path := range paths {
		d.stamps = append(d.stamps, stamp.Of(path))
	}
	for _, dir := range r.Workspace(session).Lineage() {
		for _, name := range projectFiles {
			d.stamps = append(d.stamps, stamp.Of(filepath.Join(dir, name)))
		}
	}
	texts := make([]string, len(paths))
	for i, path := range paths {
		text, err := readOwn(path)
		if err != nil {
			return nil, err
		}
		texts[i] = bounded(r.tidy(text), filepath.Base(path))
	}
	everyones, persona, user := texts[0], texts[1], texts[2]
	if name := settings.Agents[session.Agent].Name; name != "" {
		persona = fmt.Sprintf("Your name is %s.\n%s", name, persona)
	}

	d.own = withSection(d.own, "user", "# About the user", everyones)
	if primer := settings.PrimerOf(session.Agent); session.Conversing() || *primer.IncludeSubagents {
		for _, section := range primer.Sections {
			d.own = withSection(d.own, "primer: "+section.Name, "", r.tidy(section.Text))
		}
		for _, example := range primer.History {
			d.examples = append(d.examples, prompt.Example{User: r.tidy(example.User), Assistant: r.tidy(example.Assistant)})
		}
	}
	d.own = withSection(d.own, "persona", "# Persona", persona)
	d.own = withSection(d.own, "agent's user", "# About the user, for this role", user)
	d.place, d.unread = r.place(session, settings)
	return d, nil
}

// place describes the working directory. Whoever wrote its files must not be
// able to stop a session, so one that cannot be read is only reported.
func (r *Roster) place(session journal.Created, settings config.Config) (sections []prompt.Section, unread error) {
	sections = withSection(nil, "place", "", fmt.Sprintf("Working directory: %s (%s)", session.Dir, runtime.GOOS))
	if session.Worktree.Dir != "" {
		sections[0].Text += "\nIt is a git worktree of your own. Work only there, and do not commit: your changes are merged from its files. Ignored files, such as installed packages, are not in it yet."
	}
	_, deny := settings.PermissionsOf(session.Agent).Rules()
	ws := permission.Policy{Deny: deny}.Apply(r.Workspace(session))
	for _, dir := range slices.Backward(ws.Lineage()) { // The nearest has the last word.
		name, text, err := readProjectFile(ws, dir)
		if dir != ws.Dir {
			name = filepath.Join(dir, name)
		}
		if unread = cmp.Or(err, unread); err != nil {
			sections = withSection(sections, name, "", "Its "+name+" could not be loaded. If that matters, tell the user that `keel agent prompt` says why.")
		} else {
			sections = withSection(sections, name, "# Instructions for this directory, from its "+name, bounded(r.tidy(text), name))
		}
	}
	return sections, unread
}

func withSection(sections []prompt.Section, name, heading, text string) []prompt.Section {
	if text == "" {
		return sections
	}
	return append(sections, prompt.Section{Name: name, Text: strings.TrimSpace(heading + "\n" + text)})
}
