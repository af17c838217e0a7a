// Package manifest is what an app says of itself in app.json. Once [Read] has returned
// one, it has no unknown key, is within the limits, and names only files that are there.
package manifest

import (
	"cmp"
	"encoding/json"

	"keel/internal/automation/timetable"
	"keel/internal/lang"
)

// Name is that of the file.
const Name = "app.json"

// A Manifest declares all that an app or an extension offers, and all that it wants.
type Manifest struct {
	ID           string       `json:"id" pattern:"^[a-z][a-z0-9]*(-[a-z0-9]+)*$" patternDescription:"lower-case letters, digits and single hyphens" maxLength:"24"`
	Version      string       `json:"version" pattern:"^[0-9][0-9A-Za-z.+-]*$" patternDescription:"a version such as 1.0.0" maxLength:"32"`
	Name         Label        `json:"name"`
	Description  Label        `json:"description"`
	Icon         string       `json:"icon,omitempty" doc:"An emoji, or a file."`
	Server       string       `json:"server,omitempty"`
	Page         string       `json:"page,omitempty" doc:"An extension has none."`
	DataVersion  int          `json:"data_version,omitempty" minimum:"0"`
	Tools        []Tool       `json:"tools,omitempty" maxItems:"32" nullable:"false"`
	Actions      []Action     `json:"actions,omitempty" maxItems:"8" nullable:"false"`
	Commands     []Command    `json:"commands,omitempty" maxItems:"16" nullable:"false"`
	Prompt       string       `json:"prompt,omitempty"`
	Hooks        Hooks        `json:"hooks,omitzero" required:"false"`
	Capabilities Capabilities `json:"capabilities,omitzero" required:"false"`
}

// A Label is a text for people. In app.json a plain string stands for its English.
type Label struct {
	En string `json:"en" minLength:"1" maxLength:"160"`
	Zh string `json:"zh,omitempty" maxLength:"160"`
}

// String returns it in Keel's language.
func (l Label) String() string {
	if lang.Chinese() {
		return cmp.Or(l.Zh, l.En)
	}
	return l.En
}

// An Effect says what running something twice would do.
type Effect string

// The effects.
const (
	Reads      Effect = "read"
	Idempotent Effect = "idempotent"
	Writes     Effect = "write"
)

// A Tool is one that the app gives to agents, and to its own page.
type Tool struct {
	Name        string          `json:"name" pattern:"^[a-z][a-z0-9_]*$" patternDescription:"lower-case letters, digits and _" maxLength:"32"`
	Description string          `json:"description" minLength:"1" maxLength:"1024"`
	Effect      Effect          `json:"effect" enum:"read,idempotent,write"`
	Schema      json.RawMessage `json:"schema,omitempty"`
	Example     json.RawMessage `json:"example,omitempty"`
}

// An Action is a menu entry that hands something in a chat to the app's page.
type Action struct {
	ID     string   `json:"id" minLength:"1" maxLength:"32"`
	Label  Label    `json:"label"`
	On     []string `json:"on" minItems:"1" enum:"message,selection,attachment" nullable:"false"`
	Accept string   `json:"accept,omitempty" pattern:"^[a-z]+/([*]|[a-z0-9.+-]+)$" patternDescription:"a media type such as audio/*"`
}

// A Command is a slash command.
type Command struct {
	Name string `json:"name" pattern:"^[a-z][a-z0-9_-]*$" patternDescription:"lower-case letters, digits, - and _" maxLength:"32"`
	Args string `json:"args,omitempty" maxLength:"60"`
	Help Label  `json:"help"`
}

// Hooks list the tools whose calls the app sees. A * matches anything.
type Hooks struct {
	Before []string `json:"before,omitempty" maxItems:"32" nullable:"false"`
	After  []string `json:"after,omitempty" maxItems:"32" nullable:"false"`
}

// Capabilities are what an app may use besides its own data.
type Capabilities struct {
	Hosts      []string   `json:"hosts,omitempty" maxItems:"32" nullable:"false"`
	Generate   bool       `json:"generate,omitempty"`
	Transcribe bool       `json:"transcribe,omitempty"`
	Microphone bool       `json:"microphone,omitempty"`
	Schedules  []Schedule `json:"schedules,omitempty" maxItems:"16" nullable:"false"`
}

// A Schedule is a job that may run when nobody has asked.
type Schedule struct {
	Job      string `json:"job" pattern:"^[a-z][a-z0-9_]*$" patternDescription:"lower-case letters, digits and _" maxLength:"32"`
	Every    string `json:"every,omitempty" maxLength:"64"`
	Cron     string `json:"cron,omitempty" maxLength:"256"`
	Timezone string `json:"timezone,omitempty" maxLength:"64"`
	Effect   Effect `json:"effect,omitempty" enum:"idempotent,write"`
}

// When returns its timetable, which is zero if only the app starts it.
func (s Schedule) When() timetable.When {
	return timetable.When{Every: s.Every, Cron: s.Cron, Timezone: s.Timezone}
}

// SchemaName keeps it apart from other things of the name in the API.
func (Tool) SchemaName() string { return "AppTool" }

// SchemaName does likewise.
func (Action) SchemaName() string { return "AppAction" }

// SchemaName does likewise.
func (Command) SchemaName() string { return "AppCommand" }

// SchemaName does likewise.
func (Label) SchemaName() string { return "AppLabel" }

// SchemaName does likewise.
func (Capabilities) SchemaName() string { return "AppCapabilities" }

// SchemaName does likewise.
func (Schedule) SchemaName() string { return "AppSchedule" }
