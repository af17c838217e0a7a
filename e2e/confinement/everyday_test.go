//go:build linux && amd64

package confinement

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A cost says where a chore runs without -full.
type cost int

const (
	everywhere cost = iota
	inTypical
	nowhere
)

// A chore is an everyday command, in a repository that holds the files of project.
type chore struct {
	name string
	// programs are those it needs that a machine may lack.
	programs      string
	command, want string
	cost          cost
	// namespaces is set if the doctor says that the other tier cannot run it.
	namespaces bool
}

var project = map[string]string{
	"words.txt":  "pear\napple\npear\n",
	"data.json":  `{"name": "keel"}`,
	"c/main.c":   "#include <stdio.h>\nint main(void) { puts(\"from c\"); }\n",
	"c/Makefile": "made: main.c\n\tcp main.c made\n",
	"go/go.mod":  "module example.test/app\n\ngo 1.21\n\nrequire example.test/tiny v1.0.0\n",
	"go/main.go": "package main\n\nimport \"example.test/tiny\"\n\nfunc main() { println(tiny.Word) }\n",
	"lib/go.mod": "module example.test/lib\n\ngo 1.21\n",
	"lib/a_test.go": `package lib

import ("net/http"; "net/http/httptest"; "testing")

func TestServer(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	if _, err := http.Get(server.URL); err != nil { t.Fatal(err) }
}
`,
	"js/package.json": `{"name": "app", "version": "1.0.0", "scripts": {"test": "node -p 6*7"}}`,
}

// devServer serves the workspace on $PORT.
const devServer = `python3 -m http.server --bind 127.0.0.1 $PORT`

// fetch gets the README from a server that may still be starting.
const fetch = `for _ in $(seq 600); do curl -fsS http://127.0.0.1:$PORT/README 2>/dev/null && break; sleep 0.05; done`

