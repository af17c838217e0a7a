package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"keel/internal/app"
	"keel/internal/cli/view"
	"keel/internal/client"
	"keel/internal/config"
	"keel/internal/home"
	"keel/internal/lang"
)

// ownerPatience is how long an owner may take to open its socket, or to finish
// shutting down, before a command gives up on it.
const ownerPatience = 30 * time.Second

// keel is one process's way to the data directory.
type keel struct {
	home home.Dir
	// node is this machine's name, if the directory is a cluster's.
	node string
	// unusable is why home cannot be used, if it cannot.
	unusable error
	// badConfig is why config.toml cannot be read, if it cannot.
	badConfig error
	// client serves command, which is the one that is running.
	client  *client.Client
	command *cobra.Command
	// guest is whether the owner that was last found is another process.
	guest atomic.Bool

	mu sync.Mutex
	// owned is this process's app, if it found no owner and became a temporary one.
	owned *app.App
	left  bool
}

// locate finds the data directory, and speaks the language that its config names.
func locate() *keel {
	lang.Set("")
	k := &keel{}
	if k.home, k.unusable = home.Find(); k.unusable == nil {
		var settings *config.Store
		if settings, k.badConfig = config.Open(string(k.home)); k.badConfig == nil {
			lang.Set(settings.Config().Language)
			k.node = app.NodeName(settings)
		}
	}
	return k
}

// local is where the owner on this machine has its lock, socket and log.
func (k *keel) local() home.Dir { return k.home.Node(k.node) }

// own makes this process the owner.
func (k *keel) own(ctx context.Context, cmd *cobra.Command, terminal io.Writer, patience time.Duration) (*app.App, error) {
	if k.unusable != nil {
		return nil, k.unusable
	}
	brief := !slices.Contains([]string{"keel", "keel serve", "keel chat", "keel acp", "keel service run"}, cmd.CommandPath())
	paceCollections(brief)
	safe, _ := cmd.Flags().GetBool("safe") // Only serve has it.
	return app.Open(ctx, app.Options{Home: k.home, Node: k.node, Command: cmd.CommandPath(), Terminal: terminal, Patience: patience, Brief: brief, Safe: safe})
}

// paceCollections suits the garbage collector to an owner, unless the user has. A brief one is then mostly over before its
// first collection. A lasting one has little more than a megabyte in use, and would otherwise hold four for as long as it runs.
func paceCollections(brief bool) {
	switch {
	case os.Getenv("GOGC") != "":
	case brief:
		debug.SetGCPercent(200)
	default: // Not at once, or its start would have a collection in it.
		time.AfterFunc(100*time.Millisecond, func() { debug.SetGCPercent(65) })
	}
}

// connect returns a client of the owner, whoever that is at each request.
func (k *keel) connect(cmd *cobra.Command) *client.Client {
	if k.client == nil {
		k.client, k.command = client.New(k), cmd
	}
	return k.client
}

// Visit implements [client.Owner].
func (k *keel) Visit() (net.Conn, error) { return k.local().Dial() }

// present reports whether the data directory has an owner.
func (k *keel) present() bool {
	conn, err := k.Visit()
	return err == nil && conn.Close() == nil
}

// Overdue implements [client.Owner].
func (k *keel) Overdue() {
	if k.guest.Load() {
		fmt.Fprintln(os.Stderr, lang.T("keel: waiting for %s, which owns the data directory; if it is suspended, resume it with fg.", view.Clean(k.local().Owner())))
	}
}

// Dial implements [client.Owner].
func (k *keel) Dial(ctx context.Context) (net.Conn, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.unusable != nil {
		return nil, k.unusable
	}
	for deadline := time.Now().Add(ownerPatience); !k.left; {
		if k.owned != nil && k.owned.Err() != nil {
			return nil, k.owned.Err()
		}
		conn, err := k.local().Dial()
		if err == nil || k.owned != nil {
			k.guest.Store(k.owned == nil)
			return conn, err
		}
		k.owned, err = k.own(ctx, k.command, io.Discard, 0)
		other, taken := errors.AsType[*home.OwnedError](err)
		if k.guest.Store(taken); taken && other.Unchecked == nil && time.Now().Before(deadline) && ctx.Err() == nil {
			time.Sleep(5 * time.Millisecond)
		} else if err != nil {
			return nil, err
		}
	}
	return nil, net.ErrClosed
}

// leave gives up a temporary ownership, once the other clients have finished.
func (k *keel) leave(ctx context.Context) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.left = true; k.owned == nil {
		return nil
	}
	k.linger(ctx)
	return k.owned.Close()
}

// stay lets the work of a temporary owner finish, and keeps the ownership.
func (k *keel) stay(ctx context.Context) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.owned != nil {
		k.linger(ctx)
	}
}

func (k *keel) linger(ctx context.Context) {
	k.client.Close()
	notice := time.AfterFunc(time.Second, func() {
		fmt.Fprintln(os.Stderr, lang.T("keel: staying until other work has finished; Ctrl-C leaves it to the next command."))
	})
	k.owned.Linger(ctx)
	notice.Stop()
}
