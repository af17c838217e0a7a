package agent

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"keel/internal/config"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/snip"
	"keel/internal/workspace"
)

// The instruction files in an agent's folder.
const (
	PersonaFile = "PERSONA.md"
	UserFile    = "USER.md"
)

const (
	// LongestShown is how much of one file a prompt holds.
	LongestShown = 32 << 10
	// longestRead leaves room to redact a secret that lies across the cut.
	longestRead = 4 * LongestShown
)

// projectFiles are a directory's instructions. The first that is there counts.
var projectFiles = [...]string{"AGENTS.md", "CLAUDE.md"}

// instructionFiles returns the paths of what all agents know of the user, of an
// agent's persona, and of what it alone knows of the user.
func (r *Roster) instructionFiles(agent string) []string {
	return []string{r.userFile(), filepath.Join(r.Home.Agent(agent), PersonaFile), filepath.Join(r.Home.Agent(agent), UserFile)}
}

func (r *Roster) userFile() string { return filepath.Join(string(r.Home), UserFile) }

// readOwn reads a file in the data directory, which only the owner can write.
func readOwn(path string) (string, error) {
	text, err := config.ReadText(path)
	if err == nil && !isText(text) {
		err = &config.Error{Path: path, Err: notText()}
	}
	return text, fault.Conflict.Mark(err)
}

func (i Instructions) save(path string) error {
	if now, err := readOwn(path); i.Before != nil && (err != nil || now != *i.Before) {
		return fault.Conflict.Mark(lang.Errorf("%s has been changed elsewhere, so this was not saved. Copy what you typed, and reload.", filepath.Base(path)))
	}
	return writeOwn(path, i.Text)
}

func writeOwn(path, text string) error {
	if !isText(text) {
		return fault.Invalid.Mark(notText())
	}
	return config.WriteText(path, text)
}

func isText(text string) bool { return utf8.ValidString(text) && !strings.ContainsRune(text, 0) }

func notText() error { return lang.Errorf("this is not UTF-8 text; save it as UTF-8") }

// CheckProjectFile reports why a directory's instructions cannot be loaded, if it has some.
func CheckProjectFile(ws workspace.Workspace) error {
	_, _, err := readProjectFile(ws, ws.Dir)
	return err
}

func readProjectFile(ws workspace.Workspace, dir string) (name, text string, err error) {
	for _, name := range projectFiles {
		path := filepath.Join(dir, name)
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if text, err = readUntrusted(ws, path); err != nil {
			return name, "", lang.Errorf("%s is left out of the prompt: %w", path, err)
		}
		return name, text, nil
	}
	return "", "", nil
}

// ReadInstructions reads a Markdown file in a session's directory as AGENTS.md is
// read: through no link that leads out, and the same whichever system saved it.
func ReadInstructions(ws workspace.Workspace, path string) (string, error) {
	text, err := readUntrusted(ws, path)
	return snip.Newlines(text), err
}

// readUntrusted reads a file that the agent, or a cloned repository, may have
// made. Nobody asks for this read, so a link gets less room than the agent has:
// one to .env would send a key to the provider.
func readUntrusted(ws workspace.Workspace, path string) (string, error) {
	if target := ws.Follow(path); !workspace.Contains(filepath.Dir(path), target) || !strings.EqualFold(filepath.Ext(target), ".md") {
		return "", lang.Errorf("it is a link to something other than a Markdown file in its directory; put a copy in its place")
	}
	file, err := ws.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), longestRead+1))
	text := snip.Head(string(data), longestRead)
	if err == nil && !isText(text) {
		err = notText()
	}
	return text, err
}

// tidy makes text fit for a prompt, and the same whichever system saved it.
func (r *Roster) tidy(text string) string {
	return strings.TrimSpace(r.Vault.Redact(snip.Newlines(text)))
}

func bounded(text, name string) string {
	if len(text) <= LongestShown {
		return text
	}
	return fmt.Sprintf("%s\n[%s is cut here, at %d KB.]", snip.Head(text, LongestShown), name, LongestShown>>10)
}
