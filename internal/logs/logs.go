// Package logs sends diagnostics to a rotating file and to the terminal. Either
// may fail without the other noticing, and neither can stop Keel. No secret
// reaches either.
package logs

import (
	"io"
	"log/slog"

	"gopkg.in/natefinch/lumberjack.v2"

	"keel/internal/journal"
	"keel/internal/secret"
)

// Start makes the file at path, and terminal, the default log. Close the result
// when nothing more will be logged.
func Start(path string, terminal io.Writer, vault *secret.Vault) io.Closer {
	file := &lumberjack.Logger{Filename: path, MaxSize: 10, MaxBackups: 3}
	to := func(w io.Writer) slog.Handler { return slog.NewTextHandler(redacting{w, vault}, nil) }
	slog.SetDefault(slog.New(slog.NewMultiHandler(to(file), to(terminal))))
	return file
}

// redacting relies on a handler's writing each record whole.
type redacting struct {
	to    io.Writer
	vault *secret.Vault
}

func (r redacting) Write(record []byte) (int, error) {
	_, err := io.WriteString(r.to, r.vault.Redact(string(record)))
	return len(record), err
}

// Observe logs the events that say that something went wrong. What people and
// models wrote is never logged.
func Observe(session string, event journal.Event) {
	run := journal.RunID{Session: session, Number: event.Run}
	switch body := event.Body.(type) {
	case journal.Failure:
		slog.Warn("model request failed", "run", run, "model", body.Model, "class", body.Class, "error", body.Message)
	case journal.Receipt:
		if body.Unknown {
			slog.Warn("a call was interrupted, and its outcome is unknown", "run", run)
		}
	case journal.Ended:
		if body.Status == journal.Failed {
			slog.Warn("run failed", "run", run, "error", body.Error)
		}
	}
}
