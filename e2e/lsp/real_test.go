//go:build linux

package lsp

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var withReal = flag.Bool("real", false, "use the real language servers on PATH, as make lsp does")

func startReal(t *testing.T, files ...string) *rig {
	t.Helper()
	if !*withReal {
		t.Skip("run make lsp")
	}
	return start(t, "", files...)
}

// timed logs how long a step took, and what it gave.
func (r *rig) timed(what string, step func() string) string {
	r.Helper()
	began := time.Now()
	result := step()
	r.Logf("%s: %v\n%.400s", what, time.Since(began).Round(time.Millisecond), result)
	return result
}

// tree returns the mode and the content of all that is in the folder.
func (r *rig) tree() map[string]string {
	all := map[string]string{}
	r.must(filepath.WalkDir(r.Dir, func(path string, entry fs.DirEntry, err error) error {
		if info, err := entry.Info(); err == nil {
			content, _ := os.ReadFile(path) // A folder has none.
			all[path] = info.Mode().String() + string(content)
		}
		return err
	}))
	return all
}

// A refactoring renames a symbol, and then breaks and mends its declaration.
type refactoring struct {
	file, symbol, name string
	// uses are in the references, and foreign is a file that has the symbol after non-ASCII text.
	uses    []string
	foreign string
	// sound is in file once it is renamed. With broken in its place, there are errors.
	sound, broken string
	errors        []string
	// test is a command, which prints passed.
	test, passed string
}

func (r *rig) refactor(f refactoring) {
	r.register()
	original, foreign := r.tree(), r.Read(f.foreign)
	for _, what := range []string{"cold references", "warm references"} {
		r.has(r.timed(what, func() string { return r.lsp("references", f.file, f.symbol) }), f.uses...)
	}
	r.has(r.timed("definition", func() string { return r.lsp("definition", f.foreign, f.symbol) }), f.file+":")
	r.has(r.timed("type", func() string { return r.lsp("type", f.file, f.symbol) }), f.symbol+"(")
	r.has(r.timed("search", func() string { return r.lsp("symbols", ".", f.symbol) }), f.file+":")

	renamed := r.timed("rename", func() string { return r.settled(r.do("lsp", renaming(f.foreign, f.symbol, f.name)), f.file) })
	r.has(renamed, "Renamed", f.file, f.foreign)
	r.lacks(renamed, "New errors")
	r.is(r.Read(f.foreign), strings.ReplaceAll(foreign, f.symbol, f.name))

	r.has(r.timed("breaking edit", func() string { return r.edit(f.file, f.sound, f.broken) }), append(f.errors, "New errors")...)
	r.lacks(r.timed("mending edit", func() string { return r.edit(f.file, f.broken, f.sound) }), "New errors")
	r.lacks(r.timed("diagnostics", func() string { return r.lsp("diagnostics", f.foreign, "") }), f.foreign, "not reported")
	if f.test != "" {
		r.has(r.timed("tests", func() string { return r.do("bash", object{"command": f.test}) }), f.passed)
	}

	for _, run := range slices.Backward(r.runs) {
		r.api.Do("POST /api/runs/"+run+"/undo", nil) // Most changed nothing.
	}
	if diff := cmp.Diff(original, r.tree()); diff != "" {
		r.Errorf("after undo:\n%.3000s", diff)
	}
	r.has(r.lsp("references", f.file, f.symbol), f.uses...)

	r.Write(".keel/rules.toml", "max_references = 1\n")
	sound, broken := strings.Replace(f.sound, f.name, f.symbol, 1), strings.Replace(f.broken, f.name, f.symbol, 1)
	r.has(r.timed("edit against max_references", func() string { return r.edit(f.file, sound, broken) }), "Refused", f.symbol+" has ")
	r.must(os.RemoveAll(r.Dir + "/.keel"))
}

// download finds a module that Keel depends on.
func (r *rig) download() (module struct{ Dir, Zip, Sum, GoModSum string }) {
	listed, err := exec.Command("go", "mod", "download", "-json", "github.com/google/uuid@v1.6.0").Output()
	r.must(err)
	r.must(json.Unmarshal(listed, &module))
	return module
}

func TestRealGopls(t *testing.T) {
	r := startReal(t, "greeting/greeting.go", "\ufeffpackage greeting; import \"github.com/google/uuid\"; var 问候, Id = \"😀 é\", uuid.MustParse(\"\")\r\n")
	r.must(os.CopyFS(r.Dir, os.DirFS(r.download().Dir)))
	r.refactor(refactoring{
		file: "uuid.go", symbol: "MustParse", name: "ParseOrPanic", foreign: "greeting/greeting.go",
		uses:  []string{"null_test.go:53: ", "greeting/greeting.go:1: package greeting"},
		sound: "func ParseOrPanic(s string) UUID {", broken: "func ParseOrPanic(s int) UUID {",
		errors: []string{"uuid.go:", "greeting/greeting.go:1: cannot use"},
		test:   "go test -vet=off -run 'Parse|Coding' ./...", passed: "ok  \tgithub.com/google/uuid",
	})
	// A file for another system has a build of its own, and each build publishes by itself.
	r.has(r.settled(r.do("write", object{"path": "a_windows.go", "content": "package uuid\nvar A = absent\n"}), "uuid.go"), "a_windows.go:2: undefined: absent")
	r.has(r.settled(r.do("write", object{"path": "n/n.go", "content": "package n\nvar A = absent\n"}), "uuid.go"), "n/n.go:2: undefined: absent")
	r.has(r.lsp("references", "uuid.go", "String"), "ambiguous", "UUID.String", "Version.String")
	r.has(r.lsp("implementations", "uuid.go", "UUID.String"), "fmt/print.go:")
	r.has(r.lsp("definition", "uuid.go", "fmt.Errorf"), "func Errorf(")
	r.has(r.do("lsp", renaming("uuid.go", "fmt.Errorf", "Oops")), "nothing was renamed")
}

