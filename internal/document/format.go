package document

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/xuri/nfp"
)

// A format is what a cell's number format says of its meaning. How it rounds is of no interest.
type format struct {
	date, clock, elapsed, percent bool
	// before and after hold a currency or a unit.
	before, after string
	// digits is how many a code such as 00042 is padded to.
	digits int
}

// builtIn returns a format that files give by its number alone.
func builtIn(id int) format {
	switch {
	case id == 9 || id == 10:
		return format{percent: true}
	case id >= 5 && id <= 8 || id == 42 || id == 44: // The currency is that of whoever opens the file.
		return format{before: "¤"}
	case id == 46:
		return format{elapsed: true}
	case id >= 18 && id <= 21 || id >= 32 && id <= 35 || id == 45 || id == 47 || id == 55 || id == 56:
		return format{clock: true}
	case id >= 14 && id <= 36 || id >= 50 && id <= 58:
		return format{date: true, clock: id == 22}
	}
	return format{}
}

func formatOf(code string) (f format) {
	parser := nfp.NumberFormatParser()
	sections := parser.Parse(code)
	if len(sections) == 0 {
		return f
	}
	unit, scaled := &f.before, false
	for _, token := range sections[0].Items {
		switch value := strings.ToLower(token.TValue); token.TType {
		case nfp.TokenTypeElapsedDateTimes:
			f.elapsed = true
		case nfp.TokenTypeDateTimes:
			f.clock = f.clock || strings.ContainsAny(value, "hs")
			f.date = f.date || !strings.ContainsAny(value, "hs/") && (!strings.HasPrefix(value, "m") || !strings.ContainsAny(strings.ToLower(code), "hs"))
		case nfp.TokenTypePercent:
			f.percent = true
		case nfp.TokenTypeZeroPlaceHolder, nfp.TokenTypeHashPlaceHolder, nfp.TokenTypeDigitalPlaceHolder, nfp.TokenTypeGeneral:
			unit, scaled, f.after = &f.after, false, ""
		case nfp.TokenTypeThousandsSeparator:
			scaled = true
		case nfp.TokenTypeCurrencyLanguage:
			*unit += currencyIn(token)
		case nfp.TokenTypeLiteral:
			*unit += strings.TrimFunc(token.TValue, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.Is(unicode.Sc, r) && r != '%' })
		}
	}
	// In 0.0,,"M" or 0!.0,"万" the unit is that of a number which has been divided, as ours is not.
	if scaled || strings.Contains(code, `,"`) || strings.Contains(code, `,\`) || strings.Contains(code, `!.`) || strings.Contains(code, `\.`) || strings.Contains(code, `"."`) {
		f.after = ""
	}
	if strings.Trim(code, "0") == "" {
		f.digits = len(code)
	}
	return f
}

func currencyIn(token nfp.Token) (symbol string) {
	for _, part := range token.Parts {
		if part.Token.TType == nfp.TokenSubTypeCurrencyString {
			symbol += part.Token.TValue
		}
	}
	return symbol
}

// decimal writes a number with the fewest digits that are exact.
func decimal(number float64) string {
	if size := math.Abs(number); size != 0 && (size < 1e-9 || size >= 1e21) {
		return strconv.FormatFloat(number, 'g', -1, 64)
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

// cell returns a number as what its format makes it.
func (f format) cell(number float64, dates calendar) Cell {
	if f.date || f.clock || f.elapsed {
		if text, ok := f.moment(number, dates); ok {
			return Cell{Type: Date, Value: text}
		}
		return Cell{Type: Number, Value: decimal(number)}
	}
	cell, shown := Cell{Type: Number, Value: decimal(number)}, decimal(math.Abs(number))
	if f.percent { // The point is moved in the text, since 0.07 * 100 is not 7.
		digits, exponent, _ := strings.Cut(strconv.FormatFloat(math.Abs(number), 'e', -1, 64), "e")
		power, _ := strconv.Atoi(exponent)
		hundredfold, _ := strconv.ParseFloat(digits+"e"+strconv.Itoa(power+2), 64)
		shown = decimal(hundredfold) + "%"
	}
	shown = strings.TrimSpace(f.before + fmt.Sprintf("%0*s", f.digits, shown) + " " + f.after)
	if number < 0 {
		shown = "-" + shown
	}
	if shown != cell.Value {
		cell.Shown = shown
	}
	return cell
}

const (
	millisPerDay = 24 * 60 * 60 * 1000
	// lastSerial is in the year 9999.
	lastSerial = 2_957_000
)

func (f format) moment(serial float64, dates calendar) (text string, ok bool) {
	if serial < 0 || serial > lastSerial {
		return "", false
	}
	millis := int64(math.Round(serial * millisPerDay))
	days, clock := int(millis/millisPerDay), time.UnixMilli(millis%millisPerDay).UTC()
	switch {
	case f.elapsed:
		return strconv.Itoa(days*24+clock.Hour()) + clock.Format(":04:05.999"), true
	case days == 0 && (!f.date || !dates.from1904):
		return clock.Format("15:04:05.999"), f.clock || millis > 0
	case f.clock || millis%millisPerDay != 0:
		return dates.day(days) + clock.Format(" 15:04:05.999"), true
	}
	return dates.day(days), true
}

// A calendar counts days as a workbook does.
type calendar struct{ from1904 bool }

func (c calendar) epoch() time.Time {
	if c.from1904 {
		return time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	return time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
}

func (c calendar) day(serial int) string {
	if !c.from1904 && serial < 60 { // Excel takes 1900 for a leap year.
		serial++
	}
	return c.epoch().AddDate(0, 0, serial).Format(time.DateOnly)
}

// formatsOf returns the format of each of a workbook's styles.
func formatsOf(stylesheet *node) (formats []format) {
	own := map[int]*format{}
	for _, n := range stylesheet.at("numFmts").children() {
		own[n.number("numFmtId")] = new(formatOf(n.attr("formatCode")))
	}
	for _, xf := range stylesheet.at("cellXfs").children() {
		id := xf.number("numFmtId")
		formats = append(formats, *cmp.Or(own[id], new(builtIn(id))))
	}
	return formats
}
