package movein

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"keel/internal/automation"
	"keel/internal/automation/timetable"
	"keel/internal/lang"
)

// frontMatter parts a Markdown file into its YAML head, if it has one, and its body.
func frontMatter(text string) (head node, body string) {
	rest, opens := strings.CutPrefix(text, "---\n")
	yamlText, body, closes := strings.Cut(rest+"\n", "\n---\n")
	var fields object
	if !opens || !closes || yaml.Unmarshal([]byte(yamlText), &fields) != nil {
		return node{}, text
	}
	return node{fields}, strings.TrimSpace(body)
}

// written returns the body of a Markdown file, unless that is still as the program made it.
func (f folder) written(name string) string {
	_, body := frontMatter(f.text(name))
	if isStock(body) {
		f.failed(name, lang.Errorf("It is as %s made it, with nothing of yours.", f.from.Title))
		return ""
	}
	return body
}

// personaIn joins instruction files, each from the first of some folders to have it.
func personaIn(folders []folder, names ...string) string {
	var parts []string
	for _, name := range names {
		if i := slices.IndexFunc(folders, func(f folder) bool { return f.has(name) }); i >= 0 {
			parts = append(parts, folders[i].written(name))
		}
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}

// addPersona adds an agent, with what the folder has beside its instructions: USER.md, memories and skills.
func (f folder) addPersona(p persona) {
	p.user, p.userFile = f.written("USER.md"), f.show("USER.md")
	f.personas = append(f.personas, p)
	f.addNotes(p.id, "MEMORY.md")
	f.sub("skills").addSkills(p.id)
}

// addDiary adds the files of memories in the folder, and in the folders of its months.
func (f folder) addDiary(agent string) {
	for _, name := range slices.Concat(f.glob("*.md"), f.glob("[0-9]*/*.md")) {
		f.addNotes(agent, name)
	}
}

// addSkills adds the skills below the folder, which may be in groups.
func (f folder) addSkills(agent string) {
	if f.root == nil {
		return
	}
	_ = fs.WalkDir(f.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case f.failed(name, err) || name == ".":
			return nil
		case entry.Type() == fs.ModeSymlink:
			f.setAside(Skill, f.show(name), isLink())
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || f.addSkill(agent, name)):
			return fs.SkipDir
		}
		return nil
	})
}

// addSkill reports whether a folder is a skill's.
func (f folder) addSkill(agent, name string) bool {
	for _, file := range []string{path.Join(name, "SKILL.md"), path.Join(name, "skill.md")} {
		info, err := f.root.Lstat(file)
		switch {
		case err != nil:
			continue
		case info.Mode().Type() == fs.ModeSymlink:
			f.setAside(Skill, f.show(file), isLink())
		case isStock(f.text(file)):
			f.setAside(Skill, path.Base(name), lang.Errorf("It came with %s. If you want it, give its folder to `keel skill install`.", f.from.Title))
		default:
			f.folders = append(f.folders, skillFolder{agent, name, f.path(name)})
		}
		return true
	}
	return false
}

// addHeartbeat adds a list that the agent went through at an interval, if that has more than headings.
func (h *household) addHeartbeat(agent, tasks, every string, off bool) {
	for line := range strings.Lines(tasks) {
		if line = strings.Trim(line, " \t\n-*[]"); line != "" && !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "<!--") {
			recipe := automation.Recipe{Name: strings.TrimSpace("Heartbeat " + agent), When: timetable.When{Every: every}, Prompt: tasks, Quiet: true}
			h.jobs = append(h.jobs, job{Recipe: recipe, id: "heartbeat/" + agent, agent: agent, off: off})
			return
		}
	}
}
