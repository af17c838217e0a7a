package cli

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"keel/internal/config"
	"keel/internal/fault"
	"keel/internal/lang"
)

// editText saves what is piped in, or at a terminal what the user's editor makes of a text.
func editText(ctx context.Context, name string, load func() (string, error), save func(string) error) error {
	if !isTerminal(os.Stdin) {
		text, err := withPiped(ctx, "")
		if err == nil && strings.TrimSpace(text) == "" {
			err = fault.Invalid.Mark(lang.Errorf("Nothing was piped in, so %s stays as it is.", name))
		}
		if err != nil {
			return err
		}
		return save(text)
	}
	before, err := load()
	if err != nil {
		return err
	}
	return inEditor(name, before, save)
}

// inEditor saves a text if the user's editor changes it. What cannot be saved is kept in a file.
func inEditor(name, before string, save func(string) error) error {
	draft, err := os.CreateTemp("", "*-"+name)
	if err != nil {
		return err
	}
	_, err = draft.WriteString(before)
	if err = cmp.Or(err, draft.Close()); err == nil {
		err = runEditor(draft.Name())
	}
	var after string
	if err == nil {
		after, err = config.ReadText(draft.Name())
	}
	if err == nil && after != before {
		err = save(after)
	}
	if err != nil {
		return lang.Errorf("%s was not saved (%w); the draft is in %s.", name, err, draft.Name())
	}
	return os.Remove(draft.Name())
}

func runEditor(path string) error {
	cmd := exec.Command("notepad", path)
	if runtime.GOOS != "windows" { // As for git, the variable may hold arguments and quotes.
		cmd = exec.Command("sh", "-c", cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")+` "$1"`, "sh", path)
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}
