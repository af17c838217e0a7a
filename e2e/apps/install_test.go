//go:build linux

package apps_test

import (
	"archive/zip"
	"bytes"
	"io"
	"maps"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/miniapp"
	"keel/internal/skill"
)

func zipped(top string, f files) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, text := range f {
		file, _ := archive.Create(top + name) // Memory does not fail.
		_, _ = io.WriteString(file, text)
	}
	archive.Close()
	return packed.Bytes()
}

func TestInstallFromAFolderAnArchiveOrARepository(t *testing.T) {
	w := start(t)
	installs := func(id, source, origin string) {
		t.Helper()
		w.holds(w.run(0, "app", "install", source, "--yes"), origin, "Installed: "+id)
		w.holds(w.app(id).Origin, origin)
		w.equal("the first row of "+id, w.call(id, "add", `{"text": "x"}`), "1")
	}
	folder := pad("folder", "1")
	folder.files = files{"node_modules/big/index.js": strings.Repeat("x", 9<<20), ".git/HEAD": "ref"}
	dir := w.write(folder.draw())
	installs("folder", dir, dir)
	w.equal("removing the source", os.RemoveAll(dir), nil)

	w.keel.Write("flat.zip", string(zipped("", pad("flat", "1").draw())))
	installs("flat", "flat.zip", w.keel.Dir+"/flat.zip")

	saved := pad("windows", "1")
	saved.manifest, saved.files = object{"page": "page.html", "prompt": "prompt.md"}, files{"page.html": "<p>Hello</p>\n", "prompt.md": "Be brief.\n", "one.json": "1\n"}
	saved.top = "import one from './one.json'; console.log(one);"
	asSaved := saved.draw()
	for name, text := range asSaved {
		asSaved[name] = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
	}
	w.keel.Write("nested.zip", string(zipped("windows-main/", asSaved)))
	installs("windows", "./nested.zip", "nested.zip")
	w.api.Ask(w.api.Session(), "hello")
	w.holds(w.offered(), "Be brief.")
	w.lacks(w.offered()+w.do(200, "GET /api/apps/windows/page", nil), "\ufeff")

	upload := object{"source": "upload.zip", "content": zipped("", pad("upload", "1").draw())}
	upload["digest"] = decode[miniapp.Review](w, w.succeed("POST /api/app-reviews", upload)).Digest
	w.holds(decode[miniapp.App](w, w.succeed("POST /api/apps", upload)).Origin, "upload.zip")

	repository := w.write(pad("cloned", "1").draw())
	git, err := exec.LookPath("git")
	w.equal("finding git", err, nil)
	for _, line := range []string{"init -b main", "add .", "-c user.name=a -c user.email=a@example.com commit -m app"} {
		w.equal("git "+line, exec.Command(git, append([]string{"-C", repository}, strings.Fields(line)...)...).Run(), nil)
	}
	host := httptest.NewServer(&cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + filepath.Dir(repository), "GIT_HTTP_EXPORT_ALL=1"}})
	defer host.Close()
	address := host.URL + "/" + filepath.Base(repository)
	installs("cloned", strings.Replace(address, "//", "//me:hunter2@", 1), strings.TrimPrefix(address, "http://"))
	w.equal("the files that hold the password", len(w.keel.Traces("hunter2")), 0)

	w.crash()
	w.holds(w.run(0, "app", "list"), dir, "flat.zip")
	w.equal("the items of an app whose source is gone", w.call("folder", "list", `{}`), `["x"]`)
}

