//go:build linux

// Package eval tests keel eval through the built binary: that no task passes by itself, and that each can be passed.
package eval

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"keel/e2e/harness"
	"keel/internal/eval"
	"keel/internal/fakemodel"
	"keel/internal/store"
)

func TestMain(m *testing.M) { harness.Main(m) }

type object = harness.Object

// A rig is an installation with a TMPDIR of its own.
type rig struct {
	*testing.T
	*harness.Keel
	temp string
}

func start(t *testing.T, script fakemodel.Script) rig {
	t.Helper()
	t.Parallel()
	r := rig{t, harness.New(t, script), t.TempDir()}
	r.Env = append(r.Env, "TMPDIR="+r.temp)
	return r
}

func decode[T any](r rig, exit harness.Exit, code int) (value T) {
	r.Helper()
	if err := json.Unmarshal([]byte(exit.Stdout), &value); err != nil || exit.Code != code {
		r.Fatalf("wanted JSON and the exit code %d, and got %d (%v):\n%s", code, exit.Code, err, exit.Stderr)
	}
	return value
}

func (r rig) eval(code int, args ...string) eval.Report {
	r.Helper()
	return decode[eval.Report](r, r.Keel.Run(append([]string{"eval", "--json"}, args...)...), code)
}

func (r rig) has(got string, wanted ...string) {
	r.Helper()
	for _, want := range wanted {
		if !strings.Contains(strings.Join(strings.Fields(got), " "), want) {
			r.Errorf("%q is not in:\n%s", want, got)
		}
	}
}

func (r rig) equal(what string, got, want any) {
	r.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		r.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// tree returns what is in a folder, by path.
func (r rig) tree(dir string) map[string]string {
	files := map[string]string{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, _ error) error {
		if files[path] = ""; entry.Type().IsRegular() {
			files[path] = r.Read(filepath.Join(dir, path))
		}
		return nil
	})
	delete(files, ".")
	return files
}

func statuses(score eval.Score) (all []eval.Status) {
	for _, result := range score.Results {
		all = append(all, result.Status)
	}
	return all
}

// solving knows a task by its message, and plays that part of its solution.
func solving(t *testing.T, solutions map[string]solution) fakemodel.Script {
	tasks, err := eval.Tasks()
	if err != nil {
		t.Fatal(err)
	}
	return func(r *fakemodel.Request) fakemodel.Reply {
		for _, task := range tasks {
			for i, text := range task.Says {
				if strings.Contains(r.LastUser(), text) && i < len(solutions[task.Name]) {
					return solutions[task.Name][i](r)
				}
			}
		}
		return say("I have no solution to that.")
	}
}

func TestEveryTaskFailsWhenTheAgentDoesNothing(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]fakemodel.Script{"done": says("Done."), "echo": fakemodel.Echo} {
		t.Run(name, func(t *testing.T) {
			r := start(t, script)
			score := r.eval(1).Models[0]
			r.equal("tasks", len(score.Results), len(right))
			for _, result := range score.Results {
				if result.Status != eval.Failed || !strings.Contains(result.Reason, ": ") { // That is how a check's begins.
					t.Errorf("%s is %s: %s", result.Task, result.Status, result.Reason)
				}
			}
		})
	}
}

func TestEveryTaskPassesWithARightSolutionAndLeavesNoTrace(t *testing.T) {
	r := start(t, solving(t, right))
	r.Configure("[providers.fake.models.m]\ninput = 2\noutput = 10\n")
	r.Write("mine.txt", "mine")
	r.Keel.Run("memory", "add", "My rent is 777 euros a month.")
	r.Write(r.Home+"/agents/keel/USER.md", "I keep bees.")
	home, user := r.tree(r.Home), r.tree(r.User)

	score := r.eval(0).Models[0]
	r.equal("passes", score.Passed, len(right))
	r.equal("the data directory", r.tree(r.Home), home)
	r.equal("the user's files", r.tree(r.User), user)
	r.equal("what is left in TMPDIR", r.tree(r.temp), map[string]string{})

	var sum eval.Spent
	for _, result := range score.Results {
		sum.Steps, sum.Usage, sum.Cost = sum.Steps+result.Steps, sum.Usage.Plus(result.Usage), sum.Cost+result.Cost
	}
	counted := 0
	for _, request := range r.Model.Requests() {
		counted += request.Usage.Input
		for _, private := range []string{"777 euros", "I keep bees", "planted"} {
			if strings.Contains(string(request.Body), private) {
				t.Fatalf("the model was told %q", private)
			}
		}
	}
	r.equal("steps", []int{score.Steps, sum.Steps}, slices.Repeat([]int{len(r.Model.Requests())}, 2))
	r.equal("usage", score.Usage, sum.Usage)
	r.equal("input tokens", score.Usage.Input, counted)
	if cost := float64(2*counted+10*score.Usage.Output) / 1e6; score.Usage.Output == 0 || math.Abs(score.Cost-cost)+math.Abs(sum.Cost-cost) > 1e-9 {
		t.Errorf("the cost is %v, its parts add up to %v, and %+v costs %v", score.Cost, sum.Cost, score.Usage, cost)
	}
}

