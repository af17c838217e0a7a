package eval

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"

	"keel/internal/app"
	"keel/internal/client"
	"keel/internal/config"
	"keel/internal/export"
	"keel/internal/home"
	"keel/internal/journal"
	"keel/internal/memory"
	"keel/internal/permission"
	"keel/internal/workspace"
)

// A scratch is a whole Keel that exists for one task.
type scratch struct {
	home      home.Dir
	workspace workspace.Workspace
	app       *app.App
	client    *client.Client
	// given holds the agent's files as they were at the start.
	given map[string][]byte
}

// open starts a new Keel in an empty folder, with a task's files and memories.
func (e *Eval) open(ctx context.Context, dir string, task Task, observe func(string, journal.Event)) (s *scratch, err error) {
	s = &scratch{home: home.Dir(filepath.Join(dir, "home")), given: map[string][]byte{}}
	s.workspace = s.home.Workspace(journal.Created{Dir: filepath.Join(dir, "work"), Agent: permission.DefaultAgent})
	s.workspace.Closed = []workspace.Place{{Path: e.data, Access: workspace.Read}}
	if err := cmp.Or(s.lay(ctx, task), e.configure(s.home)); err != nil {
		return nil, err
	}
	s.app, err = app.Open(ctx, app.Options{
		Home: s.home, Command: "keel eval", Terminal: io.Discard, Brief: true,
		Lender: e.Settings, Observers: []func(string, journal.Event){observe},
	})
	if err != nil {
		return nil, err
	}
	s.client = client.New(s)
	for _, text := range task.brief.Memories {
		if _, err := s.client.Remember(ctx, memory.Content{Text: text}); err != nil {
			return nil, errors.Join(err, s.close())
		}
	}
	return s, nil
}

// configure leaves out all that the user has added to Keel. A fallback or a helper would be another model's work,
// and channels, MCP servers and a database would reach their data.
func (e *Eval) configure(dir home.Dir) error {
	settings, err := config.Open(string(dir))
	if err != nil {
		return err
	}
	own := e.Settings.Config()
	return settings.Update(func(c *config.Config) {
		c.Language = own.Language
		// Keel's own limits on steps and time are put out of the way, since they count by the turn and not by the task.
		c.Budget = config.Budget{Steps: e.Steps + 1, Minutes: int(e.Time.Minutes()) + 1, Failures: own.Budget.Failures, Repeats: own.Budget.Repeats}
		// The user's data may lie where any command can read, as under /opt.
		c.Permissions.Deny = []permission.Target{permission.Net.Of("*"), permission.Read.Of(e.data)}
	})
}

// lay writes the task's files. A document is Markdown in the archive.
func (s *scratch) lay(ctx context.Context, task Task) error {
	if err := os.MkdirAll(s.workspace.Dir, 0o700); err != nil {
		return err
	}
	for _, file := range task.files {
		if isDocument(file.Name) {
			made, err := export.Job{Path: file.Name, Markdown: string(file.Data)}.Run(ctx)
			if err != nil {
				return err
			}
			file.Data = made.Data
		}
		path := filepath.Join(s.workspace.Dir, file.Name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, file.Data, 0o600)); err != nil {
			return err
		}
		s.given[file.Name] = file.Data
	}
	return nil
}

func isDocument(name string) bool {
	return slices.Contains([]string{".docx", ".xlsx", ".pptx"}, filepath.Ext(name))
}

func (s *scratch) close() error {
	s.client.Close()
	return s.app.Close()
}

// Dial implements [client.Owner].
func (s *scratch) Dial(context.Context) (net.Conn, error) { return s.home.Dial() }

// Visit implements [client.Owner].
func (s *scratch) Visit() (net.Conn, error) { return s.home.Dial() }

// Overdue implements [client.Owner]. The owner is this process, so it cannot be suspended alone.
func (s *scratch) Overdue() {}
