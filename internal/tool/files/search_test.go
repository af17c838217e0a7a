//go:build unix

package files

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	"keel/internal/workspace/workspacetest"
)

func TestGrep(t *testing.T) {
	env := envWith(t, map[string]string{
		"b.txt": "one\nsecret two\n", "a/crlf": "\ufeffone\r\ntwo\r\n", "a/wide": utf16LE("x\r\ntwo"), "binary": "two\x00", ".git/config": "two", "~": "three",
		"gbk.csv": "\xbf\xa7\xb7\xc8,87.25\n",
		"huge":    strings.Repeat("filler\n", 50_000) + strings.Repeat("-", 300_000) + "needle" + strings.Repeat("-", 1000),
	})
	must(t, os.Symlink("..", env.Workspace.Dir+"/out"))
	must(t, os.Symlink("../notes.txt", env.Workspace.Dir+"/link"))
	must(t, syscall.Mkfifo(env.Workspace.Dir+"/pipe", 0o600))
	for args, want := range map[grepArgs]string{
		{Pattern: "two$"}:                   "b.txt:2:secret two\na/crlf:2:two\na/wide:2:two",
		{Pattern: "^one", Path: "a"}:        "a/crlf:1:one",
		{Pattern: "(?i)ONE", Path: "b.txt"}: "b.txt:1:one",
		{Pattern: "secret|three"}:           "b.txt:2:secret two\n./~:1:three",
		{Pattern: "87.25"}:                  "gbk.csv:1:?,87.25\n" + garbled,
		{Pattern: "ne+dle"}:                 "huge:50001:[column 300001] …" + strings.Repeat("-", 100) + "needle" + strings.Repeat("-", 294) + "…",
	} {
		if got := said(grep(t.Context(), env, args)); got != want {
			t.Errorf("%+v: got %q, want %q", args, got, want)
		}
	}
	for args, want := range map[grepArgs]string{
		{Pattern: "咖啡"}: "such as GBK", {Pattern: "four"}: "No matches", {Pattern: "f("}: "backslash", {Path: "binary"}: "binary file",
		{Path: "out"}: "outside", {Path: "pipe"}: "not a regular file", {Path: "absent"}: "no such file",
	} {
		expect(t, said(grep(t.Context(), env, args)), want)
	}
}

func TestGlob(t *testing.T) {
	env := envWith(t, map[string]string{"a.go": "", "b.md": "", "sub/c.go": "", "sub/deep/d.go": "", ".gitignore": "vendor\n", "vendor/e.go": ""})
	must(t, os.Symlink("..", env.Workspace.Dir+"/out"))
	for args, want := range map[globArgs]string{
		{Pattern: "*"}:                           ".gitignore a.go b.md out sub/",
		{Pattern: "*/"}:                          "sub/",
		{Pattern: "**/*.{go,txt}"}:               "a.go sub/c.go sub/deep/d.go",
		{Pattern: "./*/*.go"}:                    "sub/c.go",
		{Pattern: "deep/*.go", Path: "sub"}:      "sub/deep/d.go",
		{Pattern: "~/project/*.md", Path: "sub"}: "b.md",
		{Pattern: "vendor/*.go"}:                 "vendor/e.go",
	} {
		if got := strings.ReplaceAll(said(glob(t.Context(), env, args)), "\n", " "); got != want {
			t.Errorf("%+v: got %q, want %q", args, got, want)
		}
	}
	for pattern, want := range map[string]string{"d.go": "start the pattern with **/", "[": "not a valid pattern", "../*": "outside", "out/*": "outside"} {
		expect(t, said(glob(t.Context(), env, globArgs{Pattern: pattern})), want)
	}
}

