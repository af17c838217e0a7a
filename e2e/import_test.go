//go:build linux

package e2e

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"keel/e2e/harness"
	"keel/internal/engine"
	"keel/internal/importer"
	"keel/internal/journal"
	"keel/internal/overview"
	"keel/internal/store"
)

func spoken(role, text string, at ...string) object {
	message := object{"role": role, "text": text}
	if len(at) > 0 {
		message["at"] = at[0]
	}
	return message
}

func imported(s *harness.Server, conversation object) journal.Session {
	return harness.Call[journal.Session](s, "POST /api/sessions/import", conversation)
}

func listedSessions(s *harness.Server, query string) []journal.Session {
	return harness.Call[store.Page[journal.Session]](s, "GET /api/sessions?limit=200"+query, nil).Items
}

// dialogue returns each turn of a session as its input and its answer.
func dialogue(s *harness.Server, session string) (lines []string) {
	for _, turn := range s.Turns(session) {
		lines = append(lines, turn.Input.Text+" → "+turn.Answer)
	}
	return lines
}

func TestAnImportKeepsItsTimesAndGoesOnWithEveryProtocol(t *testing.T) {
	t.Parallel()
	k, fakes := withServices(t, echo)
	k.WriteConfig(strings.Replace(k.Read(k.Home+"/config.toml"), "titles = false", "", 1))
	s := k.Serve()
	conversation := object{"title": " Sour\ndough ", "key": "one", "messages": []object{
		spoken("assistant", "Welcome."), spoken("user", "one", "2024-03-09T08:30:00Z"), spoken("user", "two", "2024-03-10T08:30:00Z"),
		spoken("assistant", "three"), spoken("assistant", "four", "2024-03-11T08:30:00Z"),
	}}
	undated := imported(s, object{"messages": []object{spoken("user", "today"), spoken("assistant", "yes")}})
	session := imported(s, conversation)
	equal(t, "the session of a retry", imported(s, conversation).ID, session.ID)
	equal(t, "the title", session.Title, "Sour dough")
	equal(t, "the turns", dialogue(s, session.ID), []string{" → Welcome.", "one → ", "two → three\n\nfour"})
	turn := last(s.Turns(session.ID))
	equal(t, "the source", turn.Input.Source, "import")
	var days []int
	for _, at := range []time.Time{session.CreatedAt, session.ActiveAt, turn.At, turn.EndedAt} {
		days = append(days, at.UTC().Day())
	}
	equal(t, "the days", days, []int{9, 10, 10, 11})
	equal(t, "the newest in the list", listedSessions(s, "")[0].ID, undated.ID)
	equal(t, "what Home calls finished", harness.Call[overview.Home](s, "GET /api/home", nil).Finished.Conversations.Count, 0)
	equal(t, "requests", len(fakes[services[0]].Requests()), 0)

	for _, service := range services[:4] {
		conversation["key"] = service.name()
		run := s.Post(imported(s, conversation).ID, object{"text": "five", "model": service.name()})
		ends(t, s.Await(run), journal.Completed, "re: five")
		contains(t, service.name(), fmt.Sprint(last(fakes[service].Requests()).Messages), "Welcome.", "one", "two", "three", "four")
	}
	equal(t, "what Home calls finished by now", harness.Call[overview.Home](s, "GET /api/home", nil).Finished.Conversations.Count, 4)
}

