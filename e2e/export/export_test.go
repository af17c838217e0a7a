//go:build linux

package export

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/journal"
	"keel/internal/store"
)

const sums = "| A | B |\n|---|---|\n| 6 | $4.50 |\n| 7 | $8.50 |\n| =(A2)*(A3)*(1) | =SUM(B2:B3) |\n| =CONCAT(\"a\",\"-b\") | `=A1` |\n"

// parts returns the XML of an Office file, all of which must be well formed.
func (r *rig) parts(name string) map[string]string {
	r.Helper()
	archive, err := zip.OpenReader(filepath.Join(r.Dir, name))
	r.must(err)
	defer archive.Close()
	parts := map[string]string{}
	for _, file := range archive.File {
		content, err := file.Open()
		r.must(err)
		data, err := io.ReadAll(content)
		r.must(err)
		parts[file.Name] = string(data)
		for decoder := xml.NewDecoder(strings.NewReader(string(data))); err == nil && !strings.Contains(file.Name, "/media/"); {
			if _, err = decoder.Token(); err != nil && !errors.Is(err, io.EOF) {
				r.Errorf("%s of %s: %v", file.Name, name, err)
			}
		}
	}
	return parts
}

func TestWordDocumentHasRealStructure(t *testing.T) {
	r := start(t, "")
	r.has(r.export("out/report.docx", r.file("testdata/english.md")+"\n"+r.file("testdata/chinese.md")), "Wrote", "out/report.docx", "Read back")
	r.has(r.read("out/report.docx"), "## Next steps", "1. Dredge the channel", "   - Hire a barge", "      2. Choose one", "3. Train the crews", "☑ Permit granted",
		"**12.5%**", "~~high~~", "[our site](https://example.com/report?year=2026&q=3)", "| Rope | 007 |", "![Tonnage by month]", "1. 疏浚航道")
	parts := r.parts("out/report.docx")
	r.has(parts["word/document.xml"], "<w:tblHeader/>", `<w:jc w:val="right"/>`, "<w:hyperlink w:anchor=")
	r.has(parts["word/footer.xml"], "NUMPAGES")
}

func TestWorkbookHasTypedCells(t *testing.T) {
	r := start(t, "")
	texts := "\n## a/b: [c]\n\n| Value | Zip |\n|---|---|\n| =1+1 | 10115 |\n| +8613800138000 |\n| @SUM(A1) |\n| -x |\n| 110101199003071234 |\n| 13800138000 |\n| 03/04/2026 |\n| 1,5 |\n| a_x0041_b |\n| -5 |\n| 2026-03-01 09:30 |\n"
	r.has(r.export("book.xlsx", r.file("testdata/english.md")+texts+texts), `sheet "Figures" with 4 rows`, `"a b c (2)"`, `"Notes"`, "Cells that begin with = are text")
	r.has(r.read("book.xlsx"), `| Rope | "007" | 1200 | $4.5 | 12.5% | 2026-03-01 | TRUE |`, `| "120" | 35 |`, `| "=1+1" | "10115" |`, `"+8613800138000"`, "@SUM(A1)",
		`"110101199003071234"`, `"13800138000"`, "03/04/2026", "1,5", "_x0041_", "| -5 |", "2026-03-01 09:30:00", "Revenue rose by 12.5%", "our site (https://example.com/report", "☐ Insurance renewed")
	parts := r.parts("book.xlsx")
	r.has(parts["xl/worksheets/sheet1.xml"], `state="frozen"`)
	r.has(parts["xl/drawings/drawing1.xml"], "Tonnage by month")
	r.lacks(parts["xl/worksheets/sheet3.xml"], "<f>")

	r.has(r.do("export_document", object{"path": "sums.xlsx", "markdown": sums, "formulas": true}), "Wrote")
	r.has(r.read("sums.xlsx"), "=(A2)*(A3)*(1) →", "=SUM(B2:B3) →", `"=A1"`)
	r.has(r.do("export_document", object{"path": "sums.xlsx", "markdown": "| A |\n|-|\n| =WEBSERVICE(B1) |", "formulas": true}), "reaches outside")
}

