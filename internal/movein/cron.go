package movein

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"keel/internal/automation/timetable"
	"keel/internal/lang"
)

// clawJob reads a job of OpenClaw's or PicoClaw's, whose format comes from the other's.
func clawJob(n node) job {
	payload, schedule := n.at("payload"), n.at("schedule")
	j := job{id: cmp.Or(n.text("id"), n.text("jobId"), digest(fmt.Sprint(n.value))), off: n.off("enabled")}
	j.Prompt = cmp.Or(payload.text("message"), payload.text("text"))
	j.command = cmp.Or(payload.text("command"), commandLine(payload.texts("argv")))
	j.Name = cmp.Or(n.text("name"), j.Prompt, j.id)
	if seconds := payload.number("timeoutSeconds"); seconds > 0 {
		j.Timeout = span(seconds)
	}
	if to := payload.with(n.at("delivery")); to.text("channel") != "cli" && to.text("channel") != "last" {
		j.chat = strings.Trim(to.text("channel")+":"+to.text("to"), ":")
	}
	switch kind := schedule.text("kind"); {
	case n.at("trigger").exists():
		j.problem = lang.Errorf("It fires only when a script says so. Make it anew with `keel automation add --check`.")
	case j.Prompt == "" && j.command == "":
		j.problem = lang.Errorf("It has no message and no command.")
	case kind == "at":
		j.At = cmp.Or(schedule.text("at"), time.UnixMilli(schedule.number("atMs")).UTC().Format(time.RFC3339))
	case kind == "every":
		j.Every = span(schedule.number("everyMs") / 1000)
	case kind == "cron":
		j.When = cronLine(schedule.text("expr"), schedule.text("tz"))
	default:
		j.problem = lang.Errorf("Keel has no timetable of the kind %.40q.", kind)
	}
	return j
}

// span writes a length of time as people would: "1h", and not "1h0m0s".
func span(seconds int64) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace((time.Duration(seconds) * time.Second).String())
}

// cronLine drops a field of seconds that says only "on the minute".
func cronLine(line, zone string) timetable.When {
	if fields := strings.Fields(line); len(fields) == 6 && fields[0] == "0" {
		line = strings.Join(fields[1:], " ")
	}
	return timetable.When{Cron: line, Timezone: zone}
}

// commandLine returns a program and its arguments as a shell would be given them.
func commandLine(argv []string) string {
	if len(argv) == 3 && argv[0] == "sh" && argv[1] == "-lc" {
		return argv[2]
	}
	for i, word := range argv {
		argv[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(argv, " ")
}
