package document

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"keel/internal/export/ooxml"
)

// A cellEditor changes a workbook.
type cellEditor struct {
	*workbook
	edited *Edited
	// entries holds what is to be in the cells of each sheet.
	entries []map[place]entry
	// stale holds each sheet's cells whose results are to go, and with column 0 their rows.
	stale []map[place]bool
	// looks are the styles to add, as XML.
	looks []string
	// stylesheet is parsed from styleSource.
	stylesheet  *node
	styleSource []byte
	// reordered says that a formula has come or gone.
	reordered bool
}

type place struct{ row, column int }

func (p place) compare(q place) int { return cmp.Or(p.row-q.row, p.column-q.column) }

func editCells(a *archive, edits []CellEdit, edited *Edited) (check func(*archive) error, err error) {
	b, err := openWorkbook(a)
	if err != nil {
		return nil, err
	}
	e := &cellEditor{workbook: b, edited: edited}
	for range b.sheets {
		e.entries = append(e.entries, map[place]entry{})
	}
	for _, edit := range edits {
		if err := e.enter(edit); err != nil {
			return nil, err
		}
	}
	if e.stale, err = b.affected(e.entries); err != nil {
		return nil, err
	}
	if name := b.rels.ofType("styles"); name != "" {
		if e.styleSource, e.stylesheet, err = a.source(name); err != nil {
			return nil, err
		}
	}
	for i := range b.sheets {
		if len(e.entries[i])+len(e.stale[i]) > 0 {
			if err := e.rewrite(i); err != nil {
				return nil, err
			}
		}
	}
	return e.check, e.finish()
}

func (e *cellEditor) enter(edit CellEdit) error {
	sheet, err := e.sheet(edit.Sheet)
	if err != nil {
		return err
	}
	row, column := locate(edit.Cell)
	if row == 0 || column == 0 {
		return Mistaken.errorf("%q is not the address of one cell, such as B7", edit.Cell)
	}
	e.entries[sheet][place{row, column}], err = entryOf(edit, e.dates)
	return err
}

// A sheetEditor rewrites one sheet as its rows go by.
type sheetEditor struct {
	*cellEditor
	grid  grid
	index int
	// todo holds the places of its entries that are still to come, in order.
	todo []place
	// orphans holds the shared formulas whose first cell has been overwritten.
	orphans map[string]bool
	// columns has the styles that new cells get.
	columns *node
}

func (e *cellEditor) rewrite(index int) error {
	rows, err := e.split(e.names[index], "sheetData", "row")
	if rows == nil {
		return cmp.Or(err, Mistaken.errorf("sheet %q has no cells", e.sheets[index].Name))
	}
	head, err := parse(strings.NewReader(string(rows.head) + string(rows.closes) + "></" + rows.root + ">"))
	if err != nil {
		return err
	}
	s := &sheetEditor{e, grid{e.workbook, map[string]placed{}}, index, slices.SortedFunc(maps.Keys(e.entries[index]), place.compare), map[string]bool{}, head.at("cols")}
	out := bytes.NewBuffer(spliced(rows.head, s.widen(head.at("dimension"))))
	add := func(before int) {
		for len(s.todo) > 0 && s.todo[0].row < before {
			row, number := head.kin("row"), s.todo[0].row
			out.WriteString(row.with(string(spliced(nil, s.cells(row, number))), "r", strconv.Itoa(number)))
		}
	}
	for number, err := range rows.rows() {
		if err != nil {
			return err
		}
		add(number)
		row, err := s.row(rows, number)
		if err != nil {
			return err
		}
		out.Write(row)
	}
	add(maxRow + 1)
	out.Write(rows.Bytes())
	e.put(e.names[index], out.Bytes())
	frame, err := rows.frame()
	return cmp.Or(err, e.allows(index, frame))
}

