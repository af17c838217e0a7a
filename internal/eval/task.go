package eval

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"keel/internal/config"
	"keel/internal/fault"
	"keel/internal/lang"
)

//go:embed tasks
var archives embed.FS

// wanted is the folder, in a task's archive, of the files as they must be in the end.
const wanted = "want/"

// A Task is one archive in tasks/AREA. It opens with a [brief] in TOML, and goes on with the agent's files.
type Task struct {
	// Name is "AREA/NAME".
	Name  string `json:"name"`
	About string `json:"about"`
	// Says are the user's messages, in order.
	Says []string `json:"says"`

	brief brief
	files []txtar.File
}

type brief struct {
	About struct {
		En string `toml:"en"`
		Zh string `toml:"zh"`
	} `toml:"about"`
	Say []string `toml:"say"`
	// Apart gives each message a conversation of its own.
	Apart bool `toml:"apart"`
	// Shell says that the agent or a check has to run a command.
	Shell bool `toml:"shell"`
	// Memories are what Keel knows at the start.
	Memories []string `toml:"memories"`
	// Changes names files that the agent may change, besides those that are checked. The rest must stay as they are.
	Changes []string `toml:"changes"`
	Checks  []check  `toml:"check"`
}

// Tasks returns those with these names, or in these areas. With none named it returns all.
func Tasks(names ...string) (tasks []Task, err error) {
	paths, _ := fs.Glob(archives, "tasks/*/*.txtar") // The pattern is well formed.
	unknown := slices.Clone(names)
	for _, file := range paths {
		name := strings.TrimSuffix(strings.TrimPrefix(file, "tasks/"), ".txtar")
		chooses := func(word string) bool { return word == name || path.Clean(word) == path.Dir(name) }
		if len(names) > 0 && !slices.ContainsFunc(names, chooses) {
			continue
		}
		data, _ := archives.ReadFile(file) // It is embedded.
		task, err := parse(name, txtar.Parse(data))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		tasks, unknown = append(tasks, task), slices.DeleteFunc(unknown, chooses)
	}
	if len(unknown) > 0 {
		return nil, fault.Invalid.Mark(lang.Errorf("There is no task or area %q; `keel eval --list` shows them.", unknown[0]))
	}
	return tasks, nil
}

func parse(name string, archive *txtar.Archive) (Task, error) {
	t := Task{Name: name}
	if err := config.Decode(string(archive.Comment), &t.brief); err != nil {
		return t, err
	}
	if t.About, t.Says = t.brief.About.En, t.brief.Say; lang.Chinese() {
		t.About = t.brief.About.Zh
	}
	for _, file := range archive.Files {
		if name, is := strings.CutPrefix(file.Name, wanted); is {
			t.brief.Checks = append(t.brief.Checks, check{File: name, Is: string(file.Data)})
		} else {
			t.files = append(t.files, file)
		}
	}
	return t, nil
}

// mayChange reports whether the agent may change one of the files that it is given.
func (t Task) mayChange(name string) bool {
	return slices.Contains(t.brief.Changes, name) || slices.ContainsFunc(t.brief.Checks, func(c check) bool { return c.File == name })
}
