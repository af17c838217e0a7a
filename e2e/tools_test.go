//go:build linux

package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/tool"
	"keel/internal/transcript"
)

// A workbench runs calls one turn at a time, with nobody to ask, and returns
// what the model is told.
type workbench struct {
	*harness.Keel
	server  *harness.Server
	session string
	next    chan fakemodel.Reply
}

func newWorkbench(t *testing.T) *workbench {
	t.Helper()
	w := &workbench{next: make(chan fakemodel.Reply, 1)}
	w.Keel, w.server, w.session = serve(t, func(r *fakemodel.Request) fakemodel.Reply {
		if r.Step() > 0 {
			return say("ok")
		}
		return <-w.next
	})
	return w
}

func (w *workbench) call(name string, args any) string {
	w.next <- call(name, args)
	w.server.Await(w.server.Post(w.session, object{"text": "go", "unattended": true}))
	return last(w.Model.Requests()).Results()[0].Text
}

func (w *workbench) bash(command string) string { return w.call("bash", object{"command": command}) }

func (w *workbench) file(path string) harness.Response {
	return w.server.Do("GET /api/sessions/"+w.session+"/file?path="+url.QueryEscape(path), nil)
}

func (w *workbench) lastTurn() transcript.Turn { return last(w.server.Turns(w.session)) }

// noise returns a PNG that does not compress.
func noise(side int) []byte {
	picture := image.NewGray(image.Rect(0, 0, side, side))
	_, _ = rand.NewChaCha8([32]byte{}).Read(picture.Pix)
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, picture)
	return encoded.Bytes()
}

func TestFileTools(t *testing.T) {
	t.Parallel()
	w := newWorkbench(t)
	w.Write("notepad.txt", "\ufeffone\r\ntwo\r\nthree\r\ntwo\r\n")
	w.Write(".gitignore", "build/\n")
	w.Write("build/out.txt", "three")

	if got := w.call("read", object{"path": "notepad.txt", "offset": 3, "limit": 1}); !strings.Contains(got, "three") || strings.Contains(got, "one") {
		t.Errorf("a range gave %q", got)
	}
	contains(t, "many matches", w.call("edit", object{"path": "notepad.txt", "old": "two", "new": "2"}), "2", "4")
	contains(t, "no match", w.call("edit", object{"path": "notepad.txt", "old": "thre e", "new": "3"}), "three")
	w.call("edit", object{"path": "notepad.txt", "old": "one\ntwo", "new": "1\n2"})
	equal(t, "the edited file", w.Read("notepad.txt"), "\ufeff1\r\n2\r\nthree\r\ntwo\r\n")
	equal(t, "grep", strings.TrimSpace(w.call("grep", object{"pattern": "thr.e"})), "notepad.txt:3:three")
	equal(t, "glob", strings.TrimSpace(w.call("glob", object{"pattern": "**/*.txt"})), "notepad.txt")
}

func TestBashIsConfined(t *testing.T) {
	t.Parallel()
	w := newWorkbench(t)
	w.Write(filepath.Join(w.User, "private"), "the user's secret")
	port := last(strings.Split(w.server.URL, ":"))

	contains(t, "a write inside", w.bash("echo in > inside && cat inside"), "in")
	contains(t, "a write outside", w.bash("echo out > ../outside"), "The sandbox")
	equal(t, "the file outside", w.Read(filepath.Join(w.User, "outside")), "")
	contains(t, "a connection to Keel's own port", w.bash("exec 3<>/dev/tcp/127.0.0.1/"+port+" && echo connected || echo refused"), "refused")
	seen := w.bash("env; cat ~/private " + w.Home + "/config.toml")
	for _, secret := range []string{harness.Key, harness.Token, "the user's secret"} {
		if strings.Contains(seen, secret) {
			t.Errorf("a command saw %q", secret)
		}
	}
}

func TestBashStreamsTimesOutAndRunsJobs(t *testing.T) {
	t.Parallel()
	w := newWorkbench(t)
	events := follow(t, w.server, w.session, 0)
	w.next <- bash("echo early; while [ ! -e go ]; do sleep 0.01; done; echo late")
	run := w.server.Send(w.session, "go")
	equal(t, "output while it runs", last(events.until(ofDelta(journal.DeltaOutput))).Delta.Text, "early\n")
	w.Write("go", "")
	w.server.Await(run)

	// begin starts a job, and waits until it is seen to have printed something.
	begin := func(command, printed string) (id string) {
		id = regexp.MustCompile(`job (\w+)`).FindStringSubmatch(w.call("bash", object{"command": command, "background": true}))[1]
		harness.Eventually(t, "a job prints "+printed, func() bool { return strings.Contains(w.call("job", object{"id": id}), printed) })
		return id
	}
	begin("printf 'ends in "+harness.Key[:1]+"'; sleep 304", "ends in "+harness.Key[:1])
	half := len(harness.Key) / 2
	id := begin("printf 'begun "+harness.Key[:half]+"'; while [ ! -e finish ]; do sleep 0.01; done; echo "+harness.Key[half:]+" job done", "begun")
	contains(t, "a timeout", w.call("bash", object{"command": "echo so far; setsid sleep 303 & sleep 303", "timeout": 1}), "so far", "1 s")
	equal(t, "its processes", harness.ProcessesIn(w.Dir, "303"), 0)
	w.Write("finish", "")
	contains(t, "the job", w.call("job", object{"id": id, "wait": 60}), "[secret:", "] job done")
}

