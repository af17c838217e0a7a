// Package skill gives agents instructions for particular tasks, in the Agent
// Skills format. A request carries only a bounded index of them, and a transcript
// only their names. A skill is text: none gains a permission by being there, and
// only the user can make one apply beyond the directory that it lies in.
package skill

import (
	"cmp"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"keel/internal/lang"
	"keel/internal/snip"
)

const (
	fileName = "SKILL.md"
	// maxText bounds a SKILL.md, and maxHead its front matter.
	maxText = 512 << 10
	maxHead = 32 << 10
	// The format's own limits, in characters.
	maxName        = 64
	maxDescription = 1024
)

// A Level says whom a skill is for.
type Level string

// The levels, nearest first. A draft is for nobody yet.
const (
	Project Level = "project"
	Agent   Level = "agent"
	Global  Level = "global"
	Draft   Level = "draft"
)

// A Skill is what is known of one without its instructions.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Level       Level  `json:"level" enum:"project,agent,global,draft"`
	Folder      string `json:"folder"`
	Manual      bool   `json:"manual,omitempty" doc:"Only the user can invoke it."`
	Problem     string `json:"problem,omitempty" doc:"Why it cannot load."`
	Unused      string `json:"unused,omitempty" doc:"Why the agent does not have it, though it loads."`
}

func (s Skill) usable() bool { return s.Problem == "" && s.Unused == "" }

// A Document is a skill with its instructions.
type Document struct {
	Skill
	Body   string `json:"body"`
	Digest string `json:"digest,omitempty" doc:"Names this version of a draft."`
}

var frontMatter = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)\A\s*---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|\z)`)
})

// parse reads a SKILL.md. The name of its folder stands in for a missing one.
func parse(r io.Reader, folder string) (Document, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, encoding.BOMOverride(transform.Nop)), maxText+1))
	switch {
	case err != nil:
		return Document{}, err
	case len(data) > maxText:
		return Document{}, lang.Errorf("SKILL.md is larger than %d KB; move the details to other files in its folder.", maxText>>10)
	case !utf8.Valid(data) || strings.ContainsRune(string(data), 0):
		return Document{}, lang.Errorf("SKILL.md is not UTF-8 text; save it as that.")
	}
	text := snip.Newlines(string(data))
	match := frontMatter().FindStringSubmatch(text[:min(len(text), maxHead)])
	if match == nil {
		return Document{}, lang.Errorf("SKILL.md does not start with its name and description between two lines of ---.")
	}
	head := readHead(match[1])
	manual, isPlain := truthOf(head.Manual)
	d := Document{Body: strings.TrimSpace(text[len(match[0]):]), Skill: Skill{
		Name:        cmp.Or(cleanName(head.Name), cleanName(folder)),
		Description: snip.Characters(snip.Legible(string(head.Description)), maxDescription),
		Manual:      manual,
	}}
	switch {
	case d.Name == "":
		return Document{}, lang.Errorf("SKILL.md has no name; add a line such as \"name: my-skill\".")
	case d.Description == "":
		return Document{}, lang.Errorf("SKILL.md has no description; add a line such as \"description: What it does, and when to use it.\"")
	case !isPlain:
		return Document{}, lang.Errorf("In SKILL.md, disable-model-invocation takes true or false, and not %.40q.", head.Manual)
	}
	return d, nil
}

type head struct {
	Name        string `yaml:"name"`
	Description prose  `yaml:"description"`
	Manual      string `yaml:"disable-model-invocation,omitempty"`
}

// prose keeps all of "Fixes issue #12", of which YAML makes a comment. "# A remark" stays one.
type prose string

func (p *prose) UnmarshalYAML(node *yaml.Node) error {
	err := node.Decode((*string)(p))
	if node.Style == 0 && len(node.LineComment) > 1 && node.LineComment[1] != ' ' {
		*p += prose(" " + node.LineComment)
	}
	return err
}

// truthOf takes YAML's older words too. A word that it does not know must not let the model use a skill.
func truthOf(word string) (truth, known bool) {
	word = strings.ToLower(strings.TrimSpace(word))
	truth = slices.Contains([]string{"true", "yes", "on", "1"}, word)
	return truth, truth || slices.Contains([]string{"", "false", "no", "off", "0"}, word)
}

// field matches a top-level key, and the lines that go on with its value.
var field = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^["']?([\w-]+)["']?[ \t\p{Zs}]*[:：]\p{Zs}?(.*(?:\n(?:[ \t].*|$))*)`)
})

// readHead reads front matter. Much of it is written by hand and is not YAML, as
// when a description holds a colon. Then each field is read by itself, and one
// that is still not YAML means what it says. A colon or a space may be a Chinese keyboard's, or a web page's.
func readHead(text string) (h head) {
	values := map[string]string{}
	for _, match := range field().FindAllStringSubmatch(text, -1) {
		var one struct{ Value prose }
		if yaml.Unmarshal([]byte("value: "+match[2]), &one) != nil {
			one.Value = prose(strings.Trim(match[2], " \t\n\"'|>"))
		}
		values[strings.ReplaceAll(strings.ToLower(match[1]), "_", "-")] = string(one.Value)
	}
	if yaml.Unmarshal([]byte(text), &h) == nil && h.Description != "" {
		h.Manual = cmp.Or(h.Manual, values["disable-model-invocation"]) // To YAML a misspelt key is just another.
		return h
	}
	return head{values["name"], prose(values["description"]), values["disable-model-invocation"]}
}

// cleanName makes a name that can follow a slash, and name a folder. A clean one stays as it is.
func cleanName(name string) string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFKC.String(name)), func(r rune) bool {
		return r != '_' && !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	})
	return strings.TrimSuffix(snip.Characters(strings.Join(words, "-"), maxName), "-")
}
