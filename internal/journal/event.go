package journal

import (
	"cmp"
	"path/filepath"
	"time"

	"keel/internal/model"
	"keel/internal/permission"
)

// An Event is one fact in a session's journal.
type Event struct {
	// Seq counts a session's events from 1.
	Seq int64
	// Run is the number of the run that the event belongs to, counting from 1,
	// or 0 for an event about the session as a whole.
	Run  int
	At   time.Time
	Body Body
}

// A Body is what happened: one of the types of this package. Their JSON is a storage format.
type Body interface{ eventType() string }

// A Purpose says why a session exists.
type Purpose string

// The purposes.
const (
	// Conversation is that of a session that a person talks in.
	Conversation Purpose = "conversation"
	// Automation is that of one execution of an automation, or one step of a plan.
	Automation Purpose = "automation"
	// Subagent is that of a child: a session that works for the calls of another.
	Subagent Purpose = "subagent"
)

// Created is the first event of every session.
type Created struct {
	Purpose Purpose `json:"purpose"`
	// Dir is the resolved directory in which the session works.
	Dir     string `json:"dir"`
	Project string `json:"project,omitempty"`
	Agent   string `json:"agent"`
	// Family is the session that this one was first forked from, or its own
	// id. A family shares the files that its journals refer to.
	Family string `json:"family"`
	// Key is its creator's own name for it. No two sessions have the same.
	Key string `json:"key,omitempty"`
	// Instructions are added to the system prompt.
	Instructions string `json:"instructions,omitempty"`
	// Mode is the one that was configured at the time.
	Mode permission.Mode `json:"mode"`
	// Channel is the account in whose chat it began. Guest says that others than the owner talk in it.
	Channel string `json:"channel,omitempty"`
	Guest   bool   `json:"guest,omitempty"`
	Post    Post   `json:"post,omitempty"`
	Lineage
	// Worktree is set if its directory is one.
	Worktree Worktree `json:"worktree,omitzero"`
}

// In returns the session as it would be in a worktree, or as it is for none.
func (c Created) In(w Worktree) Created {
	if w.Dir != "" {
		c.Dir, c.Worktree = w.Dir, w
	}
	return c
}

// Origin returns the user's own directory, which is the session's unless that is a worktree.
func (c Created) Origin() string { return cmp.Or(c.Worktree.Origin, c.Dir) }

// Changed sets some of a session's settings. Nil leaves one as it is.
type Changed struct {
	Title       *string          `json:"title,omitempty" maxLength:"200"`
	Model       *string          `json:"model,omitempty" maxLength:"200" doc:"provider/model; empty goes back to the default."`
	Thinking    *model.Thinking  `json:"thinking,omitempty" enum:",off,low,medium,high" doc:"Empty goes back to the default."`
	Archived    *bool            `json:"archived,omitempty"`
	Pinned      *bool            `json:"pinned,omitempty"`
	Trashed     *bool            `json:"trashed,omitempty" doc:"Trashing stops its work, and it is deleted after 30 days. False restores it."`
	Mode        *permission.Mode `json:"mode,omitempty" enum:"read-only,ask,auto,full"`
	ConfirmFull bool             `json:"confirm_full,omitempty" doc:"The mode full is refused without this."`
	Retention   *Retention       `json:"retention,omitempty" enum:"standard,no_memory,not_searchable,turn_only" doc:"No turn keeps more than this. One that begins meanwhile has it for good."`
	// Guessed says that a model wrote the title, which is erased with the turns that it had read.
	Guessed bool `json:"guessed,omitempty" hidden:"true"`
}

