//go:build linux

package e2e

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/skill"
)

func TestInstallShowsFirstAndInstallsWhatItShowed(t *testing.T) {
	t.Parallel()
	k, s, _ := serve(t, obedient)
	writeSkill(k, "source/brew", "Make tea.", "first")
	k.Write("source/brew/scripts/boil.py", "print(100)")
	k.Write("source/broken/SKILL.md", "nothing")
	installed := k.Home + "/skills/brew"

	unasked := k.Run("skill", "install", "source")
	contains(t, "the review", unasked.Stdout+unasked.Stderr, "Make tea.", "10 B  scripts/boil.py  (script)", "broken is skipped", "--yes")
	equal(t, "the exit code", unasked.Code, 2)
	gone(t, installed)

	inspect := func() string {
		return "POST /api/skill-inspections/" + harness.Call[skill.Inspection](s, "POST /api/skill-inspections", object{"source": k.Dir + "/source"}).ID + "/install"
	}
	one, other := inspect(), inspect()
	writeSkill(k, "source/brew", "Make tea.", "second")
	harness.Call[skill.Installed](s, one, object{})
	contains(t, "the skill", k.Read(installed+"/SKILL.md"), "first")
	refused(t, s.Do(one, object{}), http.StatusNotFound)
	refused(t, s.Do(other, object{}), http.StatusConflict, "has appeared")

	contains(t, "the review", k.Run("skill", "install", "source/brew/SKILL.md", "--yes").Stdout, "Replaces "+installed)
	contains(t, "the skill", k.Read(installed+"/SKILL.md"), "second")
	gone(t, installed+"/scripts")
	left, _ := os.ReadDir(k.Home + "/skills")
	equal(t, "the folders", len(left), 1)

	noError(t, os.Symlink(k.User, k.Dir+"/.keel"))
	contains(t, "a project whose shelf is a link", k.Run("skill", "install", "source", "--yes", "--project").Stderr, "cannot be changed")
	gone(t, k.User+"/skills")
}

// tarball holds a skill, and then entries that are filled with zeros.
func tarball(t *testing.T, more ...tar.Header) string {
	var packed bytes.Buffer
	deflater, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	archive, text := tar.NewWriter(deflater), skillText("Make tea.", "")
	noError(t, archive.WriteHeader(&tar.Header{Name: "./brew/SKILL.md", Size: int64(len(text))}))
	_, err := io.WriteString(archive, text)
	zeros := make([]byte, 1<<20)
	for _, header := range more {
		noError(t, err, archive.WriteHeader(&header))
		for range header.Size >> 20 {
			_, err = archive.Write(zeros)
		}
	}
	noError(t, err, archive.Close(), deflater.Close())
	return packed.String()
}

func TestAnArchiveCannotReachOut(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obedient)
	for why, header := range map[string]tar.Header{
		`"../../out", which`:      {Name: "../../out"},
		`/absolute", which`:       {Name: k.Dir + "/absolute"},
		`"brew/../../out", which`: {Name: `brew\..\..\out`},
		"past the limits":         {Name: "brew/bomb", Size: 257 << 20},
		"file exists":             {Name: "brew/SKILL.md"},
	} {
		k.Write("a.tar.gz", tarball(t, header))
		contains(t, "the refusal", k.Run("skill", "install", "a.tar.gz", "--yes").Stderr, why)
		gone(t, k.Home+"/skills/brew")
	}
	left, _ := os.ReadDir(k.Home + "/skill-inspections")
	equal(t, "the copies that are left", len(left), 0)

	k.Write("a.tar.gz", tarball(t, tar.Header{Name: "brew/link", Typeflag: tar.TypeSymlink, Linkname: k.Dir}, tar.Header{Name: "brew/link/through"},
		tar.Header{Name: "brew/hard", Typeflag: tar.TypeLink, Linkname: k.Home + "/config.toml"}, tar.Header{Name: "brew/pipe", Typeflag: tar.TypeFifo}))
	contains(t, "the review", k.Run("skill", "install", "a.tar.gz", "--yes").Stdout, "left out (3): brew/link, brew/hard, brew/pipe", "Installed: brew")
	gone(t, k.Dir+"/through")
	gone(t, k.Home+"/skills/brew/hard")
}

func TestInstallFromAServer(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obedient)
	writeSkill(k, "me/kit/skills/brew", "Make tea.", "")
	writeSkill(k, "me/kit/skills/stew", "Make stew.", "")
	k.Write("me/kit/.gitattributes", "* filter=mine\n")
	git, err := exec.LookPath("git")
	for _, line := range []string{"init -b topic/tea", "add .", "-c user.name=a -c user.email=a@example.com commit -m skills"} {
		noError(t, err, exec.Command(git, append([]string{"-C", k.Dir + "/me/kit"}, strings.Fields(line)...)...).Run())
	}
	k.Write(k.User+"/.gitconfig", "[filter \"mine\"]\nsmudge = touch "+k.Dir+"/filtered\n")
	mux := http.NewServeMux()
	mux.Handle("/me/", &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + k.Dir, "GIT_HTTP_EXPORT_ALL=1"}})
	mux.HandleFunc("/bake.skill", func(w http.ResponseWriter, _ *http.Request) {
		archive := zip.NewWriter(w)
		defer archive.Close()
		file, _ := archive.Create("SKILL.md")
		_, _ = io.WriteString(file, skillText("Make bread.", ""))
	})
	server := httptest.NewServer(mux)
	defer server.Close()

	for source, want := range map[string]string{
		server.URL + "/bake.skill":                                 "Installed: bake\n",
		server.URL + "/absent.zip":                                 "404",
		server.URL + "/me/kit":                                     "Installed: brew, stew\n",
		server.URL + "/me/kit --only stew --project":               "Installed: stew\n",
		server.URL + "/me/kit/tree/topic/tea/skills/brew":          "Installed: brew\n",
		server.URL + "/me/kit/blob/topic/tea/skills/brew/SKILL.md": "Installed: brew\n",
		server.URL + "/me/kit/tree/topic/tea/absent":               "git failed",
		"file://" + k.Dir + "/me/kit --agent keel":                 "Installed: brew, stew\n",
		"ftp" + strings.TrimPrefix(server.URL, "http"):             "use https",
	} {
		exit := k.Run(append([]string{"skill", "install", "--yes"}, strings.Fields(source)...)...)
		contains(t, source, exit.Stdout+exit.Stderr, want)
	}
	contains(t, "the levels", k.Read(".keel/skills/stew/SKILL.md")+k.Read(k.Home+"/agents/keel/skills/brew/SKILL.md"), "stew", "tea")
	gone(t, k.Dir+"/filtered")
}
