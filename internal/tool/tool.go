// Package tool defines what a model can call, and the one [Gate] that every
// call passes. A tool's schema, validation and typed arguments all come from
// one struct, so they cannot drift apart.
package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/permission"
	"keel/internal/secret"
	"keel/internal/workspace"
)

// An Effect says what running a call twice would do.
type Effect int

// The effects. The zero value is the cautious one.
const (
	// Other calls are never repeated.
	Other Effect = iota
	// Idempotent calls leave the same state however often they run.
	Idempotent
	// ReadOnly calls change nothing, and run in parallel.
	ReadOnly
)

// ErrStopped is the cause of a call's context when the user stopped its run.
// That context lasts as long as the run, so work that outlives the call can
// watch it. It also ends, with another cause, when the run does.
var ErrStopped = errors.New("stopped by the user")

// An Env is the place in which a call runs.
type Env struct {
	Session string
	Run     int
	// Turn is the run as the user sees it: that same one, or for a room's member the room's.
	Turn journal.RunID
	// Key names the call, and is the same each time that it runs.
	Key       string
	Created   journal.Created
	Workspace workspace.Workspace
	// Output shows the user what a running call prints. It is safe for
	// concurrent use, and keeps nothing: the [Result] is the record.
	Output func(string)
	// Host says that the call's command is to run outside the sandbox.
	Host bool
	// Later holds what the user has approved for the work that the call leaves behind.
	Later []permission.Target
	// Secrets holds NAME=value for each secret that the call asked for.
	Secrets []string
	// Reach reports why the call may not connect to a host's port, if it may
	// not. It follows later changes to the rules, so a job can keep it.
	Reach func(host string, port int) error
	// Visit is [permission.Policy.Visit], which likewise follows the rules.
	Visit func(host string, port int, private bool) error
	// Seen returns the hash of what a file held when the session last read or wrote it, or "" if it never did.
	// The path is as the workspace shows it. It is nil outside a session.
	Seen func(path string) (hash string)
	// Look returns the vision route's answer to a question about images, or a description for no question. There is
	// no answer if they are forModel, and that can see them itself. It is nil outside a session.
	Look Look

	kit     Kit
	passage *passage
}

// Vault is for a text that the tool is about to cut. The gate redacts each result, but would not know a part of a secret.
func (e Env) Vault() *secret.Vault {
	if e.passage == nil {
		return nil
	}
	return e.passage.Vault
}

// A Look is [Env.Look].
type Look func(ctx context.Context, question string, images [][]byte, forModel bool) (answer string, err error)

// Args is the arguments of a call. Its fields' json, doc and validation tags
// (those of [huma.Schema]) make the schema; omitempty marks an optional one.
type Args interface {
	// Targets declares what the call will touch, for the gate to permit.
	Targets() []permission.Target
}

// Mixed are the [Args] of a tool that changes things in some calls, and in others only reads.
type Mixed interface {
	// OnlyReads has the gate treat the call as [ReadOnly], though it does not run beside others.
	OnlyReads() bool
}

// Planning are the [Args] of a tool that in some calls is like one from [NewPlanner].
type Planning interface {
	Plans() bool
}

// A Result is the outcome of a call that ran. The gate bounds its size.
type Result struct {
	Text string
	// Untrusted says that the text is from the web or a window. The gate marks it so for the model.
	Untrusted bool
	// Quotes follow the text, and must be bounded by the tool. No journal gets a copy of them.
	Quotes []model.Quote
	// Recalled counts those of them that are memories which the turn had not been given.
	Recalled int
	// Images holds PNG, JPEG, GIF or WebP files.
	Images  [][]byte
	Changes []Change
	// Seen is the file that the text is from.
	Seen journal.Seen
	// Found are the changes that a checkpoint showed the call to have made. Their versions are stored already.
	Found []journal.Change
	// Failed marks an outcome that is bad news though the call ran, such as a
	// command's non-zero exit.
	Failed bool
	// Exit is the code of a command that ended by itself.
	Exit *int
	// Notice is shown to the user beside the call, in the user's language.
	Notice string
	// Question makes the call wait. The answer is then its result.
	Question *journal.Question
	// Delegated has children do the call's work, each of whose calls passes the gate by itself. Their
	// answers are then its result. The tool must be [ReadOnly], and changes nothing.
	Delegated *journal.Delegated
	// Applied, if a plan sets it, is called once all of its changes are made.
	Applied func()
	// Loads is a group that the session is offered from now on.
	Loads string
	// Shown stands in for the text in transcripts.
	Shown string
	// Presented is a file for the user to have.
	Presented *File
	Card      *journal.AppCard
}

