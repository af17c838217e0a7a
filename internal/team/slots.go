package team

import (
	"strings"
	"unicode/utf8"

	"keel/internal/fault"
	"keel/internal/lang"
)

// A WorkerRole is one section of SLOTS.md.
type WorkerRole struct {
	Name         string `json:"name"`
	Model        string `json:"model,omitempty" doc:"provider/model; absent is the leader's."`
	Instructions string `json:"instructions"`
}

func checkRoleName(name string) error {
	if name == "" || utf8.RuneCountInString(name) > maxName {
		return fault.Invalid.Mark(lang.Errorf("A role needs a name, of at most %d characters.", maxName))
	}
	return nil
}

// parseSlots reads SLOTS.md. What comes before the first role is for people.
func parseSlots(text string, checkModel func(string) error) ([]WorkerRole, error) {
	r := slotsReader{checkModel: checkModel}
	for i, line := range strings.Split(text, "\n") {
		if err := r.read(i+1, line); err != nil {
			return nil, atLine(i+1, err)
		}
	}
	switch {
	case r.fence != "":
		return nil, atLine(r.fenceLine, lang.Errorf("This block of code is never closed; end it with %s.", r.fence))
	case len(r.roles) == 0 && r.firstProse > 0:
		return nil, atLine(r.firstProse, lang.Errorf("The file defines no role; begin each with a heading such as \"## builder\"."))
	}
	for i := range r.roles {
		r.roles[i].Instructions = strings.TrimSpace(r.roles[i].Instructions)
	}
	return r.roles, nil
}

func atLine(n int, err error) error {
	return fault.Invalid.Mark(lang.Errorf("SLOTS.md, line %d: %w", n, err))
}

type slotsReader struct {
	checkModel func(string) error
	roles      []WorkerRole
	// hasModel says that the latest role has had its model line.
	hasModel bool
	// fence is what opened the block of code that is being read, if one is.
	fence                 string
	fenceLine, firstProse int
}

func (r *slotsReader) read(n int, line string) error {
	bare := strings.TrimSpace(line)
	model, isModel := modelOf(bare)
	switch {
	case r.fence != "":
		if strings.HasPrefix(bare, r.fence) && strings.Trim(bare, r.fence[:1]) == "" {
			r.fence = ""
		}
	case strings.HasPrefix(bare, "```") && !strings.Contains(strings.TrimLeft(bare, "`"), "`"), strings.HasPrefix(bare, "~~~"):
		r.fence, r.fenceLine = strings.TrimSuffix(bare, strings.TrimLeft(bare, bare[:1])), n
	case strings.HasPrefix(bare, "##") && !strings.HasPrefix(bare, "###"):
		return r.begin(plain(strings.TrimSuffix(bare[2:], " ##")))
	case isModel:
		return r.setModel(model)
	}
	if len(r.roles) > 0 {
		r.roles[len(r.roles)-1].Instructions += strings.TrimRight(line, " \t") + "\n"
	} else if r.firstProse == 0 && bare != "" && !strings.HasPrefix(bare, "# ") {
		r.firstProse = n
	}
	return nil
}

// modelOf reads "model: NAME", also as an item of a list, in bold, or with the name as code.
func modelOf(line string) (name string, is bool) {
	key, value, found := strings.Cut(strings.Replace(line, "：", ":", 1), ":")
	if key = strings.Trim(key, "-*_ \t\u00a0"); !found || !strings.EqualFold(key, "model") && key != "模型" {
		return "", false
	}
	return strings.Trim(plain(value), "*`\"'“”‘’ "), true
}

func (r *slotsReader) begin(name string) error {
	for _, earlier := range r.roles {
		if sameName(earlier.Name, name) {
			return lang.Errorf("The role %q is defined twice; rename one, or join them.", name)
		}
	}
	r.roles, r.hasModel = append(r.roles, WorkerRole{Name: name}), false
	return checkRoleName(name)
}

func (r *slotsReader) setModel(name string) error {
	provider, id, _ := strings.Cut(name, "/")
	switch {
	case len(r.roles) == 0:
		return lang.Errorf("This model belongs to no role; put a heading such as \"## builder\" above it.")
	case r.hasModel:
		return lang.Errorf("This role has a model already; keep one of the two lines.")
	case strings.EqualFold(name, "default"):
		name = ""
	case provider == "" || id == "":
		return lang.Errorf("A model is written as provider/model, or as default, and not as %.80q.", name)
	}
	r.roles[len(r.roles)-1].Model, r.hasModel = name, true
	return r.checkModel(name)
}
