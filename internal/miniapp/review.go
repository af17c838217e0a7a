package miniapp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/miniapp/manifest"
	"keel/internal/transcript"
)

// A vetted is a package that has passed its smoke test.
type vetted struct {
	version
	files  manifest.Files
	code   code
	review Review
}

// vet does all that an install does, short of changing anything.
func (r *Registry) vet(ctx context.Context, c candidate) (v vetted, err error) {
	m, err := manifest.Read(c.files)
	if err != nil {
		return v, err
	}
	v.version, v.files = versionOf(c.files, m), c.files
	v.Origin = c.origin
	a, err := r.place(m.ID)
	if err != nil {
		return v, err
	}
	now := a.state.Load()
	if err := v.follows(now); err != nil {
		return v, err
	}
	if v.code, err = build(ctx, c.files, m); err != nil {
		return v, err
	}
	tried, err := r.try(ctx, m, v.code)
	v.review = Review{Digest: v.Digest, Manifest: m, Icon: v.Icon, Origin: v.Origin, Files: len(c.files), Powers: v.powers(), Tried: tried}
	for _, data := range c.files {
		v.review.Size += len(data)
	}
	if a.shipped == nil && now.status != absent && now.status != Removed {
		v.review.Replaces = now.Manifest.Version
		v.review.Gained = slices.DeleteFunc(v.powers(), func(power string) bool { return slices.Contains(now.powers(), power) })
	}
	v.review.Warnings = v.warnings(now, a.shipped != nil, c.leftOut)
	v.review.Text = v.review.inWords()
	return v, err
}

// unfit words a failure to vet, which need not be on the way to an install.
func unfit(origin string, err error) error {
	return explain(err, func(cause string) error { return lang.Errorf("%s did not pass the check. %s", origin, cause) })
}

// refusal says of a failure to install that it has changed nothing.
func refusal(origin string, err error) error {
	return explain(err, func(cause string) error { return lang.Errorf("Nothing was installed from %s. %s", origin, cause) })
}

func explain(err error, word func(cause string) error) error {
	if err == nil {
		return nil
	}
	return cmp.Or(fault.KindOf(err), fault.Invalid).Mark(word(transcript.Visible(err.Error())))
}

// follows reports why a version cannot take over the data that there is.
func (v vetted) follows(now *state) error {
	if now.record.Current == nil {
		return nil
	}
	if len(v.Migrations) < len(now.Migrations) {
		return fault.Conflict.Mark(lang.Errorf("The data of %[1]s is of version %[2]d, and this package knows only %[3]d. Roll back instead, or first delete the data with `keel app remove %[1]s --data`.",
			v.Manifest.ID, len(now.Migrations), len(v.Migrations)))
	}
	for i, hash := range now.Migrations {
		if v.Migrations[i] != hash {
			return fault.Conflict.Mark(lang.Errorf("%s is not the migration that has run on the data of %s. Put that back, and add a new file for the change.",
				v.files.Migrations()[i], v.Manifest.ID))
		}
	}
	return nil
}

func (v vetted) warnings(now *state, builtin bool, leftOut []string) (all []string) {
	add := func(when bool, warning string) {
		if when {
			all = append(all, plainly(warning))
		}
	}
	previous := cmp.Or(now.record.Previous, &now.version)
	writes := slices.ContainsFunc(v.Manifest.Tools, func(t manifest.Tool) bool { return t.Effect != manifest.Reads })
	add(builtin, idTaken(v.Manifest.ID).Error())
	add(now.record.Current != nil && now.Origin != v.Origin, lang.T("It takes over the data of an app that came from %s.", now.Origin))
	add(!builtin && len(previous.Migrations) > len(now.Migrations), lang.T("What was written under version %s before the rollback is not carried over. It stays in %s.", previous.Manifest.Version, previous.Data))
	add(writes && v.code.Page != "" && !strings.Contains(v.code.Page, "onChange("), lang.T("Its page does not use onChange, so it will not show what a tool changes."))
	add(len(leftOut) > 0, lang.T("Links and special files are left out (%d): %s", len(leftOut), strings.Join(leftOut[:min(len(leftOut), 5)], ", ")))
	return all
}

func idTaken(id string) error {
	return fault.Conflict.Mark(lang.Errorf("The id %s is that of a built-in app; give this one another to install it.", id))
}

// powers says all that a version may do beyond its own page and data.
func (v version) powers() []string {
	m, powers := v.Manifest, []string{}
	add := func(when bool, power string) {
		if when {
			powers = append(powers, plainly(power))
		}
	}
	add(len(m.Tools) > 0, lang.T("Give agents the tools %s", joined(m.Tools, func(t manifest.Tool) string { return t.Name })))
	add(len(m.Commands) > 0, lang.T("Add the commands %s", joined(m.Commands, func(c manifest.Command) string { return "/" + c.Name })))
	add(len(m.Actions) > 0, lang.T("Add to a chat's menus: %s", joined(m.Actions, func(a manifest.Action) string { return a.Label.String() })))
	add(v.Prompt != "", lang.T("Tell every agent: “%s”", v.Prompt))
	add(len(m.Hooks.Before) > 0, lang.T("See and refuse calls of %s", strings.Join(m.Hooks.Before, ", ")))
	add(len(m.Hooks.After) > 0, lang.T("See, add to and withhold the results of %s", strings.Join(m.Hooks.After, ", ")))
	for _, host := range m.Capabilities.Hosts {
		add(true, lang.T("Connect to %s, and send it anything that it has", host))
	}
	add(m.Capabilities.Generate, lang.T("Ask your model for text, at your cost"))
	add(m.Capabilities.Transcribe, lang.T("Have recordings transcribed, at your cost"))
	add(m.Capabilities.Microphone, lang.T("Record your microphone from its page"))
	for _, s := range m.Capabilities.Schedules {
		timetable, untimed := s.When().Open(time.Now())
		if untimed != nil {
			add(true, lang.T("Run its job %s in the background", s.Job))
		} else {
			add(true, lang.T("Run its job %s in the background: %s", s.Job, timetable.Words()))
		}
	}
	return powers
}

func joined[T any](all []T, name func(T) string) string {
	names := make([]string, len(all))
	for i, each := range all {
		names[i] = name(each)
	}
	return strings.Join(names, ", ")
}

// plainly returns a stranger's text as one line, with nothing invisible.
func plainly(text string) string { return transcript.Visible(strings.Join(strings.Fields(text), " ")) }

func (r Review) inWords() string {
	m := r.Manifest
	lines := []string{
		plainly(fmt.Sprintf("%s (%s %s): %s", m.Name, m.ID, m.Version, m.Description)),
		plainly(lang.T("From %s: %d files, %s.", r.Origin, r.Files, humanize.Bytes(uint64(r.Size)))),
	}
	if r.Replaces != "" {
		lines = append(lines, lang.T("It replaces version %s, and keeps its data.", r.Replaces))
	}
	if len(r.Powers) > 0 {
		lines = append(lines, lang.T("It may:"))
	}
	for _, power := range r.Powers {
		if slices.Contains(r.Gained, power) {
			power += " " + lang.T("(new)")
		}
		lines = append(lines, "- "+power)
	}
	return strings.Join(append(lines, r.Warnings...), "\n")
}