// guarantee: install-is-atomic
func TestABadPackageIsRefusedAndTheInstalledOneStays(t *testing.T) {
	w := start(t)
	w.install(pad("pad", "1"))
	w.call("pad", "add", `{"text": "kept"}`)
	installed := w.app("pad")
	w.keel.Write("outside.ts", "export const secret = 'not the package’s';")
	outside := w.keel.Dir + "/outside.ts"

	spoilt := func(change func(*sketch)) files {
		s := pad("pad", "2")
		change(&s)
		return s.draw()
	}
	declaring := func(key string, value any) files { return spoilt(func(s *sketch) { s.manifest = object{key: value} }) }
	holding := func(name, text string) files { return spoilt(func(s *sketch) { s.files = files{name: text} }) }
	running := func(code string) files { return spoilt(func(s *sketch) { s.top = code }) }
	showing := func(html string) files {
		return spoilt(func(s *sketch) { s.manifest, s.files = object{"page": "page.html"}, files{"page.html": html} })
	}
	crowded := pad("pad", "2").draw()
	for i := range 501 {
		crowded[strconv.Itoa(i)] = ""
	}
	for _, c := range []struct {
		why   string
		files files
	}{
		{"../../escaped", holding("../../escaped", "x")},
		{"/absolute", holding(w.keel.Dir+"/absolute", "x")},
		{"8 MB", holding("huge", strings.Repeat("\x00", 9<<20))},
		{"500", crowded},
		{"app.json", files{"server.ts": ""}},
		{"app.json", holding("app.json", `{"id": "pad",`)},
		{"privileges", declaring("privileges", true)},
		{"shell", declaring("capabilities", object{"shell": true})},
		{"*", declaring("capabilities", object{"hosts": []string{"*"}})},
		{"id: it must be lower-case letters", declaring("id", "../pad")},
		{"name: it must be a text in quotes, or", declaring("name", 7)},
		{"name: it cannot be empty", declaring("name", "")},
		{"commands[0]: it needs the key", declaring("commands", []object{{"name": "greet"}})},
		{"outside.ts", declaring("server", outside)},
		{"absent.html", declaring("page", "absent.html")},
		{"data_version", declaring("data_version", 2)},
		{"greet", declaring("commands", []object{{"name": "greet", "help": "Greets"}})},
		{"undeclared", spoilt(func(s *sketch) { s.exports = "jobs: { undeclared() {} }" })},
		{"server.ts:2", running("const = ;")},
		{"node:fs", running("import fs from 'node:fs'; console.log(fs);")},
		{"outside.ts", running("import { secret } from '" + outside + "'; console.log(secret);")},
		{"outside.ts", running("import { secret } from '" + strings.Repeat("../", 12) + outside[1:] + "'; console.log(secret);")},
		{"outside.ts", showing(`<script type="module" src="` + outside + `"></script>`)},
		{"not today", running("throw new Error('not today');")},
		{"no such table", pad("pad", "2").with("read list", `() => db.all('SELECT * FROM absent')`).draw()},
		{"002.sql", pad("pad", "2", "CREATE TABEL more (x);").draw()},
		{"001.sql", spoilt(func(s *sketch) { s.migrations[0] = "CREATE TABLE items (text TEXT, more);" })},
	} {
		w.holds(w.refusal("POST /api/app-reviews", object{"source": "pad.zip", "content": zipped("", c.files)}), c.why)
	}
	w.equal("what an archive wrote outside", w.keel.Read("absolute"), "")

	linked := w.write(running("import { secret } from './link.ts'; console.log(secret);"))
	w.equal("linking", os.Symlink(outside, linked+"/link.ts"), nil)
	w.holds(w.run(2, "app", "install", linked, "--yes"), "link.ts")

	// This passes on scratch data, and fails only on the user's.
	w.holds(w.run(2, "app", "install", w.write(pad("pad", "2", "DELETE FROM items RETURNING 1;", "INSERT INTO items VALUES ('new');").draw()), "--yes=false"), "--yes")
	failing := pad("pad", "2", "CREATE TABLE copies (text CHECK (text != 'kept')); UPDATE items SET text = text; INSERT INTO copies SELECT text FROM items; DELETE FROM items;")
	w.holds(w.run(2, "app", "install", w.write(failing.draw()), "--yes"), "002.sql", "CHECK")

	dir := w.write(pad("pad", "2").draw())
	reviewed := w.review(dir)
	w.keel.Write(dir+"/server.ts", pad("pad", "3").draw()["server.ts"])
	w.holds(w.do(409, "POST /api/apps", object{"source": dir, "digest": reviewed.Digest}), "changed")

	w.equal("the digest", w.app("pad").Digest, installed.Digest)
	w.equal("the version and the items", w.call("pad", "version", `{}`)+w.call("pad", "list", `{}`), `1["kept"]`)
}

