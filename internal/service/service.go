// Package service has systemd, launchd or Windows keep Keel running.
package service

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	manager "github.com/kardianos/service"

	"keel/internal/home"
	"keel/internal/lang"
)

// A State is what the system says of the service.
type State int

// The states.
const (
	Absent State = iota
	Stopped
	Started
)

// A Service is that of one user, or the machine's if that is root.
type Service struct {
	config *manager.Config
	system manager.Service
}

// For returns the service that would serve a data directory with this program.
func For(dir home.Dir) (*Service, error) {
	program, err := os.Executable()
	switch {
	case err != nil:
		return nil, err
	case runtime.GOOS == "linux" && manager.Platform() != "linux-systemd":
		return nil, lang.Errorf("This machine does not run systemd. Have its own supervisor run `keel serve`.")
	case os.Geteuid() == 0 && os.Getenv("SUDO_USER") != "":
		return nil, lang.Errorf("Run this without sudo, so that the agent works as you and not as root.")
	}
	s := &Service{config: &manager.Config{
		Name: "keel", DisplayName: "Keel", Description: "Keel, a personal AI agent",
		Executable: program, Arguments: []string{"service", "run", string(dir)},
		Option: manager.KeyValue{
			"UserService": isUsers(), "RunAtLoad": true, "LogDirectory": filepath.Dir(dir.Log()),
			"OnFailure": "restart", "OnFailureDelayDuration": "2s",
		},
	}}
	s.config.Option["SystemdScript"] = unit(s.config)
	s.system, err = manager.New(nil, s.config)
	return s, err
}

func isUsers() bool { return os.Geteuid() > 0 } // It is -1 on Windows.

// SignInAs gives Windows the account to run it as, which would otherwise be the system's own.
func (s *Service) SignInAs(account, password string) {
	s.config.UserName, s.config.Option["Password"] = account, password
}

// Install starts the service, in place of any that is there.
func (s *Service) Install() error {
	if strings.Contains(s.config.Executable, "go-build") {
		return lang.Errorf("`go run` keeps no program for a service to start. Run `go install ./cmd/keel`, and then `keel service install`.")
	} else if err := s.Uninstall(); err != nil {
		return err
	}
	err := s.system.Install()
	if err == nil {
		err = s.system.Start()
	}
	if err != nil {
		_ = s.system.Uninstall() // As much of it as there is.
		return lang.Errorf("%s did not take the service: %w", manager.Platform(), err)
	}
	return nil
}

// Linger asks systemd to run a user's service from boot, and not only while they are signed in.
func (s *Service) Linger() error {
	if runtime.GOOS != "linux" || !isUsers() {
		return nil
	}
	return exec.Command("loginctl", "enable-linger", "--no-ask-password").Run()
}

// Uninstall stops and removes the service, if there is one.
func (s *Service) Uninstall() error {
	if s.State() == Absent {
		return nil
	} else if err := s.system.Stop(); err != nil && s.State() == Started {
		return err
	}
	return s.system.Uninstall()
}

// State asks the system. One that has been started may still be failing.
func (s *Service) State() State {
	switch status, err := s.system.Status(); {
	case errors.Is(err, manager.ErrNotInstalled):
		return Absent
	case status == manager.StatusRunning:
		return Started
	}
	return Stopped
}
