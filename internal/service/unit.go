package service

import (
	"fmt"
	"strconv"
	"strings"

	manager "github.com/kardianos/service"
)

// unit returns systemd's description of the service. The library's would never start for a user, and waits two minutes after a crash.
// With KillMode=mixed only Keel is asked to stop, so the steps in progress get their time to finish.
func unit(c *manager.Config) string {
	target := "multi-user.target"
	if isUsers() {
		target = "default.target"
	}
	command := []string{quoted(c.Executable)}
	for _, argument := range c.Arguments {
		command = append(command, strings.ReplaceAll(quoted(argument), "$", "$$"))
	}
	return fmt.Sprintf(`[Unit]
Description=%s
After=network.target
StartLimitIntervalSec=0

[Service]
ExecStart=%s
Restart=always
RestartSec=2
KillMode=mixed
OOMPolicy=continue

[Install]
WantedBy=%s
`, c.Description, strings.Join(command, " "), target)
}

// quoted keeps a word from being read as systemd's specifiers, or as the library's template.
func quoted(word string) string {
	return strings.NewReplacer("%", "%%", "{", `\x7b`).Replace(strconv.Quote(word))
}
