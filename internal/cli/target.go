package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"keel/internal/agent"
	"keel/internal/client"
	"keel/internal/fault"
	"keel/internal/home"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/model/router"
	"keel/internal/permission"
)

// A target is the session to talk in, its agent and mode, and the model to talk to.
type target struct {
	session string
	latest  bool
	leader  bool
	agent   string
	mode    mode
	// retention is that of a new session, and of what ask sends.
	retention retention
	model.Choice
}

func (k *keel) targetFlags(cmd *cobra.Command, t *target) {
	cmd.Flags().StringVar(&t.session, "session", "", lang.T("go on in the session with this `ID`"))
	cmd.Flags().BoolVarP(&t.latest, "continue", "c", false, lang.T("go on in this directory's latest session"))
	cmd.Flags().BoolVar(&t.leader, "leader", false, lang.T("talk to the leader of this directory's project"))
	completeFlag(cmd, "session", k.completeSessions)
	k.sessionFlags(cmd, t)
}

// sessionFlags adds those that describe a new session.
func (k *keel) sessionFlags(cmd *cobra.Command, t *target) {
	cmd.Flags().StringVar(&t.agent, "agent", "", lang.T("talk to the agent with this `NAME`"))
	completeFlag(cmd, "agent", k.completeAgents)
	choiceFlags(cmd, &t.Choice)
	cmd.Flags().Var(&t.mode, "mode", lang.T("what the session may do unasked: read-only, ask, auto or full"))
	completeFlag(cmd, "mode", cobra.FixedCompletions([]string{"read-only", "ask", "auto", "full"}, cobra.ShellCompDirectiveNoFileComp))
	cmd.Flags().Var(&t.retention, "retention", lang.T("what is kept of it: standard, no_memory, not_searchable or turn_only"))
	completeFlag(cmd, "retention", cobra.FixedCompletions([]string{"standard", "no_memory", "not_searchable", "turn_only"}, cobra.ShellCompDirectiveNoFileComp))
}

// open returns the conversation that the flags name, and the default model.
// If there is no model at all, a person at a terminal is asked for one.
func (k *keel) open(cmd *cobra.Command, t target) (talk client.Conversation, defaultModel string, err error) {
	if err := checkID(t.session); err != nil && cmd.Flags().Changed("session") {
		return talk, "", err
	}
	if err := checkID(t.agent); err != nil && cmd.Flags().Changed("agent") {
		return talk, "", err
	}
	if t.session != "" && t.latest {
		return talk, "", fault.Invalid.Mark(lang.Errorf("Give --session or --continue, not both."))
	}
	if t.leader && (t.session != "" || t.latest) {
		return talk, "", fault.Invalid.Mark(lang.Errorf("--leader names the session, so give neither --session nor --continue."))
	} else if t.leader {
		if t.session, err = k.leaderHere(cmd); err != nil {
			return talk, "", err
		}
	}
	ctx, c := cmd.Context(), k.connect(cmd)
	options, err := c.SetupOptions(ctx)
	if err == nil && (t.agent != "" || options.Model == "") {
		var own string
		own, err = t.agentsModel(ctx, c)
		options.Model = cmp.Or(own, options.Model)
	}
	if err == nil && options.Model == "" && t.Model == "" {
		if err = router.NoModel(); isTerminal(os.Stdin) && isTerminal(os.Stderr) {
			options, err = setUp(ctx, c, options)
		}
	}
	if err != nil {
		return talk, "", err
	}
	talk = client.Conversation{Client: c, ID: t.session}
	talk.New.Agent, talk.New.Changed = t.agent, t.settings()
	if talk.New.Dir, err = workingDir(); err != nil || t.session != "" {
		return talk, options.Model, err
	}
	if k.warnIfUnfit(talk.New.Dir); t.latest {
		talk.ID, err = latestIn(ctx, c, talk.New.Dir, t.agent)
	}
	return talk, options.Model, err
}