// widen has the range that a sheet says it uses take in the entries.
func (s *sheetEditor) widen(dimension *node) []splice {
	if dimension == nil {
		return nil
	}
	before := rangeOf(dimension.attr("ref"))
	r := before
	for _, p := range s.todo {
		r = Range{min(r.Top, p.row), min(r.Left, p.column), max(r.Bottom, p.row), max(r.Right, p.column)}
	}
	if r == before {
		return nil
	}
	return []splice{dimension.replacedBy(dimension.with("", "ref", r.String()))}
}

// row returns the present one as it is to be.
func (s *sheetEditor) row(rows *splitter, number int) ([]byte, error) {
	source, entered := rows.Bytes(), len(s.todo) > 0 && s.todo[0].row == number
	if !entered && !rows.has("f") && !s.stale[s.index][place{row: number}] {
		return source, nil
	}
	row, err := rows.parse()
	if err != nil {
		return nil, err
	}
	splices := s.cells(row, number)
	if !entered {
		return spliced(source, splices), nil
	}
	content := spliced(source[:row.shut], splices)[row.open:]
	return append([]byte(row.with(string(content), "spans", "")), source[row.end:]...), nil
}

// cells returns the changes to those of a row.
func (s *sheetEditor) cells(row *node, number int) (splices []splice) {
	due := func(column int) bool { return len(s.todo) > 0 && s.todo[0].row == number && s.todo[0].column <= column }
	add := func(at, upTo int) {
		for due(upTo) {
			splices = append(splices, splice{at, at, s.set(row.kin("c"), "", s.inherited(row, s.todo[0].column))})
		}
	}
	end := row.open
	for column, c := range cellsOf(row) {
		add(c.start, column-1)
		f := c.at("f")
		formula := s.grid.formula(f, number, column)
		if end = c.end; due(column) {
			if f.attr("t") == "shared" && f.text != "" {
				s.orphans[f.attr("si")] = true
			}
			splices = append(splices, c.replacedBy(s.set(c, formula, c.number("s"))))
			continue
		}
		if f.attr("t") == "shared" && s.orphans[f.attr("si")] {
			splices = append(splices, f.replacedBy(f.kin("f").with(ooxml.Escape(strings.TrimPrefix(formula, "=")))))
		}
		if v := c.at("v"); v != nil && s.stale[s.index][place{number, column}] {
			splices = append(splices, v.replacedBy(""))
			s.edited.Stale++
		}
	}
	add(end, maxColumn)
	return splices
}

// inherited returns the style that a new cell has from its row or its column.
func (s *sheetEditor) inherited(row *node, column int) int {
	if row.flag("customFormat") {
		return row.number("s")
	}
	for _, n := range s.columns.children() {
		if n.number("min") <= column && column <= n.number("max") {
			return n.number("style")
		}
	}
	return 0
}

// set returns a cell with the next entry in it.
func (s *sheetEditor) set(c *node, formula string, style int) string {
	at := s.todo[0]
	s.todo = s.todo[1:]
	entry, before := s.entries[s.index][at], s.value(c)
	s.reordered = s.reordered || formula != "" || entry.want.Formula != ""
	where := s.sheets[s.index].Name + "!" + Address(at.row, at.column)
	s.edited.Changes = append(s.edited.Changes, Change{where, cmp.Or(formula, before.Value), cmp.Or(entry.want.Formula, entry.want.Value)})
	kind, content := entry.spell(c)
	return c.with(content, "r", Address(at.row, at.column), "s", strings.TrimPrefix(strconv.Itoa(s.styleFor(entry, style)), "0"), "t", kind, "cm", "", "vm", "")
}

// styleFor returns a style like another, but in which a date shows as a date and a number does not.
func (e *cellEditor) styleFor(entry entry, style int) int {
	f, styles := e.format(style), e.stylesheet.at("cellXfs").children()
	if entry.suits(f) || style < 0 || style >= len(styles) {
		return style
	}
	look := styles[style].with(styles[style].inner(e.styleSource), "numFmtId", strconv.Itoa(entry.format), "applyNumberFormat", "1")
	if !slices.Contains(e.looks, look) {
		e.looks = append(e.looks, look)
	}
	return len(styles) + slices.Index(e.looks, look)
}

