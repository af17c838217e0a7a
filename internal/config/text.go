package config

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"keel/internal/lang"
	"keel/internal/sealed"
)

const maxFileSize = 1 << 20

// plainText is a file's text, and the encoding to save it in again.
type plainText struct {
	body     string
	encoding encoding.Encoding
}

// encodingOf tells Notepad's encodings apart by their byte order marks.
func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}

// readText reads a missing file as empty. A link to nothing is not missing.
func readText(path string) (plainText, error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return plainText{encoding: encoding.Nop}, nil
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return plainText{}, unreadable(err)
	case !info.Mode().IsRegular():
		return plainText{}, lang.Errorf("this is not an ordinary file; move it away")
	case info.Size() > maxFileSize:
		return plainText{}, tooLarge()
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return plainText{}, unreadable(err)
	} else if data, err = sealed.Open(data); err != nil {
		return plainText{}, err
	}
	text := plainText{encoding: encodingOf(data)}
	// This leaves bytes that are not UTF-8 to be refused. The encoding's own decoder would replace them, and a save would lose them.
	text.body, _, err = transform.String(unicode.BOMOverride(transform.Nop), string(data))
	return text, err
}

// ReadText reads another file that the owner edits, as it does config.toml. One
// that is missing is empty. Its error is an [*Error].
func ReadText(path string) (string, error) {
	text, err := readText(path)
	if err != nil {
		return "", &Error{Path: path, Err: err}
	}
	return text.body, nil
}

// WriteText saves such a file, in UTF-8.
func WriteText(path, body string) error {
	if err := (plainText{body, encoding.Nop}).write(path, false); err != nil {
		return lang.Errorf("cannot save %s: %w", path, err)
	}
	return nil
}

// unreadable leaves out the path, which [Error] adds.
func unreadable(err error) error {
	return lang.Errorf("cannot read the file: %w", errors.Unwrap(err))
}

func tooLarge() error {
	return lang.Errorf("the file is over the limit of %d MiB", maxFileSize>>20)
}

// write replaces the file at once or not at all. A new file is for its owner
// alone, since it may hold keys, and an old one keeps its mode unless private.
func (t plainText) write(path string, private bool) error {
	data, err := t.encoding.NewEncoder().Bytes([]byte(t.body))
	if err == nil && private {
		data, err = sealed.Seal(data)
	}
	if err != nil {
		return err
	}
	if len(data) > maxFileSize {
		return tooLarge()
	}
	// A file that is linked from a repository of dotfiles stays linked.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if private {
		if err := os.Chmod(path, 0o600); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return atomic.WriteFile(path, bytes.NewReader(data))
}
