// Package workspace decides what a path means and who may touch it. Every
// tool, the sandbox and the file API ask the same [Workspace], so they agree.
package workspace

// A Workspace is the part of the file system that one session may use. All of
// its paths are absolute and hold no symbolic link.
type Workspace struct {
	// Dir is the session's directory, which it may read and write.
	Dir string
	// Files holds results too large to show the model whole. The session may
	// read it. It exists only once something has been put there.
	Files string
	// Scratch holds the temp and cache directories of the session's commands,
	// which may read and write it. It is created on first use.
	Scratch string
	// Data is Keel's own data directory. Nothing in it may be touched, except
	// for the directories above.
	Data string
}

// An Access is a way of using a path.
type Access int

// The accesses. Write includes Read.
const (
	Read Access = iota
	Write
)
