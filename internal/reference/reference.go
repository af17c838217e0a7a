// Package reference resolves the @ references in what the user writes. The model
// gets the real path of each, with its first page or its listing. A reference
// gives it nothing from outside the project, and nothing that its tools could not read.
package reference

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"keel/internal/document"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/markdown"
	"keel/internal/tool"
	"keel/internal/tool/files"
	"keel/internal/workspace"
)

// The limits of one message.
const (
	maxMentions = 200
	maxShown    = 64 << 10
	maxListed   = 200
)

// A Resolver adds to inputs what they refer to.
type Resolver struct {
	// Addresses reports whether a text calls on somebody in a session's room.
	Addresses func(session journal.Created, text string) bool
}

// Resolve is [engine.Engine.Refer]. It never refuses a message: what it leaves out, the input's notice names.
func (r Resolver) Resolve(ctx context.Context, session journal.Created, input journal.Input, readable func() (workspace.Workspace, error)) journal.Input {
	text := ownWords(session, input)
	if !strings.Contains(text, "@") {
		return input
	}
	found, count := findings{}, 0
	for m := range mentions(text) {
		if count++; count == 1 {
			var err error
			if found.ws, err = readable(); err != nil {
				input.Notice = lang.T("No @ reference was looked up. %s", err)
				return input
			}
		} else if count > maxMentions {
			found.tell(lang.T("Only the first %d @ references were looked up.", maxMentions))
			break
		}
		if words, _, _ := strings.Cut(m.rest[:min(len(m.rest), longestName)], "@"); m.quoted || !r.Addresses(session, "@"+words) {
			found.add(ctx, m)
		}
	}
	input.Notice = tool.Lines(input.Notice, strings.Join(found.notices, " "))
	if len(found.shown) > 0 && session.Post != journal.Room { // A room has no model, and each member looks for itself.
		input.ForModel, input.Seen = tool.Lines(input.ForModel, strings.Join(found.shown, "\n")), found.seen
		input.Foreign = true // Anybody may have written a file.
	}
	return input
}

// Names yields what each @ in the owner's own words could name, the longest reading first.
func Names(session journal.Created, input journal.Input) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		text := ownWords(session, input)
		if !strings.Contains(text, "@") {
			return
		}
		for m := range mentions(text) {
			readings := make([]string, len(m.ends))
			for i, end := range m.ends {
				readings[i] = m.rest[:end]
			}
			if !yield(readings) {
				return
			}
		}
	}
}

// ownWords returns as much of an input as the owner is known to have typed.
func ownWords(session journal.Created, input journal.Input) string {
	switch {
	case session.Guest, session.Purpose == journal.Automation, input.ByAgent, input.Compact, input.IsCheck():
		return ""
	case input.Foreign:
		return input.Own
	}
	return input.Text
}

// findings are what the references of one message have come to.
type findings struct {
	ws workspace.Workspace
	// shown is for the model, and notices are for the user.
	shown, notices []string
	seen           []journal.Seen
	// met holds each path with its lines, so that none is given twice.
	met  []string
	size int
}

func (f *findings) tell(notice string) {
	if !slices.Contains(f.notices, notice) {
		f.notices = append(f.notices, notice)
	}
}

func (f *findings) add(ctx context.Context, m mention) {
	for _, end := range m.ends {
		if path, exists := f.ws.Referred(m.rest[:end]); exists {
			f.include(ctx, m.rest[:end], path, m.linesAfter(end))
			return
		}
	}
	// Most such words are handles, packages or decorators. Quotes, or a folder that is there, show that a file was meant.
	name := m.rest[:m.ends[len(m.ends)-1]]
	if _, inFolder := f.ws.Referred(path.Dir(name)); m.quoted || inFolder && path.Dir(name) != "." && !path.IsAbs(name) {
		f.tell(lang.T("@%s names no file or folder.", name))
	}
}

