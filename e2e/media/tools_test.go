//go:build linux

package media

import (
	"bytes"
	"context"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/setup"
	"keel/internal/store"
)

func bothProtocols(t *testing.T, test func(w *world, profile string, service *fakemodel.Server, session string)) {
	t.Parallel()
	for _, profile := range []string{"openai", "gemini"} {
		t.Run(profile, func(t *testing.T) {
			w := newWorld(t)
			w.provider("down", fakemodel.Config{Studio: giving(fakemodel.Product{Fail: fakemodel.ServerError})})
			service := w.provider("up", fakemodel.Config{Profile: profile})
			const engines = ` = ["down/m", "up/m"]` + "\n"
			test(w, profile, service, w.start("image"+engines+"speech"+engines+"transcription"+engines))
		})
	}
}

func TestPicturesAreMadeEditedAndNeverOverwritten(t *testing.T) {
	bothProtocols(t, func(w *world, _ string, service *fakemodel.Server, session string) {
		w.holds(w.call(session, "generate_image", `{"prompt": "a fox", "path": "art/fox.png", "shape": "landscape"}`), "Saved as art/fox.png")
		w.equal("the file", w.Read("art/fox.png") == string(fakemodel.Sketch()), true)
		w.equal("what the user got", w.server.Turns(session)[0].Presented[0].Path, "art/fox.png")
		w.holds("1536x1024 3:2", service.Orders()[0].Size)
		w.holds(w.call(session, "generate_image", `{"prompt": "again", "path": "art/fox.png"}`), "exists, so nothing was made")

		_, attached := w.show(session, object{"text": "mine"})
		w.call(session, "generate_image", `{"prompt": "join", "path": "both.jpg", "images": ["art/fox.png", %q]}`, attached)
		w.equal("its format", http.DetectContentType([]byte(w.Read("both.jpg"))), "image/jpeg")
		w.equal("its sources", len(service.Orders()[1].Files), 2)

		w.Write("old.png", "precious")
		w.holds(w.call(session, "generate_image", `{"prompt": "x", "path": "new.png", "images": ["old.png"]}`), "only PNG, JPEG and WebP")
		run := w.server.Ask(session, `call generate_image {"prompt": "red", "path": "old.png", "images": ["both.jpg"], "overwrite": true}`)
		w.equal("it was replaced", w.Read("old.png") == string(fakemodel.Sketch()), true)
		harness.Call[object](w.server, "POST /api/runs/"+run.ID+"/undo", object{})
		w.equal("after an undo", w.Read("old.png"), "precious")
		w.equal("the requests counted", w.requestsBy("up/m"), 3)
	})
}

func TestSpeechIsMadeAndHeardAgain(t *testing.T) {
	bothProtocols(t, func(w *world, profile string, service *fakemodel.Server, session string) {
		name, format := "hi.mp3", "mp3"
		if profile == "gemini" {
			name, format = "hi.wav", "wav"
		}
		w.holds(w.call(session, "speak", `{"text": "你好", "path": "hi.mp3"}`), "Saved as "+name)
		w.equal("the file is whole", w.Read(name) == string(fakemodel.Recording(format)), true)
		w.equal("its words", w.call(session, "transcribe", `{"path": %q}`, name), fakemodel.Heard)
		w.equal("what was sent", bytes.Equal(service.Orders()[1].Files[0], fakemodel.Recording(format)), true)

		w.Write("notes.mp3", "not sound")
		w.holds(w.call(session, "transcribe", `{"path": "notes.mp3"}`), "not a recording")
		w.holds(w.call(session, "speak", `{"text": %q, "path": "long.mp3"}`, strings.Repeat("长", 4097)), "4097 characters")
		w.equal("the orders", len(service.Orders()), 2)
	})
}

func TestTheGroupIsListedOnlyWithARoute(t *testing.T) {
	w := newWorld(t)
	service := w.provider("up", fakemodel.Config{})
	session := w.start(`vision = "up/m"`)
	w.holds(w.call(session, "load_tools", `{"group": "media"}`), "no group named")
	w.configure("speech = \"up/m\"\nvoices = {\"up/m\" = \"nova\"}")
	w.equal("its tools", w.call(session, "load_tools", `{"group": "media"}`), "You can now call: speak")
	w.equal("speech", w.server.Do("POST /api/media/speech", object{"text": "Hi."}).Header.Get("Content-Type"), "audio/mpeg")
	w.equal("the voice", service.Orders()[0].Voice, "nova")

	w.equal("setting a route", w.Keel.Run("config", "set", "routes.speech", `["fake/m", "up/m"]`).Code, 0)
	w.equal("setting one engine", w.Keel.Run("config", "set", "routes.image", "up/m").Code, 0)
	w.holds(w.Read(w.Home+"/config.toml"), `speech = ["fake/m", "up/m"]`, `image = ["up/m"]`, "voices")
}

