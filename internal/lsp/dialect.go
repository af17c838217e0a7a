package lsp

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"keel/internal/workspace"
)

type object = map[string]any

// A dialect is what Keel knows of a server beyond the protocol. Others get the zero value.
type dialect struct {
	// install is a command that gets it.
	install string
	options object
	// wholeProject says that it reports the errors of files that are not open.
	wholeProject bool
	// narrates says that its progress is that of its checks, which publish more than once. Its answers wait by themselves.
	narrates bool
	// missing is in its error for a package that is not there. It does not notice when that arrives.
	missing string
	// announces says that its answers are incomplete until it has said that it is quiescent.
	announces bool
	// hasty says that it answers before it has found the project's files, which it has done by its first diagnostics.
	hasty bool
	// lazy says that it answers from the headers that an open file had when it was last sent.
	lazy bool
	// database is the file, in the root or its folder build, without which it knows only of open files.
	database string
}

func dialectOf(name string) dialect {
	switch name {
	case "gopls":
		return dialect{
			install: "go install golang.org/x/tools/gopls@latest", wholeProject: true, narrates: true, missing: "could not import",
			// With a delay, an edit's errors in other packages come that much after those in its own.
			options: object{"diagnosticsDelay": "0s", "symbolScope": "workspace", "staticcheck": false, "verboseWorkDoneProgress": true},
		}
	case "typescript":
		return dialect{
			install: "npm install -g typescript-language-server typescript@5",
			// Its second process would answer from one file alone while the project loads.
			options: object{"disableAutomaticTypingAcquisition": true, "tsserver": object{"useSyntaxServer": "never"}},
		}
	case "pyright":
		return dialect{install: "npm install -g pyright", hasty: true}
	case "rust-analyzer":
		return dialect{
			install: "rustup component add rust-analyzer rust-src", announces: true,
			// The standard library's manifest needs crates, and without them no macro of its own expands, so uses in println! are missed.
			// Cargo refuses that manifest if only rust-analyzer's own unstable features are allowed, and the sources are then read without it.
			options: object{"checkOnSave": false, "cargo": object{"extraEnv": object{"CARGO_UNSTABLE_ALLOW_FEATURES": "unstable-options lockfile-path script json-target-spec"}}},
			missing: "Failed to ", // To read the dependencies, or to run their build scripts.
		}
	case "clangd":
		return dialect{install: "apt install clangd", hasty: true, lazy: true, database: "compile_commands.json"}
	}
	return dialect{}
}

// custom reports whether the server is the user's own, of whose language Keel knows nothing.
func (d dialect) custom() bool { return d.install == "" }

// misses reports whether a message says that a package is not there.
func (d dialect) misses(message string) bool {
	return d.missing != "" && strings.Contains(message, d.missing)
}

// caveat returns a warning, if the server cannot know of all the uses of a symbol.
func (s *server) caveat() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.complaint != "" {
		return fmt.Sprintf("[%s has not loaded all of the project, and may miss uses and errors. Build it and ask again, or check with grep. It says: %.300s]", s.name, s.complaint)
	}
	if s.database == "" || workspace.Exists(filepath.Join(s.root, s.database)) || workspace.Exists(filepath.Join(s.root, "build", s.database)) {
		return ""
	}
	return "[Without " + s.database + ", " + s.name + " misses uses in other files. Check with grep.]"
}

// idOf returns the protocol's name for a file's language.
func (l language) idOf(path string) string {
	extension := strings.TrimPrefix(strings.ToLower(filepath.Ext(path)), ".")
	usual := map[string]string{
		"ts": "typescript", "mts": "typescript", "cts": "typescript", "tsx": "typescriptreact",
		"js": "javascript", "mjs": "javascript", "cjs": "javascript", "jsx": "javascriptreact",
		"py": "python", "pyi": "python", "rs": "rust", "h": "c", "cc": "cpp", "cxx": "cpp", "hh": "cpp", "hpp": "cpp",
	}
	return cmp.Or(l.Language, usual[extension], extension)
}
