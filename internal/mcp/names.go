package mcp

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"
)

const (
	// longestName is the most that every provider allows a tool's name.
	longestName = 64
	longestID   = 24
)

// serverIDs returns what stands for each server in the names of its tools. None
// holds "__" or ends in "_", so no server's prefix begins another's.
func serverIDs(names []string) map[string]string {
	return portableNames(names, longestID, func(name string) string {
		return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == '_' || !portable(r) }), "_")
	})
}

// toolIDs returns what follows a prefix in the name of each tool.
func toolIDs(names []string, prefix string) map[string]string {
	return portableNames(names, longestName-len(prefix), func(name string) string {
		return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !portable(r) }), "_")
	})
}

// portableNames gives distinct names forms that every provider takes. One that
// is fine as it is stays so. Any other is cleaned, and gets a hash of itself if
// that leaves it long, ambiguous or short of letters. Their order plays no part.
func portableNames(names []string, limit int, clean func(string) string) map[string]string {
	claims := map[string]int{}
	for _, name := range names {
		claims[clean(name)]++
	}
	forms := map[string]string{}
	for _, name := range names {
		form := clean(name)
		lossy := form == "" || strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII })
		if len(form) > limit || form != name && (lossy || claims[form] > 1) {
			sum := sha256.Sum256([]byte(name))
			hash := fmt.Sprintf("%x", sum[:4])
			form = strings.TrimLeft(strings.TrimRight(form[:min(len(form), limit-len(hash)-1)], "_")+"_"+hash, "_")
		}
		forms[name] = form
	}
	return forms
}

func portable(r rune) bool {
	return r == '_' || r == '-' || r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}
