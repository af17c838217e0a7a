package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"time"

	"github.com/spf13/cobra"

	"keel/internal/app"
	"keel/internal/config"
	"keel/internal/home"
	"keel/internal/lanes"
	"keel/internal/logs"
	"keel/internal/service"
)

// These mark the records in the log that say that the service is up, or why it is down.
const (
	listening   = "the service is listening"
	cannotServe = "the service cannot serve"
)

// runService is the command that the system runs.
func (k *keel) runService() *cobra.Command {
	return &cobra.Command{Use: "run DIR", Hidden: true, Args: takes(1, 1), RunE: func(cmd *cobra.Command, args []string) error {
		if err := service.EnterEnvironment(home.Dir(args[0])); err != nil {
			return err
		}
		k := locate()
		return service.Run(cmd.Context(), func(ctx context.Context) error { return k.serveWhenVacant(ctx, cmd) }, func(err error) {
			k.logFailure(err)
			complain(err)
			os.Exit(exitCode(err))
		})
	}}
}

// serveWhenVacant outwaits a chat or another server that has the data directory.
func (k *keel) serveWhenVacant(ctx context.Context, cmd *cobra.Command) error {
	for told := false; ctx.Err() == nil; lanes.Sleep(ctx, time.Second) {
		owner, err := k.own(ctx, cmd, io.Discard, lockPatience)
		if other, owned := errors.AsType[*home.OwnedError](err); owned && other.Unchecked == nil {
			if !told {
				k.logFailure(err)
			}
			told = true
			continue
		} else if err != nil {
			return err
		}
		listener, guard, err := k.listen(owner, cmp.Or(owner.Config.Config().Listen, config.DefaultListen))
		if err == nil {
			slog.Info(listening, "address", listener.Addr(), "version", app.Version())
			err = owner.Serve(ctx, listener, guard)
		}
		return errors.Join(err, owner.Close())
	}
	return nil
}

func (k *keel) logFailure(err error) {
	if app.Format().Reads(k.home.Format(), "") == nil { // A newer Keel's directory is left untouched.
		defer logs.Start(k.local().Log(), io.Discard, nil).Close()
		slog.Error(cannotServe, "error", err)
	}
}