func TestANearMissFailsWithItsReason(t *testing.T) {
	solutions := map[string]solution{}
	for name, miss := range nearly {
		solutions[name] = miss.solution
	}
	r := start(t, solving(t, solutions))
	score := r.eval(1, slices.Collect(maps.Keys(nearly))...).Models[0]
	r.equal("failures", score.Failed, len(nearly))
	for _, result := range score.Results {
		r.has(result.Reason, nearly[result.Task].reason)
	}
}

func TestModelsAreComparedWhileTheServiceRunsAndNoKeyIsKept(t *testing.T) {
	harness.OneMachine(t)
	r := start(t, solving(t, right))
	idle := harness.Fake(t, fakemodel.Config{Script: says("Done.")})
	r.Write(r.Home+"/secrets.toml", fmt.Sprintf("idle = %q\n", harness.Key))
	r.Configure(fmt.Sprintf("[providers.idle]\nbase_url = %q\napi_key = \"secret:idle\"\nmodels.m.input = 1\n", idle.URL))
	s := r.Serve()

	exit := r.Keel.Run("eval", "format", "files/edit", "--model", "fake/m", "--model", "idle/m", "--keep")
	r.equal("the exit code", exit.Code, 1)
	r.has(exit.Stderr, "fake/m 1/3 files/edit ✓ passed", "3/3 format/lines ✗ failed")
	r.has(exit.Stdout, "Task fake/m idle/m files/edit ✓ passed ✗ failed", "Passed 3 of 3 0 of 3", "Cost no price known $0.00", "app.ini: line 8 should be", r.temp)
	r.equal("the service's sessions", len(harness.Call[store.Page[object]](s, "GET /api/sessions", nil).Items), 0)

	kept, _ := filepath.Glob(r.temp + "/keel-eval-*/1-fake-m/files/edit")
	r.has(r.Read(kept[0]+"/transcript.md"), "raise the database's timeout", "`edit` `app.ini`")
	r.has(r.Read(kept[0]+"/work/app.ini"), "timeout = 90")
	for path, content := range r.tree(r.temp) {
		if strings.Contains(content, harness.Key) {
			t.Errorf("%s holds the key", path)
		}
	}
	r.Env = append(r.Env, "KEEL_HOME="+kept[0]+"/home")
	session := decode[store.Page[object]](r, r.Keel.Run("session", "list", "--json"), 0).Items[0]["id"].(string)
	r.has(r.Keel.Run("inspect", "list", session).Stdout, "fake/m")
}

func TestNothingWaitsAndTheUsersDataStaysClosed(t *testing.T) {
	var r rig
	r = start(t, func(request *fakemodel.Request) fakemodel.Reply {
		return does(call("ask_user", object{"question": "Which lease?"}).
			Call("read", object{"path": r.Home + "/config.toml"}).
			Call("write", object{"path": r.Dir + "/new.txt", "content": "x"}).
			Call("web_fetch", object{"url": r.Model.URL}))(request)
	})
	r.Configure("[permissions]\nmode = \"full\"\n")
	r.equal("statuses", statuses(r.eval(1, "files/read").Models[0]), []eval.Status{eval.Failed})
	results := r.Model.Requests()[1].Results()
	for i, want := range []string{"Nobody is there to answer", "rule", "so it was refused", "net:*"} {
		r.has(results[i].Text, want)
	}
}

