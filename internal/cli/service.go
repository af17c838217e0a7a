package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/user"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"keel/internal/app"
	"keel/internal/auth"
	"keel/internal/cli/view"
	"keel/internal/config"
	"keel/internal/fault"
	"keel/internal/lanes"
	"keel/internal/lang"
	"keel/internal/service"
)

// startPatience is how long a service may take to listen.
const startPatience = 20 * time.Second

func (k *keel) service() *cobra.Command {
	command := func(use, short string, run func(*cobra.Command, *service.Service) error) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: takes(0, 0), RunE: func(cmd *cobra.Command, _ []string) error {
			s, err := service.For(k.home)
			if err = cmp.Or(k.unusable, err); err != nil {
				return err
			}
			return run(cmd, s)
		}}
	}
	return group(&cobra.Command{Use: "service", Short: lang.T("Keep Keel running, through systemd, launchd or Windows")},
		command("install", lang.T("Start the service, or start it again with this program and these variables"), k.installService),
		command("status", lang.T("Say whether the service is answering, and if not, why"), k.serviceStatus),
		k.serviceLogs(),
		command("uninstall", lang.T("Stop and remove the service, and keep the data"), k.uninstallService),
		k.runService())
}

func (k *keel) installService(cmd *cobra.Command, s *service.Service) error {
	settings, err := config.Open(string(k.home))
	if err = cmp.Or(app.Format().Reads(k.home.Format(), string(k.home)), err); err != nil {
		return err
	} else if err := askForAccount(cmd.Context(), s); err != nil {
		return err
	}
	kept, err := service.SaveEnvironment(k.home, settings.Variables())
	began := time.Now()
	if err != nil {
		return err
	} else if err := s.Install(); err != nil && s.State() == service.Absent {
		return errors.Join(err, service.ForgetEnvironment(k.home))
	} else if err != nil { // The service that was there still needs its variables.
		return err
	}
	fmt.Println(lang.T("The service is installed, with these variables: %s", strings.Join(kept, ", ")))
	if s.Linger() != nil {
		fmt.Println(lang.T("It runs only while you are signed in. To run it from boot: sudo loginctl enable-linger $USER"))
	}
	link, err := k.reachService(cmd, began)
	for errors.Is(err, errSilent) && time.Since(began) < startPatience && cmd.Context().Err() == nil {
		lanes.Sleep(cmd.Context(), 50*time.Millisecond)
		link, err = k.reachService(cmd, began)
	}
	if err != nil {
		return notAnswering(err)
	}
	fmt.Println(lang.T("Sign in, once and within %d minutes, at %s", int(auth.LinkLife.Minutes()), link.URL))
	return nil
}

func askForAccount(ctx context.Context, s *service.Service) error {
	if runtime.GOOS != "windows" {
		return nil
	}
	me, err := user.Current()
	if err != nil {
		return err
	}
	person := newInterview(ctx)
	s.SignInAs(me.Username, person.askSecret(lang.T("The Windows password of %s, as whom the service runs", me.Username)))
	return person.err
}

var errSilent = errors.New("silent")

// reachService returns a link from the service, or what has kept it from listening since some time, or else errSilent.
func (k *keel) reachService(cmd *cobra.Command, since time.Time) (link auth.Link, err error) {
	if k.present() && strings.HasPrefix(k.local().Owner(), "keel service run") {
		if link, err = k.connect(cmd).Link(cmd.Context()); fault.KindOf(err) != fault.Conflict { // It is about to listen.
			return link, err
		}
	}
	return link, cmp.Or(app.Format().Reads(k.home.Format(), string(k.home)), k.serviceFailure(cmd.Context(), since), errSilent)
}

func notAnswering(cause error) error {
	if errors.Is(cause, errSilent) {
		return lang.Errorf("The service is not answering. See `keel service logs`.")
	}
	return lang.Errorf("The service is not answering, and keeps trying. %w", cause)
}

func (k *keel) serviceStatus(cmd *cobra.Command, s *service.Service) error {
	switch s.State() {
	case service.Absent:
		return lang.Errorf("The service is not installed. `keel service install` does that.")
	case service.Stopped:
		return lang.Errorf("The service is stopped. `keel service install` starts it again.")
	case service.Started:
	}
	link, err := k.reachService(cmd, time.Time{})
	if err != nil {
		return notAnswering(err)
	}
	address, _, _ := strings.Cut(link.URL, "/sign-in")
	_, err = fmt.Println(view.Clean(lang.T("%s is serving %s at %s", k.local().Owner(), k.home, address)))
	return err
}

func (k *keel) uninstallService(_ *cobra.Command, s *service.Service) error {
	if s.State() == service.Absent {
		return lang.Errorf("The service is not installed. `keel service install` does that.")
	} else if err := s.Uninstall(); err != nil {
		return err
	}
	fmt.Println(lang.T("The service is removed. Your data stays in %s.", k.home))
	return service.ForgetEnvironment(k.home)
}
