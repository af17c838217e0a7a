package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestNoToolsIsNotAllTools(t *testing.T) {
	s, dir := openText(t, "[agents.plain]\ntools = []\n")
	must(t, s.Update(func(c *Config) { c.Agents["other"] = Agent{Skills: []string{}} }))
	agents := open(t, dir).Config().Agents
	if plain, other := agents["plain"], agents["other"]; plain.Tools == nil || plain.Skills != nil || other.Tools != nil || other.Skills == nil {
		t.Errorf("got %#v from:\n%s", agents, get(t, dir, "config.toml"))
	}
}

func TestPrimersSurviveSavesHoweverTheyAreWritten(t *testing.T) {
	for _, text := range []string{
		"[primer]\nsections = [{ name = \"a\", text = \"\"\"\nOne.\nTwo.\"\"\" }]\n",
		"[[primer.sections]]\r\nname = \"a\" # Mine.\r\ntext = \"One.\"\r\n\r\n[budget]\r\nsteps = 1\r\n\r\n[[primer.sections]]\r\nname = \"b\"\r\n",
		"primer = { sections = [{ name = \"a\" }] }",
	} {
		s, dir := openText(t, text)
		want := s.Config().Primer
		for _, change := range []func(){
			func() { want.IncludeSubagents = new(true) },
			func() { want.History = []PrimerExample{{User: "你好", Assistant: "\"Hi\"\n"}} },
			func() {
				want.Sections = append(want.Sections, PrimerSection{Name: "z", Order: -1, Enabled: new(false)})
			},
			func() { want = Primer{} },
		} {
			change()
			must(t, s.Update(func(c *Config) { c.Primer = want }))
			if diff := cmp.Diff(want, open(t, dir).Config().Primer); diff != "" {
				t.Errorf("from %q: %s", text, diff)
			}
			if saved := get(t, dir, "config.toml"); strings.Contains(text, "\r") && strings.Count(saved, "\r") != strings.Count(saved, "\n") {
				t.Errorf("the line endings are mixed: %q", saved)
			}
		}
	}
}

func TestASaveInTwoStepsIsNeverReadHalfway(t *testing.T) {
	for name, begin := range map[string]func(path string) error{
		"moved away": func(path string) error { return os.Rename(path, path+"~") },
		"emptied":    func(path string) error { return os.Truncate(path, 0) },
	} {
		synctest.Test(t, func(t *testing.T) {
			s, dir := openText(t, "budget.steps = 1\n")
			must(t, begin(filepath.Join(dir, "config.toml")))
			time.AfterFunc(100*time.Millisecond, func() { put(t, dir, "config.toml", "budget.steps = 22\n") })
			if err := s.Reload(); err != nil || s.Config().Budget.Steps != 22 {
				t.Errorf("%s: got %+v, %v", name, s.Config().Budget, err)
			}
		})
	}
}
