package app

import (
	"cmp"
	"context"
	"errors"
	"os"

	"keel/internal/backup"
	"keel/internal/config"
	"keel/internal/fault"
	"keel/internal/home"
	"keel/internal/lang"
	"keel/internal/sealed"
	"keel/internal/secret"
	"keel/internal/store"
)

// Migrate moves a data directory's database to PostgreSQL, and returns how many rows that was and where the old one is kept.
// The config changes only once all is verified. Until the old database has been moved aside, no node starts and this can be done again.
func Migrate(ctx context.Context, dir home.Dir, url string) (rows uint64, kept string, _ error) {
	if _, err := os.Stat(dir.Database()); err != nil {
		return 0, "", fault.Invalid.Mark(lang.Errorf("%s has no SQLite database to move.", dir))
	}
	settings, err := config.Open(string(dir))
	if err := cmp.Or(err, sealed.Check(), Format().Reads(dir.Format(), string(dir))); err != nil {
		return 0, "", err
	}
	lock, err := dir.Lock("keel migrate", 0)
	if err != nil {
		return 0, "", err
	}
	defer lock.Release() //nolint:errcheck // The process is about to end.
	if rows, err = copyStore(ctx, dir, url); err != nil {
		return 0, "", fault.KindOf(err).Mark(lang.Errorf("Nothing was moved. %w", err))
	}
	if err = cmp.Or(settings.SetSecret(secret.DatabaseName, url), sealSecrets(dir)); err == nil {
		err = settings.Update(func(c *config.Config) { c.Database.URL = "secret:" + secret.DatabaseName })
	}
	if kept = dir.Database() + ".migrated"; err == nil {
		err = os.Rename(dir.Database(), kept)
	}
	return rows, kept, err
}

func copyStore(ctx context.Context, dir home.Dir, url string) (_ uint64, err error) {
	from, err := store.Open(ctx, dir.Database(), backup.BeforeMigrating(ctx, dir, Format()))
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, from.Close()) }() // That empties its log into it.
	to, err := store.Connect(ctx, url, "migrate")
	if err != nil {
		return 0, err
	}
	defer to.Close()
	if err := to.Check(ctx); err != nil {
		return 0, err
	}
	return store.Copy(ctx, from, to.Server())
}
