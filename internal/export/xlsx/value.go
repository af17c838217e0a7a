package xlsx

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"keel/internal/document"
	"keel/internal/export/doc"
)

// A Cell is a value, as a reader should find it.
type Cell struct {
	// Type is pending for a formula, and Value is then that.
	Type  document.Type
	Value string
	// stored is the number in the file, and format shows it as it was written.
	stored, format string
	text           doc.Text
}

func textCell(text doc.Text) Cell {
	if linkOf(text) == "" {
		text = text.Unlinked()
	}
	return Cell{Type: document.Text, Value: text.String(), text: text}
}

var (
	figure = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^([-−+]?)([$€£¥￥₹₩]?)([-−]?)(0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(\.\d+)?( ?[%€元])?$`)
	})
	// labels matches the header of a column whose digits are names, and not amounts.
	labels = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(id|phone|telephone|tel|mobile|fax|zip|postcode|postal code|sku|isbn|version)$|\b(phone|account|card|order|serial) (number|no\.?)$|(电话|手机|编号|单号|账号|卡号|证号|工号|学号|号码|手机号|邮编|代码|编码|版本)$`)
	})
)

// typed returns what a text stands for. If that is in any doubt, it stays text.
func typed(text doc.Text) Cell {
	cell := textCell(text)
	if slices.ContainsFunc(text, func(s doc.Span) bool { return s.Code }) {
		return cell
	}
	if upper := strings.ToUpper(cell.Value); upper == "TRUE" || upper == "FALSE" {
		return Cell{Type: document.Boolean, Value: upper, stored: map[string]string{"TRUE": "1", "FALSE": "0"}[upper], text: text}
	}
	if !cell.asNumber() {
		cell.asDate()
	}
	return cell
}

func (c *Cell) asNumber() bool {
	const exact, longID = 15, 11 // In digits: what a sheet can hold, and a mobile's number.
	m := figure().FindStringSubmatch(c.Value)
	if m == nil {
		return false
	}
	sign, currency, whole, fraction, unit := m[1]+m[3], m[2], strings.ReplaceAll(m[4], ",", ""), m[5], m[6]
	if m[1] != "" && m[3] != "" || currency != "" && unit != "" || len(whole+strings.TrimPrefix(fraction, ".")) > exact || c.Value == whole && len(whole) >= longID {
		return false
	}
	if sign == "+" && currency+unit == "" && whole == m[4] && (fraction == "" || len(fraction) > 5) { // As +86 or +1.4155550100, it may be a telephone's.
		return false
	}
	digits, format := whole+fraction, "0"
	if whole != m[4] {
		format = "#,##0"
	}
	if fraction != "" {
		format += "." + strings.Repeat("0", len(fraction)-1)
	}
	switch {
	case strings.HasSuffix(unit, "%"):
		digits, format = digits+"e-2", format+"%"
	case unit != "":
		format += `"` + unit + `"`
	case currency != "":
		format = `"` + currency + `"` + format
	case format == "0":
		format = "" // So that a fraction which is typed there later is not shown rounded.
	}
	number, _ := strconv.ParseFloat(digits, 64) // The pattern has checked it.
	if sign == "+" {
		format = `\+` + format + `;\-` + format
	} else if sign != "" && number != 0 {
		number = -number
	}
	c.Type, c.Value, c.format = document.Number, strconv.FormatFloat(number, 'f', -1, 64), format
	c.stored = c.Value
	return true
}

// asDate takes only those that begin with the year: 03/04/2026 is two different days.
func (c *Cell) asDate() {
	if len(c.Value) < len("2006/1/2") || c.Value[0] != '1' && c.Value[0] != '2' {
		return
	}
	for _, form := range [][2]string{
		{time.DateOnly, "yyyy-mm-dd"},
		{"2006-1-2", "yyyy-m-d"},
		{"2006/1/2", `yyyy\/m\/d`},
		{"2006/1/2 15:04", `yyyy\/m\/d hh:mm`},
		{"2006/1/2 15:04:05", `yyyy\/m\/d hh:mm:ss`},
		{"2006年1月2日", `yyyy"年"m"月"d"日"`},
		{"2006-01-02 15:04", "yyyy-mm-dd hh:mm"},
		{time.DateTime, "yyyy-mm-dd hh:mm:ss"},
		{"2006-01-02T15:04:05", "yyyy-mm-dd hh:mm:ss"},
	} {
		if t, err := time.Parse(form[0], c.Value); err == nil && t.Year() > 1900 && t.Nanosecond() == 0 { // Sheets count the days of 1900 wrongly.
			const day, unixEpoch = 24 * 60 * 60, 25569
			c.Type, c.Value, c.format = document.Date, t.Format(time.DateOnly), form[1]
			if strings.Contains(form[0], ":") {
				c.Value = t.Format(time.DateTime)
			}
			c.stored = strconv.FormatFloat(unixEpoch+float64(t.Unix())/day, 'f', -1, 64)
			return
		}
	}
}

func formula(text doc.Text) (Cell, error) {
	spelled, err := document.SpellFormula(text.String())
	return Cell{Type: document.Pending, Value: spelled, text: text}, err
}
