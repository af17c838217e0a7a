package chat

import (
	tea "charm.land/bubbletea/v2"

	"keel/internal/lang"
)

func keyHelp() string {
	return lang.T("Enter    Send, or steer the run in progress\nCtrl-J   New line; so do Alt-Enter, Shift-Enter and a final \\\n↑ ↓      Earlier input\nTab      Complete a command, or a file after @\nEsc      Stop the run\nCtrl-C   Clear the input, then stop the run, then leave\nCtrl-D   Leave, as /quit does")
}

func (c *chat) press(key tea.KeyPressMsg) tea.Cmd {
	if c.pressInMenu(key.String()) {
		return nil
	}
	switch key.String() {
	case "enter":
		if c.input.continueLine() {
			return nil
		}
		return c.submit()
	case "alt+enter", "shift+enter", "ctrl+j":
		c.input.insert("\n")
	case "esc":
		return c.stop()
	case "ctrl+c":
		return c.interrupt()
	case "ctrl+d":
		c.leaving = c.input.text() == ""
		c.input.press(key)
	case "ctrl+l":
		return tea.ClearScreen
	default:
		c.menu.chosen = 0
		c.input.press(key)
	}
	return nil
}

// pressInMenu reports whether the menu has used up a key.
func (c *chat) pressInMenu(key string) bool {
	count := len(c.menu.lines(c.input.typed()))
	if count == 0 {
		return false
	}
	switch key {
	case "up", "ctrl+p":
		c.menu.chosen += count - 1
	case "down", "ctrl+n":
		c.menu.chosen++
	case "esc":
		open := len(c.menu.files.paths) > 0
		c.menu.files.paths = nil
		return open
	case "tab", "enter":
		at := c.menu.chosen % count
		if c.menu.chosen = 0; len(c.menu.files.paths) > 0 {
			return c.pickFile(c.menu.files.paths[at], key == "enter")
		}
		chosen := c.menu.matches(c.input.typed())[at]
		c.input.set("/" + chosen.Name + " ")
		return key == "tab" || chosen.Args != "" && chosen.Args[0] != '['
	default:
		return false
	}
	return true
}

// interrupt undoes the least that it can.
func (c *chat) interrupt() tea.Cmd {
	switch {
	case c.input.text() != "":
		c.input.clear()
	case c.work.busy() && !c.work.stopping:
		return c.stop()
	case c.leaving: // A delivery that hangs must not hold the user.
		return tea.Quit
	default:
		c.leaving = true
	}
	return nil
}
