package document

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"keel/internal/snip"
)

// Markdown is the part for a model to read. Little is escaped, so that what it quotes is what the file holds.
func (p Part) Markdown() string {
	var text strings.Builder
	for _, page := range p.Pages {
		text.WriteString(page.markdown(p.Kind))
	}
	text.WriteString(markdownOf(p.Blocks))
	for _, sheet := range p.Sheets {
		if sheet.Read && (len(sheet.Rows) > 0 || sheet.Name != p.NextSheet) {
			text.WriteString(sheet.markdown())
		}
	}
	return strings.TrimSpace(text.String())
}

// Text is the part's words and values with no markup at all, a line for each paragraph or row.
func (p Part) Text() string {
	var text strings.Builder
	blocks := slices.Clone(p.Blocks)
	for _, page := range p.Pages {
		blocks = append(append(blocks, Block{Spans: []Span{{Text: page.Text}}}), page.Blocks...)
	}
	for _, block := range blocks {
		text.WriteString(plain(block.Spans))
		for _, cell := range block.Cells {
			text.WriteString(plain(cell.Spans) + "\t")
		}
		text.WriteString("\n")
	}
	for _, sheet := range p.Sheets {
		for _, row := range sheet.Rows {
			for _, cell := range row.Cells {
				text.WriteString(cell.Value + "\t")
			}
			text.WriteString("\n")
		}
	}
	return text.String()
}

func plain(spans []Span) string {
	var text strings.Builder
	for _, span := range spans {
		if span.Role == "" || span.Role == "inserted" {
			text.WriteString(span.Text)
		}
	}
	return text.String()
}

func (p Page) markdown(kind Kind) string {
	label := fmt.Sprintf("%s %d", kind.Unit(), p.Number)
	if p.Hidden {
		label += ", hidden"
	} else if p.Scanned {
		label += ", a picture with little or no text"
	}
	return "<!-- " + label + " -->\n" + strings.TrimSpace(p.Text+markdownOf(p.Blocks)) + "\n\n"
}

func markdownOf(blocks []Block) string {
	var text strings.Builder
	var last Block
	for _, block := range blocks {
		opens := block.Cells != nil && (block.First || last.Cells == nil)
		if together := block.Cells != nil && !opens || block.item() && last.item(); !together {
			text.WriteString("\n")
		}
		text.WriteString(block.markdown() + "\n")
		if opens {
			columns := 0
			for _, cell := range block.Cells {
				columns += cell.Columns
			}
			text.WriteString(rule(columns))
		}
		last = block
	}
	return text.String()
}

func rule(columns int) string { return strings.Repeat("|-", columns) + "|\n" }

func (b Block) item() bool { return b.Marker != "" && b.Heading == 0 && b.Aside == "" }

func (b Block) markdown() string {
	text := strings.TrimSpace(inline(b.Spans))
	switch {
	case b.Cells != nil:
		return tableRow(b.Cells)
	case b.Aside == "footnote":
		return "[^" + b.Marker + "]: " + text
	case b.Aside != "":
		label := map[string]string{"header": "Header", "footer": "Footer", "comment": "Comment", "box": "Text box", "notes": "Notes", "chart": "Chart"}[b.Aside]
		if b.Marker != "" {
			label += " by " + b.Marker
		}
		return snip.Quoted(label + ": " + text)
	case b.Heading > 0:
		return strings.Repeat("#", min(b.Heading, 6)) + " " + strings.TrimSpace(b.Marker+" "+strings.ReplaceAll(text, "\n", " "))
	case b.item():
		return strings.Repeat("   ", b.Depth) + strings.Replace(b.Marker, bullet, "-", 1) + " " + text
	}
	return text
}

func tableRow(cells []TableCell) string {
	var row strings.Builder
	for _, cell := range cells {
		content := inCell(strings.TrimSpace(inline(cell.Spans)))
		if cell.Continues {
			content = "↑"
		}
		row.WriteString("| " + content + " " + strings.Repeat("| ← ", max(cell.Columns-1, 0)))
	}
	return row.String() + "|"
}

func inline(spans []Span) string {
	var text strings.Builder
	for _, span := range spans {
		text.WriteString(span.markdown())
	}
	return text.String()
}