// Input is a message that entered the session. It opens a run, unless it
// steers one.
type Input struct {
	// ID is the sender's own name for it, by which a repeat is recognised.
	ID     string        `json:"id,omitempty"`
	Source string        `json:"source"`
	Text   string        `json:"text"`
	Images []model.Image `json:"images,omitempty"`
	Files  []Attachment  `json:"files,omitempty"`
	Steer  bool          `json:"steer,omitempty"`
	// Foreign says that some of the text may not be its sender's own, as when it is piped in or forwarded.
	Foreign bool `json:"foreign,omitempty"`
	// Own is the part of such a text that the sender did write, if that is known.
	Own string `json:"own,omitempty"`
	// ByAgent says that another agent wrote it, so that none of it is the user's word.
	ByAgent bool `json:"by_agent,omitempty"`
	// Reports are what the model reads instead of the text, which is only their heading.
	Reports []Report `json:"reports,omitempty"`
	// ReadOnly has its run go as in that mode.
	ReadOnly bool `json:"read_only,omitempty"`
	// Retention is absent if it is standard.
	Retention Retention `json:"retention,omitempty"`
	// ForModel goes to the model along with the text, and no transcript shows it.
	ForModel string `json:"for_model,omitempty"`
	// Loads are groups of tools that the session is offered from now on.
	Loads []string `json:"loads,omitempty"`
	// Seen are the files that it refers to and ForModel shows. Notice tells the user of those that it does not.
	Seen   []Seen `json:"seen,omitempty"`
	Notice string `json:"notice,omitempty"`
	// Compact makes its run summarise the conversation, and ForModel say what to dwell on.
	Compact bool `json:"compact,omitempty"`
	// Unattended says that nobody can be asked, so its run refuses instead.
	Unattended bool `json:"unattended,omitempty"`
	// From is set if its answer is owed to a chat.
	From *Origin `json:"from,omitempty"`
	// Call makes its run that one call, with no model asked, and no part of the conversation.
	Call *model.Call `json:"call,omitempty"`
	// To holds the agents whom a room's message is for, and Call gives it to them.
	To      []string `json:"to,omitempty"`
	ReplyTo *ReplyTo `json:"reply_to,omitempty"`
	// Preface is what the model reads before the text.
	Preface []Passage `json:"preface,omitempty"`
	// Cautious ends its run as soon as the outcome of a call is unknown, so that no model decides what to do about that.
	Cautious bool `json:"cautious,omitempty"`
	// Cap limits its run, besides the budget that all runs have.
	Cap Cap `json:"cap,omitzero"`
	// Timeout fails its run, even in the middle of a step, once its requests and calls have taken so long.
	Timeout time.Duration `json:"timeout,omitempty"`
	// Seat is set if it is the task of a child.
	Seat *Seat `json:"seat,omitempty"`
	// Relayed makes it a turn that is over at once, and Text the name of who speaks in it.
	Relayed *Relayed `json:"relayed,omitempty"`
	model.Choice
}

// A Cap is what one run may spend. Zero is no limit.
type Cap struct {
	Tokens  int     `json:"tokens,omitempty"`
	Dollars float64 `json:"dollars,omitempty"`
	// Time is that of its requests and calls.
	Time time.Duration `json:"time,omitempty"`
}

// Relayed is what work that was done elsewhere has to say in a conversation.
type Relayed struct {
	Text string `json:"text"`
	// Plain text is shown as it is written, and not as Markdown.
	Plain bool         `json:"plain,omitempty"`
	Files []Attachment `json:"files,omitempty" nullable:"false"`
}

// An Origin is a message in a chat.
type Origin struct {
	Chat    string `json:"chat"`
	Message string `json:"message"`
	// OnlyWaits owes the chat the run's approvals and questions, and nothing else.
	OnlyWaits bool `json:"only_waits,omitempty"`
}

// An Attachment is a file that came with an input or was presented, and lies where the session can read it.
type Attachment struct {
	Hash string `json:"hash"`
	Path string `json:"path"`
	Size int    `json:"size"`
	// Voice marks a message that was spoken, and Foreign one that somebody else than its sender spoke.
	Voice   bool `json:"voice,omitempty"`
	Foreign bool `json:"foreign,omitempty"`
}

// Name returns the name under which it was sent.
func (a Attachment) Name() string { return filepath.Base(a.Path) }

// Started says that a run left the queue.
type Started struct {
	// Clock is the local time, if the model is told it along with the input.
	Clock string `json:"clock,omitempty"`
	// Recalled are the memories that it is given. Those that its history has are not sent again.
	Recalled []model.Quote `json:"recalled,omitempty"`
}

// A Use says what the text of a reply is.
type Use string

// The uses.
const (
	// Final text is part of the run's answer.
	Final Use = "final"
	// Progress was written on the way to a call.
	Progress Use = "progress"
	// Empty replies hold neither text nor a call.
	Empty Use = "empty"
	// ProseCall text is a call that the model wrote out and did not make.
	ProseCall Use = "prose_call"
)

// Reply is the model's response to the last request.
type Reply struct {
	model.Reply
	Use Use `json:"use"`
	// ByRule says that no model gave it. Its calls are those that a project wants at the end of a turn, and are no part of the conversation.
	ByRule bool          `json:"by_rule,omitempty"`
	Charge *Charge       `json:"charge,omitempty"`
	Took   time.Duration `json:"took"`
}

