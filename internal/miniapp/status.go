package miniapp

import (
	"time"

	"keel/internal/miniapp/manifest"
)

// A Status says whether an app is in use.
type Status string

// The statuses.
const (
	On  Status = "on"
	Off Status = "off"
	// Broken is one that Keel has switched off.
	Broken Status = "broken"
	// Held is one that would be on, but for a safe start.
	Held Status = "held"
	// Removed is one of which only the data is left.
	Removed Status = "removed"
)

// An App is how one stands.
type App struct {
	ID       string            `json:"id"`
	Manifest manifest.Manifest `json:"manifest"`
	Icon     string            `json:"icon,omitempty" doc:"An emoji, or a data: URL."`
	Builtin  bool              `json:"builtin,omitempty"`
	Status   Status            `json:"status" enum:"on,off,broken,held,removed"`
	Problem  string            `json:"problem,omitempty" doc:"Why it is broken, or else its latest failure."`
	Origin   string            `json:"origin,omitempty"`
	Digest   string            `json:"digest" doc:"The hash of its files."`
	Since    time.Time         `json:"installed_at,omitzero" required:"false"`
	Powers   []string          `json:"powers" nullable:"false" doc:"What it may do, in words."`
	Previous *Previous         `json:"previous,omitempty"`
	Running  bool              `json:"running,omitempty" doc:"Whether it has a process."`
	Revision int64             `json:"revision" doc:"Changes whenever its data does."`
	Badge    string            `json:"badge,omitempty"`
	DataSize int64             `json:"data_size" doc:"In bytes."`
}

// Previous is the version that a rollback goes to.
type Previous struct {
	Version   string `json:"version"`
	OtherData bool   `json:"other_data,omitempty" doc:"It has a database of its own, so a rollback needs data=true."`
}

// A Review is what a person should know before a package is installed.
type Review struct {
	Digest   string            `json:"digest"`
	Manifest manifest.Manifest `json:"manifest"`
	Icon     string            `json:"icon,omitempty"`
	Origin   string            `json:"origin"`
	Files    int               `json:"files"`
	Size     int               `json:"size"`
	Replaces string            `json:"replaces,omitempty" doc:"The version that is installed."`
	Powers   []string          `json:"powers" nullable:"false" doc:"What it may do, in words."`
	Gained   []string          `json:"gained,omitempty" nullable:"false" doc:"Those of them that the installed version lacks."`
	Warnings []string          `json:"warnings,omitempty" nullable:"false"`
	Tried    []string          `json:"tried" nullable:"false" doc:"The calls of the smoke test, each with its result."`
	Text     string            `json:"text" doc:"All but the smoke test, as plain text."`
}

// A Source is where a package is.
type Source struct {
	Source  string `json:"source" minLength:"1" maxLength:"4096" doc:"An absolute path or a URL; with content, the name of that file."`
	Content []byte `json:"content,omitempty" doc:"An archive."`
}

// An Order installs a package that has been reviewed.
type Order struct {
	Source
	Digest string `json:"digest" doc:"The review's."`
}

// An Adjustment changes what it names.
type Adjustment struct {
	Enabled *bool   `json:"enabled,omitempty"`
	Badge   *string `json:"badge,omitempty"`
}

// A Returned is what a tool did.
type Returned struct {
	Value any `json:"value"`
}

// A Log is the latest of what an app has printed, and of its errors.
type Log struct {
	Lines []Line `json:"lines"`
}

// A Line is one of an app's log.
type Line struct {
	At   time.Time `json:"at" required:"false"`
	Text string    `json:"text"`
}

// SchemaName keeps it apart from other things of the name in the API.
func (Review) SchemaName() string { return "AppReview" }

// SchemaName does likewise.
func (Source) SchemaName() string { return "AppSource" }

// SchemaName does likewise.
func (Order) SchemaName() string { return "AppOrder" }

// SchemaName does likewise.
func (Line) SchemaName() string { return "AppLogLine" }
