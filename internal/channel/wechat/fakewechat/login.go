package fakewechat

import (
	"fmt"
	"net/http"
	"slices"
	"time"
)

// A Phone is how a scan goes.
type Phone struct {
	Person string
	// Digits must be given to the bot, in at most three tries.
	Digits string
	// Moved sends the login, and the bot after it, to another host.
	Moved bool
}

// A code is the latest QR code.
type code struct {
	handle string
	// bound says that the bot listed its present token.
	bound, expired bool
	phone          *Phone
	// confirmed is the person's part. The rest is what the bot has been told.
	confirmed, redirected, scanned, proved bool
	mistakes                               int
}

// Link returns what the latest QR code holds, or nothing if there has been none.
func (s *Server) Link() string {
	s.Lock()
	defer s.Unlock()
	return s.code.link()
}

func (c *code) link() string {
	if c == nil {
		return ""
	}
	return "https://login.example/q/" + c.handle + "?bot_type=3"
}

// Scan has a phone scan the latest code.
func (s *Server) Scan(phone Phone) { s.changeCode(func(c *code) { c.phone = &phone }) }

// Confirm has that phone agree.
func (s *Server) Confirm() { s.changeCode(func(c *code) { c.confirmed = true }) }

// ExpireCode ends the latest code.
func (s *Server) ExpireCode() { s.changeCode(func(c *code) { c.expired = true }) }

func (s *Server) changeCode(change func(*code)) {
	s.Lock()
	defer s.Unlock()
	change(s.code)
	s.Wake()
}

func (s *Server) newCode(r *http.Request, body request) object {
	if r.URL.Query().Get("bot_type") != "3" || body.Held == nil || r.Header.Get("Authorization") != "" {
		return s.refuse("a code is asked for with bot_type=3, a list of tokens and no Authorization")
	}
	s.codes++
	s.code = &code{handle: fmt.Sprint("handle", s.codes), bound: slices.Contains(body.Held, s.botToken())}
	return object{"qrcode": s.code.handle, "qrcode_img_content": s.code.link()}
}

func (s *Server) codeStatus(r *http.Request) object {
	for timeout := time.After(hold); ; {
		if news := s.news(r); news != nil {
			return news
		}
		if !s.await(r, timeout) {
			return object{"status": "wait"}
		}
	}
}

func (s *Server) news(r *http.Request) object {
	c := s.code
	switch {
	case c == nil || c.expired || c.handle != r.URL.Query().Get("qrcode"):
		return object{"status": "expired"}
	case c.phone == nil:
		return nil
	case c.bound:
		return object{"status": "binded_redirect"}
	case c.phone.Moved && !c.redirected:
		c.redirected = true
		return object{"status": "scaned_but_redirect", "redirect_host": s.region.Listener.Addr().String()}
	case c.redirected && !serves(s.region, r):
		return s.refuse("the old host was polled after a redirect")
	case c.phone.Digits != "" && !c.proved:
		return c.check(r.URL.Query().Get("verify_code"))
	case !c.scanned:
		c.scanned = true
		return object{"status": "scaned"}
	case !c.confirmed:
		return nil
	}
	if c.expired = true; c.redirected {
		s.home = s.region
	}
	s.token++
	s.Wake()
	return object{"status": "confirmed", "bot_token": s.botToken(), "ilink_bot_id": s.botID(), "ilink_user_id": c.phone.Person, "baseurl": s.home.URL}
}

func (c *code) check(digits string) object {
	if digits == c.phone.Digits {
		c.proved, c.scanned = true, true
		return object{"status": "scaned"}
	}
	if digits != "" {
		c.mistakes++
	}
	if c.mistakes == 3 {
		return object{"status": "verify_code_blocked"}
	}
	return object{"status": "need_verifycode"}
}