// A File is one as it was when a call read it.
type File struct {
	// Path is as the file API takes it.
	Path string
	Data []byte
}

// A Change is a file that a call writes.
type Change struct {
	// Path is absolute and resolved.
	Path string
	// Before is nil when the file is new.
	Before, After []byte
	// NewDirs counts the directories that are made for it.
	NewDirs int
	// Was and Is are its permissions, for undo. They are set only if the plan removes the file, or changes them in Applied.
	Was, Is fs.FileMode
	// Gist, if a plan sets it, is shown for approval in place of bytes that are not text. Only its Before and After count.
	Gist *Change
}

// A Tool is something that a model can call.
type Tool struct {
	Name   string
	Effect Effect
	// Spec returns what a model is told of it. Most tools are in groups that a session never loads, so it is made on first use.
	Spec func() model.ToolSpec
	// plans says that running it changes nothing: the gate makes its changes.
	plans bool
	// foreign says that its arguments mean nothing to Keel.
	foreign bool
	// contained says that, though foreign, it can touch none of the user's files.
	contained bool
	bind      func(arguments string) (validCall, error)
}

// A validCall is a call whose arguments are valid.
type validCall struct {
	targets []permission.Target
	run     func(context.Context, Env) (Result, error)
	// onlyReads and plans are what its arguments say, if they are [Mixed] or [Planning].
	onlyReads, plans bool
	// further returns the targets that its arguments alone do not tell. It may be nil.
	further func(context.Context, Env) ([]permission.Target, error)
}

// New defines a tool. An error from run is a failed result, which the model
// reads: it should say what to try next.
func New[A Args](name, description string, effect Effect, run func(context.Context, Env, A) (Result, error)) Tool {
	return NewLooking(name, description, effect, nil, run)
}

// NewLooking defines a tool that must look before it can name all of a call's targets,
// as at the page that is open. look must change nothing: a call that waits looks again.
func NewLooking[A Args](name, description string, effect Effect,
	look func(context.Context, Env, A) ([]permission.Target, error), run func(context.Context, Env, A) (Result, error),
) Tool {
	schemas := sync.OnceValues(func() (huma.Registry, *huma.Schema) {
		registry := huma.NewMapRegistry("#/$defs/", huma.DefaultSchemaNamer)
		return registry, huma.SchemaFromType(registry, reflect.TypeFor[A]())
	})
	spec := sync.OnceValue(func() model.ToolSpec {
		return model.ToolSpec{Name: name, Description: description, Schema: forModel(schemas())}
	})
	return Tool{Name: name, Effect: effect, Spec: spec, bind: func(arguments string) (validCall, error) {
		var args A
		registry, schema := schemas()
		if err := decode(registry, schema, arguments, &args); err != nil {
			return validCall{}, badArguments(spec(), err)
		}
		mixed, isMixed := any(args).(Mixed)
		planning, isPlanning := any(args).(Planning)
		call := validCall{targets: args.Targets(), onlyReads: isMixed && mixed.OnlyReads(), plans: isPlanning && planning.Plans()}
		call.run = func(ctx context.Context, env Env) (Result, error) { return run(ctx, env, args) }
		if look != nil {
			call.further = func(ctx context.Context, env Env) ([]permission.Target, error) { return look(ctx, env, args) }
		}
		return call, nil
	}}
}

