// Package command is the one registry of slash commands. Every surface hands a
// line to it and shows what comes back, so a command works the same in all.
package command

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"keel/internal/endpoint"
	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/project"
	"keel/internal/snip"
	"keel/internal/store"
)

// A Command is something that a person can ask of Keel itself.
type Command struct {
	Name string `json:"name" doc:"Without the slash."`
	Args string `json:"args,omitempty" doc:"How its arguments are written."`
	Help string `json:"help"`
	// Run gets the session in which the command was typed, and the rest of the line.
	Run func(ctx context.Context, session, args string) (Outcome, error) `json:"-"`
}

// An Outcome is what came of a command.
type Outcome struct {
	Text    string `json:"text" doc:"Plain text to show."`
	Session string `json:"session_id,omitempty" doc:"The session to go on in, if that is another."`
	Fresh   bool   `json:"fresh,omitempty" doc:"Whether that session was made just now, and is empty."`
	RunID   string `json:"run_id,omitempty" doc:"The run that it started, steered or answered."`
	Seq     int64  `json:"seq,omitempty" doc:"The event from which to follow that run, if not from its start."`
}

// A Listed is a command with its other name.
type Listed struct {
	Command
	Alias string `json:"alias,omitempty" doc:"Its name in Chinese."`
}

// A Line is a command as it was typed.
type Line struct {
	Line   string `json:"line" example:"/model openai/gpt-5"`
	ID     string `json:"id,omitempty" maxLength:"200" doc:"As for a message, if the command sends one."`
	Mode   string `json:"mode,omitempty" enum:"queue,steer" doc:"Likewise."`
	Source string `json:"source,omitempty" pattern:"^[a-z]{1,20}$" doc:"Likewise; the default is command."`

	Retention journal.Retention `json:"retention,omitempty" enum:"standard,no_memory,not_searchable,turn_only" doc:"Likewise."`
}

// Parse splits a line into a command's English name and its arguments. A line that
// merely starts with a path, as "/etc/hosts is wrong" does, is not a command.
func Parse(line string) (name, args string, ok bool) {
	name, args = snip.FirstWord(line)
	if name, ok = strings.CutPrefix(name, "/"); !ok {
		name, ok = strings.CutPrefix(name, "／") // As a Chinese keyboard types it.
	}
	return inEnglish(strings.ToLower(name)), args, ok && name != "" && !strings.ContainsAny(name, `/.\*`)
}

// Where names a session, or describes one that does not exist yet.
type Where struct {
	Session string `query:"session_id" doc:"As this session has them."`
	Dir     string `query:"dir" doc:"Or else as a new session in this directory would."`
	Project string `query:"project_id" doc:"Or a new session in this project."`
	Agent   string `query:"agent" doc:"The agent of that new session."`
}

// A Source returns commands that only some sessions have.
type Source func(context.Context, Where) ([]Command, error)

// A Registry holds the commands.
type Registry struct {
	// makers make the commands that every session has. They are called for each
	// use, so that the help is in the language of the moment.
	makers []func() []Command
	names  []string
	// listed are those of the sources that /help shows.
	sources, listed []Source
}

// NewRegistry returns a registry of /help and the commands that control an engine.
func NewRegistry(e *engine.Engine, projects *project.Registry) *Registry {
	r := &Registry{}
	r.AddOne(func() Command { return Command{Name: "help", Help: lang.T("List the commands"), Run: r.help} })
	r.Add(func() []Command {
		return slices.Concat(forRuns(e), forPermissions(e), forSessions(e, projects), forRetention(e))
	})
	return r
}

// Add adds the commands that a function makes, which must always have the same names.
func (r *Registry) Add(maker func() []Command) {
	r.makers = append(r.makers, maker)
	for _, c := range maker() {
		r.names = append(r.names, c.Name)
	}
}

// AddOne is [Registry.Add] for a single command.
func (r *Registry) AddOne(maker func() Command) {
	r.Add(func() []Command { return []Command{maker()} })
}

// common returns the commands that every session has.
func (r *Registry) common() (all []Command) {
	for _, maker := range r.makers {
		all = append(all, maker()...)
	}
	return all
}