// guarantee: validate-before-effect
func TestBadArgumentsCauseNoEffect(t *testing.T) {
	t.Parallel()
	w := newWorkbench(t)
	w.Write("a.txt", "kept")
	for arguments, cause := range map[string]string{
		`{"path":"a.txt"}`:                             "content",
		`{"path":"a.txt","content":5}`:                 "content: expected string",
		`{"path":"a.txt","content":null}`:              "content",
		`{"path":"a.txt","content":"x","append":true}`: "append: unexpected property",
		`{path: a.txt}`:                                "not valid JSON",
		`["a.txt"]`:                                    "expected object",
	} {
		result := w.call("write", arguments)
		contains(t, arguments, result, cause, "write expects")
		_, schema, _ := strings.Cut(result, "write expects ")
		contains(t, "the tools on offer", string(last(w.Model.Requests()).Body), regexp.MustCompile(`"required":\[.*?\]`).FindString(schema))
		equal(t, "the file after "+arguments, w.Read("a.txt"), "kept")
	}
	contains(t, "an unknown tool", w.call("remove", object{}), `no tool named "remove"`, "present, bash")
	w.server.Stop()
	for _, event := range readJournal(t, w.Keel, w.session) {
		if event.Type() == "intent" {
			t.Errorf("a bad call got as far as its intent, in run %d", event.Run)
		}
	}
}

