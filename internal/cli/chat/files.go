package chat

import (
	"context"
	"regexp"
	"strings"
	"sync"

	tea "charm.land/bubbletea/v2"

	"keel/internal/miniapp"
)

const (
	filesOffered = 30
	appsAsked    = 200
)

// reference matches an @ that is no part of an address or a card, and what has been typed after it.
var reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|[^\w.@-])(@(?:"[^"]*|[^\s@"#][^\s@"]*)?)$`) })

// A fileMenu holds the apps and the paths that match the reference at the cursor.
type fileMenu struct {
	// word is that reference, and pathsFor the one whose matches the paths are.
	word, pathsFor string
	paths          []string
	// apps are the names of those whose ids come first among the paths.
	apps []string
	// giveUp ends the search that is under way.
	giveUp context.CancelFunc
}

// found are the matches of a word.
type found struct {
	word        string
	paths, apps []string
}

func (m *fileMenu) show(f found) {
	if f.word == m.word {
		m.paths, m.apps, m.pathsFor = f.paths, f.apps, f.word
	}
}

// findFiles searches again if the word at the cursor has changed.
func (c *chat) findFiles() tea.Cmd {
	m, word := &c.menu.files, c.input.reference()
	if word == m.word {
		return nil
	}
	if m.word = word; m.giveUp != nil {
		m.giveUp()
	}
	if word == "" {
		m.paths = nil
		return nil
	}
	ctx, giveUp := context.WithCancel(c.ctx)
	m.giveUp = giveUp
	talk := c.Talk
	return func() tea.Msg {
		f := found{word: word}
		apps, _ := talk.Apps(ctx, "", appsAsked) // As with files, below.
		for _, a := range apps.Items {
			if a.Status == miniapp.On && strings.HasPrefix(a.ID, word[1:]) {
				f.paths, f.apps = append(f.paths, a.ID), append(f.apps, a.Manifest.Name.String())
			}
		}
		paths, _ := talk.FindFiles(ctx, strings.TrimPrefix(word[1:], `"`), filesOffered) // Without them, the name can still be typed.
		if ctx.Err() != nil {
			return nil
		}
		f.paths = append(f.paths, paths...)
		return f
	}
}

// pickFile puts a path in the place of the reference, and reports whether it did. Enter
// goes on to send a name that is whole already, or one that was typed ahead of the search.
func (c *chat) pickFile(path string, enter bool) bool {
	m := &c.menu.files
	if enter && (m.word == "@"+path || m.word != m.pathsFor) {
		return false
	}
	if strings.ContainsAny(path, " \t") || path[0] == '#' {
		path = `"` + path + `"`
	}
	for range m.word {
		c.input.press(tea.KeyPressMsg{Code: tea.KeyBackspace})
	}
	c.input.insert("@" + path + " ")
	return true
}

// reference returns the one that is being typed, with its @.
func (e *editor) reference() string {
	typed := e.typed()
	if !strings.Contains(typed, "@") {
		return ""
	}
	line := []rune(strings.Split(typed, "\n")[e.area.Line()])
	if match := reference().FindStringSubmatch(string(line[:min(e.area.Column(), len(line))])); match != nil {
		return match[1]
	}
	return ""
}
