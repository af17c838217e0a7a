package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"

	"keel/internal/lang"
	"keel/internal/workspace"
)

const nowhere = "http://127.0.0.1:1/"

// A launcher gives a window its browser.
type launcher func(context.Context, *window) error

// launch starts a browser of Keel's own. It is driven through a pipe, so no other program can, and it ends when Keel does.
func (p *Pool) launch(ctx context.Context, w *window) error {
	profile := p.profile()
	if !w.lasting.Load() {
		profile = filepath.Join(w.dir, "profile")
		w.note("This is a blank profile with no sign-ins, as the lasting one is another session's for now, or not for guests.")
	}
	proxy, err := w.serveProxy()
	if err = cmp.Or(err, prepare(profile)); err != nil {
		return err
	}

	settings := p.Config.Config().Browser
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.UserDataDir(profile), chromedp.WindowSize(1280, 900), chromedp.NoInheritEnv, chromedp.Env(environment(p.Dir)...),
		chromedp.Flag("disk-cache-size", "52428800"),
		// It is to tell its makers nothing. What has no switch is sent to a port that it refuses to connect to.
		chromedp.Flag("disable-component-update", true), chromedp.Flag("component-updater", "url-source="+nowhere), chromedp.Flag("gaia-url", nowhere),
		chromedp.Flag("disable-features", "Translate,AutofillServerCommunication,OptimizationHints,MediaRouter,NetworkTimeServiceQuerying,PreconnectToSearch,AimEnabled"),
		// Nothing may go round the proxy: not this machine's addresses, not UDP, and not a look-up of a name.
		chromedp.ProxyServer(proxy), chromedp.Flag("proxy-bypass-list", "<-loopback>"), chromedp.Flag("disable-quic", true),
		chromedp.Flag("webrtc-ip-handling-policy", "disable_non_proxied_udp"), chromedp.Flag("force-webrtc-ip-handling-policy", "disable_non_proxied_udp"),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)
	if settings.Path != "" {
		options = append(options, chromedp.ExecPath(settings.Path))
	}
	if settings.Visible {
		options = append(options, chromedp.VisibleWindow)
	}
	allocator, free := chromedp.NewExecAllocator(w.ctx, options...)
	err = w.connect(ctx, allocator, free)
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return lang.Errorf("No browser was found. Install Chromium or Chrome, or give its path in browser.path.")
	} else if err != nil {
		return lang.Errorf("The browser did not start: %.600s", err)
	}
	return w.catchDownloads(ctx)
}

// prepare makes a profile ready. A new one downloads PDFs, since the viewer shows none of their text.
func prepare(profile string) error {
	_ = os.Remove(filepath.Join(profile, "SingletonLock")) // Keel's own lock keeps others out, and this one may name a machine that is gone.
	preferences := filepath.Join(profile, "Default", "Preferences")
	if err := os.MkdirAll(filepath.Dir(preferences), 0o700); err != nil || workspace.Exists(preferences) {
		return err
	}
	return os.WriteFile(preferences, []byte(`{"plugins": {"always_open_pdf_externally": true}}`), 0o600)
}

// environment returns what a browser needs of Keel's, which holds no key, and keeps its own files in a directory.
func environment(dir string) []string {
	all := []string{"XDG_CONFIG_HOME=" + filepath.Join(dir, "config"), "XDG_CACHE_HOME=" + filepath.Join(dir, "cache")}
	for _, name := range []string{
		"PATH", "HOME", "LANG", "LANGUAGE", "TZ", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR",
		"SystemRoot", "SystemDrive", "USERPROFILE", "LOCALAPPDATA", "APPDATA", "TEMP", "TMP",
	} {
		if value, set := os.LookupEnv(name); set {
			all = append(all, name+"="+value)
		}
	}
	return all
}

// serveProxy serves the window's proxy for as long as that is open, and returns its address.
func (w *window) serveProxy() (string, error) {
	open := w.ctx
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	context.AfterFunc(open, func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			w.proxy.Serve(open, conn, nil)
		}
	}()
	return "http://" + listener.Addr().String(), nil
}

// attach joins the browser that the user runs.
func (p *Pool) attach(ctx context.Context, w *window) error {
	address := p.Config.Config().Browser.AttachURL()
	w.lasting.Store(false)
	w.attached = true
	allocator, free := remote.NewAllocator(w.ctx, address)
	if err := w.connect(ctx, allocator, free); err != nil {
		return fmt.Errorf("no browser answers at %s (%w). The user must start theirs with --remote-debugging-port and a --user-data-dir", address, err)
	}
	return nil
}

// connect waits for the browser. The first call of chromedp's on a context decides how long that lives, so it cannot be on ctx.
func (w *window) connect(ctx, allocator context.Context, free func()) error {
	const patience = 45 * time.Second
	quiet := func(string, ...any) {}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	defer context.AfterFunc(ctx, w.end)()
	w.ctx, _ = chromedp.NewContext(allocator, chromedp.WithErrorf(quiet), chromedp.WithLogf(quiet)) // It ends with the allocator.
	w.free = free
	return chromedp.ListenBrowser(w.ctx, w.hear)
}
