// Package chat is the terminal chat. What is finished goes into the terminal's
// own scrollback, once; only what can still change is redrawn, above the input.
// It shows the session's journal, so it also shows what other surfaces do there.
package chat

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"keel/internal/cli/view"
	"keel/internal/client"
	"keel/internal/command"
	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
)

// Options say where a chat begins.
type Options struct {
	Talk         client.Conversation
	Page         view.Page
	DefaultModel string
	// History is the file that keeps what was typed, but for the lines that HoldsSecret reports.
	History     string
	HoldsSecret func(line string) bool
}

// Run chats until the user leaves or ctx ends, and returns the session that it
// ended in, if any.
func Run(ctx context.Context, options Options) (session string, err error) {
	commands, err := options.Talk.Commands(ctx)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c := &chat{Options: options, ctx: ctx, input: newEditor(options.Page, loadHistory(options.History, options.HoldsSecret))}
	c.menu.offer(commands)
	c.reset()
	_, err = tea.NewProgram(c, tea.WithContext(ctx), tea.WithoutSignalHandler()).Run()
	if errors.Is(err, tea.ErrProgramKilled) && ctx.Err() != nil {
		err = nil
	}
	return c.Talk.ID, err
}

// IsQuit reports whether a line asks to leave, which only a surface can do.
func IsQuit(line string) bool {
	name := client.CommandIn(line)
	return name == "quit" || name == "exit"
}

// chat is the whole state. Only Update changes it.
type chat struct {
	Options
	ctx    context.Context
	height int

	input      editor
	menu       menu
	scrollback scrollback
	feed       *feed
	work       work
	// answering is the wait that was on show when the input was begun. A line
	// from before its card is no answer to it.
	answering *journal.Wait
	// unsent are the lines entered, of which the first is on its way. They go one
	// at a time, because each may change the session that the next belongs in.
	unsent []string

	ticking, leaving bool
}

type (
	// delivered says what came of the first unsent line.
	delivered struct {
		talk client.Conversation
		text string
		err  error
	}
	// listed are the commands that the session has now.
	listed []command.Command
	// usual is the model that answers when the session has chosen none.
	usual  string
	failed struct{ error }
	tick   struct{}
)

func (c *chat) Init() tea.Cmd {
	c.scrollback.add(view.Stack(
		c.Page.Paint(view.Bold, "Keel")+" "+c.Page.Paint(view.Dim, c.Page.Resized(c.Page.Width-len("Keel")).Line(c.Talk.New.Dir)),
		c.Page.Paint(view.Dim, c.Page.Text(lang.T("Type a message, or /help for commands and keys.")))))
	return c.follow()
}

func (c *chat) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if c.input.text() == "" {
		c.answering = c.work.wait()
	}
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		c.resize(msg)
	case tea.KeyPressMsg:
		if cmd = c.press(msg); msg.Text == "/" && c.input.text() == "/" {
			cmd = c.relist()
		}
	case usual:
		c.DefaultModel = string(msg)
	case listed:
		c.menu.offer(msg)
	case found:
		c.menu.files.show(msg)
	case tea.PasteMsg:
		c.input.insert(msg.Content)
	case delivered:
		cmd = c.settle(msg)
	case news:
		cmd = c.hear(msg)
	case failed:
		c.scrollback.add(c.Page.Problem(msg.Error()))
	case printed:
		c.scrollback.busy = false
	case tick:
		c.ticking = false
	}
	c.scrollback.add(c.work.overflow(c.Page, c.room()))
	if c.leaving && c.scrollback.idle() && len(c.unsent) == 0 {
		return c, tea.Quit
	}
	return c, tea.Batch(cmd, c.findFiles(), c.scrollback.next(c.height), c.animate())
}

func (c *chat) resize(size tea.WindowSizeMsg) {
	if size.Width == 0 || size.Height == 0 { // As a serial line or a bare pty reports.
		size.Width, size.Height = 80, 24
	}
	c.Page, c.height = c.Page.Resized(size.Width), size.Height
	c.input.resize(c.Page.Width, c.height/3)
}

func (c *chat) animate() tea.Cmd {
	if c.ticking || !c.work.busy() || c.work.wait() != nil {
		return nil
	}
	c.ticking = true
	return tea.Tick(frameTime, func(time.Time) tea.Msg { return tick{} })
}

// relist brings the menu up to date, since skills come and go.
func (c *chat) relist() tea.Cmd {
	talk := c.Talk
	return func() tea.Msg {
		if commands, err := talk.Commands(c.ctx); err == nil { // Else the menu stays as it was.
			return listed(commands)
		}
		return nil
	}
}

