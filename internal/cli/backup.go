package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"keel/internal/app"
	"keel/internal/backup"
	"keel/internal/cli/view"
	"keel/internal/config"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/workspace"
)

func (k *keel) backup() *cobra.Command {
	cmd := &cobra.Command{Use: "backup FILE", Short: lang.T("Save the whole data directory as one archive, while Keel runs or not"), Args: takesID(1, 1)}
	withSecrets := cmd.Flags().Bool("secrets", false, lang.T("include keys, the token and sign-ins"))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		path, err := k.placeForBackup(args[0])
		if err != nil {
			return fault.Invalid.Mark(err)
		}
		save, told := backup.Save, os.Stdout
		if path == piped {
			save, told = saveToStdout, os.Stderr
		}
		saved, err := save(path, func(w io.Writer) error { return k.connect(cmd).Backup(cmd.Context(), w, *withSecrets) })
		if err != nil && cmd.Context().Err() != nil {
			return lang.Errorf("Interrupted, so no backup was made.")
		} else if err != nil {
			return lang.Errorf("No backup was made: %w", err)
		}
		fmt.Fprintln(told, lang.T("Backed up to %s. Files: %d.", view.Clean(args[0]), saved.Files))
		if *withSecrets {
			fmt.Fprintln(told, lang.T("It holds your keys, and is not encrypted."))
		} else {
			fmt.Fprintln(told, lang.T("It holds no keys; add --secrets for those."))
		}
		for _, unread := range saved.Unread {
			complain(lang.Errorf("Left out, since it cannot be read: %s", unread))
			err = errReported
		}
		return err
	}
	return cmd
}

// piped stands for stdout or stdin, in place of a file's name.
const piped = "-"

// saveToStdout goes by way of a file, so that nothing is written of an archive that is not whole.
func saveToStdout(name string, write func(io.Writer) error) (backup.Manifest, error) {
	dir, err := os.MkdirTemp("", "keel-backup-")
	if err != nil {
		return backup.Manifest{}, err
	}
	defer os.RemoveAll(dir)
	saved, err := backup.Save(filepath.Join(dir, name), write)
	if err != nil {
		return saved, err
	}
	archive, err := os.Open(filepath.Join(dir, name))
	if err != nil {
		return saved, err
	}
	defer archive.Close()
	_ = os.RemoveAll(dir) // A broken pipe ends Keel with nothing deferred done. Windows, which refuses this, has no such signal.
	_, err = io.Copy(os.Stdout, archive)
	return saved, err
}

// placeForBackup lets a backup replace another, and nothing else.
func (k *keel) placeForBackup(typed string) (string, error) {
	if k.unusable != nil {
		return "", k.unusable
	} else if k.node != "" {
		return "", backup.ErrCluster()
	} else if _, err := os.Stat(k.home.Database()); err != nil {
		return "", lang.Errorf("%s has no data to back up; check KEEL_HOME.", k.home)
	} else if typed == piped && isTerminal(os.Stdout) {
		return "", lang.Errorf("An archive cannot be shown on a terminal; pipe it to a program, or give a file's name.")
	} else if typed == piped {
		return piped, nil
	}
	path, err := filepath.Abs(typed)
	dir, unresolved := filepath.EvalSymlinks(filepath.Dir(path))
	data, _ := filepath.EvalSymlinks(string(k.home)) // Its database has just been seen.
	if err = errors.Join(err, unresolved); err != nil {
		return "", err
	} else if workspace.Contains(data, dir) {
		return "", lang.Errorf("A backup must be outside the data directory, %s.", k.home)
	} else if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return path, nil
	}
	earlier, err := backup.Open(path)
	if err != nil {
		return "", lang.Errorf("%s is there already, and is not a backup to replace; give a new file's name.", typed)
	}
	return path, earlier.Close()
}

func (k *keel) restore() *cobra.Command {
	cmd := &cobra.Command{Use: "restore FILE", Short: lang.T("Make the data directory from a backup"), Args: takesID(1, 1)}
	force := cmd.Flags().Bool("force", false, lang.T("move the data that is there aside, and keep it"))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case k.unusable != nil:
			return k.unusable
		case k.node != "":
			return backup.ErrCluster()
		case args[0] == piped:
			return fault.Invalid.Mark(lang.Errorf("An archive is read from its end, so it cannot be piped in; save it as a file first."))
		}
		restored, err := backup.Restore(cmd.Context(), args[0], k.home, app.Format(), *force)
		if errors.Is(err, context.Canceled) {
			return lang.Errorf("Interrupted, so nothing was restored.")
		} else if err != nil {
			return err
		}
		lines := []string{lang.T("Restored %s as it was at %s. Files: %d.", k.home, restored.At.Local().Format(time.DateTime), restored.Files)}
		if restored.Kept != "" {
			lines = append(lines, lang.T("What was there is now in %s.", restored.Kept))
		}
		if len(restored.Missing) > 0 {
			lines = append(lines, lang.T("The backup has no secrets. Save these again with `keel secret set NAME`: %s", strings.Join(restored.Missing, ", ")))
		}
		if restored.Masked {
			lines = append(lines, lang.T("Where config.toml has %s, a key was left out. Write those settings again if you use them.", config.Mask))
		}
		for _, unread := range restored.Unread {
			lines = append(lines, lang.T("Left out, since it cannot be read: %s", unread))
		}
		_, err = fmt.Println(view.Clean(strings.Join(lines, "\n")))
		return err
	}
	return cmd
}

func (k *keel) clean() *cobra.Command {
	return &cobra.Command{
		Use: "clean", Short: lang.T("Remove the files that nothing refers to, and old logs, as a server does daily"), Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			removed, err := k.connect(cmd).Collect(cmd.Context())
			if err == nil {
				_, err = fmt.Println(lang.T("Files removed: %d (%s).", removed.Files, humanize.Bytes(uint64(removed.Bytes))))
			}
			return err
		},
	}
}
