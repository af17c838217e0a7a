//go:build linux

package week

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
)

// A week is a life in one language.
type week struct {
	*life
	chinese bool
}

// in chooses what the person says or reads.
func (w week) in(english, chinese string) string {
	if w.chinese {
		return chinese
	}
	return english
}

func TestAWeek(t *testing.T) {
	harness.OneMachine(t)
	t.Parallel()
	for _, locale := range []string{"en_US", "zh_CN"} {
		t.Run(locale, func(t *testing.T) {
			w := week{begin(t, fakemodel.Config{}), locale == "zh_CN"}
			w.Env = append(w.Env, "LANG="+locale+".UTF-8")
			for _, day := range []func(){w.setUp, w.chat, w.approveFromThePhone, w.rememberAndSchedule, w.lead, w.writeAndMakeAnApp, w.move} {
				day()
			}
		})
	}
}

func (w week) setUp() {
	w.holds(w.Keel.Run("ask", "hello").Stderr, w.in("No model is set up", "还没有设置模型"), "keel setup")
	w.server = w.Serve()
	choice := object{"provider": "home", "base_url": w.Model.URL, "api_key": harness.Key, "model": "m"}
	harness.Call[object](w.server, "POST /api/setup", choice)
	w.connect()
}

func (w week) chat() {
	seeds := w.in("tomato", "番茄")
	w.keel("ask", w.on(w.in("Note what to sow", "记下要种什么"), call("write", object{"path": "sow.md", "content": seeds})))
	w.equal("the file", w.Read("sow.md"), seeds)
	w.keel("undo")
	w.equal("the file, undone", w.Read("sow.md"), "")

	w.keel("ask", "-c", seeds+" `2*3`")
	w.holds(w.keel("search", seeds), "\n"+seeds+" `2*3`", "\nre: "+seeds+" 2*3")
	w.holds(w.keel("usage", "--by", "channel"), w.in("terminal", "终端"))
	w.holds(w.says("doctor"), w.in("✓ config   The", "✓ 配置     "))
}

func (w week) approveFromThePhone() {
	w.text(w.on(w.in("Add these up", "算一下"), call("bash", object{"command": "expr 4000 + 242", "host": true})))
	w.phone.Press(w.phone.Person(1), w.sees(w.approval().Wait.Code), w.in("Allow once", "允许一次"))
	w.sees("4242")
	w.text(w.in("/help", "/帮助"))
	w.holds(w.sees("/approve").Text, "[session|always] — ")
	w.equal("the approvals on Home", w.home().Needs.Approvals.Count, 0)
}

func (w week) rememberAndSchedule() {
	allergy, lunch := w.in("I am allergic to peanuts.", "我对花生过敏。"), w.in("Suggest a lunch with peanuts", "推荐一份有花生的午餐")
	w.keel("ask", w.on(w.in("Remember: ", "记住：")+allergy, call("remember", object{"text": allergy, "kind": "fact"})))
	memories := w.keel("memory", "list")
	w.holds(memories, w.in("fact", "事实"), allergy)

	w.keel("automation", "add", "lunch", "--every", "30d", "--prompt", lunch, "--to", "telegram")
	w.holds(w.keel("automation", "list"), w.in("scheduled", "已排定"))
	recalls := func() bool {
		w.keel("automation", "run", "lunch", "--wait")
		asked := w.heard(lunch)
		return strings.Contains(string(asked[len(asked)-1].Body), allergy)
	}
	w.equal("the automation recalls the memory", recalls(), true)
	w.sees("re: ")
	w.keel("memory", "remove", strings.Fields(memories)[0])
	w.equal("it recalls what was forgotten", recalls(), false)
	w.holds(w.keel("automation", "history", "lunch"), w.in("manual  completed", "手动  已完成"))
}

func (w week) lead() {
	w.keel("project", "add", ".")
	card, task := w.in("Order seeds", "订购种子"), w.on(w.in("Count the packets", "数一数有几包"), call("bash", object{"command": "expr 7000 + 77", "host": true}))
	w.keel("ask", "--leader", w.on(w.in("Share out the work", "把活分下去"),
		call("create_card", object{"title": card}), call("spawn_worker", object{"name": "buyer", "card": 1, "task": task})))

	asking := w.approval()
	w.equal("who asks on Home", asking.Title, "buyer")
	w.holds(w.keel("card", "list"), card, w.in("needs you", "需要你"))
	harness.Call[object](w.server, "POST /api/approvals/"+asking.Wait.ID, object{"decision": "once"})
	harness.Eventually(w.T, "the leader has the report", func() bool { return len(w.heard("7077")) > 0 })
	w.equal("the approvals on Home", w.home().Needs.Approvals.Count, 0)
}

func (w week) writeAndMakeAnApp() {
	report := w.in("Garden", "花园") + ".docx"
	w.text(w.on(w.in("Write the report", "写一份报告"),
		call("export_document", object{"path": report, "markdown": "# " + report}), call("present", object{"path": report})))
	w.equal("the document is a ZIP", strings.HasPrefix(string(w.sees(report).File.Data), "PK"), true)

	w.text(w.on(w.in("Make me a reading list", "做一个书单"),
		call("app", object{"action": "new", "path": "books"}), call("app", object{"action": "install", "path": "books"})))
	code := w.approval().Wait.Code
	review := w.sees(code).Text
	w.holds(review, w.in("install the app books 0.1.0", "安装应用 books 0.1.0"), w.in("A list of items", "条目清单"))
	w.equal("the digest on the card", regexp.MustCompile(`\([0-9a-f]{20}\)`).FindString(review), "")
	w.text(code + " 1")
	w.sees("Installed books")

	w.text(w.on("@books "+w.book(), call("app__books__add", object{"text": w.book()})))
	w.sees(`{"id":1}`)
	w.holds(w.keel("app", "call", "books", "list"), w.book())
}

func (w week) book() string { return w.in("Middlemarch", "红楼梦") }

// move ends the week on another machine.
func (w week) move() {
	tea, archive := w.in("I drink oolong.", "我喝乌龙茶。"), filepath.Join(w.User, "keel.zip")
	w.keel("memory", "add", tea)
	w.keel("backup", archive)
	w.server.Stop()

	w.Env = append(w.Env, "KEEL_HOME="+filepath.Join(w.User, "elsewhere"))
	w.holds(w.keel("restore", archive), "keel secret set NAME", "channels.telegram.token, home")
	w.piping(harness.Key, "secret", "set", "home")
	w.piping(fmt.Sprint(w.phone.Settings()["token"]), "secret", "set", "channels.telegram.token")
	w.server = w.Serve()

	w.equal("the memories", strings.Count(w.keel("memory", "list"), "\n"), 0)
	w.holds(w.keel("search", w.in("tomato", "番茄")), "2*3")
	w.holds(w.keel("automation", "history", "lunch"), w.in("completed", "已完成"))
	w.holds(w.keel("team", "show"), "buyer #1")
	w.holds(w.keel("app", "call", "books", "list"), w.book())

	question := w.in("Which oolong?", "哪种乌龙茶好？")
	w.text(question)
	w.sees(question)
	w.holds(string(w.heard(question)[0].Body), tea, "4242", w.book())
}
