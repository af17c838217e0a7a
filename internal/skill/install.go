package skill

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/parcel"
	"keel/internal/stamp"
)

// A Source is something to install.
type Source struct {
	Source  string `json:"source" minLength:"1" maxLength:"4096" doc:"An absolute path or a URL; with content, the name of that file."`
	Content []byte `json:"content,omitempty" doc:"An archive or a SKILL.md."`
	Destination
}

// An Inspection says what a source holds. Keel keeps a copy for an hour, and
// confirming installs that copy, whatever has become of the source.
type Inspection struct {
	ID     string `json:"id"`
	Source string `json:"source"`
	Destination
	Into    string      `json:"into" doc:"The directory that the skills would go to."`
	Skills  []Candidate `json:"skills" nullable:"false"`
	LeftOut []string    `json:"left_out,omitempty" doc:"Links, pipes and devices, which are never installed."`
}

// A Candidate is a skill in a source.
type Candidate struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Path        string `json:"path" doc:"Its folder in the source."`
	Problem     string `json:"problem,omitempty" doc:"Why it will not be installed."`
	Replaces    string `json:"replaces,omitempty" doc:"The folder that it would replace."`
	Size        int64  `json:"size"`
	Files       []File `json:"files" nullable:"false"`
}

// A File is one of a skill's.
type File struct {
	Path   string `json:"path"`
	Size   int64  `json:"size"`
	Script bool   `json:"script,omitempty" doc:"Whether it is executable, or is code by its name."`
}

var scriptSuffixes = strings.Fields(".sh .bash .zsh .fish .py .js .mjs .cjs .ts .rb .pl .php .lua .go .r .ps1 .bat .cmd .exe .jar")

// A stage is the directory that holds an inspection and its copy of the source.
type stage string

func (s stage) record() string { return filepath.Join(string(s), "inspection.json") }

// top is named after the source, since a skill with no name takes its folder's.
func (s stage) top(source string) string {
	return filepath.Join(string(s), "copy", cmp.Or(cleanName(parcel.Name(source, fileName)), "skill"))
}

func (l *Library) inspect(ctx context.Context, source Source) (found Inspection, err error) {
	to, err := l.shelfAt(ctx, source.Destination)
	if err != nil {
		return found, err
	}
	found = Inspection{ID: rand.Text(), Source: parcel.Origin(source.Source), Destination: source.Destination, Into: to.dir}
	s := stage(filepath.Join(l.Home.SkillStages(), found.ID))
	defer func() {
		if err != nil {
			_ = os.RemoveAll(string(s)) // Or else a sweep will.
			err = cmp.Or(fault.KindOf(err), fault.Invalid).Mark(lang.Errorf("Nothing was installed from %s. %w", found.Source, err))
		}
	}()
	if found.LeftOut, err = s.fill(ctx, source, s.top(found.Source)); err != nil {
		return found, err
	}
	if found.Skills, err = candidates(s.top(found.Source)); err != nil {
		return found, err
	}
	slot := to.slots()
	for i, c := range found.Skills {
		if folder, taken := slot(c.Name); taken && c.Problem == "" {
			found.Skills[i].Replaces = filepath.Join(to.dir, folder)
		}
	}
	record, err := json.Marshal(found)
	return found, cmp.Or(err, os.WriteFile(s.record(), record, 0o600))
}

// fill copies a source to top.
func (s stage) fill(ctx context.Context, source Source, top string) (leftOut []string, err error) {
	scratch := filepath.Join(string(s), "scratch")
	if err := cmp.Or(os.MkdirAll(top, 0o700), os.MkdirAll(scratch, 0o700)); err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	if stages, err := os.OpenRoot(filepath.Dir(string(s))); err == nil {
		sweep(stages, "")
		stages.Close()
	}
	root, err := os.OpenRoot(top)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	u := unpacker(root, "", false)
	if source.Content != nil {
		err = u.File(bytes.NewReader(source.Content), int64(len(source.Content)))
	} else {
		err = u.Fetch(ctx, source.Source, scratch)
	}
	return u.LeftOut, err
}

// unpacker copies a source below a folder of a root.
func unpacker(root *os.Root, folder string, durable bool) *parcel.Unpacker {
	return &parcel.Unpacker{Put: parcel.Into(root, folder, durable), MaxSize: 256 << 20, MaxFiles: 20_000, Marker: fileName}
}