// NewForeign defines a tool that works outside Keel, and brings its own schema.
// What it touches cannot be known, so the tool itself is its target. check
// reports why arguments are not valid.
func NewForeign(spec model.ToolSpec, check func(json.RawMessage) error, run func(context.Context, Env, json.RawMessage) (Result, error)) Tool {
	return Tool{Name: spec.Name, foreign: true, Spec: func() model.ToolSpec { return spec }, bind: func(text string) (validCall, error) {
		arguments := json.RawMessage(text)
		if err := check(arguments); err != nil {
			return validCall{}, badArguments(spec, err)
		}
		return validCall{targets: []permission.Target{permission.Tool.Of(spec.Name)}, run: func(ctx context.Context, env Env) (Result, error) { return run(ctx, env, arguments) }}, nil
	}}
}

// NewContained is [NewForeign] for a tool that Keel keeps from the user's files, and
// holds to its effect. One that only reads has no target, so it is never asked about.
func NewContained(spec model.ToolSpec, effect Effect, check func(json.RawMessage) error, run func(context.Context, Env, json.RawMessage) (Result, error)) Tool {
	foreign := NewForeign(spec, check, run)
	t := foreign
	t.Effect, t.contained = effect, true
	t.bind = func(arguments string) (validCall, error) {
		call, err := foreign.bind(arguments)
		if effect == ReadOnly {
			call.targets = nil
		}
		return call, err
	}
	return t
}

func badArguments(spec model.ToolSpec, err error) error {
	return fmt.Errorf("bad arguments, so nothing was done: %w. %s expects %s", err, spec.Name, spec.Schema)
}

// NewPlanner defines a tool that changes files. plan only says how, and the gate
// does it, all or nothing: so the user can be shown the very bytes first, and can undo them.
// A file that the plan changes is judged as a target, declared or not.
func NewPlanner[A Args](name, description string, effect Effect, plan func(context.Context, Env, A) (Result, error)) Tool {
	t := New(name, description, effect, plan)
	t.plans = true
	return t
}

// forModel encodes a schema without the keywords that cost tokens on every
// request and tell a model nothing.
func forModel(registry huma.Registry, schema *huma.Schema) json.RawMessage {
	encoded, err := json.Marshal(plain(registry, schema))
	if err != nil {
		panic(err) // The schema came from a Go type.
	}
	return encoded
}

// plain returns a copy that has nested types in place, since a model gets no
// definitions to look them up in. So no type may hold itself.
func plain(registry huma.Registry, schema *huma.Schema) *huma.Schema {
	s := *schema
	if s.Ref != "" {
		s = *registry.SchemaFromRef(s.Ref)
		s.Description = schema.Description
	}
	if s.Format, s.Nullable = "", false; s.AdditionalProperties == false {
		s.AdditionalProperties = nil
	}
	if s.Minimum != nil && *s.Minimum == 0 {
		s.Minimum = nil
	}
	if s.MinLength != nil && *s.MinLength == 1 {
		s.MinLength = nil
	}
	if s.Items != nil {
		s.Items = plain(registry, s.Items)
	}
	s.Properties = maps.Clone(s.Properties)
	for name, property := range s.Properties {
		s.Properties[name] = plain(registry, property)
	}
	return &s
}

func decode(registry huma.Registry, schema *huma.Schema, arguments string, args any) error {
	var value any
	if err := json.Unmarshal([]byte(arguments), &value); err != nil {
		return fmt.Errorf("they are not valid JSON (%w)", err)
	}
	var result huma.ValidateResult
	huma.Validate(registry, schema, huma.NewPathBuffer(nil, 0), huma.ModeWriteToServer, value, &result)
	if len(result.Errors) == 0 {
		return json.Unmarshal([]byte(arguments), args)
	}
	problems := make([]string, len(result.Errors))
	for i, err := range result.Errors {
		problems[i] = err.Error()
		if detail, ok := errors.AsType[*huma.ErrorDetail](err); ok {
			problems[i] = strings.TrimPrefix(detail.Location+": "+detail.Message, ": ") // Without the value, which may be huge.
		}
	}
	return errors.New(strings.Join(problems, "; "))
}
