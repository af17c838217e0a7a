//go:build linux

package lsp

import (
	"fmt"
	"os"
	"testing"

	"keel/e2e/harness"
)

const troubles = "def Crash def Garble def Hang\n😀 def Fine\n你好 Fine\n"

// guarantee: frames-are-bytes
func TestFramesAreJoinedSplitAndMalformed(t *testing.T) {
	r := start(t, toy("choppy"), "a.toy", troubles, "b.toy", "Größe\n")
	r.is(r.lsp("references", "a.toy", "Fine"), "a.toy:3: 你好 Fine")
	r.is(r.lsp("diagnostics", ".", ""), "b.toy:1: undefined: Größe")
	r.has(r.lsp("references", "a.toy", "Garble"), "could not be read", `"{\"id\": é"`)
	r.is(r.lsp("references", "a.toy", "Fine"), "a.toy:3: 你好 Fine")
}

// guarantee: frames-are-bytes
func TestAHungServerTimesOutAndIsQuoted(t *testing.T) {
	r := start(t, toy()+"timeout = 3", "a.toy", troubles)
	r.has(r.lsp("references", "a.toy", "Hang"), "did not answer within 3 s", `only 6 bytes of a frame of 900: "{\"half"`)
	r.awaitCount(fakeFlag, 0)
}

func TestACrashedServerRestartsUpToALimit(t *testing.T) {
	r := start(t, toy(), "a.toy", troubles)
	for range 3 {
		r.is(r.lsp("references", "a.toy", "Fine"), "a.toy:3: 你好 Fine")
		r.has(r.lsp("references", "a.toy", "Crash"), "exited with code 1", "out of cheese")
	}
	r.has(r.lsp("references", "a.toy", "Fine"), "has failed 3 times", "out of cheese")
}

func TestServersAreSharedLimitedAndDieWithKeel(t *testing.T) {
	r := start(t, toy(), "a.toy", troubles)
	r.lsp("symbols", "a.toy", "")
	first := fmt.Sprint(r.processes(fakeFlag))
	r.session = r.api.Session()
	r.lsp("symbols", "a.toy", "")
	r.is(fmt.Sprint(r.processes(fakeFlag)), first)

	r.Configure(toy() + "[permissions]\ndeny = [\"read:~/other\"]")
	r.lsp("symbols", "a.toy", "")
	r.awaitCount(fakeFlag, 2)
	for i := range 8 {
		r.Write(fmt.Sprint(i, "/toy.mod"), "")
		r.Write(fmt.Sprint(i, "/a.toy"), "def A")
		r.has(r.lsp("symbols", fmt.Sprint(i, "/a.toy"), ""), "function A")
	}
	r.awaitCount(fakeFlag, 8)
	r.api.Kill()
	r.awaitCount(fakeFlag, 0)
}

func TestAnIdleServerStops(t *testing.T) {
	r := start(t, toy()+"idle_minutes = 0.001", "a.toy", troubles)
	for range 2 {
		r.has(r.lsp("symbols", "a.toy", ""), "function Fine")
		r.awaitCount(fakeFlag, 0)
	}
}

// busy starts a job, and leaves a server held up with an edit to check and a call to answer.
func (r *rig) busy() (run string) {
	r.do("bash", object{"command": "exec sleep 7531", "background": true}, "bash", object{"command": "true"})
	r.has(r.do("write", object{"path": "b.toy", "content": "Late"}), "still checking")
	run = r.send("lsp", object{"action": "symbols", "path": "a.toy"})
	r.AwaitRequests(6)
	r.awaitCount(fakeFlag, 1)
	r.awaitCount("7531", 1)
	return run
}

// guarantee: workspace-owns-its-resources
func TestForgettingAProjectEndsItsProcesses(t *testing.T) {
	r := start(t, toy(), "hold", "", "a.toy", troubles)
	project := r.register()
	run := r.busy()
	r.api.Do("DELETE /api/projects/"+project, nil)
	r.awaitCount("7531", 0)
	r.must(os.Remove(r.Dir + "/hold"))
	if answer := r.api.Await(run).Answer; len(r.processes(fakeFlag)) == 0 { // Else the call came after, and has its own.
		r.has(answer, "the project was forgotten")
		r.awaitCount("keel-sandbox", 0)
	}
	r.lacks(r.do("bash", object{"command": "echo done"}), "Late")
}

// guarantee: workspace-owns-its-resources
func TestRemovingADirectoryEndsItsProcesses(t *testing.T) {
	r := start(t, toy(), "toy.mod", "", "hold", "", "a.toy", troubles)
	r.busy()
	r.must(os.Rename(r.Dir, r.Dir+".gone"))
	r.must(os.RemoveAll(r.Dir + ".gone"))
	harness.Eventually(t, "all have ended", func() bool {
		return len(r.processes(fakeFlag))+len(r.processes("7531"))+len(r.processes("keel-sandbox")) == 0
	})
}