// Failure says that the last request got no whole reply.
type Failure struct {
	model.Error
	Model string `json:"model"`
	// Unsent says that the request was never made.
	Unsent bool `json:"unsent,omitempty"`
	// RetryAt is when the same model is asked again. Zero gives it up.
	RetryAt time.Time `json:"retry_at,omitzero"`
	// Partial is the text that had arrived, if no call had begun.
	Partial string        `json:"partial,omitempty"`
	Took    time.Duration `json:"took"`
}

// Overflowed reports whether the provider refused the request as too long.
func (f Failure) Overflowed() bool { return f.Class == model.ClassOverflow && !f.Unsent }

// Intent says that a call which can have an effect is about to run.
type Intent struct {
	// Call is the call's position in the last reply.
	Call int `json:"call"`
	// Changes are those that it will make, if they are known.
	Changes []Change `json:"changes,omitempty"`
}

// Inner is a call that another call makes. With no receipt it is its intent.
type Inner struct {
	// Call is the outer call's position in the last reply, and Number counts its inner ones from 1.
	Call    int    `json:"call"`
	Number  int    `json:"number"`
	Tool    string `json:"tool"`
	Subject string `json:"subject,omitempty"`
	// Arguments are shortened when long.
	Arguments string   `json:"arguments"`
	Planned   []Change `json:"planned,omitempty"`
	// Receipt has a shortened text. The outer call's repeats its changes and its notice.
	Receipt *Receipt `json:"receipt,omitempty"`
}

// Wait says that a call cannot go on until somebody approves it, or answers its
// question. A session has one open wait at most.
type Wait struct {
	ID   string `json:"id"`
	Code string `json:"code" doc:"A short name for it, in any case."`
	Call int    `json:"call" doc:"The call's position in its reply."`
	Tool string `json:"tool"`

	Needs     []permission.Target `json:"needs,omitempty" nullable:"false" doc:"What approving allows this call."`
	Grants    []permission.Target `json:"grants,omitempty" nullable:"false" doc:"What session and always go on allowing. With none, they mean once."`
	Command   string              `json:"command,omitempty" doc:"The command that will run, whole."`
	Diff      string              `json:"diff,omitempty" doc:"The change that will be made."`
	Arguments string              `json:"arguments,omitempty" doc:"Those of a tool from outside Keel, whole."`
	Digest    string              `json:"digest,omitempty" doc:"Binds the approval to the bytes of that change."`
	Note      string              `json:"note,omitempty" doc:"Why it is asked, if that is not plain."`

	For      string `json:"for,omitempty" doc:"The id of the subagent's wait that it stands for."`
	Asker    string `json:"asker,omitempty" doc:"That subagent's name."`
	PassedUp bool   `json:"passed_up,omitempty" doc:"Set in a subagent, whose parent's turn puts it to the user."`

	Question  *Question `json:"question,omitempty" doc:"Set for a question, which has no needs."`
	ExpiresAt time.Time `json:"expires_at"`
}

// A Question is what the model asks the user.
type Question struct {
	Text     string   `json:"text"`
	Options  []string `json:"options,omitempty" nullable:"false"`
	Multiple bool     `json:"multiple,omitempty" doc:"Whether several options may be chosen."`
}

// A Decision is how a wait ended.
type Decision string

// The decisions.
const (
	Once       Decision = "once"
	ForSession Decision = "session"
	Always     Decision = "always"
	Denied     Decision = "deny"
	Answered   Decision = "answered"
	Expired    Decision = "expired"
	// Withdrawn waits ended with their run. [Halted] is their only event.
	Withdrawn Decision = "withdrawn"
)

// Allows reports whether the call may run.
func (d Decision) Allows() bool { return d == Once || d == ForSession || d == Always }

// Answer ends the open wait.
type Answer struct {
	Call     int      `json:"call"`
	Decision Decision `json:"decision"`
	// Text answers a question, or gives the reason for a denial.
	Text   string `json:"text,omitempty"`
	Source string `json:"source,omitempty"`
	// Rules are the grants that it makes.
	Rules []permission.Rule `json:"rules,omitempty"`
}

