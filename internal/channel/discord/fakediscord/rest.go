package fakediscord

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"keel/internal/channel/channeltest"
)

// A refusal is an answer that is no success.
type refusal struct {
	status     int
	Code       int     `json:"code"`
	Message    string  `json:"message"`
	RetryAfter float64 `json:"retry_after,omitempty"`
}

// bad is the refusal of a breach.
func (s *Server) bad(status, code int, message string) refusal {
	s.Breach("%s", message)
	return refusal{status: status, Code: code, Message: message}
}

func (s *Server) route(routes *http.ServeMux) {
	for route, handle := range map[string]func(*http.Request) any{
		"GET /users/@me":        func(*http.Request) any { return s.me() },
		"GET /applications/@me": func(*http.Request) any { return object{"flags": 0} },
		"GET /gateway/bot": func(*http.Request) any {
			return object{"url": s.gatewayURL(), "session_start_limit": object{"remaining": 1000, "reset_after": 86400000}}
		},
		"POST /channels/{channel}/typing":          func(*http.Request) any { s.Signals++; return nil },
		"GET /channels/{channel}/messages":         s.list,
		"POST /channels/{channel}/messages":        s.write,
		"PATCH /channels/{channel}/messages/{id}":  s.write,
		"POST /interactions/{id}/{token}/callback": s.respond,
		"GET /":  func(r *http.Request) any { return s.bad(http.StatusNotFound, 0, "there is no "+r.URL.Path) },
		"POST /": func(r *http.Request) any { return s.bad(http.StatusNotFound, 0, "there is no "+r.URL.Path) },
	} {
		routes.HandleFunc(strings.Replace(route, " ", " /api/v10", 1), func(w http.ResponseWriter, r *http.Request) {
			s.Lock()
			defer s.Unlock()
			result := s.guard(r, handle)
			if no, refused := result.(refusal); refused {
				w.WriteHeader(no.status)
			} else if result == nil {
				w.WriteHeader(http.StatusNoContent)
			}
			_ = json.NewEncoder(w).Encode(result) // The bot may be gone.
		})
	}
}

func (s *Server) guard(r *http.Request, handle func(*http.Request) any) any {
	switch channel := r.PathValue("channel"); {
	case !strings.HasPrefix(r.UserAgent(), "DiscordBot ("):
		return s.bad(http.StatusForbidden, 40333, "the user agent is not a bot's")
	case r.Header.Get("Authorization") != "Bot "+s.token():
		return refusal{status: http.StatusUnauthorized, Message: "401: Unauthorized"}
	case channel != "" && channel != Group && !strings.HasPrefix(channel, "17"):
		return s.bad(http.StatusNotFound, 10003, "Unknown Channel")
	}
	return handle(r)
}

// list gives the newest first, and as Discord does names no server.
func (s *Server) list(r *http.Request) any {
	page := []object{}
	for _, message := range s.history {
		if message["channel_id"] == r.PathValue("channel") && message["id"].(string) > r.FormValue("after") && len(page) < 100 {
			page = slices.Insert(page, 0, maps.Clone(message))
			delete(page[0], "guild_id")
		}
	}
	return page
}

func (s *Server) respond(r *http.Request) any {
	var response struct{ Type int }
	id := r.PathValue("id")
	at, open := s.presses[id]
	if delete(s.presses, id); !open || time.Since(at) > 3*time.Second || r.PathValue("token") != "token-"+id {
		return s.bad(http.StatusNotFound, 10062, "Unknown interaction")
	}
	if json.NewDecoder(r.Body).Decode(&response) != nil || response.Type < 4 || response.Type > 7 {
		return s.bad(http.StatusBadRequest, 50035, "the response has no valid type")
	}
	return nil
}

type payload struct {
	Content, Nonce string
	Enforce        bool                      `json:"enforce_nonce"`
	Mentions       *struct{ Parse []string } `json:"allowed_mentions"`
	Reference      *struct {
		ID   string `json:"message_id"`
		Fail *bool  `json:"fail_if_not_exists"`
	} `json:"message_reference"`
	Components []component
	file       *channeltest.File
}