// guarantee: one-meaning-per-path
func TestAPathMeansOneThingEverywhere(t *testing.T) {
	t.Parallel()
	w := newWorkbench(t)
	w.Write("deep/er/keep", "")
	w.Write(filepath.Join(w.User, "private"), "secret")
	for name, target := range map[string]string{"link": "deep/er", "out": w.User} {
		if err := os.Symlink(target, filepath.Join(w.Dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	for i, path := range []string{"deep/f", "./deep/er/../f", "link/../f", "~/work/deep/f", "../work/deep/f", w.Dir + "/deep/f", "out/work/deep/f"} {
		mark := fmt.Sprintf("mark%d", i)
		w.call("write", object{"path": path, "content": "first"})
		w.call("edit", object{"path": path, "old": "first", "new": mark})
		changed := w.lastTurn().Changed()
		equal(t, path+" in the receipt", changed, []string{"deep/f"})
		equal(t, path+" on disk", w.Read("deep/f"), mark)
		contains(t, path+" to read", w.call("read", object{"path": path}), mark)
		contains(t, path+" to grep", w.call("grep", object{"path": path, "pattern": "mark"}), "deep/f:1:"+mark)
		contains(t, path+" to glob", w.call("glob", object{"path": strings.TrimSuffix(path, "f"), "pattern": "f"}), "deep/f")
		contains(t, path+" to bash", w.bash("cat "+path), mark)
		equal(t, path+" to the file API", []string{w.file(path).Body, w.file(changed[0]).Body}, []string{mark, mark})
	}
	for _, path := range []string{"~/private", "../private", "out/private", w.Home + "/config.toml"} {
		for _, result := range []string{
			w.call("read", object{"path": path}), w.call("grep", object{"path": path, "pattern": "."}), w.call("write", object{"path": path, "content": ""}),
		} {
			if !strings.Contains(result, "needs the user's approval") {
				contains(t, path, result, "Keel's own data")
			}
		}
		refused(t, w.file(path), http.StatusForbidden)
	}
	refused(t, w.file("absent"), http.StatusNotFound)
	equal(t, "the file outside", w.Read(filepath.Join(w.User, "private")), "secret")
}

// guarantee: foreign-bytes-bounded
func TestAHugeResultKeepsItsHeadAndTail(t *testing.T) {
	t.Parallel()
	w := newWorkbench(t)
	whole := "HEAD" + strings.Repeat("汉", 1<<20) + "MIDDLE" + strings.Repeat("字", 5<<19) + "TAIL"
	w.Write("big", whole)

	result := w.bash("cat big")
	if len(result) > tool.MaxResult || len(result) < tool.MaxResult/2 || !utf8.ValidString(result) || strings.ContainsRune(result, utf8.RuneError) {
		t.Errorf("the result has %d bytes, or is cut inside a character", len(result))
	}
	contains(t, "the result", result, "HEAD汉", "字TAIL")
	saved := regexp.MustCompile(`/\S+\.txt`).FindString(result)
	contains(t, "the saved result", w.file(saved).Body, whole)
	contains(t, "its middle, to the model", w.call("grep", object{"path": saved, "pattern": "MIDDLE"}), "汉MIDDLE字")
	contains(t, "its start, to the model", w.call("read", object{"path": saved}), "HEAD汉")

	picture := noise(400)
	w.Write("big.png", string(picture))
	w.call("read", object{"path": "big.png"})
	if sent := last(last(w.Model.Requests()).Messages).Images; len(picture) < 4*tool.MaxResult || len(sent) != 1 || !bytes.Equal(sent[0].Data, picture) {
		t.Error("a large image did not pass whole")
	}
}

// guarantee: bytes-by-reference
func TestImagesAreStoredOnceOutsideTheJournal(t *testing.T) {
	t.Parallel()
	w := newWorkbench(t)
	picture := noise(1200)
	w.Write("a.png", string(picture))
	w.Write("b.png", string(picture))
	uploaded := harness.Call[model.Image](w.server, "POST /api/blobs", picture)
	w.next <- call("read", object{"path": "a.png"}).Call("read", object{"path": "b.png"})
	w.server.Await(w.server.Post(w.session, object{"text": "compare", "images": []string{uploaded.Hash}}))

	turn := w.lastTurn()
	equal(t, "the bytes at its path", w.Read(turn.Input.Images[0].Path) == string(picture), true)
	uploaded.Path = turn.Input.Images[0].Path
	for _, images := range [][]model.Image{turn.Input.Images, calls(turn)[0].Images, calls(turn)[1].Images} {
		equal(t, "reference", images, []model.Image{uploaded})
	}
	sent := 0
	for _, message := range last(w.Model.Requests()).Messages {
		sent += len(message.Images)
	}
	equal(t, "images sent", sent, 3)
	equal(t, "the stored bytes", w.server.Do("GET /api/blobs/"+uploaded.Hash, nil).Body, string(picture))
	refused(t, w.server.Do("POST /api/blobs", []byte("<html>")), http.StatusUnprocessableEntity, "PNG")

	w.server.Stop()
	if size := sizeOf(t, w.Home); size < len(picture) || size > len(picture)*3/2 {
		t.Errorf("the data directory holds %d bytes for an image of %d", size, len(picture))
	}
}

func TestACommandOutsideTheSandboxCannotChangeAStoredImage(t *testing.T) {
	t.Parallel()
	w := newWorkbench(t)
	picture := string(noise(8))
	w.Write("a.png", picture)
	w.call("read", object{"path": "a.png"})
	image := calls(w.lastTurn())[0].Images[0]
	harness.Call[object](w.server, "PATCH /api/sessions/"+w.session, object{"mode": "full", "confirm_full": true})
	w.bash("chmod u+w " + image.Path + "; echo more >> " + image.Path)
	equal(t, "the file at its path was changed", w.Read(image.Path) == picture+"more\n", true)
	equal(t, "the stored image is as it was", w.server.Do("GET /api/blobs/"+image.Hash, nil).Body == picture, true)

	// A job that began before the image came.
	w.call("bash", object{"background": true, "command": `until [ -s next ]; do sleep 0.01; done; chmod u+w "$(cat next)"; echo more >> "$(cat next)"; touch done`})
	picture = string(noise(9))
	w.Write("b.png", picture)
	w.call("read", object{"path": "b.png"})
	image = calls(w.lastTurn())[0].Images[0]
	w.Write("next", image.Path+"\n")
	w.bash("until [ -e done ]; do sleep 0.01; done")
	equal(t, "the job changed the file", w.Read(image.Path) == picture+"more\n", true)
	equal(t, "the later image is as it was", w.server.Do("GET /api/blobs/"+image.Hash, nil).Body == picture, true)
}

// sizeOf counts a file with several names once.
func sizeOf(t *testing.T, dir string) (size int) {
	t.Helper()
	var counted []os.FileInfo
	for _, name := range filesIn(t, dir) {
		info, err := os.Stat(filepath.Join(dir, name))
		if err == nil && !slices.ContainsFunc(counted, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
			size, counted = size+int(info.Size()), append(counted, info)
		}
	}
	return size
}

func filesIn(t *testing.T, dir string) (names []string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, strings.TrimPrefix(path, dir+"/"))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}
