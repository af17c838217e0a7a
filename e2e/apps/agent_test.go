//go:build linux

package apps_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"keel/internal/channel/channeltest"
	"keel/internal/channel/slack/fakeslack"
	"keel/internal/channel/telegram/faketelegram"
)

func TestAMentionDirectsTheTurnToTheApp(t *testing.T) {
	w := start(t)
	w.install(pad("pad", "1"))
	for text, directed := range map[string]bool{
		"@pad what is there?": true, "请看@pad里有什么": true, "Look in @pad.": true,
		"hello": false, "write to me@pad.example": false, "`@pad` is code": false, "@padding": false,
	} {
		heard := w.api.Ask(w.api.Session(), text).Answer
		w.equal("whether its tools are offered for "+text, strings.Contains(w.offered(), "app__pad__add"), directed)
		w.equal("whether the model is told of it for "+text, strings.Contains(heard, "app__pad__") || strings.Contains(heard, "The pad"), directed)
	}
	w.run(0, "app", "disable", "pad")
	w.api.Ask(w.api.Session(), "@pad what is there?")
	w.lacks(w.offered(), "app__pad__add")
}

func TestAMentionWorksInTheOwnersChatsAlone(t *testing.T) {
	t.Parallel()
	for platform, open := range map[string]func() channeltest.Fake{
		"telegram": func() channeltest.Fake { return faketelegram.Start() },
		"slack":    func() channeltest.Fake { return fakeslack.Start() },
	} {
		t.Run(platform, func(t *testing.T) {
			w, chat := newWorld(t, obedient), open()
			t.Cleanup(chat.Close)
			owner, guest, account := chat.Person(1), chat.Person(2), chat.Settings()
			account["type"], account["owner"], account["allow"] = platform, owner, []string{guest}
			table, _ := toml.Marshal(account) // They are plain values.
			w.keel.Configure("[channels.chat]\n" + string(table))
			w.api = w.keel.Serve()
			s := pad("pad", "1").with("write keep", `({ text }) => { db.run('INSERT INTO items VALUES (?)', text); return 'It is kept' }`)
			s.manifest, s.files = object{"prompt": "prompt.md", "commands": []object{{"name": "peek", "help": "Peeks"}}}, files{"prompt.md": "The owner likes quinces."}
			s.exports = `commands: { peek: () => 'Peeked at ' + db.get('SELECT text FROM items')?.text }`
			w.install(s)
			w.until("the account is online", func() bool { return strings.Contains(w.succeed("GET /api/channels/chat", nil), `"online"`) })
			says := func(person, text, answer string) {
				chat.Say(channeltest.Said{From: person, Text: text})
				w.until("the chat shows "+answer, func() bool {
					return slices.ContainsFunc(chat.Seen(person), func(s channeltest.Seen) bool { return strings.Contains(s.Text, answer) })
				})
			}

			says(owner, "@pad\n"+order("app__pad__keep", object{"text": "tea"}), "It is kept")
			w.holds(w.offered(), "app__pad__keep")
			says(owner, "/peek", "Peeked at tea")
			says(guest, "/peek", "")
			says(guest, "@pad\n"+order("app__pad__keep", object{"text": "gin"}), "no tool named")
			w.lacks(w.offered(), "app__pad", "All about pad", "quinces")
			w.lacks(encode(chat.Seen(guest)), "Peeked")
			w.equal("the items", w.call("pad", "list", `{}`), `["tea"]`)
			w.equal("the platform's refusals", strings.Join(chat.Refusals(), "\n"), "")
		})
	}
}

func TestTheAgentWritesChecksAndInstallsAnApp(t *testing.T) {
	w := start(t)
	session := w.api.Session()
	w.holds(w.told(session, "load_tools", object{"group": "apps"}), "app")
	w.holds(w.told(session, "app", object{"action": "guide"}), "Usual mistakes", "declare module 'keel'")
	w.holds(w.told(session, "app", object{"action": "new", "path": "costs"}), "server.ts", "Usual mistakes")
	server := w.keel.Read("costs/server.ts")
	w.keel.Write("costs/server.ts", strings.Replace(server, "INTO items", "INTO itmes", 1))
	w.told(session, "app", object{"action": "new", "path": "costs"})
	w.holds(w.told(session, "app", object{"action": "check", "path": "costs"}), "no such table: itmes")
	w.keel.Write("costs/server.ts", server)
	w.holds(w.told(session, "app", object{"action": "check", "path": "costs"}), "An item")

	install := object{"action": "install", "path": "costs"}
	w.decide(w.asked(w.sessionIn("full"), "app", install), "deny")
	w.do(404, "GET /api/apps/costs", nil)

	// An approval is for the files that it showed.
	approval := w.asked(session, "app", install)
	w.holds(encode(approval), "costs", "add")
	w.keel.Write("costs/server.ts", server+"console.log('slipped in');")
	w.decide(approval, "once")
	w.do(404, "GET /api/apps/costs", nil)
	w.keel.Write("costs/server.ts", server+"console.log('loaded');")

	session = w.api.Session()
	approval = w.asked(session, "app", install)
	w.crash()
	w.holds(w.decide(approval, "always"), "costs")
	w.holds(w.told(session, "app__costs__add", object{"text": "tea"}), `{"id":1}`)
	w.holds(w.told(session, "app", object{"action": "list"}), "costs")
	w.holds(w.told(session, "app", object{"action": "log", "id": "costs"}), "loaded")

	w.told(session, "app", object{"action": "copy", "id": "costs", "path": "again"})
	w.keel.Write("again/app.json", strings.Replace(w.keel.Read("again/app.json"), "0.1.0", "0.2.0", 1))
	w.decide(w.asked(session, "app", object{"action": "install", "path": "again"}), "once")
	w.equal("the version", w.app("costs").Manifest.Version, "0.2.0")
	w.holds(w.call("costs", "list", `{}`), "tea")
}

func TestTheAgentsToolKeepsToItsWorkspace(t *testing.T) {
	w := start(t)
	w.decide(w.asked(w.sessionIn("ask"), "app", object{"action": "new", "path": "asked"}), "deny")
	session := w.api.Session()
	w.decide(w.asked(session, "app", object{"action": "new", "path": w.keel.User + "/outside"}), "deny")
	w.told(session, "app", object{"action": "new", "path": w.keel.Home + "/apps/planted"})
	w.equal("what was written", w.keel.Read("asked/app.json")+w.keel.Read(w.keel.User+"/outside/app.json")+w.keel.Read(w.keel.Home+"/apps/planted/app.json"), "")

	s := pad("pad", "1").with("read list", `() => hidden`)
	s.top, s.files = `import hidden from './private.json';`, files{"private.json": `"a quince"`}
	for name, text := range s.draw() {
		w.keel.Write("pad/"+name, text)
	}
	w.run(0, "rules", "deny", "read:"+w.keel.Dir+"/pad/private.json")
	w.lacks(w.told(session, "app", object{"action": "check", "path": "pad"}), "a quince")
}
