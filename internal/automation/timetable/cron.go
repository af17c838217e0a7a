package timetable

import (
	"strings"
	"time"

	cron "github.com/netresearch/go-cron"

	"keel/internal/lang"
)

// A line is a cron line. The library reads it and searches the calendar, but
// only in UTC: in a zone it would give the repeated autumn hour twice.
type line struct {
	*cron.SpecSchedule
	// anyHour is set if the hour starts with a star. Such a line follows real
	// time through a change of the clocks.
	anyHour bool
}

// leapGap is the most years from one 29 February to the next.
const leapGap = 8

func parseLine(text string) (*line, error) {
	fields := strings.Fields(text)
	if len(fields) != 5 && !strings.HasPrefix(text, "@") {
		return nil, lang.Errorf("A cron line has five fields (minute, hour, day, month, weekday), and %.64q has %d; \"0 9 * * 1-5\" is 09:00 on weekdays.", text, len(fields))
	}
	parser := cron.MustNewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor | cron.DowOrDom)
	// In lower case, the library's own TZ= prefix is refused too.
	text = strings.ToLower(text)
	schedule, err := parser.WithMaxSearchYears(leapGap).Parse(text)
	spec, ok := schedule.(*cron.SpecSchedule)
	switch {
	case err == nil && ok && spec.Minute != 0 && spec.Hour != 0 && spec.Dom != 0 && spec.Month != 0 && spec.Dow != 0:
		spec.Location = time.UTC
		return &line{spec, text == "@hourly" || len(fields) == 5 && strings.ContainsAny(fields[1][:1], "*?")}, nil
	case strings.HasPrefix(text, "@"):
		return nil, lang.Errorf("There is no cron line %.64q; the short ones are @hourly, @daily, @weekly, @monthly and @yearly.", text)
	}
	return nil, lang.Errorf("Cannot read the cron line %.64q. Its fields are minute (0-59), hour (0-23), day (1-31), month (1-12) and weekday (0-7); \"0 9 * * 1-5\" is 09:00 on weekdays.", text)
}

func (l *line) next(after time.Time, zone *time.Location) time.Time {
	return strike(after, zone, !l.anyHour, l.Next)
}
