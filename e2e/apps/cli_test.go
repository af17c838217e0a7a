//go:build linux

package apps_test

import (
	"testing"

	"keel/internal/miniapp"
	"keel/internal/store"
)

func TestTheCommandsNeedNoServer(t *testing.T) {
	w := newWorld(t, obedient)
	w.holds(w.run(0, "app", "new", "my apps/shopping"), "keel app check")
	w.holds(w.keel.Read("my apps/shopping/keel.d.ts")+w.keel.Read("my apps/shopping/tsconfig.json"), "declare module 'keel'", "strict")
	w.holds(w.run(0, "app", "check", "my apps/shopping/"), "An item", "It passes.")
	w.holds(w.run(2, "app", "install", "my apps/shopping"), "shopping", "--yes")
	w.lacks(w.run(0, "app", "list"), "shopping")
	w.holds(w.run(0, "app", "install", "my apps/shopping", "-y"), "Installed: shopping 0.1.0")
	w.equal("a call", w.run(0, "app", "call", "shopping", "add", `{"text": "<tea> & 茶"}`), `{"id":1}`+"\n")
	w.equal("another", w.run(0, "app", "call", "shopping", "list"), `[{"id":1,"text":"<tea> & 茶"}]`+"\n")
	listed := decode[store.Page[miniapp.App]](w, w.run(0, "app", "list", "--json"))
	w.holds(encode(listed), w.keel.Dir+"/my apps/shopping")
	w.holds(w.run(0, "__complete", "app", "log", ""), "shopping")

	w.run(0, "app", "new", "counter", "--extension")
	w.run(0, "app", "install", "counter", "--yes")
	w.holds(w.run(0, "ask", order("app__counter__count", object{"text": "a b c"})), `{"words":3}`)
	w.holds(w.run(0, "ask", order("bash", object{"command": "git push"})), "Pushing is left to the user.")
}

func TestACallThatCrashesIsNotMadeAgain(t *testing.T) {
	w := start(t)
	const wild = `async () => { db.run("INSERT INTO items VALUES ('x')"); await sleep(0); throw null }` // As when memory runs out.
	s := pad("pad", "1").with("write wild", wild)
	s.manifest, s.exports = object{"commands": []object{{"name": "wild", "help": "Crashes"}}}, "commands: { wild: "+wild+" }"
	w.install(s)

	w.holds(w.run(1, "app", "call", "pad", "wild"), "ran out of")
	w.equal("what one call wrote", w.call("pad", "list", `{}`), `["x"]`)
	// With 503, a chat's inbox would hand the line in again.
	w.holds(w.do(409, "POST /api/sessions/"+w.api.Session()+"/commands", object{"line": "/wild"}), "ran out of")
}

func TestTheCommandsSayWhatIsWrong(t *testing.T) {
	w := start(t)
	w.install(pad("pad", "1").with("write loud", `() => { console.log('\x1b[2Jlogged'); return '\x1b[2Jsaid' }`))
	w.keel.Write("mine/server.ts", "my work")
	for _, c := range []struct {
		code int
		args []string
		says string
	}{
		{1, []string{"new", "mine"}, "server.ts exists already"},
		{2, []string{"new", "My App"}, "lower-case"},
		{2, []string{"new"}, "keel app new DIR"},
		{2, []string{"check", "mine"}, "app.json"},
		{2, []string{"install", "absent", "--yes"}, "Nothing was installed"},
		{2, []string{"call", "pad", "add", "text=tea"}, "not a JSON object"},
		{1, []string{"call", "pad", "absent"}, "absent"},
		{1, []string{"log", "absent"}, "absent"},
		{1, []string{"remove", "absent"}, "absent"},
		{2, []string{"remove", ""}, "empty"},
		{2, []string{"remove", "."}, "only dots"},
		{1, []string{"remove", "todo"}, "built in"},
	} {
		w.holds(w.run(c.code, append([]string{"app"}, c.args...)...), c.says)
	}
	w.equal("the user's folder", w.keel.Read("mine/server.ts")+w.keel.Read("mine/app.json"), "my work")
	w.equal("a text", w.run(0, "app", "call", "pad", "loud"), "said\n")
	w.holds(w.run(0, "app", "log", "pad"), `\x1b[2Jlogged`)

	w.keel.Configure(`language = "zh"`)
	w.holds(w.run(0, "app", "--help"), "小应用")
	w.keel.Write("mine/app.json", `{"id": "My App", "version": "1", "name": "A", "description": "B"}`)
	failed := w.run(2, "app", "check", "mine")
	w.holds(failed, "未通过检查。app.json", "小写字母")
	w.lacks(failed, "未安装")
	w.holds(w.run(0, "app", "list"), "内置")
}