// Receipt is the outcome of a call.
type Receipt struct {
	Call int `json:"call"`
	model.Result
	// Unknown says that the call was cut off, and may have had its effect.
	Unknown bool     `json:"unknown,omitempty"`
	Changes []Change `json:"changes,omitempty"`
	// Planned are the changes that a call with an unknown outcome may have made.
	Planned []Change      `json:"planned,omitempty"`
	Took    time.Duration `json:"took,omitempty"`
	// Exit is the code of a command that ended by itself.
	Exit *int `json:"exit,omitempty"`
	// Web is set if the text is from there, so that anybody may have written it.
	Web Webness `json:"web,omitempty"`
	// Seen is the file that the call read.
	Seen Seen `json:"seen,omitzero"`
	// Presented is the file that the call gave the user.
	Presented *Attachment `json:"presented,omitempty"`
	// Card is what an app shows the user of it.
	Card *AppCard `json:"card,omitempty"`
	// Quotes follow its text. Recalled counts the memories among them that are new to its run.
	Quotes   []model.Quote `json:"quotes,omitempty"`
	Recalled int           `json:"recalled,omitempty"`
	// Saved is the name of the file, in its family's folder, that has all of a text that was cut.
	Saved string `json:"saved,omitempty"`
	// Shown stands in for the text in transcripts.
	Shown string `json:"shown,omitempty"`
	// Loaded is the group of tools that the session is offered from now on.
	Loaded string `json:"loaded,omitempty"`
	// Notice is what the user must be told, whatever the model makes of it.
	Notice string `json:"notice,omitempty"`
}

// An AppCard is a result that leads back to the app which gave it.
type AppCard struct {
	App   string `json:"app"`
	Title string `json:"title"`
	Text  string `json:"text,omitempty"`
	At    string `json:"at,omitempty" doc:"The place in its page, as the app names it."`
}

// A Webness says how a text came from the web.
type Webness string

// The ways.
const (
	// Fetched text is as a site gave it.
	Fetched Webness = "fetched"
	// Scripted text is what a script made of that, so it may be the model's own.
	Scripted Webness = "scripted"
)

// Seen says what a file held when a session read it.
type Seen struct {
	// Path is as in a [Change].
	Path string `json:"path"`
	// Hash is that of all of it, or empty if that is not known.
	Hash string `json:"hash,omitempty"`
}

// Note is something that Keel itself says in a run.
type Note struct {
	ForModel string `json:"for_model,omitempty"`
	ForUser  string `json:"for_user,omitempty"`
	// WindDown leaves the run one more reply, without tools. ForUser is the cause.
	WindDown bool `json:"wind_down,omitempty"`
}

// Halted says that a run must end as soon as its open calls are settled.
type Halted struct {
	Status Status `json:"status"`
	Error  string `json:"error,omitempty"`
	// Answer stands in when the model gave none.
	Answer string `json:"answer,omitempty"`
	// Spent says that the day's cap kept it from starting.
	Spent bool `json:"spent,omitempty"`
}

// Ended is the last event of a run, unless it is undone or retained later.
type Ended struct {
	Status Status `json:"status"`
	Answer string `json:"answer,omitempty"`
	Error  string `json:"error,omitempty"`
}

// Undone says that the user had a run's changes to files put back.
type Undone struct {
	Restored []string `json:"restored" nullable:"false" doc:"The files that are as they were before the run."`
	Kept     []string `json:"kept,omitempty" nullable:"false" doc:"Those left alone, because something else has changed them too."`
	// List is the hash of the names that MoreRestored counts.
	List         string `json:"list,omitempty" hidden:"true"`
	MoreRestored int    `json:"more_restored,omitempty" doc:"How many were restored besides, of those that the turn does not list."`
	MoreKept     int    `json:"more_kept,omitempty" doc:"How many were left alone besides."`
	Partial      bool   `json:"partial,omitempty" doc:"Only some files were asked for, and the run has others to undo."`
}

func (Created) eventType() string { return "created" }
func (Changed) eventType() string { return "changed" }
func (Input) eventType() string   { return "input" }
func (Started) eventType() string { return "started" }
func (Reply) eventType() string   { return "reply" }
func (Failure) eventType() string { return "failure" }
func (Intent) eventType() string  { return "intent" }
func (Inner) eventType() string   { return "inner" }
func (Wait) eventType() string    { return "wait" }
func (Answer) eventType() string  { return "answer" }
func (Receipt) eventType() string { return "receipt" }
func (Note) eventType() string    { return "note" }
func (Halted) eventType() string  { return "halted" }
func (Ended) eventType() string   { return "ended" }
func (Undone) eventType() string  { return "undone" }

// Type returns the name of the event's type.
func (e Event) Type() string { return e.Body.eventType() }
