package config

import (
	"strings"

	"keel/internal/permission"
)

// DefaultListen is the address of a Keel that is given none.
const DefaultListen = "127.0.0.1:7420"

// Defaults returns what is in force where the file says nothing, under the
// file's own keys. The budget's belong to whoever enforces it.
func Defaults(budget Budget) map[string]any {
	return treeOf(Config{
		Model:       modelFromEnvironment(),
		Listen:      DefaultListen,
		Titles:      new(true),
		Budget:      budget,
		Database:    Database{Runs: Database{}.MostRuns(), DrainSeconds: int(Database{}.Drain().Seconds())},
		LSP:         Config{}.LanguageServers(),
		Browser:     Browser{Attach: Browser{}.AttachURL(), IdleMinutes: Browser{}.Idle().Minutes()},
		Desktop:     Desktop{GrantMinutes: Desktop{}.Grant().Minutes()},
		Memory:      Memory{RecallTokens: Memory{}.Budget(), Reflect: new(Memory{}.Reflects()), IdleMinutes: int(Memory{}.Idle().Minutes())},
		Team:        Team{Workers: Team{}.MostWorkers(), Rounds: Team{}.MostRounds(), SilentMinutes: Team{}.Silence().Minutes()},
		Permissions: Permissions{Mode: permission.Auto, ExpireAfter: strings.TrimSuffix(defaultPatience.String(), "0m0s")},
	})
}
