package lsp

import (
	"cmp"
	"path/filepath"
	"strings"
)

type object = map[string]any

// A dialect is what Keel knows of a server beyond the protocol. Others get the zero value.
type dialect struct {
	// install is a command that gets it.
	install string
	options object
	// wholeProject says that it reports the errors of files that are not open.
	wholeProject bool
	// missing is in its error for a package that is not there. It does not notice when that arrives.
	missing string
	// announces says that its answers are incomplete until it has said that it is quiescent.
	announces bool
}

func dialectOf(name string) dialect {
	switch name {
	case "gopls":
		return dialect{
			install: "go install golang.org/x/tools/gopls@latest", wholeProject: true, missing: "could not import",
			// With a delay, an edit's errors in other packages come that much after those in its own.
			options: object{"diagnosticsDelay": "0s", "symbolScope": "workspace", "staticcheck": false},
		}
	case "typescript":
		return dialect{
			install: "npm install -g typescript-language-server typescript@5",
			// Its second process would answer from one file alone while the project loads.
			options: object{"disableAutomaticTypingAcquisition": true, "tsserver": object{"useSyntaxServer": "never"}},
		}
	case "pyright":
		return dialect{install: "npm install -g pyright"}
	case "rust-analyzer":
		return dialect{install: "rustup component add rust-analyzer rust-src", options: object{"checkOnSave": false}, announces: true}
	case "clangd":
		return dialect{install: "apt install clangd"}
	}
	return dialect{}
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
