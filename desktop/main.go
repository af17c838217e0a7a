// Command keel-desktop shows Keel's web app in a window of its own, and keeps
// the service running behind it. It is a module apart because it links the
// system's web view, and keel itself links nothing.
package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	_ "embed"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/wailsapp/wails/v3/pkg/application"
	"github.com/wailsapp/wails/v3/pkg/events"
	"keel/internal/home/locate"
	"keel/internal/lang"
	"keel/internal/supervisor"
)

//go:embed icon.png
var icon []byte

type options struct {
	keel, home string
	hidden     bool
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "keel-desktop:", err)
		os.Exit(1)
	}
}

func run() error {
	lang.Set("")
	o, err := parseFlags()
	if err != nil {
		return err
	}
	lang.Set(configuredLanguage(o.home))

	owner := supervisor.OwnerOf(o.home)
	w := &window{owner: owner, options: o}
	app := application.New(application.Options{
		Name: "Keel", Icon: icon, Logger: slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn})),
		Linux: application.LinuxOptions{ProgramName: "keel-desktop"},
		// Wails's own routes are left out: any frame could call them.
		Assets:            application.AssetOptions{Middleware: w.statusPage},
		RawMessageHandler: w.receive,
		// An open folder picker has a loop of its own, which would keep the app from ending.
		PostShutdown: func() { os.Exit(0) },
		SingleInstance: &application.SingleInstanceOptions{
			UniqueID:               "app.keel." + o.instance(),
			OnSecondInstanceLaunch: func(application.SecondInstanceData) { w.raise() },
		},
	})
	w.open(app)

	notices := newNotifier(w)
	service := supervisor.Supervisor{
		Keel: o.keel, Owner: owner, LongestPause: 8 * time.Second, Silence: time.Minute,
		Report: w.report, Stirred: notices.stir,
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	var supervising sync.WaitGroup
	app.Event.OnApplicationEvent(events.Common.ApplicationStarted, func(*application.ApplicationEvent) {
		go notices.run(ctx)
		supervising.Go(func() { service.Run(ctx) })
	})
	app.OnShutdown(func() {
		stop()
		supervising.Wait()
	})
	return app.Run()
}

func parseFlags() (o options, err error) {
	flag.StringVar(&o.keel, "keel", besideThisProgram("keel"), lang.T("the keel program"))
	flag.StringVar(&o.home, "home", "", lang.T("the data directory, in place of KEEL_HOME"))
	flag.BoolVar(&o.hidden, "hidden", false, lang.T("start in the tray, if there is one"))
	if flag.Parse(); flag.NArg() > 0 {
		return o, lang.Errorf("It takes flags only, and %q is none.", flag.Arg(0))
	}
	if path, err := exec.LookPath(o.keel); err == nil { // A login has another PATH and another directory.
		o.keel, _ = filepath.Abs(path)
	}
	if o.home == "" {
		o.home, err = locate.Home()
	} else {
		o.home, err = filepath.Abs(o.home)
	}
	return o, err
}

// besideThisProgram returns the path of a program that was installed with this one, or else its bare name.
func besideThisProgram(name string) string {
	self, _ := os.Executable() // Without it, the PATH remains.
	if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), name)); err == nil {
		return path
	}
	return name
}

// instance names the app of one data directory.
func (o options) instance() string { return fmt.Sprintf("keel-%.6x", sha256.Sum256([]byte(o.home))) }

// configuredLanguage serves until a page says what the language is, which it cannot while the service is down.
func configuredLanguage(home string) string {
	var config struct{ Language string }
	text, _ := os.ReadFile(filepath.Join(home, "config.toml"))
	_ = toml.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &config) // The service says what is wrong with it.
	return config.Language
}
