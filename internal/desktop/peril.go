package desktop

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"keel/internal/lang"
)

// weigh finds out whether to work the window would give the agent more than the window, and returns the warning for the user.
func (w *window) weigh(ctx context.Context, screen Screen) (string, error) {
	root, err := screen.Element(ctx, w.Window, w.ID)
	if err != nil {
		return "", err
	}
	tree, err := read(ctx, screen, root, 0)
	w.heed(tree)
	return cmp.Or(w.peril, lang.T("The program acts with all your rights, outside the sandbox. If it can run commands or reach Keel, as a chat can, the agent could approve its own requests through it.")), err
}

// heed notes if any reading shows the window to be of a sort that leads out of the sandbox or to Keel's approvals.
// It stays so, since a terminal can be hidden, or lie deeper than the next reading goes.
func (w *window) heed(tree *node) {
	switch {
	case w.mayShowKeel():
		w.peril = lang.T("This window may show Keel itself, where the agent could approve its own requests and change its settings. So each action there asks.")
	case tree.has(Terminal) || w.named("term konsole kgx ptyxis tilix ghostty kitty alacritty guake yakuake"):
		w.peril = lang.T("This window has a terminal. What is entered there runs outside the sandbox with all your rights, and could approve the agent's own requests. So each action there asks.")
	case tree.has(WebPage) || w.named("firefox chrom edge brave vivaldi opera epiphany librewolf electron"):
		w.peril = lang.T("This window shows web pages, with your sign-ins. It could open Keel, where the agent could approve its own requests. So each action there asks.")
	}
}

// perilous reports whether each action in the window must be approved.
func (w *window) perilous() bool { return w.peril != "" }

func (w *window) mayShowKeel() bool { return w.named("keel") || strings.Contains(w.Title, "Keel") }

// named reports whether the program's name has any of some words in it.
func (w *window) named(words string) bool {
	return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return strings.Contains(strings.ToLower(w.Program), word) })
}
