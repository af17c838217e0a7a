package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"keel/internal/app"
	"keel/internal/auth"
	"keel/internal/config"
	"keel/internal/fault"
	"keel/internal/lanes"
	"keel/internal/lang"
	"keel/internal/model/router"
)

const (
	// lockPatience outlasts the lock of an owner that has just been killed. A
	// child that it was starting shares the lock for a few milliseconds more.
	lockPatience = time.Second
	rejoinPause  = 500 * time.Millisecond
)

func (k *keel) serve() *cobra.Command {
	var address string
	var tethered bool
	cmd := &cobra.Command{
		Use:   "serve",
		Short: lang.T("Run Keel as a service, with its HTTP API"),
		Args:  takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if tethered {
				cmd.SetContext(untilStdinEnds(cmd.Context()))
			}
			owner, err := k.own(cmd.Context(), cmd, os.Stderr, lockPatience)
			if err != nil {
				return err
			}
			return k.listenAndServe(cmd, owner, cmp.Or(address, owner.Config.Config().Listen, config.DefaultListen))
		},
	}
	cmd.Flags().StringVar(&address, "listen", "", lang.T("the address to listen on (default %s)", config.DefaultListen))
	cmd.Flags().Bool("safe", false, lang.T("start with no extension, and no app that is not built in"))
	cmd.Flags().BoolVar(&tethered, "tethered", false, "")
	cmd.Flags().Lookup("tethered").Hidden = true
	return cmd
}

// untilStdinEnds ties a service to the desktop app, which holds the other end
// of the pipe. Every system closes that when the app ends, however it does.
func untilStdinEnds(ctx context.Context) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		_, _ = io.Copy(io.Discard, os.Stdin) // An error ends it too.
	}()
	return ctx
}

func (k *keel) listen(owner *app.App, address string) (net.Listener, *auth.Guard, error) {
	token, err := k.readToken()
	if err != nil {
		return nil, nil, err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		err = lang.Errorf("Cannot listen on %s (%w); choose another address with --listen, or `listen` in config.toml.", address, errors.Unwrap(err))
		if _, malformed := errors.AsType[*net.AddrError](err); malformed {
			err = fault.Invalid.Mark(err)
		}
		return nil, nil, err
	}
	guard, err := owner.Guard(address, listener, token)
	if err != nil {
		return nil, nil, errors.Join(err, listener.Close())
	}
	return listener, guard, nil
}

func (k *keel) listenAndServe(cmd *cobra.Command, owner *app.App, address string) error {
	listener, guard, err := k.listen(owner, address)
	if err != nil {
		return errors.Join(err, owner.Close())
	}
	link := guard.Link().URL
	fmt.Println(lang.T("Keel is listening on http://%s", listener.Addr()))
	fmt.Println(lang.T("Sign in, once and within %d minutes, at %s", int(auth.LinkLife.Minutes()), link))
	fmt.Println(lang.T("Requests need the token that `keel token` prints."))
	if warning := guard.Warning(); warning != "" {
		fmt.Println(warning)
	}
	if owner.Config.DefaultModel() == "" {
		fmt.Println(router.NoModel())
	}
	if !cmd.HasParent() && atDesktop() {
		openInBrowser(link)
	}
	host, _, _ := net.SplitHostPort(address) // It has been listened on.
	return k.keepServing(cmd, owner, listener, guard, net.JoinHostPort(host, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)))
}

// keepServing closes the owner once it has ended. A node that was cut off then joins again, for as long as that takes.
func (k *keel) keepServing(cmd *cobra.Command, owner *app.App, listener net.Listener, guard *auth.Guard, address string) error {
	ctx := cmd.Context()
	err := errors.Join(owner.Serve(ctx, listener, guard), owner.Close())
	for k.node != "" && fault.Passing(err) {
		if complain(err); !lanes.Sleep(ctx, rejoinPause) {
			return nil
		} else if owner, err = k.own(ctx, cmd, os.Stderr, lockPatience); err != nil {
			continue
		} else if listener, guard, err = k.listen(owner, address); err == nil {
			err = owner.Serve(ctx, listener, guard)
		}
		err = errors.Join(err, owner.Close())
	}
	return err
}