type component struct {
	Type, Style int
	Label       string
	Data        string `json:"custom_id"`
	Components  []component
}

func decode(r *http.Request) (p payload, err error) {
	file, header, err := r.FormFile("files[0]")
	if err != nil {
		err = json.NewDecoder(r.Body).Decode(&p)
		return p, err
	}
	data, err := io.ReadAll(file)
	p.file = &channeltest.File{Name: header.Filename, Data: data, Image: strings.HasPrefix(http.DetectContentType(data), "image/")}
	err = errors.Join(err, json.Unmarshal([]byte(r.FormValue("payload_json")), &p))
	return p, err
}

// check returns what a payload would show, and the data of its buttons by their labels.
func (p payload) check() (seen channeltest.Seen, data map[string]string, err error) {
	switch {
	case strings.TrimSpace(p.Content) == "" && p.file == nil:
		err = errors.New("the message is empty")
	case len(utf16.Encode([]rune(p.Content))) > 2000, len(p.Nonce) > 25, len(p.Components) > 5, p.file != nil && len(p.file.Data) > 10<<20:
		err = errors.New("the content, the nonce, the rows or the file is too long")
	case p.Mentions == nil || len(p.Mentions.Parse) > 0:
		err = errors.New("the message could mention somebody")
	case p.Reference != nil && (p.Reference.Fail == nil || *p.Reference.Fail || strings.Trim(p.Reference.ID, "0123456789") != ""):
		err = errors.New("the reference is no snowflake, or fails if its message is gone")
	}
	seen, data = channeltest.Displayed(p.Content), map[string]string{}
	seen.File = p.file
	for _, row := range p.Components {
		for _, b := range row.Components {
			if row.Type != 1 || len(row.Components) > 5 || b.Type != 2 || b.Style == 0 || b.Data == "" || len(b.Data) > 100 ||
				utf8.RuneCountInString(b.Label) > 80 || slices.Contains(slices.Collect(maps.Values(data)), b.Data) {
				err = errors.New("a button is not valid")
			}
			seen.Buttons, data[b.Label] = append(seen.Buttons, b.Label), b.Data
		}
	}
	return seen, data, err
}

// write creates a message, or edits one.
func (s *Server) write(r *http.Request) any {
	p, malformed := decode(r)
	seen, data, err := p.check()
	if err := errors.Join(malformed, err); err != nil {
		return s.bad(http.StatusBadRequest, 50035, "Invalid Form Body: "+err.Error())
	}
	chat := strings.TrimPrefix(strings.TrimPrefix(r.PathValue("channel"), Group), "1")
	switch how, fails := s.Admit(chat, time.Second, 5); {
	case fails && how == channeltest.Limited:
		return refusal{status: http.StatusTooManyRequests, Message: "You are being rate limited.", RetryAfter: 1}
	case fails && how == channeltest.Blocked:
		return refusal{status: http.StatusForbidden, Code: 50007, Message: "Cannot send messages to this user"}
	case fails:
		defer panic(http.ErrAbortHandler)
	}
	switch old := s.Find(chat, r.PathValue("id")); {
	case r.Method == http.MethodPatch && old == nil:
		return s.bad(http.StatusNotFound, 10008, "Unknown Message")
	case r.Method == http.MethodPatch:
		seen.ID, seen.At, seen.Edits = old.ID, old.At, old.Edits+1
		*old = seen
		s.message(seen.ID)["content"] = p.Content
	case p.Enforce && s.nonces[p.Nonce] != nil:
		return s.nonces[p.Nonce]
	default:
		message := s.compose(chat, s.me(), p.Content)
		seen.ID, s.nonces[p.Nonce] = message["id"].(string), message
		s.Show(chat, seen)
		s.dispatch("MESSAGE_CREATE", message)
	}
	if len(data) > 0 { // A slow client still shows those that were taken away.
		s.buttons[seen.ID] = data
	}
	return s.message(seen.ID)
}
