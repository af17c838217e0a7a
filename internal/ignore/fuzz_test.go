package ignore

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"keel/internal/fuzztest"
)

func FuzzGitAgrees(f *testing.F) {
	for _, seed := range [][2]string{
		{"*.log\n!keep.log", "a/keep.log"},
		{"/a/**/b?\n# c", "a/x/y/bc"},
		{"a/\n!a/b", "a/b"},
		{"[a-c]{d}\\ ", "b{d} "},
		{"a/**", "a"},
		{"**/b", "a/b/c"},
		{"[[:digit:]]", "7"},
		{`\{a`, "{a"},
		{"[]a]", "a"},
	} {
		f.Add(seed[0], seed[1])
	}
	odd := regexp.MustCompile(`[^/\n]\*\*|//|\\/|\[[^]]*/|(?m)^[^[]*\[:`)
	repository := f.TempDir()
	git := func(input string, args ...string) error {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Env, cmd.Stdin = repository, []string{"HOME=" + repository, "GIT_CONFIG_NOSYSTEM=1"}, strings.NewReader(input)
		return cmd.Run()
	}
	if err := git("", "init", "-q"); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, patterns, name string) {
		fuzztest.OnlyText(t, patterns, name)
		// To git, a ? is one byte.
		if !fs.ValidPath(name) || name[0] == '.' || name[0] == ':' || len(name) != len([]rune(name)) || len(patterns) != len([]rune(patterns)) {
			t.Skip()
		}
		if odd.MatchString(patterns) {
			t.Skip("git reads it otherwise than its manual says, or nobody writes it")
		}
		if err := os.WriteFile(filepath.Join(repository, ".gitignore"), []byte(patterns), 0o600); err != nil {
			t.Fatal(err)
		}
		var rules Rules
		for line := range strings.Lines(patterns) {
			if r, ok := parseRule("/", line); ok {
				rules = append(rules, r)
			}
		}
		ignored := false
		for at := name; at != "."; at = path.Dir(at) {
			info, _ := fs.Stat(fstest.MapFS{name: {}}, at) // It is there.
			ignored = ignored || rules.Match(Prefix(path.Join("/", path.Dir(at))), fs.FileInfoToDirEntry(info))
		}
		if want := git(name+"\x00", "check-ignore", "--no-index", "-z", "--stdin") == nil; ignored != want {
			t.Errorf("git ignores it: %t", want)
		}
	})
}
