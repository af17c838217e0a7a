package journal

import (
	"math"
	"time"

	"keel/internal/model"
	"keel/internal/store"
)

// Delegated hands a call's work to children. Its receipt comes when all of them have ended.
type Delegated struct {
	// Call is the call's position in the last reply.
	Call  int    `json:"call"`
	Tasks []Task `json:"tasks"`
	// Chain runs them in turn, each with the answer of the one before, and only while they complete.
	Chain bool `json:"chain,omitempty"`
	// Speak makes their answers, and their failures, the run's own.
	Speak bool `json:"speak,omitempty"`
}

// A Task is one run of a child.
type Task struct {
	// Name is what people call the child.
	Name  string `json:"name"`
	Input Input  `json:"input"`
	// Instructions are added to the system prompt of a new child.
	Instructions string `json:"instructions,omitempty"`
	// Fork starts it on what its parent's model has read.
	Fork bool `json:"fork,omitempty"`
	// Worktree is where it works, if not in its parent's directory.
	Worktree Worktree `json:"worktree,omitzero"`
	// Agent, if it is set, gives the task to the one lasting child that the parent has with that agent.
	// Such a child has its agent's model and mode. Any other has its parent's, and only this task.
	Agent string `json:"agent,omitempty"`
}

// A Worktree is a checkout apart from the one that it was made from, and is merged into.
type Worktree struct {
	Name   string `json:"name"`
	Dir    string `json:"dir"`
	Origin string `json:"origin"`
	// Repository is the directory that git keeps for both.
	Repository string `json:"repository"`
}

// Heard says that a task stands differently. One that has not been heard of is queued.
type Heard struct {
	Call int `json:"call"`
	// Task is its position among the call's.
	Task   int    `json:"task"`
	Run    RunID  `json:"run,omitzero"`
	Status Status `json:"status"`

	// The rest is set once it has ended.

	Answer string `json:"answer,omitempty"`
	Error  string `json:"error,omitempty"`
	// Final is what it adds to the answer of its parent's run.
	Final string `json:"final,omitempty"`
	// Trail is the last that it said and did, if it did not complete.
	Trail     []string     `json:"trail,omitempty"`
	Changes   []Change     `json:"changes,omitempty"`
	Presented []Attachment `json:"presented,omitempty"`
	Notices   []string     `json:"notices,omitempty"`
	// Unknown says that one of its calls was cut off, and may have had its effect.
	Unknown bool        `json:"unknown,omitempty"`
	Usage   model.Usage `json:"usage,omitzero"`
	// Cost is in US dollars. The ledger has it already, from the child's own replies.
	Cost float64       `json:"cost,omitempty"`
	Took time.Duration `json:"took,omitempty"`
}

func (Delegated) eventType() string { return "delegated" }
func (Heard) eventType() string     { return "heard" }

// A Lineage says whom a child works for. It is zero for any other session.
type Lineage struct {
	// Root is the session that the user talks in, which is Parent or above it.
	Parent string `json:"parent,omitempty"`
	Root   string `json:"root,omitempty"`
	// Depth counts the subagents from Root down to this one. A lasting child is not one.
	Depth int `json:"depth,omitempty"`
	// It may hold something of its parent's turns from FirstTurn to LastTurn, so it goes when one of them is erased.
	// A lasting child has none, since its own runs are erased with them.
	FirstTurn int `json:"first_turn,omitempty"`
	LastTurn  int `json:"last_turn,omitempty"`
}

// Endless is the last turn of a lasting child.
const Endless = math.MaxInt32

// Lasting reports whether a child takes more tasks than one.
func (l Lineage) Lasting() bool { return l.LastTurn == Endless }

// A Seat is the place of a task in its parent's journal.
type Seat struct {
	Run  int `json:"run"`
	Call int `json:"call"`
	Task int `json:"task"`
	// Aloud has its replies stream there, as the parent's own would.
	Aloud bool `json:"aloud,omitempty"`
}

// Disowned is when a child counts as put in the trash, once it must go: so long ago that any sweep takes it.
var Disowned = time.UnixMicro(1)

// disown marks the children that may hold something of a turn, or with turn 0 all of them.
func disown(tx *store.Tx, parent string, turn int) {
	tx.Exec(`UPDATE sessions SET trashed_at = $3 WHERE parent = $1 AND parent <> '' AND ($2 = 0 OR $2 BETWEEN first_turn AND last_turn)`,
		parent, turn, Disowned.UnixMicro())
}
