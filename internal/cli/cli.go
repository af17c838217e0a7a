// Package cli is the command line. It has no rules of its own: every command
// but serve is a client of whichever process owns the data directory.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"keel/internal/app"
	"keel/internal/cli/view"
	"keel/internal/config"
	"keel/internal/fault"
	"keel/internal/home"
	"keel/internal/lang"
)

// The exit codes.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
	// These two are as in sysexits.h.
	exitUnreached = 69
	exitOwned     = 73
)

// errReported fails a command that has said why already.
var errReported = errors.New("reported")

// Main runs the command line, and returns the exit code.
func Main() int {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // A closed stdout is a failed write, not a death.
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals()...)
	defer stop()
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.

	k := locate()
	root := k.root(os.Args[1:])
	began := false
	root.PersistentPreRun = func(*cobra.Command, []string) {
		began = true
		k.warnOfBadConfig()
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !began {
		err = fault.Invalid.Mark(lang.Errorf("%w\nSee `%s --help`.", err, cmd.CommandPath()))
	}
	if err != nil && !errors.Is(err, errReported) && !errors.Is(err, context.Cause(ctx)) {
		complain(err)
	}
	if err := k.leave(ctx); err != nil {
		complain(err)
	}
	return exitCode(err)
}

func complain(err error) { fmt.Fprintln(os.Stderr, "keel:", view.Clean(err.Error())) }

func stopSignals() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // As under nohup.
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

func exitCode(err error) int {
	_, owned := errors.AsType[*home.OwnedError](err)
	_, badConfig := errors.AsType[*config.Error](err)
	switch kind := fault.KindOf(err); {
	case err == nil:
		return exitDone
	case errors.Is(err, errUnreached):
		return exitUnreached
	case owned:
		return exitOwned
	case badConfig || kind == fault.Invalid || kind == fault.TooLarge:
		return exitUsage
	}
	return exitFailed
}

func (k *keel) root(args []string) *cobra.Command {
	cobra.EnableCommandSorting = false
	serve := k.serve()
	root := &cobra.Command{
		Use:           "keel",
		Short:         lang.T("Keel is a personal AI agent that works on your files and code."),
		Version:       app.Version(),
		RunE:          serve.RunE,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.Flags().AddFlagSet(serve.Flags())
	root.AddCommand(k.chat(), k.ask(), k.acp(), serve)
	if len(args) > 0 && args[0] != "serve" && args[0] != "ask" { // A server would hold them all for as long as it runs.
		k.addOthers(root)
	}
	translateHelp(root)
	return root
}

func (k *keel) addOthers(root *cobra.Command) {
	root.AddCommand(k.setup(), k.login(), k.models(), k.doctor(), k.eval(), k.session(), k.search(), k.project(), k.team(), k.card(), k.room(), k.worktree())
	root.AddCommand(k.undo(), k.rules(), k.inspect(), k.usage(), k.channel(), k.memory(), k.reflect(), k.automation(), k.plan(), k.apps(), k.importChats())
	root.AddCommand(k.service(), k.backup(), k.restore(), k.clean(), k.migrate())
	root.AddCommand(k.waits()...)
	root.AddCommand(k.agent(), k.config(), k.skill(), k.mcp(), k.secret(), k.link(), k.signOut(), k.token())
}
