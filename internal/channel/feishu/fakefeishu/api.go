package fakefeishu

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"keel/internal/channel/channeltest"
)

// A refusal is a breach, unless the bot could not have known better.
type refusal struct {
	code    int
	msg     string
	excused bool
}

func breach(code int, format string, args ...any) *refusal {
	return &refusal{code: code, msg: fmt.Sprintf(format, args...)}
}

func (s *Server) serveAPI() {
	s.Handle("POST /open-apis/auth/v3/tenant_access_token/internal", func(w http.ResponseWriter, r *http.Request) {
		if s.presents(r, "app_id", "app_secret") {
			answer(w, http.StatusOK, object{"code": 0, "tenant_access_token": s.token(), "expire": 7200})
		} else {
			answer(w, http.StatusOK, object{"code": 10014, "msg": "app secret invalid"})
		}
	})
	s.authorized("GET /bot/v3/info", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusOK, object{"code": 0, "bot": object{"open_id": s.openID(), "app_name": "Keel"}})
	})
	s.authorized("GET /im/v1/messages/{id}/resources/{key}", s.download)
	s.route("GET /im/v1/messages/{id}", s.get)
	s.route("POST /im/v1/messages", s.send)
	s.route("POST /im/v1/messages/{id}/reply", s.send)
	s.route("PATCH /im/v1/messages/{id}", s.patch)
	s.route("POST /im/v1/messages/{id}/reactions", s.react)
	s.route("DELETE /im/v1/messages/{id}/reactions/{reaction}", s.unreact)
	s.route("POST /im/v1/images", s.uploader("image", 10<<20, "message"))
	s.route("POST /im/v1/files", s.uploader("file", 30<<20, "stream", "opus", "pdf", "doc", "xls", "ppt"))
}

func (s *Server) presents(r *http.Request, id, secret string) bool {
	var body map[string]string
	return json.NewDecoder(r.Body).Decode(&body) == nil && body[id] == s.appID() && body[secret] == s.secret()
}

func (s *Server) authorized(pattern string, handle http.HandlerFunc) {
	s.Handle(strings.Replace(pattern, " ", " /open-apis", 1), func(w http.ResponseWriter, r *http.Request) {
		id := r.PathValue("id")
		switch m := s.messages[id]; {
		case r.Header.Get("Authorization") != "Bearer "+s.token():
			answer(w, http.StatusBadRequest, object{"code": 99991663, "msg": "Invalid access token for authorization"})
		case id != "" && m == nil:
			s.refuse(w, r, breach(230001, "there is no message %s", id))
		case id != "" && m.recalled:
			s.refuse(w, r, &refusal{230011, "The message was withdrawn", true})
		default:
			handle(w, r)
		}
	})
}

func (s *Server) route(pattern string, handle func(*http.Request) (object, *refusal)) {
	s.authorized(pattern, func(w http.ResponseWriter, r *http.Request) {
		if data, refused := handle(r); refused != nil {
			s.refuse(w, r, refused)
		} else {
			answer(w, http.StatusOK, object{"code": 0, "msg": "success", "data": data})
		}
	})
}

func (s *Server) refuse(w http.ResponseWriter, r *http.Request, refused *refusal) {
	if !refused.excused {
		s.Refuse("%s %s: %s", r.Method, r.URL.Path, refused.msg)
	}
	status := http.StatusBadRequest
	if refused.code == rateLimited {
		status = http.StatusTooManyRequests
		w.Header().Set("X-Ogw-Ratelimit-Reset", "1")
	}
	answer(w, status, object{"code": refused.code, "msg": refused.msg})
}

func (s *Server) get(r *http.Request) (object, *refusal) {
	m := s.messages[r.PathValue("id")]
	return object{"items": []object{{"msg_type": m.kind, "sender": object{"id": m.sender}, "body": object{"content": m.content}}}}, nil
}

func (s *Server) download(w http.ResponseWriter, r *http.Request) {
	switch file, found := s.messages[r.PathValue("id")].resources[r.PathValue("key")]; {
	case !found || file.kind != r.FormValue("type"):
		s.refuse(w, r, breach(234003, "File not in msg"))
	case file.Broken:
		s.refuse(w, r, &refusal{234005, "The resource has been deleted", true})
	default:
		_, _ = w.Write(file.Data)
	}
}

func (s *Server) uploader(kind string, most int, types ...string) func(*http.Request) (object, *refusal) {
	return func(r *http.Request) (object, *refusal) {
		var data bytes.Buffer
		if file, _, err := r.FormFile(kind); err == nil {
			_, _ = io.Copy(&data, file)
		}
		name, image := r.FormValue("file_name"), kind == "image"
		switch {
		case data.Len() == 0 || data.Len() > most:
			return nil, breach(234006, "the %s has %d bytes", kind, data.Len())
		case !slices.Contains(types, r.FormValue(kind+"_type")) || !image && name == "":
			return nil, breach(234001, "the %s's type or name is not valid", kind)
		case image && !strings.HasPrefix(http.DetectContentType(data.Bytes()), "image/"):
			return nil, breach(234011, "Can't recognize the image format")
		}
		key := fmt.Sprint(kind, "_", s.Next())
		upload := resource{channeltest.File{Name: name, Data: data.Bytes(), Image: image}, kind}
		if r.FormValue("file_type") == "opus" { // It can be sent only as audio.
			upload.kind, upload.Voice = "audio", true
		}
		s.uploads[key] = upload
		return object{kind + "_key": key}, nil
	}
}

func (s *Server) react(r *http.Request) (object, *refusal) {
	var body map[string]map[string]string
	if json.NewDecoder(r.Body).Decode(&body) != nil || body["reaction_type"]["emoji_type"] != "Typing" {
		return nil, breach(231001, "reaction type is invalid")
	}
	s.Typings++
	id := fmt.Sprint("reaction_", s.Next())
	s.reactions[r.PathValue("id")+id] = true
	return object{"reaction_id": id}, nil
}

func (s *Server) unreact(r *http.Request) (object, *refusal) {
	key := r.PathValue("id") + r.PathValue("reaction")
	if !s.reactions[key] {
		return nil, breach(231011, "there is no such reaction")
	}
	delete(s.reactions, key)
	return object{}, nil
}
