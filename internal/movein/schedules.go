package movein

import (
	"cmp"
	"context"
	"unicode/utf8"

	"keel/internal/lang"
	"keel/internal/markdown"
	"keel/internal/permission"
	"keel/internal/snip"
	"keel/internal/store"
)

func (m *move) schedules(ctx context.Context) {
	const longestName = 60
	for _, j := range m.jobs {
		j.Name = snip.Characters(snip.OneLine(m.redact(j.Name)), longestName)
		e := entryOf(Schedule, j.id)
		m.once(ctx, e, j.Name, func(item *MovedItem) error { return m.schedule(ctx, j, e, item) })
	}
}

// schedule adds an automation that is paused, since the other program may still fire it, and that
// reports to the web app, since its channel is off. It has no grants, so a command is asked of the agent.
func (m *move) schedule(ctx context.Context, j job, e entry, item *MovedItem) (err error) {
	const longestText = 20_000
	item.note(lang.T("It is paused. Resume it once %s has stopped.", m.from.Title))
	if j.off {
		item.Note = lang.T("It is paused, as it was in %s.", m.from.Title)
	}
	if j.chat != "" {
		item.note(lang.T("It reports to the web app, until you send it to %s again.", j.chat))
	}
	if j.command != "" {
		j.Prompt = "Run this command, and answer with what it prints:\n\n" + markdown.Fenced("sh", j.command)
		item.note(lang.T("Its command is now asked of the agent, in Keel's sandbox and workspace."))
	}
	if j.Text, j.Prompt = m.redact(j.Text), m.redact(j.Prompt); utf8.RuneCountInString(j.Text+j.Prompt) > longestText {
		return lang.Errorf("Its text is longer than %d characters.", longestText)
	}
	name, missing := m.agentFor(j.agent)
	if err := cmp.Or(j.problem, missing, m.Scheduler.Vet(ctx, j.Recipe)); err != nil {
		return err
	}
	if name != permission.DefaultAgent {
		j.Agent = name
	}
	return m.do(func() error { return m.Scheduler.Adopt(ctx, j.Recipe, func(tx *store.Tx) { m.enter(tx, e, "") }) })
}