func TestIgnoresWhatGitDoes(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	files := map[string]string{
		".gitignore":     "\ufeff*.log\r\n# a\n!keep.log\n/top\nbuild/\nsub/anchored\n**/gen/*.go\ncache/**\n!cache/kept\n{a,b}\n\\#hash\nspace\\ \ntrailing  \n[!a-m].c\n",
		"sub/.gitignore": "!*.log\n/local\nagain.log\n",
	}
	for _, name := range []string{
		"a.log", "keep.log", "top", "build/x", "anchored", "gen/x.go", "gen/y/x.go", "cache/x", "cache/kept", "{a,b}", "a",
		"#hash", "space ", "trailing", "a.c", "z.c", "local", "again.log", "excluded", "more/build", "more/local",
	} {
		files[name], files["sub/"+name] = "", ""
	}
	env := envWith(t, files)
	top := env.Workspace.Dir
	must(t, exec.Command("git", "init", "-q", top).Run())
	workspacetest.Write(t, top, map[string]string{".git/info/exclude": "excluded\n"})

	for _, env.Workspace.Dir = range []string{top, top + "/sub"} {
		listed, err := exec.Command("git", "-C", env.Workspace.Dir, "ls-files", "--others", "--exclude-standard").Output()
		must(t, err)
		got := slices.DeleteFunc(strings.Split(said(glob(t.Context(), env, globArgs{Pattern: "**"})), "\n"), func(row string) bool { return strings.HasSuffix(row, "/") })
		if slices.Sort(got); strings.Join(got, "\n")+"\n" != string(listed) {
			t.Errorf("in %s: got %q, but git lists %q", env.Workspace.Dir, got, listed)
		}
	}
}

func TestADotfilesRepositoryHidesNothing(t *testing.T) {
	env := envWith(t, map[string]string{"file": "", "../.git/HEAD": "", "../.gitignore": "*"})
	expect(t, said(glob(t.Context(), env, globArgs{Pattern: "*"})), "file")
}

func TestSearchesAreCutAtTheSamePlace(t *testing.T) {
	files := map[string]string{}
	for i := range 600 {
		files[fmt.Sprintf("%d/%060d", i/100, i)] = "match\n"
	}
	env := envWith(t, files)
	for name, text := range map[string]string{
		"grep": said(grep(t.Context(), env, grepArgs{Pattern: "match"})),
		"glob": said(glob(t.Context(), env, globArgs{Pattern: "*/*"})),
	} {
		rows := strings.Split(text, "\n")
		expect(t, rows[len(rows)-1], fmt.Sprintf("Only the first %d", len(rows)-1))
		for i, row := range rows[:len(rows)-1] {
			if len(text) > 30_000 || !strings.HasPrefix(row, fmt.Sprintf("%d/%060d", i/100, i)) {
				t.Fatalf("%s: row %d is %q, of %d bytes", name, i, row, len(text))
			}
		}
	}

	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := grep(stopped, env, grepArgs{Pattern: "match"}); !errors.Is(err, context.Canceled) {
		t.Errorf("a stopped search gave %v", err)
	}
}

func TestSearchesSayWhatTheyCouldNotRead(t *testing.T) {
	env := envWith(t, map[string]string{"a/.gitignore/x": "", "a/file": "match", "locked": "match"})
	expect(t, said(glob(t.Context(), env, globArgs{Pattern: "**"})), "a/file", "1 could not be read: a")
	if os.Geteuid() != 0 {
		must(t, os.Chmod(env.Workspace.Dir+"/locked", 0))
		expect(t, said(grep(t.Context(), env, grepArgs{Pattern: "match"})), "a/file:1", "locked (permission denied)")
	}
}

func FuzzTheShortcutMissesNothing(f *testing.F) {
	for _, expression := range []string{
		"ab", "a|bc|", "(?i)task", "(?i)É", "x(?i:Y)z", "(ab){0,2}c", "(a|b)+c", `\x{fffd}`, "^$", `b\s+c`, "你好",
		`[a-c]{2}`, `(?i)[a-t]{4}`, `\w\s\w|\pL{3}`, `^.$`, `\p{Han}{2}`, `(?i)b?[b-c]$`,
	} {
		f.Add(expression, "ab\nbc\r\n\nTA\u017f\u212a\né\nxyz\nc\n\xff\nb c\n你好")
	}
	f.Fuzz(func(t *testing.T, expression, text string) {
		p, err := compile(expression)
		if err != nil {
			return
		}
		matches := func(p *pattern) (numbers []int) {
			newScanner(p).search([]byte(text), 1, func(number int, _ []byte) bool {
				numbers = append(numbers, number)
				return true
			})
			return numbers
		}
		if got, want := matches(p), matches(&pattern{regexp: p.regexp}); !slices.Equal(got, want) {
			t.Errorf("got lines %v, want %v", got, want)
		}
	})
}

func TestAPatternWithNoLiteralSkipsToALongEnoughRun(t *testing.T) {
	p, err := compile(`[a-z]{4}\d`)
	must(t, err)
	const before = "abc1 ABCD2 ab\ncd3 "
	if got := p.run.index([]byte(before + "abcd4")); got != len(before) {
		t.Errorf("the first candidate is at %d, want %d", got, len(before))
	}
}
