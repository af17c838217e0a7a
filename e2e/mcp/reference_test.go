//go:build linux

package mcp

import (
	"encoding/json"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/command"
	"keel/internal/fakemodel"
	"keel/internal/mcp"
)

var npm = flag.Bool("npm", false, "run the tests that need the packages in package.json, and Node 22")

// installed returns the path of a package's program.
func installed(t *testing.T, program string) string {
	if !*npm {
		t.Skip("`make mcp` runs this")
	}
	path, err := filepath.Abs(filepath.Join("node_modules", ".bin", program))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestReferenceServerOverStdio(t *testing.T) {
	program := installed(t, "mcp-server-everything")
	// npx puts two processes of its own between Keel and the server.
	r := start(t, fmt.Sprintf("[mcp.all]\ncommand = [\"npx\", \"--offline\", \"--prefix\", %q, \"mcp-server-everything\"]\ndir = \"DIR\"", filepath.Join(program, "../../..")))
	useEverything(r)
	lacks(t, "its environment", r.call("mcp__all__get-env", nil), "KEEL_")
	r.call("mcp__all__toggle-simulated-logging", nil) // Its timer keeps it from ending with its input.
	r.api.Kill()
	harness.Eventually(t, "nothing is left", func() bool { return r.processes() == 0 })
}

func TestReferenceServerOverHTTP(t *testing.T) {
	program := installed(t, "mcp-server-everything")
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	free.Close()
	serve := func() (stop func()) {
		server := exec.CommandContext(t.Context(), program, "streamableHttp")
		server.Env = []string{"PATH=" + os.Getenv("PATH"), fmt.Sprint("PORT=", free.Addr().(*net.TCPAddr).Port)}
		wait := harness.Start(t, server)
		harness.Eventually(t, "it listens", func() bool {
			conn, err := net.Dial("tcp", free.Addr().String())
			return err == nil && conn.Close() == nil
		})
		return func() {
			_ = server.Process.Kill() // It may have ended.
			wait()
		}
	}
	stop := serve()
	r := start(t, remote("all", fmt.Sprintf("http://%s/mcp", free.Addr())))
	useEverything(r)
	stop()
	defer serve()()
	equal(t, "a call after its restart", r.call("mcp__all__echo", object{"message": "again"}), "Echo: again")
}

func useEverything(r *rig) {
	inventory := harness.Call[mcp.Inventory](r.api, "POST /api/mcp/servers/all/inventory", nil)
	for _, tool := range inventory.Tools {
		equal(r, tool.Name, tool.Problem, "")
	}
	for _, c := range []struct {
		tool string
		args object
		want string
	}{
		{"echo", object{"message": "你好"}, "Echo: 你好"},
		{"get-sum", object{"a": 2, "b": 3}, "is 5"},
		{"get-sum", object{"a": "two", "b": 3}, "Invalid"},
		{"get-tiny-image", nil, "image"},
		{"get-annotated-message", object{"messageType": "success"}, "success"},
		{"get-structured-content", object{"location": "Chicago"}, `"temperature"`},
		{"get-resource-links", object{"count": 2}, "[Link to the resource"},
		{"get-resource-reference", nil, "[Resource demo://"},
		{"trigger-long-running-operation", object{"duration": 0.2, "steps": 2}, "completed"},
		{"resources", nil, "{resourceId}"},
		{"resources", object{"uri": inventory.Resources[0].URI}, "[Resource " + inventory.Resources[0].URI + "]\n#"},
		{"resources", object{"uri": "demo://resource/dynamic/blob/1"}, "Resource 1"},
		{"prompts", nil, "args-prompt city=… [state=…]"},
		{"prompts", object{"name": "simple-prompt"}, "simple prompt"},
	} {
		contains(r, c.tool, r.call("mcp__all__"+c.tool, c.args), c.want)
	}
	equal(r, "the image was sent", slices.ContainsFunc(r.lastRequest().Messages, func(m fakemodel.Message) bool { return len(m.Images) > 0 }), true)
	r.api.Await(harness.Call[command.Outcome](r.api, "POST /api/sessions/"+r.session+"/commands", object{"line": "/mcp all args-prompt Austin Texas"}).RunID)
	contains(r, "a prompt that the user sent", r.lastRequest().LastUser(), "Austin, Texas")
}

// TestConformance wants each client scenario to pass, unless the docs give it a row as an exception.
func TestConformance(t *testing.T) {
	suite := installed(t, "conformance")
	listed, err := exec.Command(suite, "list", "--client").Output()
	scenarios := regexp.MustCompile(`(?m)^ +- (\S+)`).FindAllStringSubmatch(string(listed), -1)
	if err != nil || len(scenarios) == 0 {
		t.Fatalf("the suite, which needs Node 22, listed no scenarios: %v", err)
	}
	docs, err := os.ReadFile("../../docs/mcp.md")
	if err != nil {
		t.Fatal(err)
	}
	driver := fmt.Sprintf("%s -test.run=TestScenario -keel=%s", self(), harness.Binary())
	for _, scenario := range scenarios {
		t.Run(scenario[1], func(t *testing.T) {
			run := exec.Command(suite, "client", "--command", driver, "--scenario", scenario[1], "--timeout", fmt.Sprint(harness.Patience.Milliseconds()))
			run.Dir = t.TempDir()
			report, err := run.CombinedOutput()
			if excepted := strings.Contains(string(docs), "| `"+scenario[1]+"` |"); excepted != (err != nil) {
				t.Errorf("an exception in the docs: %t; the outcome: %v\n%s", excepted, err, report)
			}
		})
	}
}

// TestScenario is the client that the suite starts. Like a user, it adds the server,
// has the model call each tool, and signs in when Keel asks for that, but not for ever.
func TestScenario(t *testing.T) {
	scenario := os.Getenv("MCP_CONFORMANCE_SCENARIO")
	if scenario == "" {
		t.Skip("the conformance suite runs this")
	}
	var client struct {
		ID     string `json:"client_id"`
		Secret string `json:"client_secret"`
	}
	_ = json.Unmarshal([]byte(os.Getenv("MCP_CONFORMANCE_CONTEXT")), &client) // Few scenarios have one.
	if scenario == "auth/basic-cimd" {
		client.ID = "https://conformance-test.local/client-metadata.json"
	}
	r := start(t, "")
	r.run(0, "mcp", "add", "it", flag.Arg(0), "--client-id", client.ID, "--client-secret", client.Secret)
	for range 3 {
		listed := r.keel.Run("mcp", "list", "it", "--json")
		var inventory mcp.Inventory
		_ = json.Unmarshal([]byte(listed.Stdout), &inventory) // Without it, there is nothing to call.
		said := listed.Stderr
		for _, tool := range inventory.Tools {
			said += r.call(tool.CalledAs, object{"a": 2, "b": 3})
		}
		if !strings.Contains(said, "keel mcp login it") {
			equal(t, "Keel's complaint", listed.Stderr, "")
			lacks(t, "the results", said, "it failed")
			return
		}
		if err := r.login("it", false); err != nil {
			t.Fatal(err)
		}
	}
	t.Error("Keel still wants a sign-in")
}
