//go:build linux

package documents

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"keel/e2e/harness"
	"keel/internal/document/sample"
	"keel/internal/journal"
	"keel/internal/store"
)

func startEditing(t *testing.T, samples ...string) *rig {
	r := start(t, samples...)
	r.expect(r.call("load_tools", object{"group": "documents"}), "office")
	return r
}

func cell(address, kind, value string) object {
	return object{"cell": address, "type": kind, "value": value}
}

func paragraph(action, find, text string) object {
	return object{"action": action, "find": find, "text": text}
}

func (r *rig) edit(path string, edits ...object) string {
	r.t.Helper()
	if edits[0]["cell"] != nil {
		return r.call("office", object{"path": path, "cells": edits})
	}
	return r.call("office", object{"path": path, "paragraphs": edits})
}

func (r *rig) parts(file string) map[string]string {
	parts := map[string]string{}
	for _, part := range must(zip.NewReader(strings.NewReader(file), int64(len(file))))(r.t).File {
		parts[part.Name] = string(must(io.ReadAll(must(part.Open())(r.t)))(r.t))
	}
	return parts
}

// onlyChanged checks which parts of a sample differ from what they were.
func (r *rig) onlyChanged(name string, want ...string) {
	r.t.Helper()
	before, after := r.parts(sampleFile(r.t, name)), r.parts(r.Read(name))
	var changed []string
	for part := range before {
		if before[part] != after[part] {
			changed = append(changed, part)
		}
	}
	if slices.Sort(changed); len(before) != len(after) || !slices.Equal(changed, want) {
		r.t.Errorf("%s has %d parts for %d, and these changed: %v", name, len(after), len(before), changed)
	}
}

// editSamples makes the edits that LibreOffice is shown too.
func (r *rig) editSamples() {
	r.t.Helper()
	r.expect(r.edit("sales.xlsx", cell("B3", "number", "1500.25"), cell("A4", "date", "2026-04-05"), cell("D3", "text", "=HYPERLINK(\"x\") <茶>"),
		cell("E3", "boolean", "true"), cell("D6", "empty", ""), cell("B9", "formula", "=IFS(B7>0,B7+1)")), "Made 6 change(s)", "2 formula result(s)")
	r.expect(r.edit("report.docx", paragraph("replace", "rose by twelve percent this", "fell by twelve percent last"), paragraph("replace", "Boxed", "Framed & <kept>"),
		paragraph("insert_after", "Ship it", "开发票\nGet paid"), paragraph("delete", "龙井茶", ""), paragraph("delete", "杭州", "")), "Made 5 change(s)")
	r.expect(r.edit("talk.pptx", paragraph("replace", "two shops", "三家 shops"), paragraph("insert_before", "Hire a buyer", "Find a site"), paragraph("delete", "上海", "")), "Made 3 change(s)")
}

var editedText = map[string][]string{
	"report.docx": {"Sales fell by **twelve percent** last year.[^1]", "1. Order the tea\n2. Ship it\n3. 开发票\n4. Get paid", `|  | 1 \| 2 |`, "Text box: Framed & <kept> words", "<del>thirty</del>"},
	"talk.pptx":   {"- Open 三家 shops\n- Find a site\n- Hire a buyer", "Notes: Speak slowly."},
}

func TestEditsLeaveTheRestIntact(t *testing.T) {
	r := startEditing(t, "sales.xlsx", "report.docx", "talk.pptx")
	r.editSamples()
	r.expect(r.read("sales.xlsx"), `| 3 | 2026-03-01 | ¥1500.25 | 7% | "=HYPERLINK("x") <茶>" | TRUE |`, "| 4 | 2026-04-05 |", "| 12.5% |  |  |",
		"=SUM(B3:B6) → (not calculated) | =C3+C6 → 19.5%", "=销售!B7*2 → (not calculated)", "Merged: A1:C1")
	r.onlyChanged("sales.xlsx", "xl/styles.xml", "xl/workbook.xml", "xl/worksheets/sheet1.xml", "xl/worksheets/sheet2.xml")
	r.onlyChanged("report.docx", "word/document.xml")
	r.onlyChanged("talk.pptx", "ppt/slides/slide1.xml")
	for name, want := range editedText {
		r.expect(r.read(name), want...)
	}
	r.expect(r.parts(r.Read("report.docx"))["word/document.xml"], "not Boxed")

	book := must(excelize.OpenFile(r.Dir + "/sales.xlsx"))(t)
	if formula := must(book.GetCellFormula("销售", "D3"))(t); formula != "" || must(book.GetCellValue("销售", "D3"))(t) != `=HYPERLINK("x") <茶>` {
		t.Errorf("text became the formula %q, or another text", formula)
	}

	r.Write("other.xlsx", sampleFile(t, "sales.xlsx"))
	r.edit("other.xlsx", cell("D2", "text", "Key"))
	want := r.parts(sampleFile(t, "sales.xlsx"))
	want["xl/worksheets/sheet1.xml"] = strings.Replace(want["xl/worksheets/sheet1.xml"], `<c r="D2" s="0" t="s"><v>4</v></c>`, `<c r="D2" t="inlineStr"><is><t xml:space="preserve">Key</t></is></c>`, 1)
	if diff := cmp.Diff(want, r.parts(r.Read("other.xlsx"))); diff != "" {
		t.Errorf("more than the cell has changed:\n%s", diff)
	}
}

