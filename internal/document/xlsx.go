package document

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A workbook is an XLSX, of which nothing long has been read yet.
type workbook struct {
	*archive
	root   *node
	rels   relations
	sheets []Sheet
	// names holds the part of each sheet.
	names   []string
	formats []format
	dates   calendar
	// texts holds the shared strings, unparsed, as far as one has been wanted. more has the rest.
	texts [][]byte
	more  *splitter
}

func openWorkbook(a *archive) (b *workbook, err error) {
	b = &workbook{archive: a, root: a.load(a.main), rels: a.relations(a.main)}
	b.formats, b.dates = formatsOf(a.load(b.rels.ofType("styles"))), calendar{b.root.at("workbookPr").flag("date1904")}
	for _, n := range b.root.at("sheets").children() {
		b.sheets = append(b.sheets, Sheet{Name: n.attr("name"), Hidden: cmp.Or(n.attr("state"), "visible") != "visible"})
		b.names = append(b.names, b.rels.byID(n.relation()))
	}
	if name := b.rels.ofType("sharedStrings"); a.part(name) != nil {
		b.more, err = a.split(name, "sst", "si")
	}
	if err = cmp.Or(a.err, err); err == nil && len(b.sheets) == 0 {
		err = Corrupt.errorf("it has no sheet")
	}
	return b, err
}

// sheet finds one by its name or its number. With neither it is the first that is not hidden.
func (b *workbook) sheet(name string) (int, error) {
	if name == "" {
		return max(slices.IndexFunc(b.sheets, func(s Sheet) bool { return !s.Hidden }), 0), nil
	}
	var names []string
	for i, sheet := range b.sheets {
		if names = append(names, sheet.Name); strings.EqualFold(sheet.Name, name) {
			return i, nil
		}
	}
	if number, _ := strconv.Atoi(name); number >= 1 && number <= len(b.sheets) {
		return number - 1, nil
	}
	return 0, Mistaken.errorf("it has no sheet %q. Its sheets are %q", name, names)
}

func readXLSX(a *archive, query Query) (Part, error) {
	b, err := openWorkbook(a)
	if err != nil {
		return Part{}, err
	}
	part, w := Part{Kind: XLSX, Sheets: b.sheets, Uncalculated: b.root.at("calcPr").flag("fullCalcOnLoad")}, &window{Query: query}
	first, last := 0, len(b.sheets)-1
	if query.Sheet != "" || query.From > 0 || query.Count > 0 {
		if first, err = b.sheet(query.Sheet); err != nil {
			return part, err
		}
		last = first
	}
	total := 0
	for i := first; i <= last && w.next == 0; i++ {
		if err := b.read(i, w); err != nil {
			return part, err
		}
		if total = b.sheets[i].Total; w.next > 0 {
			part.NextSheet = b.sheets[i].Name
		}
	}
	if b.more != nil {
		a.err = cmp.Or(a.err, b.more.err(), verify(b.more.rest))
	}
	return w.close(part, total)
}

// read fills in a sheet with the rows that fit a window.
func (b *workbook) read(index int, w *window) error {
	sheet := &b.sheets[index]
	sheet.Read = true
	rows, err := b.split(b.names[index], "sheetData", "row")
	if rows == nil { // A chart may be a sheet.
		return err
	}
	g, table := grid{workbook: b, shared: map[string]placed{}}, tableSize{columns: map[int]bool{}}
	for number, err := range rows.rows() {
		if err != nil {
			return err
		} else if !rows.has("v", "is", "f") {
			continue
		}
		sheet.Total = number
		wanted := w.wants(number)
		if !wanted && (w.next > 0 || !bytes.Contains(rows.Bytes(), []byte("ref="))) { // That may be a formula which later rows share.
			continue
		}
		n, err := rows.parse()
		if err != nil {
			return err
		}
		if row := g.row(n, number, wanted); len(row.Cells) > 0 && w.takes(number, table.growth(row)) {
			sheet.Rows = append(sheet.Rows, row)
		}
	}
	frame, err := rows.frame()
	b.decorate(sheet, frame, b.relations(b.names[index]), w)
	return err
}

// decorate adds what a sheet keeps apart from its cells.
func (b *workbook) decorate(sheet *Sheet, frame *node, rels relations, w *window) {
	for n := range frame.all("mergeCell") {
		if r := rangeOf(n.attr("ref")); r.Bottom >= w.first() && (w.next == 0 || r.Top < w.next) {
			sheet.Merged = append(sheet.Merged, r)
		}
	}
	for _, n := range frame.at("cols").children() {
		for column := max(n.number("min"), 1); n.flag("hidden") && column <= min(n.number("max"), maxColumn); column++ {
			sheet.HiddenColumns = append(sheet.HiddenColumns, column)
		}
	}
	for n := range frame.all("hyperlink") {
		if cell := sheet.cell(rangeOf(n.attr("ref"))); cell != nil {
			cell.Link = rels.link(n.relation())
		}
	}
	for n := range b.load(rels.ofType("comments")).all("comment") {
		if cell := sheet.cell(rangeOf(n.attr("ref"))); cell != nil {
			cell.Comment = richText(n.at("text"))
		}
	}
}