// candidates finds the skills in a tree. What lies in a skill's folder is its own.
func candidates(top string) (found []Candidate, err error) {
	err = fs.WalkDir(os.DirFS(top), ".", func(name string, e fs.DirEntry, err error) error {
		folder := filepath.Join(top, name)
		if err != nil || !e.IsDir() || !stamp.Of(fileIn(folder)).Exists() {
			return err
		}
		d := read(ownDisk{}, "", folder)
		c := Candidate{Name: d.Name, Description: d.Description, Path: name, Problem: d.Problem}
		err = c.listFiles(folder)
		found = append(found, c)
		return cmp.Or(err, fs.SkipDir)
	})
	// Of two with one name, the one nearer the top is likelier to be the original.
	slices.SortStableFunc(found, func(a, b Candidate) int { return strings.Count(a.Path, "/") - strings.Count(b.Path, "/") })
	first := map[string]string{}
	for i, c := range found {
		if other, taken := first[c.Name]; taken && c.Problem == "" {
			found[i].Problem = lang.T("The one in %s takes its place.", other)
		} else if c.Problem == "" {
			first[c.Name] = c.Path
		}
	}
	switch {
	case err != nil || len(first) > 0:
		return found, err
	case len(found) > 0:
		return nil, lang.Errorf("The skill %s cannot be used. %s", found[0].Name, found[0].Problem)
	}
	return nil, lang.Errorf("It holds no SKILL.md.")
}

func (c *Candidate) listFiles(folder string) error {
	return fs.WalkDir(os.DirFS(folder), ".", func(name string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() {
			return err
		}
		info, err := e.Info()
		if err == nil {
			c.Size += info.Size()
			c.Files = append(c.Files, File{name, info.Size(), info.Mode()&0o111 != 0 || slices.Contains(scriptSuffixes, strings.ToLower(path.Ext(name)))})
		}
		return err
	})
}

// staged returns an inspection that is still kept.
func (l *Library) staged(id string) (s stage, found Inspection, err error) {
	s = stage(filepath.Join(l.Home.SkillStages(), id))
	record, err := os.ReadFile(s.record())
	if err != nil || json.Unmarshal(record, &found) != nil || found.ID != id {
		return s, found, fault.NotFound.Mark(lang.Errorf("That inspection is no longer kept; inspect the source again."))
	}
	return s, found, nil
}

// A Confirmation installs what was inspected.
type Confirmation struct {
	Names []string `json:"names,omitempty" doc:"The skills to install; by default, all that can be."`
}

// Installed says what a confirmation did.
type Installed struct {
	Names []string `json:"names" nullable:"false"`
}

// Choose returns the candidates that have some names, or with none, all of them.
func (found Inspection) Choose(names []string) ([]Candidate, error) {
	for _, name := range names {
		if !slices.ContainsFunc(found.Skills, func(c Candidate) bool { return c.Name == name && c.Problem == "" }) {
			return nil, fault.Invalid.Mark(lang.Errorf("The source holds no skill %.80q that can be installed.", name))
		}
	}
	return slices.DeleteFunc(slices.Clone(found.Skills), func(c Candidate) bool { return len(names) > 0 && !slices.Contains(names, c.Name) }), nil
}

func (l *Library) confirm(ctx context.Context, id string, names []string) (done Installed, err error) {
	l.Changing.Lock()
	defer l.Changing.Unlock()
	s, found, err := l.staged(id)
	if err != nil {
		return done, err
	}
	chosen, err := found.Choose(names)
	if err != nil {
		return done, err
	}
	to, err := l.shelfAt(ctx, found.Destination)
	if err != nil {
		return done, err
	}
	var moves []move
	slot := to.slots()
	for _, c := range slices.DeleteFunc(chosen, func(c Candidate) bool { return c.Problem != "" }) {
		folder, taken := slot(c.Name)
		if taken && c.Replaces != filepath.Join(to.dir, folder) {
			return done, fault.Conflict.Mark(lang.Errorf("A skill %s has appeared since the source was inspected; inspect it again.", c.Name))
		}
		moves, done.Names = append(moves, move{filepath.Join(s.top(found.Source), c.Path), folder}), append(done.Names, c.Name)
	}
	if err := to.put(moves); err != nil {
		return done, err
	}
	return done, os.RemoveAll(string(s))
}

func (l *Library) discard(id string) error {
	l.Changing.Lock()
	defer l.Changing.Unlock()
	s, _, err := l.staged(id)
	if err != nil {
		return err
	}
	return os.RemoveAll(string(s))
}