// agentsModel returns the model of the agent that will answer, if it has its own.
func (t target) agentsModel(ctx context.Context, c *client.Client) (string, error) {
	name := cmp.Or(t.agent, permission.DefaultAgent)
	if t.session != "" {
		session, err := c.Session(ctx, t.session)
		if err != nil {
			return "", err
		}
		if name = session.Agent; t.agent != "" && t.agent != name {
			return "", fault.Invalid.Mark(lang.Errorf("This session's agent is %q, and a session keeps its agent; start another to talk to %q.", name, t.agent))
		}
	}
	profile, err := c.Agent(ctx, name)
	return profile.Model, err
}

// workingDir returns the current directory as sessions name it, with its links resolved.
func workingDir() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// warnIfUnfit says beforehand why the agent has no blanket access to a directory,
// or will not be told what its AGENTS.md says.
func (k *keel) warnIfUnfit(dir string) {
	data, _ := filepath.EvalSymlinks(string(k.home)) // Only a warning depends on it.
	ws := home.Dir(data).Workspace(journal.Created{Dir: dir})
	for _, err := range []error{ws.Check(), agent.CheckProjectFile(ws)} {
		if err != nil {
			complain(err)
		}
	}
}

func (t target) settings() (changed journal.Changed) {
	if t.Model != "" {
		changed.Model = &t.Model
	}
	if t.Thinking != "" {
		changed.Thinking = &t.Thinking
	}
	if m := permission.Mode(t.mode); m != "" {
		changed.Mode, changed.ConfirmFull = &m, m == permission.Full // To spell it out is to confirm it.
	}
	if t.retention != "" {
		changed.Retention = new(journal.Retention(t.retention))
	}
	return changed
}

// latestIn returns the id of a directory's latest session that has had a message, or "".
// Leaders, workers and rooms never count, and if an agent is named only its sessions do.
func latestIn(ctx context.Context, c *client.Client, dir, with string) (string, error) {
	for filter := (journal.Filter{Dir: dir, Plain: true, Limit: offered}); ; {
		page, err := c.Sessions(ctx, filter)
		for _, session := range page.Items {
			if session.Post != "" || with != "" && session.Agent != with {
				continue
			}
			if had, err := hasHadMessage(ctx, c, session); had || err != nil {
				return session.ID, err
			}
		}
		if filter.Cursor = page.Next; page.Next == "" {
			return "", err
		}
	}
}

func hasHadMessage(ctx context.Context, c *client.Client, s journal.Session) (bool, error) {
	if s.ActiveAt.After(s.CreatedAt) {
		return true, nil
	}
	turns, err := c.Transcript(ctx, s.ID, "", 1) // Those of a fork are older than it is.
	return len(turns.Items) > 0, err
}

func choiceFlags(cmd *cobra.Command, choice *model.Choice) {
	cmd.Flags().StringVar(&choice.Model, "model", "", lang.T("use this `PROVIDER/MODEL`"))
	completeFlag(cmd, "model", cobra.NoFileCompletions)
	thinkingFlag(cmd, &choice.Thinking)
}

func thinkingFlag(cmd *cobra.Command, thinking *model.Thinking) {
	cmd.Flags().Var((*level)(thinking), "thinking", lang.T("how hard to think: off, low, medium or high"))
	completeFlag(cmd, "thinking", completeLevels)
}

// A level is a thinking level as a flag.
type level model.Thinking

func (l *level) String() string { return string(*l) }
func (l *level) Type() string   { return "LEVEL" }

func (l *level) Set(word string) error {
	if !slices.Contains(model.ThinkingLevels, model.Thinking(word)) {
		return lang.Errorf("the levels are off, low, medium and high")
	}
	*l = level(word)
	return nil
}

// A mode is a permission mode as a flag.
type mode permission.Mode

func (m *mode) String() string { return string(*m) }
func (m *mode) Type() string   { return "MODE" }

func (m *mode) Set(word string) error {
	*m = mode(word)
	return permission.Mode(word).Check()
}

// A retention is one as a flag.
type retention journal.Retention

func (r *retention) String() string { return string(*r) }
func (r *retention) Type() string   { return "LEVEL" }

func (r *retention) Set(word string) error {
	*r = retention(word)
	return journal.Retention(word).Check()
}
