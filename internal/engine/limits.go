package engine

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/permission"
)

const (
	// MaxText limits the bytes of text in one message.
	MaxText = 1 << 20
	// maxWaiting limits the inputs that wait in one session.
	maxWaiting = 100
	// MaxPast limits the turns that a new session may bring with it. They are one commit, which others wait for.
	MaxPast = 20_000
	// MaxTitle limits the characters of a title.
	MaxTitle = 200
)

// CheckInput reports why [Engine.Submit] would refuse an input in any session.
func (e *Engine) CheckInput(input journal.Input) error {
	if strings.TrimSpace(input.Text) == "" && len(input.Images)+len(input.Files) == 0 {
		return fault.Invalid.Mark(lang.Errorf("The message is empty."))
	}
	return cmp.Or(checkSize(input.Text), input.Retention.Check(), e.CheckModel(input.Model), e.accepting())
}

// CheckModel reports why a choice of model cannot work. No choice always can.
func (e *Engine) CheckModel(name string) (err error) {
	if name != "" {
		_, err = e.Models.Open(name)
	}
	return fault.Invalid.Mark(err)
}

func checkSize(text string) error {
	if len(text) > MaxText {
		return fault.TooLarge.Mark(lang.Errorf("The message is over the limit of %d MB. Put it in a file, and ask for that to be read.", MaxText>>20))
	}
	return nil
}

func (e *Engine) checkSettings(changed journal.Changed) error {
	if t := changed.Title; t != nil && (utf8.RuneCountInString(*t) > MaxTitle || strings.ContainsFunc(*t, unicode.IsControl)) {
		return fault.Invalid.Mark(lang.Errorf("A title is one line of at most %d characters.", MaxTitle))
	}
	if err := checkMode(changed); err != nil {
		return err
	}
	if changed.Model == nil {
		return nil
	}
	return e.CheckModel(*changed.Model)
}

func checkMode(changed journal.Changed) error {
	switch {
	case changed.Mode == nil:
		return nil
	case *changed.Mode == permission.Full && !changed.ConfirmFull:
		return fault.Invalid.Mark(lang.Errorf("In full mode the agent runs commands outside the sandbox and never asks. To go ahead, send confirm_full too."))
	}
	return changed.Mode.Check()
}

func (e *Engine) checkSpec(spec Spec) error {
	if len(spec.Past) > MaxPast {
		return fault.TooLarge.Mark(lang.Errorf("The conversation is over the limit of %d earlier turns.", MaxPast))
	}
	err := cmp.Or(e.checkSettings(spec.Settings), checkSize(spec.Created.Instructions))
	for _, past := range spec.Past {
		err = cmp.Or(err, checkSize(past.Input.Text))
		for _, said := range past.Replies {
			err = cmp.Or(err, checkSize(said.Text))
		}
	}
	return err
}