func (s Span) markdown() string {
	core := strings.TrimSpace(s.Text)
	switch {
	case s.Role == "image":
		return "![" + cmp.Or(core, "image") + "]()"
	case s.Role == "footnote":
		return "[^" + core + "]"
	case core == "" && s.Role == "":
		return s.Text
	}
	marked := core
	wrap := func(is bool, before, after string) {
		if is {
			marked = before + marked + after
		}
	}
	wrap(s.Script != "", "<"+s.Script+">", "</"+s.Script+">")
	wrap(s.Italic, "*", "*")
	wrap(s.Bold, "**", "**")
	wrap(s.Struck, "~~", "~~")
	wrap(s.Link != "" && s.Link != core, "[", "]("+s.Link+")")
	marked = strings.Replace(s.Text, core, marked, 1)
	wrap(s.Role == "inserted", "<ins>", "</ins>")
	wrap(s.Role == "deleted", "<del>", "</del>")
	return marked
}

func inCell(text string) string {
	for _, pair := range [][2]string{{"|", `\|`}, {"\r\n", "<br>"}, {"\n", "<br>"}, {"\r", "<br>"}} {
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	return text
}

func (c Cell) markdown() string {
	text := cmp.Or(c.Shown, c.Value)
	if c.Type == Text && misleads(text) {
		text = `"` + text + `"`
	}
	switch {
	case c.Type == Pending:
		text = c.Formula + " → (not calculated)"
	case c.Formula != "":
		text = c.Formula + " → " + text
	case c.Link != "" && c.Link != text:
		text = "[" + text + "](" + c.Link + ")"
	}
	if c.Comment != "" {
		text += " (comment: " + c.Comment + ")"
	}
	return inCell(text)
}

// misleads reports whether a text would pass for a number, a date, a formula or nothing. A sum leaves out a number that is stored as text.
func misleads(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	figure := strings.ContainsFunc(text, unicode.IsDigit) && !strings.ContainsFunc(text, unicode.IsLetter)
	return err == nil || figure || strings.TrimSpace(text) == "" || text[0] == '=' || text == "TRUE" || text == "FALSE"
}

// markdown has a column for each that these rows use.
func (s Sheet) markdown() string {
	var text strings.Builder
	text.WriteString("## " + s.Name + hiddenIf(s.Hidden) + "\n\n")
	if len(s.Rows) == 0 {
		return text.String() + "(no cells)\n\n"
	}
	used := map[int]bool{}
	for _, row := range s.Rows {
		for _, cell := range row.Cells {
			used[cell.Column] = true
		}
	}
	columns := slices.Sorted(maps.Keys(used))
	text.WriteString("| ")
	for _, column := range columns {
		text.WriteString("| " + letters(column) + hiddenIf(slices.Contains(s.HiddenColumns, column)) + " ")
	}
	text.WriteString("|\n" + rule(len(columns)+1))
	for _, row := range s.Rows {
		cells := make([]string, len(columns))
		for _, cell := range row.Cells {
			at, _ := slices.BinarySearch(columns, cell.Column)
			cells[at] = cell.markdown()
		}
		fmt.Fprintf(&text, "| %d%s | %s |\n", row.Number, hiddenIf(row.Hidden), strings.Join(cells, " | "))
	}
	if len(s.Merged) > 0 {
		fmt.Fprintf(&text, "\nMerged: %s\n", strings.Trim(fmt.Sprint(s.Merged), "[]"))
	}
	return text.String() + "\n"
}

func hiddenIf(hidden bool) string {
	if hidden {
		return " (hidden)"
	}
	return ""
}

// A tableSize follows the size of a sheet's Markdown as rows are added.
type tableSize struct {
	columns map[int]bool
	rows    int
}

func (t *tableSize) growth(row Row) int {
	const perCell, perHeading = len(" | "), len("| AA |-")
	size := len("| 1000000 |\n") + len(hiddenIf(row.Hidden))
	for _, cell := range row.Cells {
		if size += len(cell.markdown()); !t.columns[cell.Column] {
			t.columns[cell.Column] = true
			size += perHeading + perCell*t.rows
		}
	}
	t.rows++
	return size + perCell*len(t.columns)
}
