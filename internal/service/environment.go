package service

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"keel/internal/home"
)

// usual are the variables that say where programs are, which language and zone the user has, and how the network is reached.
// Root's service is the machine's, to which systemd gives no HOME.
const usual = "HOME PATH GOPATH GOBIN GOMODCACHE LANG LC_ALL LC_MESSAGES TZ SSL_CERT_FILE SSL_CERT_DIR HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy"

func environmentFile(dir home.Dir) string { return filepath.Join(string(dir), home.ServiceFile) }

// SaveEnvironment keeps the usual variables, Keel's own and some more, for a service that has no shell to get them from.
// It returns the names of those that are set. They go in a private file, since anybody can read a service's description.
func SaveEnvironment(dir home.Dir, more []string) ([]string, error) {
	wanted, saved := slices.Concat(strings.Fields(usual), more), map[string]string{}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if slices.Contains(wanted, name) || strings.EqualFold(name, "PATH") || strings.HasPrefix(name, "KEEL_") && name != "KEEL_HOME" {
			saved[name] = value
		}
	}
	text, _ := json.MarshalIndent(saved, "", "\t") // Strings always encode.
	return slices.Sorted(maps.Keys(saved)), errors.Join(os.MkdirAll(filepath.Dir(dir.Log()), 0o700), atomic.WriteFile(environmentFile(dir), bytes.NewReader(text)))
}

// EnterEnvironment sets the variables that were saved, and KEEL_HOME.
func EnterEnvironment(dir home.Dir) error {
	saved := map[string]string{"KEEL_HOME": string(dir)}
	text, err := os.ReadFile(environmentFile(dir))
	if err == nil {
		err = json.Unmarshal(text, &saved)
	}
	for name, value := range saved {
		err = errors.Join(unlessAbsent(err), os.Setenv(name, value))
	}
	return err
}

// ForgetEnvironment removes them.
func ForgetEnvironment(dir home.Dir) error { return unlessAbsent(os.Remove(environmentFile(dir))) }

func unlessAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