func TestSlidesOverflowOntoMore(t *testing.T) {
	r := start(t, "")
	long := "\n## Long\n\n" + strings.Repeat("Many words follow here. ", 150) + "\n\n| Tall |\n|-|\n| " + strings.Repeat("cell ", 600) + "|\n"
	r.has(r.export("deck.pptx", r.file("testdata/english.md")+ledger(30)+long), "slides")
	r.has(r.read("deck.pptx"), "<!-- slide 1 -->\n# Harbour Works", "3. Train the crews", "# Ledger (3)\n\n| **Entry**", "E30", "# Long (3)")
	parts := r.parts("deck.pptx")
	r.has(parts["ppt/slides/slide1.xml"], `type="ctrTitle"`, `type="subTitle"`)
	r.has(parts["ppt/slides/slide2.xml"], `<p:ph idx="1"/>`, `type="slidenum"`)
}

// It is one test, since each Keel compiles the reader of PDFs anew.
func TestPDFOnAMachineWithNoFonts(t *testing.T) {
	r := start(t, "")
	source := r.file("testdata/english.md") + ledger(60) + "\nReady 🚀 to go\n\n| A | B |\n|-|-|\n| " + strings.Repeat("tall ", 1500) + "| " + strings.Repeat("x", 900) + " |\n"
	r.has(r.export("report.pdf", source), "pages", "🚀 → [rocket]")
	text := r.read("report.pdf")
	r.has(text, "Harbour Works: Quarterly Report", "“naïve optimism”", "total += s.Tons // a < b && c", "E60 Northern Star", "Ready [rocket] to go", "2 / ")
	if strings.Count(text, "Entry Ship Tons") < 2 {
		t.Errorf("the header is not repeated:\n%s", text)
	}
	before := r.made("report.pdf")
	r.has(before, "/Outlines", "/URI", "/Subtype/Image")
	r.has(r.export("report.pdf", source), "already has that content")
	r.has(r.export("report.pdf", "# 你好"), "was not changed", "你 (U+4F60)", "fonts-noto-cjk")
	r.has(r.export("report.pdf", "مرحبا नमस्ते"), "was not changed", ".docx")
	if r.made("report.pdf") != before {
		t.Error("a failed export replaced the file")
	}
}

// guarantee: export-is-read-back
func TestFailedExportLeavesTheFile(t *testing.T) {
	r := start(t, "[permissions]\ndeny = [\"read:private.png\"]")
	r.Write("private.png", chart())
	r.Write("broken.png", chart()[:200])
	r.has(r.export("a.xlsx", "## Kept\n\n| A |\n|-|\n| 1 |"), `Read back: sheet "Kept" with 2 rows.`)
	before := r.made("a.xlsx")
	for markdown, why := range map[string]string{
		" \n":                       "empty",
		"![](absent.png)":           "absent.png cannot be used",
		"![](broken.png)":           "damaged",
		"![](private.png)":          "private.png",
		"| A |\n|-|\n| 1 | lost |":  "more cells than",
		strings.Repeat("> ", 5_000): "deep",
		"| A |\n|-|\n| " + strings.Repeat("x", 33_000) + " |": "at most 32767",
	} {
		result := r.export("a.xlsx", markdown)
		r.has(result, why)
		if r.lacks(result, "Wrote"); r.made("a.xlsx") != before {
			t.Fatalf("%.40q replaced the file", markdown)
		}
	}
	r.has(r.export("a.odt", "Text"), "must end in .docx")
}

func TestUntidyMarkdownReadsLikeClean(t *testing.T) {
	r := start(t, "")
	clean := r.file("testdata/english.md") + "\nA bell<&>\n\n![Logo](https://example.com/logo.png) [run](javascript:alert(1))\n"
	untidy := "\ufeff" + strings.NewReplacer("\n", "\r\n", "bell", "be\x00\x07&#27;ll\uffff").Replace(clean)
	for _, kind := range []string{".docx", ".xlsx", ".pptx"} {
		r.has(r.export("clean"+kind, clean), "Wrote", "not fetched")
		if r.export("untidy"+kind, untidy); r.made("clean"+kind) != r.made("untidy"+kind) {
			t.Errorf("the two %s files differ", kind)
		}
		for _, part := range r.parts("untidy" + kind) {
			r.lacks(part, "javascript:")
		}
	}
}

