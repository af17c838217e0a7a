package faketelegram

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"

	"keel/internal/channel/channeltest"
)

type request struct {
	*http.Request
	Offset, Timeout int64
	Allowed         []string    `json:"allowed_updates"`
	Drop            bool        `json:"drop_pending_updates"`
	Chat            json.Number `json:"chat_id"`
	Thread          json.Number `json:"message_thread_id"`
	Message         json.Number `json:"message_id"`
	File            string      `json:"file_id"`
	Query           string      `json:"callback_query_id"`
	Text, Action    string
	Mode            string `json:"parse_mode"`
	Reply           *struct {
		Message json.Number `json:"message_id"`
		Without bool        `json:"allow_sending_without_reply"`
	} `json:"reply_parameters"`
	Markup struct {
		Rows [][]struct {
			Text string
			Data string `json:"callback_data"`
		} `json:"inline_keyboard"`
	} `json:"reply_markup"`
}

// A refusal is a result that is not OK.
type refusal struct {
	status      int
	description string
	parameters  object
}

// bad is the refusal of a breach.
func (s *Server) bad(description string) refusal {
	s.Breach("%s", description)
	return refusal{http.StatusBadRequest, "Bad Request: " + description, nil}
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	call := request{Request: r}
	var err error
	if strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/") {
		call.Chat, call.Thread = json.Number(r.FormValue("chat_id")), json.Number(r.FormValue("message_thread_id"))
	} else if body, cut := io.ReadAll(r.Body); cut != nil {
		return
	} else if len(body) > 0 {
		err = json.Unmarshal(body, &call)
	}
	s.Lock()
	defer s.Unlock()
	var result any
	if err != nil {
		result = s.bad(err.Error())
	} else {
		result = s.perform(call)
	}
	answer := object{"ok": true, "result": result}
	if no, refused := result.(refusal); refused {
		w.WriteHeader(no.status)
		answer = object{"ok": false, "error_code": no.status, "description": no.description, "parameters": no.parameters}
	}
	_ = json.NewEncoder(w).Encode(answer) // The bot may be gone.
}

func (s *Server) authorised(r *http.Request) bool { return r.PathValue("token") == "bot"+s.token() }

func (s *Server) perform(r request) any {
	if !s.authorised(r.Request) {
		return refusal{http.StatusUnauthorized, "Unauthorized", nil}
	}
	switch method := r.PathValue("method"); method {
	case "getMe":
		return s.me()
	case "getUpdates":
		return s.poll(r)
	case "deleteWebhook":
		if s.webhook = false; r.Drop {
			s.queue = nil
		}
		return true
	case "getFile":
		if n := number(r.File); n < 1 || n > int64(len(s.files)) {
			return s.bad("invalid file_id")
		} else if len(s.files[n-1].Data) > 20<<20 {
			return refusal{http.StatusBadRequest, "Bad Request: file is too big", nil}
		}
		return object{"file_id": r.File, "file_path": "files/" + r.File}
	case "answerCallbackQuery":
		at, open := s.presses[r.Query]
		if delete(s.presses, r.Query); !open || time.Since(at) > 15*time.Second {
			return s.bad("query is too old and response timeout expired or query ID is invalid")
		}
		return true
	case "sendChatAction", "sendMessage", "editMessageText", "sendPhoto", "sendDocument", "sendVoice", "sendAudio":
		return s.inChat(method, r)
	default:
		s.Breach("there is no method %s", method)
		return refusal{http.StatusNotFound, "Not Found: method not found", nil}
	}
}

func (s *Server) download(w http.ResponseWriter, r *http.Request) {
	s.Lock()
	defer s.Unlock()
	if n := number(r.PathValue("n")); !s.authorised(r) || n < 1 || n > int64(len(s.files)) || s.files[n-1].Broken {
		http.NotFound(w, r)
	} else {
		_, _ = w.Write(s.files[n-1].Data) // The bot may be gone.
	}
}