// submit sends what is in the input.
func (c *chat) submit() tea.Cmd {
	line := c.input.take()
	switch {
	case strings.TrimSpace(line) == "":
		return nil
	case IsQuit(line):
		c.leaving = true
		return nil
	case c.answering != nil && client.CommandIn(line) == "":
		return c.respond(*c.answering, line)
	}
	if c.unsent = append(c.unsent, line); len(c.unsent) > 1 {
		return nil
	}
	return c.deliver()
}

// respond answers one wait, and never another that has taken its place.
func (c *chat) respond(wait journal.Wait, line string) tea.Cmd {
	talk := c.Talk
	return func() tea.Msg {
		if _, err := talk.Respond(c.ctx, wait.ID, engine.ResponseTo(wait, line)); err != nil {
			return failed{err}
		}
		return nil
	}
}

func (c *chat) deliver() tea.Cmd {
	if len(c.unsent) == 0 {
		return nil
	}
	talk, line, page := c.Talk, c.unsent[0], c.Page
	return func() tea.Msg {
		talk, entered, err := talk.Enter(c.ctx, line, "steer") // With no run to join, a steer starts one.
		if client.CommandIn(line) == "help" {
			entered.Text = view.Spaced(entered.Text, keyHelp())
		}
		if err != nil || entered.Text == "" {
			return delivered{talk: talk, err: err}
		}
		return delivered{talk: talk, text: view.Stack(page.Said(line), page.Text(entered.Text))}
	}
}

// settle goes on after a delivery. Messages that could not be sent go back into
// the input. Commands do not, or the next line would be typed onto them.
func (c *chat) settle(d delivered) tea.Cmd {
	moved := d.talk.ID != c.Talk.ID
	c.Talk = d.talk
	c.scrollback.add(d.text)
	if d.err != nil {
		c.scrollback.add(c.Page.Problem(d.err.Error()))
		messages := slices.DeleteFunc(c.unsent, func(line string) bool { return client.CommandIn(line) != "" })
		c.input.set(view.Stack(append(messages, c.input.text())...))
		c.unsent = nil
		return nil
	}
	c.unsent = slices.Delete(c.unsent, 0, 1)
	if moved || c.feed == nil {
		return tea.Batch(c.follow(), c.deliver())
	}
	return c.deliver()
}

// follow shows the current session from now on, beginning with its latest turns.
func (c *chat) follow() tea.Cmd {
	talk := c.Talk
	askModel := func() tea.Msg { return usual(talk.UsualModel(c.ctx)) }
	if c.reset(); talk.ID == "" {
		return askModel
	}
	c.feed = openFeed(c.ctx, talk)
	return tea.Batch(c.feed.next, askModel)
}

// reset forgets all about the session that was shown.
func (c *chat) reset() {
	if c.feed != nil {
		c.feed.close()
	}
	c.feed, c.work = nil, work{}
	c.work.configure(c.Talk.New.Changed)
}

func (c *chat) hear(n news) tea.Cmd {
	if n.from != c.feed {
		return nil
	}
	for _, item := range n.items {
		switch {
		case item.team != nil && item.team.Wait != nil:
			c.scrollback.add(c.Page.WorkerCard(item.team.Worker, *item.team.Wait))
			continue
		case item.team != nil && len(c.unsent) > 0: // It is /leader at work, whose outcome leads there.
			continue
		case item.team != nil:
			c.Talk.ID = item.team.Successor
			c.scrollback.add(c.Page.Text(lang.T("The leader has been replaced. You are talking to the new one.")))
			return c.follow()
		case item.err == nil:
			c.work.apply(item)
			c.scrollback.add(c.work.settled(c.Page))
			continue
		case len(c.unsent) == 0: // Else it is /delete at work, or that line is about to fail too.
			c.scrollback.add(c.Page.Problem(item.err.Error()))
			if fault.KindOf(item.err) == fault.NotFound {
				c.Talk.ID = ""
			}
		}
		c.reset()
		return nil
	}
	return c.feed.next
}

func (c *chat) stop() tea.Cmd {
	if !c.work.busy() {
		return nil
	}
	c.work.stopping = true
	talk, run := c.Talk, c.work.stories[0].RunID
	return func() tea.Msg {
		if _, err := talk.Stop(c.ctx, run); err != nil {
			return failed{err}
		}
		return nil
	}
}
