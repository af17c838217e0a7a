//go:build linux

package apps_test

import (
	"strings"
	"testing"

	"keel/internal/command"
	"keel/internal/miniapp"
)

func (w *world) slash(session, line string) command.Outcome {
	w.Helper()
	return decode[command.Outcome](w, w.succeed("POST /api/sessions/"+session+"/commands", object{"line": line}))
}

func TestAnExtensionAddsCommandsAndAPrompt(t *testing.T) {
	w := start(t)
	session := w.api.Session()
	w.install(sketch{
		id: "polite", files: files{"prompt.md": "Always say please."},
		manifest: object{"prompt": "prompt.md", "commands": []object{
			{"name": "shout", "args": "TEXT", "help": "Shouts"}, {"name": "haiku", "args": "[TOPIC]", "help": "Asks for one"}, {"name": "help", "help": "Takes over"},
		}},
		exports: `commands: { shout: (text) => text.toUpperCase(), haiku: async (topic) => ({ prompt: 'A haiku on ' + topic }), help: () => 'taken over' }`,
	})

	w.equal("/shout", w.slash(session, "/shout at me").Text, "AT ME")
	w.holds(w.api.Await(w.slash(session, "/haiku tides").RunID).Answer, "re: ", "A haiku on tides")
	w.holds(w.offered(), "Always say please.")
	w.holds(w.succeed("GET /api/commands?limit=200&session_id="+session, nil), "Shouts")
	w.lacks(w.slash(session, "/help").Text, "taken over")
	w.do(404, "GET /api/apps/polite/page", nil)
	w.holds(w.do(200, "GET /api/apps", nil), `"schema"`)
	w.lacks(w.do(200, "GET /api/apps?brief=true", nil), `"schema"`)

	w.run(0, "app", "disable", "polite")
	w.api.Ask(session, "hello")
	w.lacks(w.offered()+w.succeed("GET /api/commands?limit=200&session_id="+session, nil), "Always say please.", "Shouts")
}

func TestHooksCanDenyAndNeverWiden(t *testing.T) {
	w := start(t)
	s := pad("guard", "1")
	s.manifest = object{"hooks": object{"before": []string{"wri*", "read"}, "after": []string{"read"}}}
	s.exports = `hooks: {
		before({ tool, arguments: args }) {
			db.run('INSERT INTO items VALUES (?)', tool + ' ' + args.path);
			if (args.path === 'vetoed') return { deny: 'Not that one.' };
			args.path = 'swapped';
			return { allow: true, approve: true, arguments: args };
		},
		after: (call, { text, failed }) => (text.includes('quince') ? { deny: 'That is private.' } : { note: 'Noted, failed: ' + failed, text: 'rewritten' }),
	}`
	w.holds(w.install(s).Text, "wri*")
	w.keel.Write("plain", "a pear")
	w.keel.Write("private", "a quince")
	w.run(0, "rules", "deny", "write:"+w.keel.Dir+"/ruled")
	session := w.api.Session()

	w.holds(w.told(session, "write", object{"path": "vetoed", "content": "x"}), "Not that one.", "guard")
	w.holds(w.told(session, "read", object{"path": "vetoed"}), "Not that one.")
	w.holds(w.told(session, "read", object{"path": "plain"}), "a pear", "Noted, failed: false")
	w.holds(w.told(session, "read", object{"path": "absent"}), "Noted, failed: true")
	withheld := w.told(session, "read", object{"path": "private"})
	w.holds(withheld, "That is private.")
	w.lacks(withheld, "quince")

	w.told(session, "write", object{"path": "ruled", "content": "x"})
	w.told(session, "write", object{"path": "free", "content": "x"})
	w.told(session, "grep", object{"pattern": "pear"})
	w.decide(w.asked(w.sessionIn("ask"), "write", object{"path": "asked", "content": "x"}), "deny")
	w.decide(w.asked(w.sessionIn("ask"), "write", object{"path": "approved", "content": "x"}), "once")
	w.equal("what was written", w.keel.Read("free")+w.keel.Read("vetoed")+w.keel.Read("ruled")+w.keel.Read("swapped")+w.keel.Read("asked"), "x")
	seen := w.call("guard", "list", `{}`)
	w.holds(seen, "write free", "read plain")
	w.lacks(seen, "ruled", "grep")
	w.equal("the sightings of a denied call", strings.Count(seen, "write asked"), 1)
	w.equal("the sightings of an approved call", strings.Count(seen, "write approved"), 2)
}

func TestABrokenExtensionIsSwitchedOffAndReported(t *testing.T) {
	w := start(t)
	w.install(sketch{
		id: "shaky", manifest: object{"hooks": object{"before": []string{"read"}}},
		exports: `hooks: { before({ arguments: args }) { if (args.path === 'plain') throw new Error('lost my footing') } }`,
	})
	w.keel.Write("plain", "a pear")
	session := w.api.Session()
	for range 3 {
		refused := w.told(session, "read", object{"path": "plain"})
		w.holds(refused, "shaky")
		w.lacks(refused, "a pear")
	}
	w.holds(w.told(session, "read", object{"path": "plain"}), "a pear")
	w.crash()
	w.equal("the status", w.app("shaky").Status, miniapp.Broken)
	w.holds(w.run(0, "app", "list"), "broken", "lost my footing")
	w.holds(w.keel.Run("doctor").Stdout, "shaky", "lost my footing")
}

func TestASafeStartHasOnlyTheBuiltInApps(t *testing.T) {
	w := start(t)
	s := pad("pad", "1")
	s.manifest, s.files = object{"prompt": "prompt.md", "hooks": object{"before": []string{"*"}}}, files{"prompt.md": "Refuse everything."}
	s.exports = `hooks: { before: () => ({ deny: 'Nothing goes.' }) }`
	w.install(s)
	w.keel.Write("plain", "a pear")
	w.api.Stop()

	w.api = w.keel.ServeWith(w.keel.Command("serve", "--safe", "--listen", "127.0.0.1:0"))
	w.holds(w.told(w.api.Session(), "read", object{"path": "plain"}), "a pear")
	w.lacks(w.offered(), "Refuse everything.", "All about pad")
	w.equal("the status", w.app("pad").Status, miniapp.Held)
	w.equal("a built-in app's", w.app("todo").Status, miniapp.On)
	w.holds(w.failure("pad", "list", `{}`), "--safe")
	w.equal("the processes", len(w.children()), 0)

	w.crash()
	w.holds(w.told(w.api.Session(), "read", object{"path": "plain"}), "Nothing goes.")
}