func TestRealTypeScript(t *testing.T) {
	r := startReal(t,
		"tsconfig.json", `{"compilerOptions": {"target": "es2020", "module": "commonjs", "types": []}, "include": ["src"]}`,
		"src/greeting.ts", "\ufeff/* 😀 é */ import {isPlainObject} from \"./internal\"\r\nexport const 问候 = \"😀\" + isPlainObject({})\r\n",
		"test.js", `const {produce} = require(process.env.TMPDIR + "/out/immer"), {问候} = require(process.env.TMPDIR + "/out/greeting")
console.log(produce({n: 1}, draft => { draft.n++ }).n, 问候)`)
	r.must(os.CopyFS(r.Dir+"/src", os.DirFS("node_modules/immer/src")))
	r.Write("src/env.d.ts", "declare const process: {env: {NODE_ENV: string}}\n")
	r.must(os.CopyFS(r.Dir+"/node_modules/typescript", os.DirFS("node_modules/typescript")))
	r.refactor(refactoring{
		file: "src/utils/common.ts", symbol: "isPlainObject", name: "isBare", foreign: "src/greeting.ts",
		uses:  []string{"src/utils/common.ts:", `src/greeting.ts:2: export const 问候 = "😀" + isPlainObject({})`},
		sound: "function isBare(value: any)", broken: "function isBare(value: any, strict: Missing)",
		errors: []string{"Cannot find name 'Missing'", "src/greeting.ts:2: Expected 2 arguments"},
		test:   `node node_modules/typescript/bin/tsc --outDir "$TMPDIR/out" && node test.js`, passed: "2 😀true",
	})
	r.has(r.lsp("references", "src/core/immerClass.ts", "Immer.createDraft"), "src/immer.ts:")
}

func TestRealPyright(t *testing.T) {
	startReal(t, "pyproject.toml", "", "shapes.py", "def area(side):\n    return side * side\n", "main.py", "import shapes\n问候 = ('😀', shapes.area(2), shapes.area(3))\n").refactor(refactoring{
		file: "shapes.py", symbol: "area", name: "surface", foreign: "main.py", uses: []string{"main.py:2: "},
		sound: "surface(side)", broken: "surface(edge, other)", errors: []string{`shapes.py:2: "side" is not defined`, "main.py:2: Argument missing"},
	})
}

func TestRealClangd(t *testing.T) {
	if _, err := exec.LookPath("clangd"); err != nil {
		t.Skip(err)
	}
	r := startReal(t, "shapes.h", "int area(int side);\n", "shapes.c", "#include \"shapes.h\"\nint area(int side) { return side * side; }\n",
		"main.c", "#include \"shapes.h\"\nint main(void) { return /* 😀 é */ area(2) + area(3); }\n")
	r.Write("compile_commands.json", strings.ReplaceAll(`[{"directory": "DIR", "file": "main.c", "command": "cc -c main.c"},
		{"directory": "DIR", "file": "shapes.c", "command": "cc -c shapes.c"}]`, "DIR", r.Dir))
	r.refactor(refactoring{
		file: "shapes.c", symbol: "area", name: "surface", foreign: "main.c", uses: []string{"main.c:2: "},
		sound: "surface(int side)", broken: "surface(int edge)", errors: []string{"shapes.c:2: Use of undeclared identifier 'side'"},
	})
}

// A server has no network. It gets a module from the user's cache, or else once a command has fetched that.
func TestRealModules(t *testing.T) {
	for _, cached := range []bool{true, false} {
		t.Run(fmt.Sprint("cached=", cached), func(t *testing.T) {
			r := startReal(t, "go.mod", "module m\n\ngo 1.22\n\nrequire github.com/google/uuid v1.6.0\n", "a.go", "package m\n\nimport \"github.com/google/uuid\"\n\nvar A = uuid.New()\n")
			m := r.download()
			r.Write("go.sum", fmt.Sprintf("github.com/google/uuid v1.6.0 %s\ngithub.com/google/uuid v1.6.0/go.mod %s\n", m.Sum, m.GoModSum))
			proxy := map[bool]string{true: r.User + "/go/pkg/mod/cache/download", false: r.Dir + "/.proxy"}[cached]
			r.must(os.CopyFS(proxy+"/github.com/google/uuid/@v", os.DirFS(filepath.Dir(m.Zip))))
			if !cached {
				r.has(r.lsp("diagnostics", "a.go", ""), "could not import")
				r.has(r.do("bash", object{"command": "GOPROXY=file://$PWD/.proxy go mod download && echo fetched"}), "fetched")
			}
			r.has(r.lsp("definition", "a.go", "uuid.New"), "version4.go:", "func New() UUID")
		})
	}
}

