package movein

import (
	"io"
	"os"
	"path/filepath"
	"slices"

	"keel/internal/automation"
	"keel/internal/config"
	"keel/internal/lang"
	"keel/internal/memory"
)

// A household is all that a data directory holds, in no program's format. Its items refer
// to agents and providers by their ids in the other program, and "" is the main agent.
type household struct {
	from Program

	services []service
	model    choice
	personas []persona
	accounts []account
	folders  []skillFolder
	notes    []note
	jobs     []job
	// aside are the items that the reader has given up on.
	aside []MovedItem

	// scratch is where copies of databases go while they are read.
	scratch string
	opened  []io.Closer
}

// A credential is a key, the variable that holds it, or why it cannot be had.
type credential struct {
	value, variable string
	problem         error
}

// A service is a provider of models.
type service struct {
	id, name string
	// preset is Keel's name for it, which counts if it has no address.
	preset, api, address string
	keys                 []credential
	headers              map[string]string
}

// A choice is a model. One with no service is a name that the other program's config does not explain.
type choice struct{ service, model string }

// A persona is an agent.
type persona struct {
	id, name string
	profile  config.Agent
	model    choice
	text     string
	// user is what it is told of its user, and userFile where that is from.
	user, userFile string
}

// An account is a bot on a chat platform.
type account struct {
	id, platform, agent string
	address             string
	// keys are by their names in Keel's config.
	keys           map[string]credential
	people, groups []string
}

// A skillFolder is a skill, at a path that leads through no link.
type skillFolder struct{ agent, name, path string }

// A note is a memory.
type note struct {
	memory.Content
	agent, file string
	// doubtful says that it may be of somebody other than the owner.
	doubtful bool
}

// A job is a schedule.
type job struct {
	automation.Recipe
	id, agent string
	// command is run in place of a prompt, and chat is where the results went.
	command, chat string
	off           bool
	problem       error
}

func (h *household) read() error {
	if !filepath.IsAbs(h.from.Dir) {
		return lang.Errorf("Give its whole path, from / or ~.")
	}
	top, err := h.open(h.from.Dir, "")
	if err != nil {
		return err
	}
	return h.from.read(top)
}

func (h *household) close() {
	for _, opened := range h.opened {
		opened.Close()
	}
	_ = os.RemoveAll(h.scratch) // Or else the next move will.
}

func (h *household) setAside(kind Kind, name string, why error) {
	item := MovedItem{Kind: kind, Name: name, Outcome: SetAside, Count: 1, Note: why.Error()}
	if !slices.Contains(h.aside, item) { // Several agents may share a file.
		h.aside = append(h.aside, item)
	}
}

// addService adds a service, or its keys to the one with its id.
func (h *household) addService(s service) {
	i := slices.IndexFunc(h.services, func(other service) bool { return other.id == s.id })
	keys := s.keys
	if s.keys = nil; i < 0 {
		i, h.services = len(h.services), append(h.services, s)
	}
	for _, key := range keys {
		if key != (credential{}) && !slices.Contains(h.services[i].keys, key) {
			h.services[i].keys = append(h.services[i].keys, key)
		}
	}
}

func signedIn() error {
	return lang.Errorf("It is a sign-in, which cannot be handed over. Add this provider with an API key.")
}
