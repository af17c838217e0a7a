// Package shortcut keeps each project's named prompts, which /name sends. They are in the
// store and not in the directory, so neither a cloned repository nor a model can put
// words in the user's mouth.
package shortcut

import (
	"context"
	"regexp"
	"strings"

	"keel/internal/command"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/project"
	"keel/internal/secret"
	"keel/internal/snip"
	"keel/internal/store"
)

// A Shortcut is a named prompt.
type Shortcut struct {
	Name string `json:"name" doc:"Without the slash."`
	Args string `json:"args" doc:"How its arguments are written."`
	Wording
}

// Wording is what a shortcut says.
type Wording struct {
	Description string `json:"description,omitempty" maxLength:"200"`
	Prompt      string `json:"prompt" maxLength:"32000" doc:"Each {{blank}} is an argument."`
}

// Summary returns a line that says what the shortcut is for.
func (s Shortcut) Summary() string {
	if s.Description != "" {
		return s.Description
	}
	return snip.Brief(s.Prompt, 100)
}

const selectShortcuts = `SELECT name, description, prompt FROM shortcuts WHERE project_id = $1 `

func scan(row store.Row) (s Shortcut, err error) {
	err = row.Scan(&s.Name, &s.Description, &s.Prompt)
	s.Args = usage(s.Prompt)
	return s, err
}

// A Board holds the shortcuts.
type Board struct {
	DB       *store.DB
	Projects *project.Registry
	Vault    *secret.Vault
	// Reserved reports whether a slash command of Keel's own has a name.
	Reserved func(name string) bool
}

// List returns a project's shortcuts in the order of their names.
func (b Board) List(ctx context.Context, project, cursor string, limit int) (store.Page[Shortcut], error) {
	rows, err := store.All(ctx, b.DB, scan, selectShortcuts+`AND name > $2 ORDER BY name LIMIT $3`, project, cursor, limit+1)
	return store.Paged(rows, limit, func(s Shortcut) string { return s.Name }), err
}

// Put makes a shortcut, or gives the one that has its name another wording.
func (b Board) Put(ctx context.Context, project, name string, w Wording) (Shortcut, error) {
	w.Description, w.Prompt = b.Vault.Redact(snip.OneLine(w.Description)), b.Vault.Redact(strings.TrimSpace(w.Prompt))
	s := Shortcut{tidy(name), usage(w.Prompt), w}
	if err := b.Projects.Check(ctx, project); err != nil {
		return s, err
	}
	if err := b.check(s); err != nil {
		return s, fault.Invalid.Mark(err)
	}
	return s, b.DB.Exec(`INSERT INTO shortcuts (project_id, name, description, prompt) VALUES ($1, $2, $3, $4)
		ON CONFLICT (project_id, name) DO UPDATE SET description = $3, prompt = $4`, project, s.Name, s.Description, s.Prompt)
}

func tidy(name string) string {
	return strings.ToLower(strings.TrimLeft(strings.TrimSpace(name), "/／"))
}

func (b Board) check(s Shortcut) error {
	meant, _, _ := command.Parse("/" + s.Name) // It may be a command's name in Chinese.
	wellFormed, _ := regexp.MatchString(`^[\pL\pN][\pL\pN_-]{0,39}$`, s.Name)
	switch {
	case !wellFormed:
		return lang.Errorf("A shortcut's name is up to 40 letters, digits, hyphens and underscores, such as review.")
	case b.Reserved(meant):
		return lang.Errorf("/%s is one of Keel's own commands; choose another name.", s.Name)
	case s.Prompt == "":
		return lang.Errorf("A shortcut needs a prompt.")
	}
	return nil
}

// Remove deletes a shortcut.
func (b Board) Remove(project, name string) error {
	return b.DB.Write(func(tx *store.Tx) error {
		if tx.Count(`DELETE FROM shortcuts WHERE project_id = $1 AND name = $2`, project, tidy(name)) == 0 {
			return fault.NotFound.Mark(lang.Errorf("This project has no shortcut /%.40s.", tidy(name)))
		}
		return nil
	})
}