func TestAnImportSaysWhatIsWrongAndStoresNothing(t *testing.T) {
	t.Parallel()
	s := harness.Bare(t).Serve()
	many := make([]object, engine.MaxPast+1)
	for i := range many {
		many[i] = spoken([]string{"user", "assistant"}[i%2], fmt.Sprint("message ", i))
	}
	for _, bad := range []struct {
		messages []object
		status   int
		detail   string
	}{
		{[]object{}, http.StatusUnprocessableEntity, "no messages"},
		{[]object{many[0], spoken("system", "x")}, http.StatusUnprocessableEntity, "messages[1].role"},
		{[]object{many[0], spoken("user", " ")}, http.StatusUnprocessableEntity, "Message 2 is empty"},
		{[]object{spoken("user", "x", "yesterday")}, http.StatusUnprocessableEntity, "messages[0].at"},
		{[]object{spoken("user", "x", "2999-01-01T00:00:00Z")}, http.StatusUnprocessableEntity, "dated 2999-01-01"},
		{[]object{spoken("user", strings.Repeat("x", engine.MaxText+1))}, http.StatusRequestEntityTooLarge, "Message 1 is over"},
		{many, http.StatusRequestEntityTooLarge, "20000 messages"},
	} {
		refused(t, s.Do("POST /api/sessions/import", object{"messages": bad.messages}), bad.status, bad.detail)
	}
	refused(t, s.Do("POST /api/sessions/import", object{"messages": many[:1], "project_id": "none"}), http.StatusNotFound)
	equal(t, "sessions", len(listedSessions(s, "")), 0)

	longest := imported(s, object{"messages": many[:engine.MaxPast]})
	equal(t, "the last turn", last(dialogue(s, longest.ID)), "message 19998 → message 19999")
}

// exported returns a conversation as ChatGPT writes it, from messages that follow each other.
func exported(id string, messages ...object) object {
	nodes, parent := object{"root": object{"message": nil, "parent": nil}}, "root"
	for i, message := range messages {
		nodes[fmt.Sprint(i)], parent = object{"message": message, "parent": parent}, fmt.Sprint(i)
	}
	return object{"conversation_id": id, "title": id, "create_time": 1700000000.25, "mapping": nodes, "current_node": parent}
}

func authored(role, kind string, parts ...any) object {
	return object{"author": object{"role": role}, "create_time": nil, "content": object{"content_type": kind, "parts": parts}}
}

func having(o object, key string, value any) object {
	o[key] = value
	return o
}

func jsonOf(value any) string {
	data, _ := json.Marshal(value) // Tests pass plain values.
	return string(data)
}

// zipped takes names and contents in turn, and compresses nothing.
func zipped(files ...string) string {
	var data strings.Builder
	archive := zip.NewWriter(&data)
	for pair := range slices.Chunk(files, 2) {
		file, _ := archive.CreateHeader(&zip.FileHeader{Name: pair[0]}) // Memory does not fail.
		_, _ = io.WriteString(file, pair[1])
	}
	archive.Close()
	return data.String()
}

