package mcp

import (
	"context"

	"keel/internal/fault"
	"keel/internal/lang"
)

// A LoginPage is where a sign-in waits for the user.
type LoginPage struct {
	URL string `json:"url" doc:"The page to open in a browser."`
}

// BeginLogin starts a sign-in, in place of any that is waiting.
func (h *Hub) BeginLogin(ctx context.Context, name string) (LoginPage, error) {
	s, err := h.server(name)
	if err != nil {
		return LoginPage{}, err
	}
	if s.settings.URL == "" && s.unusable == nil {
		return LoginPage{}, fault.Invalid.Mark(lang.Errorf("%s is a program on this machine, so it takes its keys from `env` and has no sign-in.", name))
	}
	if s.memo().Challenge == nil || s.unusable != nil { // Its refusal says where to sign in.
		if _, err := h.Reconnect(ctx, name); err != nil && !needsSignIn(err) {
			return LoginPage{}, err
		}
	}
	challenge := s.memo().Challenge
	s.mu.Lock()
	s.login.Abandon()
	login, err := s.account.Begin(s.life, challenge)
	if s.login = login; err == nil {
		h.tasks.Go(func() {
			login.Run(func() {
				s.amend(func(m *memo) { m.Challenge = nil })
				s.stop()
			})
		})
	}
	s.mu.Unlock()
	var page string
	if err == nil {
		page, err = login.Page(ctx)
	}
	return LoginPage{page}, s.loginFailure(err)
}

// FinishLogin waits for the sign-in to end, and then connects. redirect, unless it
// is empty, is the address to which a browser elsewhere was sent.
func (h *Hub) FinishLogin(ctx context.Context, name, redirect string) (ServerStatus, error) {
	s, err := h.server(name)
	if err != nil {
		return ServerStatus{}, err
	}
	s.mu.Lock()
	login := s.login
	s.mu.Unlock()
	if login == nil {
		return ServerStatus{}, fault.Conflict.Mark(lang.Errorf("No sign-in is waiting; `keel mcp login %s` starts one.", name))
	}
	if redirect != "" && !login.Accept(redirect) {
		return ServerStatus{}, fault.Invalid.Mark(lang.Errorf("That is not where this sign-in led; copy the whole address from the browser."))
	}
	if err := login.Wait(ctx); err != nil {
		return ServerStatus{}, s.loginFailure(err)
	}
	_, err = s.connect(ctx)
	return s.status(), fault.Conflict.Mark(err)
}

func (s *server) loginFailure(err error) error {
	if err == nil {
		return nil
	}
	return fault.Conflict.Mark(failure{s.hub.Vault.Redact(lang.T("The sign-in to %s failed: %v", s.name, err)), err})
}

// Logout forgets a server's tokens, and ends the connection that they opened.
func (h *Hub) Logout(name string) error {
	s, err := h.server(name)
	if err != nil {
		return err
	}
	s.stop()
	return s.account.SignOut()
}
