package team

import (
	"context"

	"keel/internal/command"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/skill"
	"keel/internal/store"
)

// setupSkill is the built-in one that writes the handbooks.
const setupSkill = "team-handbooks"

// SetUp has a project's leader write its handbooks. The input says only where the request came from.
func (t *Teams) SetUp(ctx context.Context, id string, input journal.Input) (command.Outcome, error) {
	leader, err := t.Leader(ctx, id)
	if err != nil {
		return command.Outcome{}, err
	}
	instructions, err := skill.Builtin(setupSkill)
	if err != nil {
		return command.Outcome{}, err
	}
	input.Text, input.ForModel = lang.T("Set up this project's handbooks."), "The user invoked this skill. Follow it now.\n"+instructions
	accepted, err := t.Engine.Submit(ctx, leader.ID, input)
	return command.Outcome{Session: leader.ID, RunID: accepted.Run.String(), Seq: accepted.Seq}, err
}

// decline remembers that the user wants no handbooks for a project, whoever leads it.
func (t *Teams) decline(id string) error {
	return t.write(func(tx *store.Tx) error {
		tx.Exec(`UPDATE teams SET declined = TRUE WHERE project_id = $1`, id)
		return nil
	})
}

func (t *Teams) declined(ctx context.Context, id string) (bool, error) {
	declined, _, err := store.One(ctx, t.DB, store.Column[bool], `SELECT declined FROM teams WHERE project_id = $1`, id)
	return declined, err
}