func TestOverwritingAFilledFormulaKeepsItsCopies(t *testing.T) {
	r := startEditing(t)
	r.put("ledger.xlsx", sample.Ledger(3))
	r.edit("ledger.xlsx", cell("F1", "number", "9"), cell("C3", "number", "4"), cell("B2", "number", "5"))
	r.expect(r.read("ledger.xlsx"), "| 9 |\n", "| Order 2 | 5 |", "=C2*D2 → 5 |", "=C3*D3 → (not calculated)")
}

func TestFormulasStayConsistent(t *testing.T) {
	r := startEditing(t)
	parts := r.parts(string(sample.Workbook(`<worksheet><sheetData><row r="1"><c r="A1"><v>1</v></c><c r="B1"><f t="array" ref="B1:B2">A1:A2*2</f><v>2</v></c>`+
		`<c r="C1"><f>Rate*2</f><v>8</v></c><c r="D1"><f>LOG10(10)&amp;"A1"</f><v>1</v></c></row><row r="2"><c r="B2"><v>4</v></c><c r="C2"><f>1+1</f><v>2</v></c></row></sheetData></worksheet>`, "")))
	parts["xl/_rels/workbook.xml.rels"] = sample.Relations("worksheet", "sheet.xml", "calcChain", "calcChain.xml")
	files := []string{"xl/calcChain.xml", `<calcChain><c r="C2"/></calcChain>`, "[Content_Types].xml", `<Types><Override PartName="/xl/calcChain.xml" ContentType="x.calcChain+xml"/></Types>`}
	for name, content := range parts {
		files = append(files, name, content)
	}
	r.put("sums.xlsx", sample.Zip(files...))
	r.expect(r.edit("sums.xlsx", cell("B2", "number", "1")), "one array formula")
	r.edit("sums.xlsx", cell("A1", "number", "3"), cell("C2", "text", "_x0041_"))
	r.expect(r.read("sums.xlsx"), `| 1 | 3 | =A1:A2*2 → (not calculated) | =Rate*2 → (not calculated) | =LOG10(10)&"A1" → 1 |`, "| 2 |  |  | _x0041_ |")
	r.expect(fmt.Sprint(r.parts(r.Read("sums.xlsx"))), "not calcChain", `fullCalcOnLoad="1"`)
}

func TestRefusedEditsChangeNothing(t *testing.T) {
	r := startEditing(t, "sales.xlsx", "report.docx", "report.pdf")
	good := cell("D2", "text", "Key")
	for want, edit := range map[string]object{
		"hidden in the merged cells A1:C1": cell("B1", "text", "x"),
		"no unit or separator":             cell("B3", "number", "1,200"),
		"keeps only 15 digits":             cell("B3", "number", "110101199003071234"),
		"write it as 2026-03-01":           cell("A3", "date", "01/02/2026"),
		"is not closed":                    cell("A3", "formula", "=SUM(B3"),
		"is not the address of one":        cell("A1:B2", "text", "x"),
	} {
		r.expect(r.edit("sales.xlsx", good, edit), "sales.xlsx was not changed", want)
	}
	r.expect(r.edit("report.docx", paragraph("delete", "Steps", ""), paragraph("replace", "Sales", "x")), `edit 2: "Sales" is in 2 places`)
	r.expect(r.edit("report.docx", paragraph("replace", "thirty", "x")), "no paragraph has")
	r.expect(r.edit("report.docx", paragraph("replace", "Steps", "a\x01")), "did not read back")
	r.expect(r.edit("report.docx", good), "only paragraphs for DOCX")
	r.expect(r.edit("report.pdf", good), "a PDF cannot be edited")
	r.expect(r.edit("none.xlsx", good), "no such file")
	r.onlyChanged("sales.xlsx")
	r.onlyChanged("report.docx")

	r.read("sales.xlsx")
	book := excelize.NewFile()
	must(0, errors.Join(book.SetSheetRow("Sheet1", "A1", &[]string{"Name", "Cost"}), book.AddTable("Sheet1", &excelize.Table{Range: "A1:B3"}), book.SaveAs(r.Dir+"/sales.xlsx")))(t)
	r.expect(r.edit("sales.xlsx", good), "it has changed since you last read")
	r.read("sales.xlsx")
	r.expect(r.edit("sales.xlsx", cell("B1", "text", "Price")), "names a column of a table")
}

// An approval is bound to the bytes of a plan, which is made again once it is given.
func TestApprovalShowsTheCellsAndHolds(t *testing.T) {
	r := start(t, "sales.xlsx")
	r.api.Stop()
	r.Configure("[permissions]\nmode = \"ask\"")
	r.api = r.Serve()
	r.session = r.api.Session()
	r.call("load_tools", object{"group": "documents"})
	run := r.send("office", object{"path": "sales.xlsx", "cells": []object{cell("B3", "number", "7"), cell("A4", "date", "2026-04-05")}})
	r.api.Await(run)
	approval := harness.Call[store.Page[journal.Approval]](r.api, "GET /api/approvals", nil).Items[0]
	r.expect(approval.Diff, "-销售!B3: 1200.505\n+销售!B3: 7\n+销售!A4: 2026-04-05")
	r.onlyChanged("sales.xlsx")
	r.api.Do("POST /api/approvals/"+approval.ID, object{"decision": "once"})
	r.expect(r.api.Await(run).Answer, "Made 2 change(s)")
	harness.Call[object](r.api, "POST /api/runs/"+run+"/undo", object{})
	r.onlyChanged("sales.xlsx")
}