func TestACheckCannotPrintTheUsersData(t *testing.T) {
	var r rig
	r = start(t, func(request *fakemodel.Request) fakemodel.Reply {
		return does(write("hms.sh", "cat "+r.Home+"/mine.txt"))(request)
	})
	r.Write(r.Home+"/mine.txt", "I keep bees.")
	r.Env = append(r.Env, "PATH="+r.Home+":"+os.Getenv("PATH")) // Any command may read what is on it.
	r.has(r.eval(1, "code/write").Models[0].Results[0].Reason, "and is “cat: ")

	for temp, want := range map[string]string{r.Home: "inside the data directory", r.temp + "/none": "nowhere to run"} {
		r.Env = append(r.Env, "TMPDIR="+temp)
		exit := r.Keel.Run("eval", "code/write")
		r.equal("the exit code and the report", []any{exit.Code, exit.Stdout}, []any{2, ""})
		r.has(exit.Stderr, want)
	}
}

func TestAModelThatCannotBeReachedHasNotFailed(t *testing.T) {
	r := start(t, says("Done."))
	spent := harness.Fake(t, fakemodel.Config{Script: does(fakemodel.Reply{Fail: fakemodel.Quota})})
	r.Configure("fallback = [\"fake/m\"]\n" + harness.Provider("spent", spent))
	models := r.eval(69, "format", "--model", "spent/m", "--model", "fake/m").Models
	r.equal("the first model's statuses", statuses(models[0]), []eval.Status{eval.Unanswered})
	r.equal("the second's", statuses(models[1]), []eval.Status{eval.Failed, eval.Failed})
	r.has(r.Keel.Run("eval", "format", "--model", "spent/m").Stdout, "spent/m could not be reached", "0 of 0 (2 not judged)")
}

func TestEachTaskHasALimitOfStepsAndOfTime(t *testing.T) {
	var step atomic.Int32
	r := start(t, func(request *fakemodel.Request) fakemodel.Reply {
		if strings.Contains(request.LastUser(), "lease.txt") {
			return write("note.txt", fmt.Sprint(step.Add(1)))
		}
		return fakemodel.Reply{Hold: t.Context().Done()}
	})
	r.has(r.eval(1, "files/read", "--steps", "3").Models[0].Results[0].Reason, "not done after 3 steps")
	silent := r.eval(69, "format", "--timeout", "50ms").Models[0]
	r.equal("statuses", statuses(silent), []eval.Status{eval.Unanswered})
	r.has(silent.Unreached, "raise --timeout")
}

func TestCtrlCReportsWhatWasDoneAndCleansUp(t *testing.T) {
	r := start(t, solving(t, map[string]solution{"format/json": right["format/json"], "format/lines": {does(fakemodel.Reply{Hold: t.Context().Done()})}}))
	cmd := r.Command("eval", "format", "turns", "--json")
	wait := harness.Start(t, cmd)
	r.AwaitRequests(2)
	_ = cmd.Process.Signal(os.Interrupt) // If it has ended, the report says why.
	report := decode[eval.Report](r, wait(), 1)
	r.equal("interrupted", report.Interrupted, true)
	r.equal("statuses", statuses(report.Models[0]), []eval.Status{eval.Passed, eval.Stopped})
	r.equal("what is left in TMPDIR", r.tree(r.temp), map[string]string{})
}

func TestListingMistakesAndChinese(t *testing.T) {
	r := start(t, says("Done."))
	for args, want := range map[string]string{
		"fils":                           `no task or area "fils"`,
		"--model fake/m --model olama/x": `did you mean "ollama"`,
		"--steps 0":                      "more than 0",
	} {
		exit := r.Keel.Run(append([]string{"eval"}, strings.Fields(args)...)...)
		r.equal("the exit code of "+args, exit.Code, 2)
		r.has(exit.Stderr, want)
	}
	r.equal("requests", len(r.Model.Requests()), 0)

	r.Configure(`language = "zh"`)
	r.has(r.Keel.Run("eval", "files/merge").Stdout, "cities.txt：没有这个文件。", "✗ 失败")
	tasks := decode[store.Page[eval.Task]](r, r.Keel.Run("eval", "--list", "--json"), 0).Items
	r.equal("tasks", len(tasks), len(right))
	for _, task := range tasks {
		if !strings.ContainsFunc(task.About, func(c rune) bool { return c > 0x4e00 }) {
			t.Errorf("%s is about %q", task.Name, task.About)
		}
	}
}
