package config

import (
	"os"
	"runtime"
	"slices"

	"keel/internal/secret"
)

// Shared reports whether a file's mode lets other users read it.
func Shared(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o044 != 0 && runtime.GOOS != "windows" // Its modes say nothing.
}

// Tighten keeps a file from other users, if it can. The doctor reports one that stays shared.
func Tighten(path string) {
	if Shared(path) {
		_ = os.Chmod(path, 0o600)
	}
}

// SharedFiles returns those of the two files that hold a key and are [Shared].
func (s *Store) SharedFiles() []string {
	paths := []string{s.secrets.path}
	if s.Config().holdsKey() {
		paths = append(paths, s.config.path)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !Shared(path) })
}

func (c Config) holdsKey() bool {
	for _, p := range c.Providers {
		for setting, value := range sensitive(p) {
			if !isReference(value) && len(secret.In(setting, value)) > 0 {
				return true
			}
		}
	}
	for _, account := range c.Channels {
		for _, value := range account.credentials() {
			if value != "" && !isReference(value) {
				return true
			}
		}
	}
	for _, engine := range c.Web.Engines {
		if engine.APIKey != "" && !isReference(engine.APIKey) {
			return true
		}
	}
	return !isReference(c.Database.URL) && len(secret.In("url", c.Database.URL)) > 0 || c.mcpHoldsKey()
}