func TestApprovalShowsTheTextAndUndoRestores(t *testing.T) {
	r := start(t, "[permissions]\nmode = \"ask\"")
	r.Write("a.docx", "old")
	run := r.send("export_document", object{"path": "a.docx", "markdown": "# Plan\n\nSail at dawn.\n\n![](chart.png)"})
	if got := r.api.Await(run); got.Status != journal.Waiting {
		t.Fatalf("the run did not wait: %+v", got)
	}
	approval := harness.Call[store.Page[journal.Approval]](r.api, "GET /api/approvals", nil).Items[0]
	r.has(approval.Diff, "+Sail at dawn.", "-[all 3 bytes of the present file]")
	r.api.Do("POST /api/approvals/"+approval.ID, object{"decision": "once"})
	r.has(r.api.Await(run).Answer, "Wrote")
	if diff := harness.Call[object](r.api, "GET /api/runs/"+run+"/diff?path=a.docx", nil)["diff"]; diff != nil && diff != "" {
		t.Errorf("the Changes panel is given bytes as text: %q", diff)
	}
	harness.Call[object](r.api, "POST /api/runs/"+run+"/undo", nil)
	if data, _ := os.ReadFile(filepath.Join(r.Dir, "a.docx")); string(data) != "old" {
		t.Errorf("undo left %.20q", data)
	}
}

func TestCellsAsModelsWriteThem(t *testing.T) {
	r := start(t, "")
	table := "| When | Change | Name | Sum |\n|-|-|-|-|\n| 2026-03-01 00:00 | +5.2% | pos_x | **=(B2)*(B3)*(2)** |\n| 2026/1/5 9:30 | -3.1% | +86 | =COUNTA(unique(C2:C3)) |\n| 2026-1-5 | +$1,200 | `_x0041_x0042_` |"
	r.has(r.do("export_document", object{"path": "a.xlsx", "markdown": table, "formulas": true}), "Wrote")
	r.has(r.read("a.xlsx"), "| 2026-03-01 00:00:00 | 5.2% | pos_x | =(B2)*(B3)*(2) →", `| 2026-01-05 09:30:00 | -3.1% | "+86" | =COUNTA(_xlfn.UNIQUE(C2:C3)) →`, "| 2026-01-05 | $1200 | _x0041_x0042_ |")
	r.has(r.parts("a.xlsx")["xl/worksheets/sheet1.xml"], ">pos_x<") // Not every reader undoes an escape.

	for formula, result := range map[string]string{"=SUM(Sales[A])": "no named tables", "='In/out'!A2": `only the sheets ["In out"`, "=IFERROR('in out'!A2,#DIV/0!)": "Wrote"} {
		r.has(r.do("export_document", object{"path": "b.xlsx", "markdown": "## In/out\n\n| A |\n|-|\n| $0.50 |\n| $2 |\n| " + formula + " |", "formulas": true}), result)
	}
	r.do("export_document", object{"path": "c.xlsx", "markdown": "| A |\n|-|\n| $0.50 |\n| $2 |\n| =SUM(A2:A3) |", "formulas": true})
	styles := regexp.MustCompile(`r="A[24]" (s="\d+")`).FindAllStringSubmatch(r.parts("c.xlsx")["xl/worksheets/sheet1.xml"], -1)
	if len(styles) != 2 || styles[0][1] != styles[1][1] {
		t.Errorf("the total does not show the cents: %q", styles)
	}
}

func TestFootnotesMathematicsAndFrontMatter(t *testing.T) {
	r := start(t, "")
	math := []string{`\(x^2\)`, `$a^* \{b\} c^*$`, "$$\nx \\\\ y\n$$"}
	source := "---\nmarp: true\n---\n# Talk\n\n## One\n\nRose[^1] and fell[^b], \\[sic\\], from $5 to **$6**.\n\n" + strings.Join(math, " and ") + " end\n\n---\n\n### Sources\n\n[^1]: 国家统计局\n[^b]: https://example.com/a\n[^c]: Uncited\n"
	for _, name := range []string{"a.docx", "a.pptx"} {
		r.has(r.export(name, source), "Wrote", "front matter")
		text := r.read(name)
		r.has(text, "Rose[1] and fell[b], [sic], from $5 to **$6**.", strings.Join(math, " and ")+" end", "[1] 国家统计局", "[b] https://example.com/a", "[c] Uncited")
		r.lacks(text, "marp")
	}
	r.has(r.read("a.pptx"), "<!-- slide 3 -->\n# Sources")
}