func TestUpgradeRollBackRemoveAndInstallAgain(t *testing.T) {
	w := start(t)
	stands := func(want string) {
		t.Helper()
		w.equal("the version and the items", w.call("pad", "version", `{}`)+w.call("pad", "list", `{}`), want)
	}
	w.install(pad("pad", "1"))
	w.call("pad", "add", `{"text": "a"}`)
	w.run(1, "app", "rollback", "pad")

	wanting := pad("pad", "2")
	wanting.manifest = object{"capabilities": object{"hosts": []string{"api.example.com"}}}
	review := w.install(wanting)
	w.equal("what it replaces", review.Replaces, "1")
	w.equal("the powers that it gains", len(review.Gained), 1)
	w.holds(review.Text, "api.example.com")
	w.call("pad", "add", `{"text": "b"}`)
	w.install(wanting) // The same again must not cost the version before.
	w.holds(w.run(0, "app", "rollback", "pad"), "version 1")
	stands(`1["a","b"]`)
	w.run(0, "app", "rollback", "pad")
	stands(`2["a","b"]`)

	migrating := pad("pad", "3", "UPDATE items SET text = text || '!';")
	w.install(migrating)
	w.call("pad", "add", `{"text": "c"}`)
	w.holds(w.run(1, "app", "rollback", "pad"), "--data")
	stands(`3["a!","b!","c"]`)
	w.run(0, "app", "rollback", "pad", "--data")
	stands(`2["a","b"]`)
	w.run(0, "app", "rollback", "pad", "--data")
	stands(`3["a!","b!","c"]`)
	w.holds(w.run(1, "app", "install", w.write(pad("pad", "1").draw()), "--yes"), "data")

	session := w.api.Session()
	w.run(0, "app", "disable", "pad")
	w.until("its process has ended", func() bool { return len(w.children()) == 0 })
	w.holds(w.run(1, "app", "call", "pad", "list"), "off")
	w.holds(w.told(session, "app__pad__list", nil), "no tool named")
	w.run(0, "app", "enable", "pad")
	w.holds(w.told(session, "app__pad__list", nil), `"a!"`)

	w.holds(w.run(0, "app", "remove", "pad"), "data is kept")
	w.equal("the status", w.app("pad").Status, miniapp.Removed)
	w.failure("pad", "list", `{}`)
	w.crash()
	w.install(migrating)
	stands(`3["a!","b!","c"]`)

	w.call("pad", "add", `{"text": "a quince"}`)
	w.run(0, "app", "remove", "pad", "--data")
	w.do(404, "GET /api/apps/pad", nil)
	w.equal("the files that still hold its data", len(w.keel.Traces("a quince")), 0)
	w.install(pad("pad", "1"))
	stands(`1[]`)
}

// guarantee: install-is-atomic
func TestAKillDuringAnUpgradeLeavesOneVersionWhole(t *testing.T) {
	w := start(t)
	w.install(pad("pad", "1"))
	w.call("pad", "add", `{"text": "v"}`)
	// Each version has one more migration, which lengthens the item by one.
	version := 1
	listing := func() string {
		var names []string
		for _, depth := range []string{"/*/*", "/*/*/*"} {
			found, _ := filepath.Glob(w.keel.Home + "/app*" + depth[2:])
			names = append(names, found...)
		}
		return strings.Join(names, " ")
	}
	for changes := range 8 {
		var migrations []string
		for range version {
			migrations = append(migrations, "UPDATE items SET text = text || 'v';")
		}
		dir := w.write(pad("pad", strconv.Itoa(version+1), migrations...).draw())
		request := w.api.Request("POST /api/apps", object{"source": dir, "digest": w.review(dir).Digest})
		answered := make(chan bool, 1)
		go func() {
			response, err := harness.Try(request)
			answered <- err == nil && response.Status < 300
		}()
		// Each round lets the upgrade make more changes to the files before it is killed.
		for seen, left := listing(), 1+2*changes; left > 0 && len(answered) == 0; {
			if now := listing(); now != seen {
				seen, left = now, left-1
			}
		}
		w.crash()

		if now := w.app("pad").Manifest.Version; <-answered || now != strconv.Itoa(version) {
			version++
		}
		w.equal("the version listed", w.app("pad").Manifest.Version, strconv.Itoa(version))
		w.equal("the code and the data", w.call("pad", "version", `{}`)+w.call("pad", "list", `{}`), strconv.Itoa(version)+`["`+strings.Repeat("v", version)+`"]`)
	}
}

// guarantee: shipped-means-embedded
func TestAllThatIsBuiltInIsShipped(t *testing.T) {
	w := start(t)
	for dir, shipped := range map[string]func(name, path string){
		"../../internal/miniapp/builtin": func(id, path string) {
			a := w.app(id)
			w.equal("whether "+id+" is built in and on", a.Builtin && a.Status == miniapp.On, true)
			w.holds(w.do(200, "GET /api/apps/"+id+"/page", nil), "<script")
			// A built-in app's id is taken, so it is tried under another.
			copied := w.TempDir()
			w.equal("copying "+id, os.CopyFS(copied, os.DirFS(path)), nil)
			manifest := decode[object](w, w.keel.Read(copied+"/app.json"))
			maps.Copy(manifest, object{"id": "my-" + id})
			w.keel.Write(copied+"/app.json", encode(manifest))
			w.holds(w.run(0, "app", "check", copied), "It passes.")
		},
		"../../internal/skill/builtin": func(name, _ string) {
			_, err := skill.Builtin(name)
			w.equal("loading the skill "+name, err, nil)
		},
	} {
		entries, _ := os.ReadDir(dir)
		found := 0
		for _, entry := range entries {
			if entry.IsDir() {
				found++
				shipped(entry.Name(), filepath.Join(dir, entry.Name()))
			}
		}
		w.equal("whether "+dir+" has several", found > 1, true)
	}
}
