//go:build linux

package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"image"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/image/tiff"

	"keel/e2e/harness"
	"keel/internal/api"
	"keel/internal/attachment"
	"keel/internal/config"
	"keel/internal/fakemodel"
	"keel/internal/live"
	"keel/internal/transcript"
)

func TestTheAppIsServedWithoutASignInAndNothingElseIs(t *testing.T) {
	t.Parallel()
	s := harness.New(t, fakemodel.Echo).Serve()
	page := doWith(t, s, "GET /chat/anything", nil, anonymous)
	contains(t, "its policy", page.Header.Get("Content-Security-Policy"), "default-src 'self'", "frame-ancestors 'none'")
	script := doWith(t, s, "GET "+regexp.MustCompile(`/assets/\S+\.js`).FindString(page.Body), nil, anonymous)
	contains(t, "a script", script.Header.Get("Content-Type")+script.Header.Get("Cache-Control"), "javascript", "immutable")
	for route, status := range map[string]int{
		"GET /assets/gone.js": http.StatusNotFound, "GET /api/events": http.StatusUnauthorized, "POST /chat": http.StatusUnauthorized,
	} {
		equal(t, route, doWith(t, s, route, nil, anonymous).Status, status)
	}
}

func TestAPageEndsUpWithTheServersTranscript(t *testing.T) {
	t.Parallel()
	both := fakemodel.Reply{Reasoning: "Two at once.", Text: "Writing."}.
		Call("write", object{"path": "a.txt", "content": "one\n"}).Call("bash", object{"command": "echo out"})
	k := harness.New(t, fakemodel.Steps(both, fakemodel.Call("edit", object{"path": "a.txt", "old": "one", "new": "two"}), fakemodel.Say("Done.")))
	s := k.Serve()
	session := s.Session()
	stream, err := http.DefaultClient.Do(s.Request("GET /api/events?session_id="+session, nil))
	if err != nil {
		t.Fatal(err)
	}
	defer stream.Body.Close()

	var shown transcript.Turn
	lines := bufio.NewScanner(stream.Body)
	showUntil := func(done func(live.Frame) bool) {
		for lines.Scan() {
			var frame live.Frame
			if data, ok := strings.CutPrefix(lines.Text(), "data: "); !ok || json.Unmarshal([]byte(data), &frame) != nil {
				continue
			}
			if frame.Turn != nil {
				frame.Turn.Steps = append(shown.Steps[:frame.Kept], frame.Turn.Steps...)
				shown = *frame.Turn
			}
			if done(frame) {
				return
			}
		}
		t.Fatal("the stream ended")
	}
	showUntil(func(f live.Frame) bool { return f.Transcript != nil })
	run := s.Ask(session, "go")
	showUntil(func(live.Frame) bool { return shown.Answer != "" && !shown.Status.Open() })
	asJSON := func(turn transcript.Turn) string {
		turn.At, turn.EndedAt = turn.At.Truncate(1000), turn.EndedAt.Truncate(1000) // The journal keeps microseconds.
		data, _ := json.Marshal(turn)
		return string(data)
	}
	equal(t, "the turn", asJSON(shown), asJSON(last(s.Turns(session))))

	change := shown.Changes[0]
	diff := harness.Call[api.Comparison](s, "GET /api/diff?"+url.Values{"path": {change.Path}, "after": {change.After}}.Encode(), nil)
	equal(t, "the whole turn's change", diff.Diff, "--- /dev/null\n+++ a.txt\n@@ -0,0 +1 @@\n+two\n")
	harness.Call[object](s, "POST /api/runs/"+run.ID+"/undo", nil)
	showUntil(func(live.Frame) bool { return len(shown.Undone) > 0 })
	equal(t, "once undone", asJSON(shown), asJSON(last(s.Turns(session))))
	contains(t, "the export", k.Run("session", "export", session).Stdout, "# go\n", "- `bash` `echo out`\n", "\nDone.\n")
}

func TestUploads(t *testing.T) {
	t.Parallel()
	k := harness.New(t, func(r *fakemodel.Request) fakemodel.Reply {
		if results := r.Results(); len(results) > 0 {
			return fakemodel.Say(results[0].Text)
		}
		return fakemodel.Call("bash", object{"command": "cat '" + regexp.MustCompile(`Attached file: (.*?)\]`).FindStringSubmatch(r.LastUser())[1] + "'"})
	})
	s := k.Serve()
	session := s.Session()
	upload := harness.Call[attachment.Upload](s, "POST /api/uploads?name=my+notes.txt", []byte("inside"))
	contains(t, "what a command reads", s.Await(s.Post(session, object{"text": "", "uploads": []any{upload}})).Answer, "inside")

	for _, name := range []string{"../up.txt", "a/b.txt", "..", ".", "two\nlines", strings.Repeat("n", 201)} {
		refused(t, s.Do("POST /api/uploads?name="+url.QueryEscape(name), []byte("x")), http.StatusUnprocessableEntity, "cannot be the name")
		upload.Name = name
		refused(t, s.Do("POST /api/sessions/"+session+"/messages", object{"text": "", "uploads": []any{upload}}), http.StatusUnprocessableEntity, "cannot be the name")
	}
	refused(t, s.Do("POST /api/uploads?name=photo.JPG", []byte("words")), http.StatusUnprocessableEntity, "cannot be read as an image")
	equal(t, "turns", len(s.Turns(session)), 1)

	var scan bytes.Buffer // A library links in the decoder of TIFF, which no model takes.
	equal(t, "encoding a TIFF", tiff.Encode(&scan, image.NewGray(image.Rect(0, 0, 2, 2)), nil), nil)
	equal(t, "a TIFF is a picture", harness.Call[attachment.Upload](s, "POST /api/uploads?name=scan.tiff", scan.Bytes()).Image, false)
}

func TestSettingsThatAPageCannotSeeAreNotOverwritten(t *testing.T) {
	t.Parallel()
	k := harness.New(t, fakemodel.Echo)
	k.Configure(`primer.sections = [{ name = "key", text = "Use ` + harness.Key + `" }]`)
	s := k.Serve()
	sections := func(all ...object) object { return object{"primer": object{"sections": all}} }
	hidden := object{"name": "key", "text": config.Mask}
	refused(t, s.Do("PATCH /api/config", sections(object{"name": "key", "text": config.Mask + " And more."})), http.StatusUnprocessableEntity, "in place of a value")
	harness.Call[object](s, "PATCH /api/config", sections(object{"name": "tone", "text": "Be brief."}, hidden))
	contains(t, "the config", k.Read(k.Home+"/config.toml"), "Use "+harness.Key, "Be brief.")

	k.Write(k.Home+"/USER.md", "by hand")
	refused(t, s.Do("PUT /api/user", object{"text": "typed", "before": ""}), http.StatusConflict, "changed elsewhere")
	equal(t, "the file", k.Read(k.Home+"/USER.md"), "by hand")
}
