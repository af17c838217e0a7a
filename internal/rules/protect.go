package rules

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"keel/internal/workspace"
)

// A rule's name is what a model asks to override, and what the user is asked about.
const (
	unusable   = "unusable"
	protecting = "protect "
	referenced = "max_references "
)

// A breach is the refusal of a call that would break a rule.
type breach struct{ rule, why string }

func (b breach) Error() string {
	return fmt.Sprintf("Refused by the project's rule %q in %s, so nothing was done: %s\nFind another way if there is one. "+
		"If the task cannot do without, call override_rule with that rule, which asks the user, and then repeat this call.", b.rule, Path, b.why)
}

func (breach) Remedy() string { return group }

// protections yields each protected pattern that has not been lifted, with its reason.
func (r Rules) protections(lifted []string) (patterns, reasons []string) {
	for _, p := range r.Protect {
		for _, pattern := range p.Paths {
			if !slices.Contains(lifted, protecting+pattern) {
				patterns, reasons = append(patterns, pattern), append(reasons, p.Reason)
			}
		}
	}
	return patterns, reasons
}

// checkWrite refuses a change to a protected file, which may be what a protected link leads to.
func (r Rules) checkWrite(ws workspace.Workspace, abs string, lifted []string) error {
	patterns, reasons := r.protections(lifted)
	for i, pattern := range patterns {
		if r.covers(pattern, abs) || workspace.Contains(ws.Follow(filepath.Join(r.Root, tidy(pattern))), abs) {
			return breach{protecting + pattern, strings.TrimSpace(ws.Show(abs) + " is protected. " + reasons[i])}
		}
	}
	return nil
}

// guarded returns the protected files and folders that there are, resolved.
func (r Rules) guarded(ws workspace.Workspace, lifted []string) (paths []string) {
	patterns, _ := r.protections(lifted)
	for _, pattern := range patterns {
		pattern = strings.TrimSuffix(tidy(pattern), "/**")
		if _, err := os.Lstat(filepath.Join(r.Root, pattern)); err == nil { // A name such as [id] is no pattern.
			paths = append(paths, ws.Follow(filepath.Join(r.Root, pattern)))
		}
		_ = doublestar.GlobWalk(os.DirFS(r.Root), pattern, func(name string, entry fs.DirEntry) error { // What cannot be listed cannot be guarded.
			if paths = append(paths, ws.Follow(filepath.Join(r.Root, name))); entry.IsDir() && name != pattern {
				return doublestar.SkipDir
			}
			return nil
		}, doublestar.WithNoFollow())
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// survey returns how each file at or below some paths looks, so that a change can be told.
func survey(paths []string) map[string]string {
	looks := map[string]string{}
	for _, top := range paths {
		_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error { // What has gone is missed by its absence.
			if err == nil && !entry.IsDir() {
				if info, err := entry.Info(); err == nil {
					looks[path] = fmt.Sprint(info.Size(), info.Mode(), info.ModTime().UnixNano())
				}
			}
			return nil
		})
	}
	return looks
}

// differences returns the files that were made, changed or removed between two surveys.
func differences(before, after map[string]string) (paths []string) {
	for path, look := range after {
		if before[path] != look {
			paths = append(paths, path)
		}
	}
	for path := range before {
		if after[path] == "" {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}