// cell returns the first of a range, if it has been read.
func (s *Sheet) cell(r Range) *Cell {
	if i, found := slices.BinarySearchFunc(s.Rows, r.Top, func(row Row, n int) int { return row.Number - n }); found {
		if j := slices.IndexFunc(s.Rows[i].Cells, func(c Cell) bool { return c.Column == r.Left }); j >= 0 {
			return &s.Rows[i].Cells[j]
		}
	}
	return nil
}

// A grid reads the cells of one sheet, from the top down.
type grid struct {
	*workbook
	// shared holds the formulas that other cells have copies of, by their index.
	shared map[string]placed
}

type placed struct {
	formula     string
	row, column int
}

// cellsOf yields a row's cells with their columns, which they need not name.
func cellsOf(row *node) iter.Seq2[int, *node] {
	return func(yield func(int, *node) bool) {
		column := 0
		for c := range row.all("c") {
			_, named := locate(c.attr("r"))
			if column = cmp.Or(named, column+1); !yield(column, c) {
				return
			}
		}
	}
}

// row returns one, with no cells unless they are wanted.
func (g grid) row(n *node, number int, wanted bool) Row {
	row := Row{Number: number, Hidden: n.flag("hidden")}
	for column, c := range cellsOf(n) {
		if formula := g.formula(c.at("f"), number, column); wanted {
			cell := g.value(c)
			if cell.Column, cell.Formula = column, formula; formula != "" && cell.Value == "" && (c.at("v") == nil || c.attr("t") != "str") {
				cell.Type = Pending
			}
			if cell.Value != "" || formula != "" {
				row.Cells = append(row.Cells, cell)
			}
		}
	}
	return row
}

func (g grid) formula(f *node, row, column int) string {
	text := f.content()
	if f.attr("t") == "shared" {
		if first, found := g.shared[f.attr("si")]; found && text == "" {
			text = shift(first.formula, row-first.row, column-first.column)
		} else {
			g.shared[f.attr("si")] = placed{text, row, column}
		}
	}
	if text == "" {
		return ""
	}
	return "=" + strings.TrimPrefix(text, "=")
}

func (b *workbook) value(c *node) Cell {
	v := c.at("v").content()
	switch kind := c.attr("t"); {
	case kind == "inlineStr":
		return Cell{Type: Text, Value: richText(c.at("is"))}
	case kind == "str" || v == "":
		return Cell{Type: Text, Value: unescape(v)}
	case kind == "s":
		return Cell{Type: Text, Value: b.text(v)}
	case kind == "b":
		return Cell{Type: Boolean, Value: strings.ToUpper(strconv.FormatBool(v == "1" || v == "true"))}
	case kind == "e":
		return Cell{Type: Error, Value: v}
	case kind == "d":
		return Cell{Type: Date, Value: strings.TrimSuffix(strings.Replace(strings.TrimSuffix(v, "Z"), "T", " ", 1), " 00:00:00")}
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(v), 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return Cell{Type: Text, Value: v}
	}
	return b.format(c.number("s")).cell(number, b.dates)
}

func (b *workbook) format(style int) format {
	if style < 0 || style >= len(b.formats) {
		return format{}
	}
	return b.formats[style]
}

// text returns a shared string.
func (b *workbook) text(index string) string {
	i, err := strconv.Atoi(strings.TrimSpace(index))
	for b.more != nil && i >= len(b.texts) && b.more.Scan() {
		if b.more.element() {
			b.texts = append(b.texts, bytes.Clone(b.more.Bytes()))
		}
	}
	if err != nil || i < 0 || i >= len(b.texts) {
		b.err = cmp.Or(b.err, fmt.Errorf("a cell refers to text %.20s, which is missing", index))
		return ""
	}
	n, err := parse(bytes.NewReader(b.texts[i]))
	b.err = cmp.Or(b.err, err)
	return richText(n)
}

// richText leaves out the readings that Japanese text may carry.
func richText(n *node) string {
	texts := []string{n.at("t").content()}
	for run := range n.all("r") {
		texts = append(texts, run.at("t").content())
	}
	return unescape(strings.Join(texts, ""))
}

// escapes are how a sheet writes the characters that XML cannot hold.
var escapes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`) })

func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapes().ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16) // The pattern has checked it.
		return string(rune(code))
	})
}
