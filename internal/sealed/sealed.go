// Package sealed keeps the files that hold secrets encrypted, if KEEL_SECRET_KEY is set. One that is plain is read all the same.
package sealed

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/natefinch/atomic"

	"keel/internal/fault"
	"keel/internal/lang"
)

const (
	// Variable names the key. It is not stretched, so it must be random.
	Variable    = "KEEL_SECRET_KEY"
	shortestKey = 32
	// heading starts a sealed file, whose rest is AES-256-GCM in base64. It is a storage format.
	heading = "keel-sealed-1:"
)

// Check reports why there is no key to seal with.
func Check() error {
	_, err := newCipher()
	return err
}

func key() string { return strings.TrimSpace(os.Getenv(Variable)) }

func newCipher() (cipher.AEAD, error) {
	if len(key()) < shortestKey {
		return nil, fault.Invalid.Mark(lang.Errorf("%s must be set to %d or more random characters, the same wherever this data is used; `openssl rand -hex 32` makes some.", Variable, shortestKey))
	}
	derived, _ := hkdf.Key(sha256.New, []byte(key()), nil, heading, 32) // Neither can fail with that length.
	block, _ := aes.NewCipher(derived)
	return cipher.NewGCMWithRandomNonce(block)
}

// Seal returns what to store for some content, which with no key is that.
func Seal(content []byte) ([]byte, error) {
	if key() == "" {
		return content, nil
	}
	aead, err := newCipher()
	if err != nil {
		return nil, err
	}
	return base64.StdEncoding.AppendEncode([]byte(heading), aead.Seal(nil, nil, content, nil)), nil
}

// Open is the inverse of [Seal].
func Open(stored []byte) ([]byte, error) {
	text, isSealed := bytes.CutPrefix(stored, []byte(heading))
	if !isSealed {
		return stored, nil
	}
	aead, err := newCipher()
	if err != nil {
		return nil, err
	}
	encrypted, _ := base64.StdEncoding.AppendDecode(nil, text) // What is damaged does not open.
	content, err := aead.Open(nil, nil, encrypted, nil)
	if err != nil {
		return nil, fault.Invalid.Mark(lang.Errorf("%s is not the key that this data was encrypted with.", Variable))
	}
	return content, nil
}

// ReadFile returns a file's content.
func ReadFile(path string) ([]byte, error) {
	stored, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Open(stored)
}

// WriteFile replaces a file whole.
func WriteFile(path string, content []byte) error {
	stored, err := Seal(content)
	if err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(stored))
}

// Ensure seals a file that is plain, if there is one.
func Ensure(path string) error {
	stored, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || bytes.HasPrefix(stored, []byte(heading)) {
		return nil
	} else if err != nil {
		return err
	}
	return WriteFile(path, stored)
}
