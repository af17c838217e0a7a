package importer

import (
	"archive/zip"
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"keel/internal/blob"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
)

const (
	// maxArchive limits an upload, and an archive within it.
	maxArchive = 64 << 30
	// mostProblems is how many a report lists.
	mostProblems = 100
)

// An ArchiveReport says what came of an export.
type ArchiveReport struct {
	Imported int              `json:"imported" doc:"The conversations that are new."`
	Messages int              `json:"messages" doc:"The messages in those."`
	Present  int              `json:"present" doc:"Those that were imported before, and are left as they are."`
	Empty    int              `json:"empty" doc:"Those in which nothing was said."`
	Failed   int              `json:"failed" doc:"The conversations and files that could not be read."`
	Problems []ArchiveProblem `json:"problems" nullable:"false" doc:"The first 100 of those."`
}

// An ArchiveProblem is why part of an export is missing.
type ArchiveProblem struct {
	Title string `json:"title" doc:"The conversation's or the file's name, or else its place in the export."`
	Error string `json:"error"`
}

// An unpacking is the import of one export. Its methods return only errors that end it, such as a full disk.
type unpacking struct {
	Importer
	ctx context.Context
	to  Filing
	ArchiveReport
	// read counts the objects, and recognised says that the export is ChatGPT's.
	read       int
	recognised bool
}

// ChatGPT imports an export, or one of its files of conversations. Each conversation
// is stored as it is read, so an import that is cut short can be repeated for the rest.
func (im Importer) ChatGPT(ctx context.Context, export io.Reader, to Filing) (ArchiveReport, error) {
	if _, err := im.place(ctx, to); err != nil {
		return ArchiveReport{}, err
	}
	u := &unpacking{Importer: im, ctx: ctx, to: to, ArchiveReport: ArchiveReport{Problems: []ArchiveProblem{}}}
	content := bufio.NewReader(export)
	var err error
	if start, _ := content.Peek(2); string(start) == "PK" { // What fails here fails again below.
		err = u.archive(content, true)
	} else {
		err = u.file("conversations.json", content)
	}
	if err == nil && !u.recognised {
		err = fault.Invalid.Mark(lang.Errorf("No conversation of ChatGPT's is in this file. Give the .zip of its data export, or the conversations.json in that."))
	}
	return u.ArchiveReport, err
}

func (u *unpacking) fail(title string, err error) {
	if u.Failed++; u.Failed <= mostProblems {
		u.Problems = append(u.Problems, ArchiveProblem{u.Engine.Vault.Redact(asTitle(title)), err.Error()})
	}
}

// archive reads a zip, whose index is at its end, by way of a file.
func (u *unpacking) archive(content io.Reader, outermost bool) error {
	spool, discard, err := u.spool()
	if err != nil {
		return err
	}
	defer discard()
	size, err := io.Copy(spool, io.LimitReader(content, maxArchive))
	if _, ours := errors.AsType[*os.PathError](err); ours {
		return fault.Full.Mark(lang.Errorf("There is no room to unpack the archive (%w). Free some, or import the conversations.json in it.", err))
	}
	var files *zip.Reader
	if err == nil {
		files, err = zip.NewReader(spool, size)
	}
	if err != nil {
		return fault.Invalid.Mark(lang.Errorf("The archive is damaged or incomplete (%w). Download it again.", err))
	}
	for _, file := range files.File {
		if err := u.entry(file, outermost); fault.KindOf(err) == fault.Invalid {
			u.recognised = true
			u.fail(file.Name, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// entry reads conversations.json, the numbered files of a large export, and the archive of
// those that the privacy portal's export holds.
func (u *unpacking) entry(file *zip.File, outermost bool) error {
	name := strings.ToLower(path.Base(strings.ReplaceAll(file.Name, `\`, "/")))
	nested := outermost && path.Ext(name) == ".zip"
	if !strings.HasPrefix(name, "conversations") || path.Ext(name) != ".json" && !nested {
		return nil
	}
	content, err := file.Open()
	if err != nil {
		return fault.Invalid.Mark(err)
	}
	defer content.Close()
	if nested {
		return u.archive(content, false)
	}
	return u.file(file.Name, content)
}

// spool returns a file that has no name, so that not even a crash leaves it behind.
// Windows keeps the name of an open file, and there the next import clears it away.
func (u *unpacking) spool() (file *os.File, discard func(), err error) {
	const pattern = ".import-*"
	left, _ := filepath.Glob(filepath.Join(u.Dir, pattern)) // The pattern is well formed.
	for _, name := range left {
		os.Remove(name)
	}
	if file, err = os.CreateTemp(u.Dir, pattern); err != nil {
		return nil, nil, err
	}
	os.Remove(file.Name())
	return file, func() { file.Close(); os.Remove(file.Name()) }, nil
}

func (u *unpacking) file(name string, content io.Reader) error {
	for object, err := range objects(content) {
		if err != nil {
			u.fail(name, err)
			return u.ctx.Err()
		}
		u.read++
		if err := cmp.Or(u.object(object), u.ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacking) object(object []byte) error {
	var t thread
	err := json.Unmarshal(object, &t)
	id, title := cmp.Or(t.OtherID, t.ID), cmp.Or(t.Title, lang.T("Conversation %d", u.read))
	u.recognised = u.recognised || t.Nodes != nil
	var c PastConversation
	switch {
	case len(object) > maxObject:
		err = lang.Errorf("It is over the limit of %d MB.", maxObject>>20)
	case err != nil:
		err = lang.Errorf("It is damaged: %w", err)
	case id == "" && t.Nodes == nil:
		err = lang.Errorf("It is not a conversation.")
	default:
		c, err = t.conversation()
	}
	if err != nil {
		u.fail(title, err)
		return nil
	}
	if id == "" && len(c.Messages) > 0 { // Its start is the same in each export.
		id = blob.Hash(fmt.Append(nil, t.Created.UnixMicro(), c.Messages[0].Text))
	}
	c.Key, c.Filing = "chatgpt:"+id, u.to
	if t.Private {
		c.Retention = journal.Stricter(c.Retention, journal.NoMemory)
	}
	err = u.store(c)
	if kind := fault.KindOf(err); kind == fault.Invalid || kind == fault.TooLarge {
		u.fail(title, err)
		return nil
	}
	return err
}

func (u *unpacking) store(c PastConversation) error {
	_, present, err := u.Engine.Journal.FindSession(u.ctx, c.sessionKey())
	switch {
	case err != nil:
	case present:
		u.Present++
	case len(c.Messages) == 0:
		u.Empty++
	default:
		if _, err = u.Import(u.ctx, c); err == nil {
			u.Imported, u.Messages = u.Imported+1, u.Messages+len(c.Messages)
		}
	}
	return err
}
