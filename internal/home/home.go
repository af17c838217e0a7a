// Package home is Keel's data directory. It names every file that Keel owns,
// and lets one process at a time own them.
package home

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"keel/internal/blob"
	"keel/internal/home/locate"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/sealed"
	"keel/internal/workspace"
)

// A Dir is a data directory's absolute path.
type Dir string

// Find returns KEEL_HOME, or else ~/.keel. It need not exist.
func Find() (Dir, error) {
	path, err := locate.Home()
	return Dir(path), err
}

// Create makes the directory if need be, and returns it with its links resolved.
func (d Dir) Create() (Dir, error) {
	err := os.MkdirAll(d.DefaultWorkspace(), 0o700)
	var path string
	if err == nil {
		path, err = filepath.EvalSymlinks(string(d))
	}
	if err != nil {
		return "", lang.Errorf("The data directory cannot be used: %w", err)
	}
	return Dir(path), nil
}

func (d Dir) path(names ...string) string { return filepath.Join(string(d), filepath.Join(names...)) }

const nodes = "nodes"

// Node returns where a node of a cluster keeps its lock, socket, log and browser, which on one machine is the directory itself.
func (d Dir) Node(name string) Dir {
	if name == "" {
		return d
	}
	return Dir(d.path(nodes, name))
}

// Database returns the path of the database.
func (d Dir) Database() string { return d.path(DatabaseFile) }

// Blobs returns the directory of the content-addressed files.
func (d Dir) Blobs() string { return d.path(journal.BlobsDir) }

// Log returns the path of the log.
func (d Dir) Log() string { return d.path("logs", "keel.log") }

// History returns the path of what was typed in the terminal chat.
func (d Dir) History() string { return d.path("chat_history") }

// DefaultWorkspace returns the directory of sessions that name none.
func (d Dir) DefaultWorkspace() string { return d.path("workspace") }

// Files returns the directory of the files that a family of sessions refers to.
func (d Dir) Files(family string) string { return d.path(journal.FilesDir, family) }

// Worktree returns the directory of one.
func (d Dir) Worktree(id string) string { return d.path("worktrees", id) }

// Browser returns the directory of the agent's browser, which holds its profile.
func (d Dir) Browser() string { return d.path("browser") }

// Agent returns the directory of an agent's own files.
func (d Dir) Agent(id string) string { return d.path("agents", id) }

// Skills returns the directory of the skills that every agent has.
func (d Dir) Skills() string { return d.path("skills") }

// AgentSkills returns the directory of one agent's own skills.
func (d Dir) AgentSkills(agent string) string { return filepath.Join(d.Agent(agent), "skills") }

// SkillDrafts returns the directory of the skills that wait to be accepted.
func (d Dir) SkillDrafts() string { return d.path("skill-drafts") }

// SkillStages returns the directory of what has been fetched and not yet installed.
func (d Dir) SkillStages() string { return d.path("skill-inspections") }

// AppData returns the directory of an app's databases.
func (d Dir) AppData(app string) string { return d.path(AppDataDir, app) }

// AppTrials returns the directory in which packages are fetched and tried.
func (d Dir) AppTrials() string { return d.path("app-trials") }

// Backups returns the directory of those that are made before a migration.
func (d Dir) Backups() string { return d.path("backups") }

// MovingIn returns the directory in which another program's databases are read.
func (d Dir) MovingIn() string { return d.path(movingDir) }

// TokenFile returns the path of the token that Keel made, if it has made one.
func (d Dir) TokenFile() string { return d.path(TokenFile) }

// Scratch returns the scratch directory of the sessions that work in some place. They share its caches, as its worktrees do, and no others.
func (d Dir) Scratch(origin string) string { return d.path("scratch", blob.Hash([]byte(origin))[:16]) }

// Workspace returns the part of the file system that a session may use.
func (d Dir) Workspace(created journal.Created) workspace.Workspace {
	ws := workspace.Workspace{Dir: created.Dir, Files: d.Files(created.Family), Scratch: d.Scratch(created.Origin()), Data: string(d), NoSkills: created.Guest}
	ws.Origin, ws.Repository = created.Worktree.Origin, created.Worktree.Repository
	if !created.Guest {
		ws.AgentSkills = d.AgentSkills(created.Agent)
	}
	return ws
}

// Token returns the API's token: KEEL_TOKEN, or else one that is made once.
func (d Dir) Token() (string, error) {
	if token := os.Getenv("KEEL_TOKEN"); token != "" {
		return token, nil
	}
	if _, err := d.Create(); err != nil {
		return "", err
	}
	path := d.TokenFile()
	saved, err := sealed.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = createOnce(path, rand.Text()+"\n"); err == nil {
			saved, err = sealed.ReadFile(path)
		}
	}
	token := strings.TrimSpace(string(saved))
	if err == nil && token == "" {
		err = lang.Errorf("%s is empty; delete it to get a new token.", path)
	}
	return token, err
}

// createOnce writes a whole file, unless another process has got there first.
func createOnce(path, content string) error {
	draft := path + "." + rand.Text()
	if err := sealed.WriteFile(draft, []byte(content)); err != nil {
		return err
	}
	defer os.Remove(draft)
	if err := os.Link(draft, path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}