// allows refuses an entry that nobody would see, or that would have Excel call the file damaged.
func (e *cellEditor) allows(index int, frame *node) error {
	var headings []Range
	for _, r := range e.relations(e.names[index]) {
		if r.kind != "table" {
			continue
		}
		if table := e.load(r.target); table.attr("headerRowCount") != "0" {
			r := rangeOf(table.attr("ref"))
			headings = append(headings, Range{r.Top, r.Left, r.Top, r.Right})
		}
	}
	var merged []Range
	for n := range frame.all("mergeCell") {
		merged = append(merged, rangeOf(n.attr("ref")))
	}
	for _, at := range slices.SortedFunc(maps.Keys(e.entries[index]), place.compare) {
		holds := func(r Range) bool { return r.holds(at.row, at.column) }
		if i := slices.IndexFunc(merged, holds); i >= 0 && at != (place{merged[i].Top, merged[i].Left}) {
			return Mistaken.errorf("%s is hidden in the merged cells %s. Set the first of them", Address(at.row, at.column), merged[i])
		} else if slices.ContainsFunc(headings, holds) {
			return Mistaken.errorf("%s names a column of a table, which formulas may refer to. Rename it in a spreadsheet program", Address(at.row, at.column))
		}
	}
	return nil
}

// finish brings the other parts into line with the sheets.
func (e *cellEditor) finish() (err error) {
	if list := e.stylesheet.at("cellXfs"); len(e.looks) > 0 {
		longer := list.with(list.inner(e.styleSource)+strings.Join(e.looks, ""), "count", strconv.Itoa(len(list.kids)+len(e.looks)))
		e.put(e.rels.ofType("styles"), spliced(e.styleSource, []splice{list.replacedBy(longer)}))
	}
	if chain := e.rels.ofType("calcChain"); chain != "" && e.reordered { // It lists the cells with formulas, and is made again if it is missing.
		e.put(chain, nil)
		forget := func(_ []byte, root *node) (splices []splice) {
			for _, n := range root.kids {
				if strings.HasSuffix(n.attr("Type"), "/calcChain") || strings.HasSuffix(n.attr("ContentType"), ".calcChain+xml") {
					splices = append(splices, n.replacedBy(""))
				}
			}
			return splices
		}
		err = cmp.Or(e.amend("[Content_Types].xml", forget), e.amend(relationsPart(e.main), forget))
	}
	if e.edited.Stale > 0 || e.reordered {
		err = cmp.Or(err, e.amend(e.main, askToCalculate))
	}
	return err
}

func askToCalculate(_ []byte, book *node) []splice {
	if settings := book.at("calcPr"); settings != nil {
		return []splice{settings.replacedBy(settings.with("", "fullCalcOnLoad", "1"))}
	}
	at := cmp.Or(book.at("definedNames"), book.at("externalReferences"), book.at("functionGroups"), book.at("sheets")).end // The schema fixes their order.
	return []splice{{at, at, book.kin("calcPr").with("", "fullCalcOnLoad", "1")}}
}

// check reads each entry back.
func (e *cellEditor) check(written *archive) error {
	b, err := openWorkbook(written)
	if err != nil {
		return err
	}
	for i, entries := range e.entries {
		places := slices.SortedFunc(maps.Keys(entries), place.compare)
		if len(places) == 0 {
			continue
		}
		first, last := places[0].row, places[len(places)-1].row
		if err := b.read(i, &window{Query: Query{From: first, Count: last - first + 1, Budget: math.MaxInt}}); err != nil {
			return err
		}
		for _, at := range places {
			got, want := cmp.Or(b.sheets[i].cell(Range{Top: at.row, Left: at.column}), &Cell{}), entries[at].want
			if got.Type == Date { // Its format decides how much of the clock is shown.
				got.Value = strings.TrimSuffix(got.Value, " 00:00:00")
			}
			if got.Type != want.Type || got.Formula != want.Formula || got.Value != want.Value {
				return Mistaken.errorf("%s holds the %s %q", Address(at.row, at.column), got.Type, got.Value)
			}
		}
	}
	return nil
}