func TestChatGPTsExportArrivesAsItWasShown(t *testing.T) {
	t.Parallel()
	rich := exported("rich",
		authored("system", "text", "system prompt"),
		having(authored("user", "text", "hidden"), "metadata", object{"is_visually_hidden_from_conversation": true}),
		authored("user", "user_editable_context"),
		authored("user", "multimodal_text", object{"content_type": "image_asset_pointer"}, `What is "this}"? 【1†mine】`),
		authored("assistant", "thoughts", "reasoning"),
		having(authored("assistant", "text", "a call"), "recipient", "web"),
		authored("tool", "text", "a result"),
		authored("assistant", "text", "\ue200entity\ue202[\"food\",\"Rye\",0]\ue201 bread.\ue200cite\ue202turn0search1\ue201【3†source】【好】"),
		having(authored("user", "multimodal_text", object{"content_type": "audio_transcription", "text": "谢谢"}, nil), "create_time", 1700090000),
	)
	rich["mapping"].(object)["retry"] = object{"parent": "6", "message": authored("assistant", "text", "another branch")}
	bare := exported("bare", authored("user", "text", "no title"), authored("assistant", "text", "and no current node"))
	bare["title"], bare["current_node"], bare["is_archived"] = nil, nil, true
	rich["is_do_not_remember"] = true
	circle := exported("circle", authored("user", "text", "round"))
	circle["mapping"].(object)["root"] = object{"parent": "0"}
	first := "[" + jsonOf(rich) + `,{"title": NaN, "mapping": {}},` + jsonOf([]object{having(exported("odd"), "mapping", 5), circle, exported("empty")})[1:]

	k := harness.Bare(t)
	k.Write("export.zip", zipped("image.png", "pixels", "conversations-000.json", first, "shared_conversations.json", "[{}]",
		"User Online Activity/Conversations_1.zip", zipped("conversations.json", jsonOf([]object{bare}))))
	exit := k.Run("import", "export.zip")
	equal(t, "the exit code", exit.Code, 1)
	contains(t, "the report", exit.Stdout, "imported: 2 (messages: 5). Here already: 0. Empty: 1. Failed: 3.")
	contains(t, "the problems", exit.Stderr, "Conversation 2: It is damaged", "odd: It is damaged", "circle: Its messages")

	s := k.Serve()
	session := listedSessions(s, "")[0]
	equal(t, "the turns", dialogue(s, session.ID), []string{"[An image that was not imported]\n\nWhat is \"this}\"? 【1†mine】 → Rye bread.【好】", "谢谢 → "})
	equal(t, "the retention", session.Retention, journal.NoMemory)
	equal(t, "the times", []int64{session.CreatedAt.Unix(), session.ActiveAt.Unix()}, []int64{1700000000, 1700090000})
	equal(t, "the archived one", dialogue(s, listedSessions(s, "&archived=true")[0].ID), []string{"no title → and no current node"})

	const route = "POST /api/sessions/import/chatgpt"
	later := jsonOf([]object{rich, exported("new", authored("user", "text", "new")), exported("cut", authored("user", "text", "cut"))})
	report := harness.Call[importer.ArchiveReport](s, route, []byte("\ufeff"+later[:len(later)-20]))
	equal(t, "a later export that is cut short", report, importer.ArchiveReport{
		Imported: 1, Messages: 1, Present: 1, Failed: 1,
		Problems: []importer.ArchiveProblem{{Title: "conversations.json", Error: "The file breaks off before its end. Download it again."}},
	})
	for _, foreign := range []string{"", "[]", "hello", `[{"uuid": "1"}]`, zipped("notes.txt", "")} {
		refused(t, s.Do(route, []byte(foreign)), http.StatusUnprocessableEntity, "No conversation of ChatGPT's")
	}
	refused(t, s.Do(route, []byte(k.Read("export.zip")[:100])), http.StatusUnprocessableEntity, "damaged or incomplete")
	refused(t, s.Do(route+"?project_id=none", []byte(later)), http.StatusNotFound)
	equal(t, "sessions", len(listedSessions(s, "")), 2)
}

func TestALargeExportTakesLittleMemoryAndLeavesNoCopy(t *testing.T) {
	t.Parallel()
	k := harness.Bare(t)
	s := k.Serve()
	const size = 300 << 20
	upload, pipe := io.Pipe()
	go func() {
		archive := zip.NewWriter(pipe)
		image, _ := archive.CreateHeader(&zip.FileHeader{Name: "image.png"}) // A failure shows in the answer.
		for range size >> 20 {
			_, _ = image.Write(make([]byte, 1<<20))
		}
		file, _ := archive.Create("conversations.json")
		_, _ = io.WriteString(file, jsonOf([]object{exported("one", authored("user", "text", "hello"))}))
		pipe.CloseWithError(archive.Close())
	}()
	request := s.Request("POST /api/sessions/import/chatgpt", nil)
	request.Body, request.ContentLength = upload, -1
	response, err := harness.Try(request)
	contains(t, "the answer", fmt.Sprint(response.Body, err), `"imported":1`)

	_, peak, _ := strings.Cut(k.Read(fmt.Sprintf("/proc/%d/status", s.Cmd.Process.Pid)), "VmHWM:")
	if kilobytes, _ := strconv.Atoi(strings.Fields(peak)[0]); kilobytes<<10 > size/2 {
		t.Errorf("the server grew to %d kB", kilobytes)
	}
	left, _ := filepath.Glob(k.Home + "/.import*")
	equal(t, "copies", len(left), 0)
}
