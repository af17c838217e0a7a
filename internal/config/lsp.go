package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"keel/internal/lang"
)

// A LanguageServer is one [lsp.NAME] table. What it leaves out stays as Keel knows it for that name.
type LanguageServer struct {
	Disabled bool     `toml:"disabled"`
	Command  []string `toml:"command"`
	// Extensions are those of its files, each with its dot.
	Extensions []string `toml:"extensions"`
	// Markers name the files that stand at the top of a body of its code.
	Markers []string `toml:"markers"`
	// Language is the protocol's id for its files, where their extension does not tell.
	Language string `toml:"language"`
	// Timeout is the seconds that a call may take, with the server's start.
	Timeout     int     `toml:"timeout"`
	IdleMinutes float64 `toml:"idle_minutes"`
}

func knownLanguageServers() map[string]LanguageServer {
	known := func(command, extensions, markers string) LanguageServer {
		return LanguageServer{Command: strings.Fields(command), Extensions: strings.Fields(extensions), Markers: strings.Fields(markers)}
	}
	return map[string]LanguageServer{
		"gopls":         known("gopls", ".go", "go.work go.mod go.sum"),
		"typescript":    known("typescript-language-server --stdio", ".ts .tsx .mts .cts .js .jsx .mjs .cjs", "tsconfig.json jsconfig.json package.json"),
		"pyright":       known("pyright-langserver --stdio", ".py .pyi", "pyrightconfig.json pyproject.toml setup.py setup.cfg requirements.txt"),
		"rust-analyzer": known("rust-analyzer", ".rs", "Cargo.toml Cargo.lock"),
		"clangd":        known("clangd", ".c .h .cc .cpp .cxx .hh .hpp", "compile_commands.json compile_flags.txt .clangd"),
	}
}

// LanguageServers returns those that Keel knows and those that the file adds, with every default filled in.
func (c Config) LanguageServers() map[string]LanguageServer {
	or := func(own, usual []string) []string {
		if len(own) > 0 {
			return own
		}
		return usual
	}
	known := knownLanguageServers()
	all := maps.Clone(known)
	maps.Copy(all, c.LSP)
	for name, s := range all {
		usual := known[name]
		s.Command, s.Extensions, s.Markers = or(s.Command, usual.Command), or(s.Extensions, usual.Extensions), or(s.Markers, usual.Markers)
		s.Timeout, s.IdleMinutes = cmp.Or(s.Timeout, 60), cmp.Or(s.IdleMinutes, 10)
		all[name] = s
	}
	return all
}

func (c Config) validateLSP() error {
	const hour, day = 3600, 24 * 60
	if len(c.LSP) == 0 {
		return nil
	}
	all := c.LanguageServers()
	for _, name := range slices.Sorted(maps.Keys(c.LSP)) {
		table := key{"lsp", name}
		switch s := all[name]; {
		case strings.TrimSpace(name) == "" || len(s.Command) == 0 || s.Command[0] == "" || len(s.Extensions) == 0:
			return table.blame(lang.Errorf("a language server needs a name, a command and extensions, unless it is one of %q", slices.Sorted(maps.Keys(knownLanguageServers()))))
		case slices.ContainsFunc(s.Extensions, func(e string) bool { return strings.LastIndex(e, ".") != 0 || e == "." }):
			return table.child("extensions").blame(lang.Errorf("an extension has one dot, at its start, such as \".rb\""))
		case s.Timeout < 0 || s.Timeout > hour:
			return table.child("timeout").blame(lang.Errorf("a timeout is 1 to 3600 seconds"))
		case !(s.IdleMinutes > 0 && s.IdleMinutes <= day):
			return table.child("idle_minutes").blame(lang.Errorf("idle_minutes is more than 0, and 1440 at most"))
		}
	}
	return nil
}
