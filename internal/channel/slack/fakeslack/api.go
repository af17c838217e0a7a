package fakeslack

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

// A refusal is Slack's word for it.
type refusal string

// excused refusals are those that the bot could not have avoided.
var excused = map[refusal]bool{"invalid_auth": true, "ratelimited": true, "is_archived": true, "already_reacted": true, "no_reaction": true}

func (s *Server) serveAPI() {
	s.method("apps.connections.open", s.appToken, func(url.Values) (object, refusal) {
		return object{"url": "ws" + strings.TrimPrefix(s.URL, "http") + "/link?ticket=" + strconv.Itoa(s.Secret)}, ""
	})
	for name, handle := range map[string]func(url.Values) (object, refusal){
		"auth.test": func(url.Values) (object, refusal) {
			return object{"user": "keel", "user_id": s.self(), "team_id": "T1"}, ""
		},
		"users.info": func(form url.Values) (object, refusal) {
			return object{"user": object{"real_name": "Member " + form.Get("user")}}, ""
		},
		"conversations.replies":        s.replies,
		"chat.postMessage":             s.post,
		"chat.update":                  s.update,
		"files.getUploadURLExternal":   s.reserve,
		"files.completeUploadExternal": s.complete,
		"reactions.add":                func(form url.Values) (object, refusal) { return s.react(form, true, "already_reacted") },
		"reactions.remove":             func(form url.Values) (object, refusal) { return s.react(form, false, "no_reaction") },
	} {
		s.method(name, s.botToken, handle)
	}
	s.Handle("POST /upload/{id}", func(w http.ResponseWriter, r *http.Request) {
		file := s.files[r.PathValue("id")]
		if data, _ := io.ReadAll(r.Body); file != nil && len(data) == file.length {
			file.Data = data
			return
		}
		s.Refuse("an upload is not of the length that was declared")
		w.WriteHeader(http.StatusBadRequest)
	})
	s.Handle("GET /files-pri/{id}", func(w http.ResponseWriter, r *http.Request) {
		switch file := s.files[r.PathValue("id")]; {
		case file == nil || r.Header.Get("Authorization") != "Bearer "+s.botToken():
			s.Refuse("a download lacks the token, or its file")
			w.WriteHeader(http.StatusForbidden)
		case file.Broken:
			w.WriteHeader(http.StatusNotFound)
		default:
			_, _ = w.Write(file.Data)
		}
	})
}

// method answers a refusal with HTTP 200 too, unless it is one of rate.
func (s *Server) method(name string, token func() string, handle func(url.Values) (object, refusal)) {
	s.Handle("POST /api/"+name, func(w http.ResponseWriter, r *http.Request) {
		result, refused := object{}, refusal("invalid_auth")
		if r.ParseForm() == nil && r.Header.Get("Authorization") == "Bearer "+token() {
			result, refused = handle(r.PostForm)
		}
		w.Header().Set("Content-Type", "application/json")
		if refused == "ratelimited" {
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		}
		if refused != "" {
			result = object{"error": refused}
		}
		if result["ok"] = refused == ""; refused != "" && !excused[refused] {
			s.Refuse("%s: %s", name, refused)
		}
		_ = json.NewEncoder(w).Encode(result)
	})
}

// find returns a message only in its own channel.
func (s *Server) find(channel, ts string) object {
	if message := s.messages[ts]; message["channel"] == channel {
		return message
	}
	return nil
}

func (s *Server) replies(form url.Values) (object, refusal) {
	if root := s.find(form.Get("channel"), form.Get("ts")); root != nil {
		return object{"messages": []object{root}}, ""
	}
	return nil, "thread_not_found"
}

func (s *Server) react(form url.Values, on bool, unchanged refusal) (object, refusal) {
	ts := form.Get("timestamp")
	switch {
	case s.find(form.Get("channel"), ts) == nil:
		return nil, "message_not_found"
	case s.reactions[ts] == on:
		return nil, unchanged
	case on:
		s.Typings++
	}
	s.reactions[ts] = on
	return object{}, ""
}

func (s *Server) reserve(form url.Values) (object, refusal) {
	file := &upload{}
	file.Name = form.Get("filename")
	if file.length, _ = strconv.Atoi(form.Get("length")); file.length < 1 || file.Name == "" {
		return nil, "invalid_arguments"
	}
	id := fmt.Sprint("F", s.Next())
	s.files[id] = file
	return object{"file_id": id, "upload_url": s.URL + "/upload/" + id}, ""
}