func TestEachEnginesFailureIsNamed(t *testing.T) {
	w := newWorld(t)
	w.provider("poor", fakemodel.Config{Studio: giving(fakemodel.Product{Fail: fakemodel.Quota})})
	w.provider("prim", fakemodel.Config{Profile: "gemini", Studio: giving(fakemodel.Product{Blocked: true})})
	w.provider("torn", fakemodel.Config{Studio: giving(fakemodel.Product{Data: fakemodel.Sketch()[:100]})})
	w.provider("claude", fakemodel.Config{Profile: "anthropic"}, `api = "anthropic"`)
	session := w.start(`image = ["poor/m", "prim/m", "torn/m", "claude/m"]`)
	w.holds(w.call(session, "generate_image", `{"prompt": "x", "path": "x.png"}`),
		"poor/m: The account", "prim/m: ", "PROHIBITED_CONTENT", "torn/m: What it sent is not a whole picture", "claude/m: ", "Anthropic's protocol")
	w.equal("the file", w.Read("x.png"), "")
}

func TestAPictureIsFetchedOnlyFromTheServiceItselfOrThePublic(t *testing.T) {
	w := newWorld(t)
	var visits atomic.Int32
	neighbour := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { visits.Add(1) }))
	defer neighbour.Close()
	site := http.NewServeMux()
	front := httptest.NewServer(site)
	defer front.Close()
	links := map[string]string{"own": front.URL + "/a.png", "next door": neighbour.URL, "redirected": front.URL + "/away"}
	service := harness.Fake(t, fakemodel.Config{Studio: func(_ context.Context, o fakemodel.Order) fakemodel.Product {
		return fakemodel.Product{URL: links[o.Text]}
	}})
	behind, _ := url.Parse(strings.TrimSuffix(service.URL, "/v1"))
	site.Handle("/v1/", httputil.NewSingleHostReverseProxy(behind))
	site.Handle("/away", http.RedirectHandler(neighbour.URL, http.StatusFound))
	site.HandleFunc("/a.png", func(out http.ResponseWriter, r *http.Request) {
		w.equal("the key that came along", r.Header.Get("Authorization"), "")
		_, _ = out.Write(fakemodel.Sketch())
	})
	w.providers += harness.Provider("up", &fakemodel.Server{URL: front.URL + "/v1"})
	session := w.start(`image = "up/m"`)

	w.holds(w.call(session, "generate_image", `{"prompt": "own", "path": "a.png"}`), "Saved as a.png")
	for _, prompt := range []string{"next door", "redirected"} {
		w.holds(w.call(session, "generate_image", `{"prompt": %q, "path": "b.png"}`, prompt), "a private address that is not its own")
	}
	w.equal("the neighbour's visits", visits.Load(), int32(0))
}

func TestACrashNeverPaysTwice(t *testing.T) {
	w := newWorld(t)
	service := w.provider("up", fakemodel.Config{Studio: hanging})
	session := w.start(`image = "up/m"`)
	run := w.server.Send(session, `call generate_image {"prompt": "x", "path": "x.png"}`)
	w.awaitOrders(service, 1)
	w.server.Kill()
	w.server = w.Serve()
	w.holds(w.server.Await(run).Answer, "outcome is unknown")
	w.equal("the orders", len(service.Orders()), 1)
}

func TestNothingIsPaidForBeforeItIsAllowed(t *testing.T) {
	w := newWorld(t)
	service := w.provider("up", fakemodel.Config{})
	session := w.start("image = \"up/m\"\n[permissions]\nmode = \"ask\"\ndeny = [\"read:" + w.Dir + "/private\"]")
	w.Write("private/me.png", string(fakemodel.Sketch()))
	w.holds(w.call(session, "generate_image", `{"prompt": "x", "path": "x.png", "images": ["private/me.png"]}`), "denies")
	w.server.Send(session, `call generate_image {"prompt": "x", "path": "x.png"}`)
	harness.Eventually(t, "it asks", func() bool {
		return len(harness.Call[store.Page[journal.Approval]](w.server, "GET /api/approvals", nil).Items) == 1
	})
	w.equal("the orders", len(service.Orders()), 0)
}

func TestTheDailyCapHolds(t *testing.T) {
	w := newWorld(t)
	service := w.provider("up", fakemodel.Config{})
	w.start("transcription = \"up/m\"\n[budget]\ndaily_tokens = 200")
	w.holds(w.server.Do("POST /api/media/transcriptions", fakemodel.Recording("wav")).Body, fakemodel.Heard)
	w.holds(w.server.Do("POST /api/media/transcriptions", fakemodel.Recording("wav")).Body, "limit of 200 tokens is spent")
	w.equal("the orders", len(service.Orders()), 1)
}

func TestEnginesAreTestedAndExamined(t *testing.T) {
	w := newWorld(t)
	service := w.provider("up", fakemodel.Config{})
	w.provider("poor", fakemodel.Config{Studio: giving(fakemodel.Product{Fail: fakemodel.Quota})})
	w.start("vision = \"up/m\"\nimage = \"up/m\"\ntranscription = \"up/m\"\nspeech = [\"up/m\", \"poor/m\"]")
	w.holds(w.Keel.Run("doctor").Stdout, "vision", "transcription", "up/m answers", "up/m was not tried", "poor/m: The account")
	w.equal("the doctor's orders", len(service.Orders()), 2)
	for _, route := range []string{"vision", "image", "transcription", "speech"} {
		w.equal(route, harness.Call[setup.Trial](w.server, "POST /api/media/test", object{"route": route, "engine": "up/m"}).Error, "")
	}
	w.equal("all the orders", len(service.Orders()), 5)
	w.equal("the images shown", len(service.Requests()[1].Messages[0].Images), 1)
}