// AddSource adds a source. Its commands never take the names of others.
func (r *Registry) AddSource(source Source) { r.sources = append(r.sources, source) }

// AddListedSource is [Registry.AddSource] for commands that are few enough for /help.
func (r *Registry) AddListedSource(source Source) {
	r.AddSource(source)
	r.listed = append(r.listed, source)
}

// Has reports whether every session has a command. Leaving is one, though it is
// each surface's own.
func (r *Registry) Has(name string) bool {
	return slices.Contains(r.names, name) || name == "quit" || name == "exit"
}

// in returns the commands that a session has from some sources, after the common ones.
func (r *Registry) in(ctx context.Context, where Where, sources []Source) ([]Command, error) {
	all := r.common()
	for _, source := range sources {
		more, err := source(ctx, where)
		if err != nil {
			return nil, err
		}
		all = append(all, slices.DeleteFunc(more, func(c Command) bool { return r.Has(c.Name) || find(all, c.Name) >= 0 })...)
	}
	return all, nil
}

// Run runs a line in a session.
func (r *Registry) Run(ctx context.Context, session, line string) (Outcome, error) {
	name, args, ok := Parse(line)
	if !ok {
		return Outcome{}, fault.Invalid.Mark(lang.Errorf("A command is a slash and a name, such as /help."))
	}
	commands := r.common()
	if !r.Has(name) {
		var err error
		if commands, err = r.in(ctx, Where{Session: session}, r.sources); err != nil {
			return Outcome{}, err
		}
	}
	i := find(commands, name)
	if i < 0 {
		return Outcome{}, fault.Invalid.Mark(lang.Errorf("There is no command /%.40s; /help lists them. To send it as a message, write /queue before it.", name))
	}
	c := commands[i]
	if needed := c.Args != "" && c.Args[0] != '['; needed && args == "" || c.Args == "" && args != "" {
		return Outcome{}, Misused(c.usage())
	}
	return c.Run(ctx, session, args)
}

// Misused returns the error for a command that was not written in the form that it takes.
func Misused(form string) error { return fault.Invalid.Mark(lang.Errorf("Write it as: %s", form)) }

func find(commands []Command, name string) int {
	return slices.IndexFunc(commands, func(c Command) bool { return c.Name == name })
}

func (c Command) usage() string { return strings.TrimSpace("/" + c.Name + " " + c.Args) }

func (r *Registry) help(ctx context.Context, session, _ string) (Outcome, error) {
	all, err := r.in(ctx, Where{Session: session}, r.listed)
	if err != nil {
		all = r.common() // Help is needed most when the session is gone.
	}
	var lines []string
	for _, c := range all {
		lines = append(lines, fmt.Sprintf("%-30s   %s", c.usage(), c.Help+alsoCalled(c.Name)))
	}
	return Outcome{Text: strings.Join(lines, "\n")}, nil
}

// Routes adds the commands to the API.
func (r *Registry) Routes(api *endpoint.API) {
	type listInput struct {
		Where
		endpoint.Paging
	}
	endpoint.JSON(api, "GET /api/commands", "List the slash commands", func(ctx context.Context, in *listInput) (store.Page[Listed], error) {
		all, err := r.in(ctx, in.Where, r.sources)
		rest := []Listed{}
		for _, c := range all[find(all, in.Cursor)+1:] {
			rest = append(rest, Listed{c, inChinese(c.Name)})
		}
		return store.Paged(rest, in.Limit, func(c Listed) string { return c.Name }), err
	})
	type input struct {
		ID   string `path:"id"`
		Body Line
	}
	endpoint.JSON(api, "POST /api/sessions/{id}/commands", "Run a slash command", func(ctx context.Context, in *input) (Outcome, error) {
		origin := journal.Input{ID: in.Body.ID, Source: cmp.Or(in.Body.Source, "command"), Steer: in.Body.Mode == "steer", Retention: in.Body.Retention}
		return r.Run(From(ctx, origin), in.ID, in.Body.Line)
	})
}
