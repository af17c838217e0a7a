package logs

import (
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A LogRecord is one line of the log.
type LogRecord struct {
	ID      string     `json:"id"`
	Time    time.Time  `json:"time,omitzero" doc:"Absent from a damaged line, whose text is its message."`
	Level   string     `json:"level" enum:"debug,info,warn,error"`
	Message string     `json:"message"`
	Fields  []LogField `json:"fields" nullable:"false"`
}

// A LogField is one detail of a record.
type LogField struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// levels are in order of severity.
var levels = []string{"debug", "info", "warn", "error"}

// parse reads a line as [slog.TextHandler] writes it.
func parse(line string) LogRecord {
	var fields []LogField
	for rest := line; rest != ""; {
		var field LogField
		field.Name, rest = token(rest, "=")
		field.Value, rest = token(rest, " ")
		fields = append(fields, field)
	}
	if len(fields) >= 3 && fields[1].Name == slog.LevelKey && fields[2].Name == slog.MessageKey {
		at, err := time.Parse(time.RFC3339, fields[0].Value)
		if level := strings.ToLower(fields[1].Value); err == nil && slices.Contains(levels, level) {
			return LogRecord{Time: at, Level: level, Message: fields[2].Value, Fields: fields[3:]}
		}
	}
	return LogRecord{Level: "info", Message: fmt.Sprintf("%.1000s", line), Fields: []LogField{}}
}

// token cuts a word, which may be quoted, and the separator after it, off the start of text.
func token(text, separator string) (word, rest string) {
	if quoted, err := strconv.QuotedPrefix(text); err == nil && text[0] == '"' {
		word, _ = strconv.Unquote(quoted) // It has just been found to be valid.
		return word, strings.TrimPrefix(text[len(quoted):], separator)
	}
	word, rest, _ = strings.Cut(text, separator)
	return word, rest
}

// matches reports whether a record is at least as severe as level, and holds a text in lower case.
func (r LogRecord) matches(level, text string) bool {
	holds := func(s string) bool { return text == "" || strings.Contains(strings.ToLower(s), text) }
	return slices.Index(levels, r.Level) >= slices.Index(levels, level) &&
		(holds(r.Message) || slices.ContainsFunc(r.Fields, func(f LogField) bool { return holds(f.Name + "=" + f.Value) }))
}
