// Package lang puts what Keel says to its owner into the owner's language.
// Source code holds the English; zh/ maps it to Simplified Chinese, in a file
// for each area. What only a model reads stays in English.
package lang

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"
	"sync/atomic"
)

//go:embed zh/*.json
var files embed.FS

var chinese atomic.Bool

// Set chooses the language by a tag such as "en" or "zh_CN.UTF-8". The empty
// tag follows the locale.
func Set(tag string) {
	tag = cmp.Or(tag, os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"))
	chinese.Store(strings.HasPrefix(tag, "zh"))
}

// Chinese reports whether that is the owner's language.
func Chinese() bool { return chinese.Load() }

// T formats a message in the owner's language. The format must be a literal.
func T(format string, args ...any) string {
	return fmt.Sprintf(translate(format), args...)
}

// Errorf is [fmt.Errorf] in the owner's language. The format must be a literal.
func Errorf(format string, args ...any) error {
	return fmt.Errorf(translate(format), args...)
}

func translate(english string) string {
	if !chinese.Load() {
		return english
	}
	return cmp.Or(catalogue()[english], english)
}

var catalogue = sync.OnceValue(func() map[string]string {
	all := map[string]string{}
	names, _ := fs.Glob(files, "zh/*.json") // The pattern is well formed.
	for _, name := range names {
		data, _ := files.ReadFile(name) // It is embedded.
		if err := json.Unmarshal(data, &all); err != nil {
			panic(fmt.Sprintf("lang: %s: %v", name, err))
		}
	}
	return all
})