// The first edit starts the server, from where go install and npm put it.
func TestRealServersOffPATH(t *testing.T) {
	r := startReal(t, "go.mod", "module m\n", "a.go", "package m\n\nvar A = 1\nvar Old int = \"\"\n", "tsconfig.json", "{}", "a.ts", "export const a = 1\n")
	gopls, err := exec.LookPath("gopls")
	r.must(err)
	r.must(os.CopyFS(r.User+"/go/bin", os.DirFS(filepath.Dir(gopls))))
	r.must(os.CopyFS(r.Dir+"/node_modules", os.DirFS("node_modules")))
	r.api.Kill()
	r.Env[0] = "PATH=" + strings.Join(filepath.SplitList(os.Getenv("PATH"))[2:], ":") // make puts the servers first.
	r.api = r.Serve()
	result := r.timed("cold edit of Go, until its errors", func() string { return r.edit("a.go", "= 1", "= missing") })
	r.has(result, "a.go:3: undefined: missing")
	r.lacks(result, "a.go:4")
	r.has(r.timed("cold edit of TypeScript, until its errors", func() string { return r.edit("a.ts", "= 1", "= missing") }), "a.ts:1: Cannot find name")
}

func startRust(t *testing.T, files ...string) *rig {
	t.Helper()
	r := startReal(t, files...)
	if err := exec.Command("rust-analyzer", "--version").Run(); err != nil { // rustup has the name even without the program.
		t.Skip(err)
	}
	sysroot, _ := exec.Command("rustc", "--print", "sysroot").Output()
	if _, err := os.Stat(strings.TrimSpace(string(sysroot)) + "/lib/rustlib/src"); err != nil {
		t.Skip("no rust-src: ", err)
	}
	if home, err := exec.Command("rustup", "show", "home").Output(); err == nil { // The test's user has another.
		r.api.Kill()
		r.Env = append(r.Env, "RUSTUP_HOME="+strings.TrimSpace(string(home)))
		r.api = r.Serve()
	}
	return r
}

func crate(name string) string {
	return fmt.Sprintf("[package]\nname = %q\nversion = \"0.1.0\"\nedition = \"2021\"\n", name)
}

func TestRealRustAnalyzer(t *testing.T) {
	r := startRust(t, "Cargo.toml", crate("m"), "Cargo.lock", "version = 4\n\n[[package]]\nname = \"m\"\nversion = \"0.1.0\"\n",
		"src/lib.rs", "pub mod b;\npub trait Shape { fn area(&self) -> i32; }\npub struct Square { pub side: i32 }\n"+
			"impl Shape for Square { fn area(&self) -> i32 { one(self.side) } }\nimpl Square { pub fn edge(&self) -> i32 { self.side } }\npub fn one(a: i32) -> i32 { a }\n",
		"src/b.rs", "use crate::*;\r\npub fn f() -> i32 { let _问候 = \"😀 é\"; println!(\"{}\", one(1)); one(Square { side: 2 }.area()) }\r\n")
	r.refactor(refactoring{
		file: "src/lib.rs", symbol: "one", name: "single", foreign: "src/b.rs", uses: []string{"src/b.rs:2: ", "src/lib.rs:4: "},
		sound: "fn single(a: i32)", broken: "fn single(a: i32, _: i32)", errors: []string{"src/b.rs:2: expected 2 arguments"},
	})
	r.has(r.lsp("definition", "src/b.rs", "println"), "macro_rules! println")
	r.has(r.lsp("implementations", "src/lib.rs", "Shape"), "src/lib.rs:4: ")
	r.has(r.lsp("references", "src/lib.rs", "Square::area"), "src/b.rs:2: ")
	r.has(r.do("lsp", renaming("src/lib.rs", "Square::edge", "side")), "Renamed") // A method may have the name of a field.
}

// It says that a dependency is missing, until a command has put that where no change is looked for.
func TestRealRustWithAMissingCrate(t *testing.T) {
	r := startRust(t, "Cargo.toml", crate("m")+"[dependencies]\na = { path = \".a\" }\n", "src/lib.rs", "pub fn two() { a::one() }\n")
	r.has(r.lsp("diagnostics", "src/lib.rs", ""), "has not loaded all of the project")
	r.has(r.do("bash", object{"command": "cargo new --lib --name a .a && echo 'pub fn one() {}' >.a/src/lib.rs && echo made"}), "made")
	r.is(r.lsp("definition", "src/lib.rs", "a::one"), ".a/src/lib.rs:1: pub fn one() {}")
}
