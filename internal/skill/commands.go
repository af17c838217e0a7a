package skill

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"keel/internal/command"
	"keel/internal/doctor"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/snip"
	"keel/internal/transcript"
)

const (
	skillsArgs = "[WORDS|show NAME|accept NAME|drop NAME]"
	// mostListed keeps a list from flooding a chat.
	mostListed = 30
)

// Commands returns the slash commands that manage skills.
func (l *Library) Commands() []command.Command {
	return []command.Command{
		{Name: "skills", Args: skillsArgs, Help: lang.T("List the skills and drafts, show one, or accept or drop a draft"), Run: l.manage},
		l.learn(),
	}
}

// Invocations returns a slash command for each of a session's skills.
func (l *Library) Invocations(ctx context.Context, where command.Where) (commands []command.Command, err error) {
	session, err := l.Locate(ctx, where)
	if err != nil {
		return nil, err
	}
	for _, s := range l.survey(session).skills {
		if s.usable() {
			commands = append(commands, l.Sender(s.Name, "[TEXT]", shorten(s.Description, 120)))
		}
	}
	return commands, nil
}

func (l *Library) manage(ctx context.Context, id, args string) (command.Outcome, error) {
	session, err := l.Locate(ctx, command.Where{Session: id})
	if err != nil {
		return command.Outcome{}, err
	}
	verb, name := snip.FirstWord(args)
	switch name = cleanName(name); {
	case verb == "" || args == "list":
		return command.Outcome{Text: listing(slices.Concat(l.drafts(), l.survey(session).skills))}, nil
	case !slices.Contains([]string{"show", "accept", "drop"}, verb):
		if found := search(l.survey(session).skills, args); len(found) > 0 {
			return command.Outcome{Text: listing(found)}, nil
		}
		return command.Outcome{Text: lang.T("No skill matches that.")}, nil
	case verb == "show" && name != "":
		d, err := l.draft(name) // It is the one to be read before /skills accept.
		if err != nil {
			d, err = l.get(session, name)
		}
		return command.Outcome{Text: d.String()}, err
	case verb == "accept" && name != "":
		_, err := l.accept(ctx, name, Acceptance{})
		return command.Outcome{Text: lang.T("Accepted; /%s invokes it.", name)}, err
	case verb == "drop" && name != "":
		return command.Outcome{Text: lang.T("Dropped.")}, l.drop(name)
	}
	return command.Outcome{}, command.Misused("/skills " + skillsArgs)
}

func (l *Library) get(session journal.Created, name string) (Document, error) {
	s, err := l.survey(session).find(name)
	if err != nil {
		return Document{}, err
	}
	return l.open(session, s)
}

func listing(skills []Skill) string {
	var lines []string
	for _, s := range skills[:min(len(skills), mostListed)] {
		lines = append(lines, fmt.Sprintf("%-24s %-8s %s", s.Name, s.Level, shorten(s.Summary(), 200)))
	}
	if len(skills) > mostListed {
		lines = append(lines, lang.T("There are more; `/skills WORDS` finds some, and `keel skill list` shows them all."))
	}
	return cmp.Or(strings.Join(lines, "\n"), lang.T("There are no skills; `keel skill install` adds some."))
}

// Summary returns a skill's description, or why it is of no use.
func (s Skill) Summary() string {
	switch {
	case s.Problem != "":
		return lang.T("Cannot load: %s", snip.Legible(s.Problem))
	case s.Unused != "":
		return lang.T("Not in use: %s", s.Unused)
	}
	return s.Description
}

// String returns the skill for a person to review, with nothing invisible.
func (d Document) String() string {
	return transcript.Visible(strings.TrimSpace(fmt.Sprintf("%s (%s)\n%s\n%s\n\n%s", d.Name, d.Level, d.Folder, d.Summary(), d.Body)))
}

// Examine warns of each skill that some sessions would have, and that cannot load.
func (l *Library) Examine(sessions []journal.Created) (checks []doctor.Check) {
	seen, loaded := map[string]bool{}, 0
	for _, session := range sessions {
		for _, s := range l.survey(session).skills {
			switch {
			case seen[s.Folder]:
			case s.Problem == "":
				loaded++
			default:
				checks = append(checks, doctor.Check{Name: "skills", OK: true, Warning: true, Detail: lang.T("The skill in %s cannot load. %s", s.Folder, s.Problem)})
			}
			seen[s.Folder] = true
		}
	}
	if len(checks) == 0 && loaded > 0 {
		return []doctor.Check{{Name: "skills", OK: true, Detail: lang.T("Every skill loads (%d).", loaded)}}
	}
	return checks
}