// poll lets go of the lock while it waits.
func (s *Server) poll(r request) any {
	if s.webhook {
		return refusal{http.StatusConflict, "Conflict: can't use getUpdates method while webhook is active; use deleteWebhook to delete the webhook first", nil}
	}
	if !slices.Contains(r.Allowed, "message") || !slices.Contains(r.Allowed, "callback_query") || r.Offset < 0 {
		return s.bad("this poll would lose updates")
	}
	s.queue = slices.DeleteFunc(s.queue, func(update object) bool { return update["update_id"].(int64) < r.Offset })
	s.polls++
	s.Wake()
	timeout := time.After(time.Duration(min(r.Timeout, 50)) * time.Second)
	for mine, over := s.polls, false; r.Context().Err() == nil; {
		switch {
		case mine <= s.hung:
		case !s.authorised(r.Request):
			return refusal{http.StatusUnauthorized, "Unauthorized", nil}
		case mine != s.polls:
			return refusal{http.StatusConflict, "Conflict: terminated by other getUpdates request; make sure that only one bot instance is running", nil}
		case over || len(s.queue) > 0:
			return append([]object{}, s.queue[:min(len(s.queue), 100)]...)
		}
		changed := s.Changed()
		s.Unlock()
		select {
		case <-changed:
		case <-r.Context().Done():
		case <-timeout:
			over = true
		}
		s.Lock()
	}
	return nil
}

func (s *Server) inChat(method string, r request) any {
	chat, every, burst := r.Chat.String(), time.Second, 3
	switch id := number(chat); {
	case id == s.group:
		chat, every, burst = "", 3*time.Second, 5
	case id == Group:
		return refusal{http.StatusBadRequest, "Bad Request: group chat was upgraded to a supergroup chat", object{"migrate_to_chat_id": s.group}}
	case id < firstPerson:
		return s.bad("chat not found")
	}
	switch {
	case r.Thread != "" && (chat != "" || number(r.Thread.String()) != Topic):
		return s.bad("message thread not found")
	case r.Reply != nil && !r.Reply.Without && s.messages[r.Reply.Message.String()] == nil:
		return s.bad("message to be replied not found")
	case method == "sendChatAction" && r.Action != "typing":
		return s.bad("wrong parameter action in request")
	case method == "sendChatAction":
		s.Signals++
		return true
	}
	seen, data, err := content(method, r)
	if err != nil {
		return s.bad(err.Error())
	}
	switch how, fails := s.Admit(chat, every, burst); {
	case fails && how == channeltest.Limited:
		return refusal{http.StatusTooManyRequests, "Too Many Requests: retry after 1", object{"retry_after": 1}}
	case fails && how == channeltest.Blocked:
		return refusal{http.StatusForbidden, "Forbidden: bot was blocked by the user", nil}
	case fails:
		defer panic(http.ErrAbortHandler)
	}
	if method != "editMessageText" {
		seen.ID, _ = s.compose(chat, s.me())
		s.Show(chat, seen)
	} else if old := s.Find(chat, r.Message.String()); old == nil || old.File != nil {
		return s.bad("message to edit not found")
	} else if seen.ID, seen.At, seen.Edits = old.ID, old.At, old.Edits; reflect.DeepEqual(seen, *old) {
		return refusal{http.StatusBadRequest, "Bad Request: message is not modified", nil}
	} else {
		seen.Edits++
		*old = seen
	}
	if s.messages[seen.ID]["text"] = seen.Text; len(data) > 0 { // A slow client still shows those that were taken away.
		s.buttons[seen.ID] = data
	}
	return s.messages[seen.ID]
}

// content returns what a send would show, and the data of its buttons by their labels.
func content(method string, r request) (seen channeltest.Seen, data map[string]string, err error) {
	if field, most := strings.ToLower(strings.TrimPrefix(method, "send")), 50_000_000; slices.Contains([]string{"photo", "document", "voice", "audio"}, field) {
		if field == "photo" {
			most = 10_000_000
		}
		file, header, err := r.FormFile(field)
		if err != nil || header.Size == 0 || header.Size > int64(most) {
			return seen, nil, fmt.Errorf("the %s is missing, empty or too big", field)
		}
		seen.File = &channeltest.File{Name: header.Filename, Image: field == "photo", Voice: field == "voice"}
		seen.File.Data, err = io.ReadAll(file)
		return seen, nil, err
	}
	if seen, err = parse(r.Text, r.Mode); err != nil {
		return seen, nil, err
	}
	data = map[string]string{}
	for _, button := range slices.Concat(r.Markup.Rows...) {
		if button.Text == "" || button.Data == "" || len(button.Data) > 64 {
			return seen, nil, fmt.Errorf("BUTTON_DATA_INVALID: %v", button)
		}
		seen.Buttons, data[button.Text] = append(seen.Buttons, button.Text), button.Data
	}
	return seen, data, nil
}
