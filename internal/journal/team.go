package journal

// A Post is the part that a conversation plays among others.
type Post string

// The posts.
const (
	// Leader runs a project's team, or did until it was replaced.
	Leader Post = "leader"
	// Worker never has more permission than its project's present leader.
	Worker Post = "worker"
	// Room has several agents answer in it.
	Room Post = "room"
)

// A Report is what a leader is told of a worker.
type Report struct {
	Worker    string `json:"worker" doc:"Its name."`
	SessionID string `json:"session_id" doc:"The worker's."`
	RunID     string `json:"run_id" doc:"The worker's turn that it tells of."`
	Status    Status `json:"status" enum:"running,completed,failed,stopped" doc:"Running is the notice of a worker that has been silent for long."`
	Card      int    `json:"card,omitempty"`
	Text      string `json:"text" doc:"The turn's answer, shortened when long."`
	Error     string `json:"error,omitempty"`
}