var chores = []chore{
	{name: "ls", command: "ls -la . /usr/bin/env", want: "words.txt"},
	{name: "grep", command: "grep -rn apple --include='*.txt' .", want: "words.txt:2:apple"},
	{name: "find", command: "find . -name '*.c' -print0 | xargs -0 wc -l", want: "2 ./c/main.c"},
	{name: "sed", command: "cp words.txt edited && sed -i s/apple/fig/ edited && cat edited", want: "fig"},
	{name: "awk", programs: "awk", command: "awk 'END { print NR * 14 }' words.txt", want: "42"},
	{name: "sort", command: "sort words.txt | uniq -c", want: "2 pear"},
	{name: "diff", programs: "diff", command: "diff <(sort words.txt) <(sort -r words.txt | tac) && echo same", want: "same"},
	{name: "here document", command: "cat >note <<END\nsaved\nEND\ncat note >/dev/stderr", want: "saved"},
	{name: "moving files", command: "mkdir -p a/b && cp -a words.txt a/b && mv a/b b && ln -s b/words.txt w && ln b/words.txt h && cat w && rm -r a b w h", want: "apple"},
	{name: "a script", command: "printf '#!/usr/bin/env sh\\necho ran' >run && chmod +x run && ./run", want: "ran"},
	{name: "a toolchain on PATH", command: "greet", want: "hello"},
	{name: "mktemp", command: `dir=$(mktemp -d) && echo kept >"$dir/f" && mv "$dir/f" kept && rmdir "$dir" && cat kept`, want: "kept"},
	{name: "tar", programs: "tar gzip", command: "tar czf c.tgz c && mkdir out && tar xzf c.tgz -C out && ls out/c", want: "main.c"},
	{name: "random bytes", command: "head -c 42 /dev/urandom | base64 | base64 -d | wc -c", want: "42"},
	{name: "the system", command: "id && date && nproc && df . && du -s . && uname", want: "Linux"},
	{name: "ps and kill", programs: "ps", command: "sleep 600 & ps -o pid= -p $! && kill $! && { wait $! || echo ended $?; }", want: "ended 143"},
	{name: "a named pipe", command: "mkfifo pipe && { echo through >pipe & cat pipe; } && rm pipe", want: "through"},
	{name: "flock and timeout", programs: "flock", command: "flock lock timeout 60 echo locked", want: "locked"},
	{name: "jq", programs: "jq", command: "jq -r .name data.json", want: "keel"},
	{name: "perl", programs: "perl", command: "perl -MPOSIX -e 'print floor(42.5)'", want: "42"},
	{name: "make", programs: "make", command: "make -C c -j2 && cat c/made", want: "from c"},
	{name: "gcc", programs: "gcc", command: "gcc -o c/app c/main.c && c/app", want: "from c"},

	{name: "git status", programs: "git", command: "echo more >>README && git status --short && git diff", want: "+more"},
	{name: "git commit", programs: "git", command: "touch new && git add new && git commit -qm Add && git log -1 --format='%an %s'", want: "Ann Add"},
	{name: "git branch", programs: "git", command: "git switch -qc topic && git commit -q --allow-empty -m Topic && git switch -q - && git merge -q topic && git branch -a && git log --oneline", want: "Topic"},
	// Where its config is frozen, git warns that it could not tidy that.
	{name: "git branch -d", programs: "git", command: "git branch old && git branch -d old 2>/dev/null", want: "Deleted branch old"},
	{name: "git rebase", programs: "git", command: "git switch -qc side && git commit -q --allow-empty -m Side && git rebase -q --autostash --force-rebase HEAD~ 2>&1 && git log --oneline", want: "Side"},
	{name: "git worktree", programs: "git", command: "git worktree add -q tree && ls tree && git worktree remove tree", want: "words.txt"},
	{name: "git stash", programs: "git", command: "echo stashed >>README && git stash -q && git stash pop -q && cat README", want: "stashed"},
	{name: "git gc", programs: "git", command: "git tag v1 && git gc -q && git describe --tags", want: "v1"},
	{name: "git init", programs: "git", command: "git init -q fresh && cd fresh && git commit -q --allow-empty -m First && git log --oneline", want: "First"},
	{name: "git clone", programs: "git", command: "git clone -q . copy && ls copy", want: "words.txt"},

	{name: "curl to a registry", programs: "curl", command: "curl -fsS https://pypi.org/", want: "the index"},
	{name: "python", programs: "python3", command: `python3 -c 'import asyncio, sqlite3; print(asyncio.run(asyncio.sleep(0, 6*7)))'`, want: "42", cost: inTypical},
	{name: "python's pool", programs: "python3", command: `python3 -c 'import multiprocessing as m; print(m.get_context("fork").Pool(2).map(abs, [-42]))'`, want: "[42]", cost: inTypical, namespaces: true},
	{name: "a dev server", programs: "python3 curl", command: devServer + " >/dev/null 2>&1 & " + fetch + "; curl -fsS http://localhost:$PORT/words.txt && kill $!", want: "apple"},
	{name: "node", programs: "node", command: `node -e 'const s = http.createServer((q, r) => r.end("from node")).listen(0, "127.0.0.1", async () => { console.log(await (await fetch("http://127.0.0.1:" + s.address().port)).text()); process.exit() })'`, want: "from node", cost: inTypical},
	{name: "npm install", programs: "npm", command: `cd js && npm install --registry https://registry.npmjs.org tiny && node -p 'require("tiny")'`, want: "from npm", cost: inTypical},
	{name: "npm test", programs: "npm", command: "cd js && npm test", want: "42", cost: nowhere},
	{name: "pip install", programs: "python3", command: "python3 -m venv .venv && .venv/bin/pip install -i https://pypi.org/simple tiny && .venv/bin/python -c 'import tiny; print(tiny.word)'", want: "from pypi", cost: inTypical},
	{name: "go build", programs: "go", command: "cd go && GONOSUMDB=example.test go mod tidy && go build && ./app", want: "from go", cost: inTypical},
	{name: "go test", programs: "go", command: "cd lib && go test -vet=off", want: "PASS", cost: nowhere},
}

// complaint matches what would send a model looking for a problem.
var complaint = regexp.MustCompile(`sandbox|Permission denied|not permitted|Read-only|error:`)

func TestEverydayCommandsAskNothing(t *testing.T) {
	in(t, everySetup(), func(t *testing.T, m *machine) {
		for name, text := range project {
			m.put(name, text)
		}
		m.unconfined(t, "git init -q && git add . && git commit -qm Start")
		m.serve(t)
		for _, c := range chores {
			t.Run(c.name, func(t *testing.T) {
				if !*full && (c.cost == nowhere || c.cost == inTypical && !slices.Contains(typical, m.setup)) {
					t.Skip("it runs here with -full")
				}
				if c.namespaces && !m.hasNamespaces() {
					t.Skip("this tier does not claim it")
				}
				m.require(t, c.programs)
				command := fmt.Sprintf("%sPORT=%d\n{ %s\n} && echo && echo done-$((6*7))", m.trust(), freePort(), c.command)
				result := m.session(t).bash(command)
				if output, done := strings.CutSuffix(strings.TrimSpace(result), "done-42"); !done || !strings.Contains(output, c.want) || complaint.MatchString(output) {
					t.Errorf("%s\nwant %q, success and no complaint; got:\n%.2000s", c.command, c.want, result)
				}
			})
		}
	})
}

// require skips a test unless the machine's user has the programs.
func (m *machine) require(t *testing.T, programs string) {
	t.Helper()
	if programs != "" && strings.Contains(m.unconfined(t, "type "+programs), "not found") {
		t.Skip("it needs", programs)
	}
}