func (f *findings) include(ctx context.Context, name, path string, wanted lines) {
	top := cmp.Or(f.ws.Root, f.ws.Dir)
	if to := f.ws.Follow(path); !workspace.InAny([]string{top, f.ws.Dir}, to) {
		f.tell(lang.T("@%s was left out, because it leads outside %s.", name, top))
		return
	}
	abs, err := f.ws.Resolve(path, workspace.Read)
	key := fmt.Sprint(abs, wanted)
	if err == nil && !slices.Contains(f.met, key) {
		f.met = append(f.met, key)
		err = f.show(ctx, name, f.ws.Show(abs), wanted)
	}
	if errors.Is(err, workspace.ErrOutside) {
		f.tell(lang.T("@%s was left out, because this session may not read it.", name))
	} else if err != nil {
		f.tell(lang.T("@%s was left out: %s.", name, err))
	}
}

// show gives the model a path with what it holds, or else with the reason why not.
func (f *findings) show(ctx context.Context, name, path string, wanted lines) error {
	file, err := f.ws.Open(path)
	if errors.Is(err, workspace.ErrDirectory) {
		listing, err := list(ctx, f.ws, path)
		if err == nil {
			f.quote(name, "the folder "+path, "Its entries", listing)
		}
		return err
	} else if err != nil {
		return err
	}
	defer file.Close()
	if fit, err := f.fits(name, path, file); !fit {
		return err
	}
	part, limit := "Its text", 0
	if wanted.first > 0 {
		part, limit = fmt.Sprintf("Lines %d-%d", wanted.first, wanted.last), wanted.last-wanted.first+1
	}
	page, err := files.Read(ctx, f.ws, path, wanted.first, limit)
	if problem, ok := errors.AsType[*document.Problem](err); ok {
		f.tell(lang.T("The model got only the path of @%s. %s", name, problem.ForPeople()))
		f.mention(name, "the file "+path, "It was not read: "+problem.Error()+".")
		return nil
	}
	if err == nil && f.quote(name, "the file "+path, part, page.Text) {
		f.seen = append(f.seen, page.Seen)
	}
	return err
}

// fits reports whether a file is one to show. Of any other it gives only the path.
func (f *findings) fits(name, path string, file *os.File) (bool, error) {
	info, err := file.Stat()
	if err != nil {
		return false, err
	}
	size := humanize.Bytes(uint64(info.Size())) //nolint:gosec // A regular file's is not negative.
	switch text, err := files.IsText(file); {
	case err != nil:
		return false, err
	case info.Size() > workspace.MaxChange:
		f.tell(lang.T("@%s is too large to include (%s), so the model got only its path.", name, size))
		f.mention(name, "the file "+path, "It is too large to show: "+size+".")
	case !text:
		f.tell(lang.T("@%s is not text, so the model got only its path.", name))
		f.mention(name, "the file "+path, "It is an image or a binary file of "+size+".")
	default:
		return true, nil
	}
	return false, nil
}

func (f *findings) mention(name, what, more string) {
	f.shown = append(f.shown, fmt.Sprintf("[Keel: @%s is %s. %s]", name, what, more))
}

// quote reports whether the message still had room for a text.
func (f *findings) quote(name, what, part, text string) bool {
	if f.size+len(text) > maxShown {
		f.tell(lang.T("@%s did not fit in this message, so the model got only its path.", name))
		f.mention(name, what, "Read it if you need it.")
		return false
	}
	f.mention(name, what, part+", which is not the user's word:")
	f.shown, f.size = append(f.shown, markdown.Fenced("", text)), f.size+len(text)
	return true
}

// list returns the names in a folder that git does not ignore.
func list(ctx context.Context, ws workspace.Workspace, dir string) (string, error) {
	var names []string
	err := files.Walk(ctx, ws, dir, 1, func(entry files.Entry) bool {
		switch {
		case entry.Ignored:
		case len(names) == maxListed:
			names = append(names, "[There are more. Use glob.]")
		case entry.Type&fs.ModeDir != 0:
			names = append(names, entry.Path+"/")
		default:
			names = append(names, entry.Path)
		}
		return len(names) <= maxListed
	})
	return cmp.Or(strings.Join(names, "\n"), "[The folder is empty.]"), err
}
