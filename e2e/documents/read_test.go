//go:build linux

package documents

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"image/color"
	"image/jpeg"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"keel/e2e/harness"
	"keel/internal/document"
	"keel/internal/document/sample"
)

// readings are what the samples must read as, whichever LibreOffice wrote them.
var readings = map[string][]string{
	"report.docx": {`> Header: Harbour Tea

# 季度报告 Quarterly report

Sales rose by **twelve percent** this year.[^1] See [the plan](https://example.com/plan).

[^1]: Before tax.

Pay within <del>thirty</del><ins>sixty</ins> days.

> Comment by Editor: Is that agreed?

## Steps

1. Order the tea
   - 龙井茶
2. Ship it

| 城市 | Sales |
|-|-|
| 杭州 | 1 \| 2 |
| All cities | ← |

Type <b>this</b> as it stands.

> Text box: Boxed words`},
	"sales.xlsx": {`Sheets: "销售" to row 7, "Notes" (hidden) to row 1`, `## 销售

| | A | B | C | D |
|-|-|-|-|-|
| 1 | 第一季度销售 |  |  |  |
| 2 | Date | Amount | Share | Code |
| 3 | 2026-03-01 | ¥1200.505 | 7% | "007" |
| 6 | 2026-03-02 09:30:00 | -¥200 | 12.5% | "=1+1" |
| 7 | Total | =SUM(B3:B6) → ¥1000.505 | =C3+C6 → 19.5% |  |

Merged: A1:C1

## Notes (hidden)`, "not Continue"},
	"talk.pptx": {`<!-- slide 1 -->
# 年度计划 The plan

- Open two shops
   - 上海
- Hire a buyer

> Notes: Speak slowly.

<!-- slide 2 -->
# Costs

| Item | Cost |
|-|-|
| Rent | 900 |`},
	"report.pdf": {"[PDF, 2 page(s).]\n<!-- page 1 -->", "季度报告 Quarterly report", "龙井茶", "杭州", "<!-- page 2 -->\nHarbour Tea\nType <b>this</b>", "not picture"},
}

func TestOfficeFilesAreKnownByTheirBytes(t *testing.T) {
	r := start(t)
	for _, name := range []string{"report.docx", "sales.xlsx", "talk.pptx"} {
		r.Write("download.txt", sampleFile(t, name))
		r.expect(r.read("download.txt"), readings[name]...)
	}
	r.expect(r.call("read", object{"path": "download.txt", "limit": 1}), "Speak slowly", "not Costs", "[Shown to slide 1. Continue with offset=2.]")
	r.expect(r.call("read", object{"path": "download.txt", "offset": 3}), "offset 3 is past the last slide, which is 2")
	r.Write("notes.pdf", "Only text, about %PDF-1.4.")
	r.expect(r.read("notes.pdf"), "Only text")
}

// One test has all the PDFs, since each data directory compiles the engine once.
func TestPDF(t *testing.T) {
	r := start(t, "report.pdf")
	r.expect(r.read("report.pdf"), readings["report.pdf"]...)
	if cached, _ := filepath.Glob(r.Home + "/cache/pdfium/*/*"); len(cached) == 0 {
		t.Error("the compiled engine was not kept")
	}

	r.put("book.pdf", sample.Book(20))
	r.pageThrough("book.pdf", `<!-- page (\d+) -->`, 20)

	r.put("scan.pdf", sample.PDF("", slices.Concat([]string{sample.Lines("A cover."), ""}, slices.Repeat([]string{sample.Scan}, 5))...))
	r.expect(r.read("scan.pdf"), "<!-- page 1 -->\nA cover.", "<!-- page 2 -->", "<!-- page 3, a picture with", "Pictures of pages [3 4 5 6]", "Continue with offset=7.")
	requests, pictures := r.Model.Requests(), 0
	for _, message := range requests[len(requests)-1].Messages {
		for _, sent := range message.Images {
			page := must(jpeg.Decode(bytes.NewReader(sent.Data)))(t)
			grey := func(x int) uint8 { return color.GrayModel.Convert(page.At(x, 800)).(color.Gray).Y }
			if pictures++; grey(10) > 30 || grey(page.Bounds().Dx()-10) < 225 {
				t.Errorf("a page goes from grey %d to %d, and not from black to white", grey(10), grey(page.Bounds().Dx()-10))
			}
		}
	}
	if pictures != 4 {
		t.Errorf("the model got %d pictures", pictures)
	}

	r.expect(r.call("read", object{"path": "report.pdf", "offset": 2, "prompt": "Is there a box?"}), "Pictures of pages [2]")

	r.put("form.pdf", bytes.Replace(sample.Book(1), []byte("/Type/Page/"), []byte("/Annots[<</Subtype/Widget/T(Name)/V(Lin)>><</Subtype/Text/Contents(Sign here)>>]/Type/Page/"), 1))
	r.expect(r.read("form.pdf"), "[Field Name: Lin]\n[Comment: Sign here]")

	key := strings.Repeat("ab", 32)
	r.put("locked.pdf", sample.PDF("/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<"+key+">/U<"+key+">>>", sample.Lines("Hidden")))
	r.expect(r.read("locked.pdf"), "locked.pdf: it is encrypted")
	r.Write("cut.pdf", sampleFile(t, "report.pdf")[:900])
	r.expect(r.read("cut.pdf"), "cut.pdf: it is corrupt")
}

// pageThrough follows a result's own directions to the end, and must meet each number once, in order.
func (r *rig) pageThrough(path, pattern string, total int) {
	r.t.Helper()
	args, met, calls := object{"path": path}, 0, 0
	for ; ; calls++ {
		r.session = r.api.Session()
		text := r.call("read", args)
		for _, found := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
			if met++; found[1] != strconv.Itoa(met) {
				r.t.Fatalf("%s has %s in place of %d", path, found[1], met)
			}
		}
		onward := regexp.MustCompile(`Continue with (?:sheet="(.*)", )?(?:the same arguments and )?(offset|column)=(\d+)\.\]$`).FindStringSubmatch(text)
		if onward == nil {
			break
		}
		delete(args, "column")
		args["sheet"], args[onward[2]] = onward[1], must(strconv.Atoi(onward[3]))(r.t)
	}
	if met != total || calls == 0 {
		r.t.Errorf("%s gave %d of %d in %d calls", path, met, total, calls+1)
	}
}

func TestLongFilesComeInPages(t *testing.T) {
	r := start(t)
	r.put("ledger.xlsx", sample.Ledger(1200))
	r.pageThrough("ledger.xlsx", `\| Order (\d+) \|`, 1200)
	r.expect(r.call("read", object{"path": "ledger.xlsx", "sheet": "data", "offset": 1100, "limit": 1}), "| 1100 | Order 1100 | 2025-12-14 | 33 | 2.5 |", "=C1100*D1100 → 82.5", "not 1101 |")
	r.expect(r.call("read", object{"path": "ledger.xlsx", "sheet": "Costs"}), `no sheet "Costs". Its sheets are ["Data"]`)

	var body strings.Builder
	for n := 1; n <= 900; n++ {
		fmt.Fprintf(&body, "<w:tbl><w:tr><w:tc><w:p><w:r><w:t>Clause %d. %s</w:t></w:r></w:p></w:tc></w:tr></w:tbl>", n, strings.Repeat("茶", 20))
	}
	long := "<w:p><w:r><w:t>" + strings.Repeat("茶", 15_000) + "Clause 901.</w:t></w:r></w:p><w:p><w:r><w:t>Clause 902.</w:t></w:r></w:p>"
	r.put("terms.docx", sample.Word(body.String()+long))
	r.pageThrough("terms.docx", `Clause (\d+)\.`, 902)
}

func TestCellsKeepTheirMeaning(t *testing.T) {
	r := start(t)
	for _, from1904 := range []bool{false, true} {
		book := excelize.NewFile()
		err := book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904})
		wanted := []string{"| 20 | =A1+1 → (not calculated) |", "| 21 (hidden) | [site](https://example.com/) |"}
		for i, c := range []struct {
			value        any
			format, want string
		}{
			{time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC), "d/m/yy", "2026-03-01"},
			{time.Date(1999, 12, 31, 23, 59, 59, 0, time.UTC), `[$-409]mmm d, yyyy h:mm AM/PM`, "1999-12-31 23:59:59"},
			{0.75, "h:mm", "18:00:00"},
			{1.5, "[h]:mm", "36:00:00"},
			{0.1234567, "0.0%", "12.34567%"},
			{-1234.5678, `_("$"* #,##0.00_);_("$"* \(#,##0.00\)`, "-$1234.5678"},
			{99.5, `#,##0.00\ [$€-407]`, "99.5 €"},
			{2500000, `0.0,,"M"`, "2500000"},
			{3, `0 "days"`, "3 days"},
			{42, "00000", "00042"},
			{123456789012345, "0.00E+00", "123456789012345"},
			{"$1,200", "General", `"$1,200"`},
			{"2026-03-01", "General", `"2026-03-01"`},
			{true, "General", "TRUE"},
			{"two\nlines", "@", "two<br>lines"},
		} {
			cell := fmt.Sprint("A", i+1)
			style := must(book.NewStyle(&excelize.Style{CustomNumFmt: &c.format}))(t)
			err = errors.Join(err, book.SetCellValue("Sheet1", cell, c.value), book.SetCellStyle("Sheet1", cell, cell, style))
			wanted = append(wanted, fmt.Sprintf("| %d | %s |", i+1, c.want))
		}
		must(0, errors.Join(err, book.SetCellFormula("Sheet1", "A20", "A1+1"), book.SetCellValue("Sheet1", "A21", "site"),
			book.SetCellHyperLink("Sheet1", "A21", "https://example.com/", "External"), book.SetRowVisible("Sheet1", 21, false), book.SaveAs(r.Dir+"/types.xlsx")))(t)
		r.expect(r.read("types.xlsx"), wanted...)
	}

	// Other programs prefix their tags, indent them, and leave out the addresses.
	r.put("bare.xlsx", sample.Workbook("\ufeff<?xml version='1.0'?>\r\n<x:worksheet xmlns:x='x'>\r\n <x:sheetData>\r\n  <x:row><x:c s='1'><x:v>59</x:v></x:c><x:c t='e'><x:v>#N/A</x:v></x:c></x:row>\r\n"+
		"  <x:row/>\r\n  <x:row r='5'><x:c/><x:c t='s'><x:v>0</x:v></x:c></x:row>\r\n </x:sheetData><x:rowBreaks/></x:worksheet>", "<si><r><t>東</t></r><r><t>京</t></r><rPh><t>とう</t></rPh></si>"))
	r.expect(r.read("bare.xlsx"), "| 1 | 1900-02-28 | #N/A |\n| 5 |  | 東京 |")
	r.put("empty.xlsx", sample.Workbook("<worksheet><sheetData/></worksheet>", ""))
	r.expect(r.read("empty.xlsx"), "## Data\n\n(no cells)")
}

func item(list, depth int, text string) string {
	return fmt.Sprintf(`<p><pPr><numPr><ilvl val="%d"/><numId val="%d"/></numPr></pPr><r><t>%s</t></r></p>`, depth, list, text)
}

// numbering defines list 1, and list 2 which starts again from 5.
func numbering(format, marker string) string {
	return `<numbering><abstractNum abstractNumId="0"><lvl ilvl="0"><numFmt val="` + format + `"/><lvlText val="` + marker + `"/></lvl>` +
		`<lvl ilvl="1"><numFmt val="lowerRoman"/><lvlText val="(%2)"/></lvl></abstractNum><num numId="1"><abstractNumId val="0"/></num>` +
		`<num numId="2"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="5"/></lvlOverride></num></numbering>`
}

func TestWordsOwnNotations(t *testing.T) {
	r := start(t)
	r.put("terms.docx", sample.Word(`<p><pPr><pStyle val="1"/></pPr><r><t>总则</t></r></p>`+item(1, 0, "A")+item(1, 1, "B")+item(1, 1, "C")+item(1, 0, "D")+item(1, 1, "E")+item(2, 0, "F")+
		`<sdt><sdtContent><p><r><fldChar fldCharType="begin"/></r><r><instrText>HYPERLINK "https://example.com/"</instrText></r><r><fldChar fldCharType="separate"/></r>`+
		`<r><t>site</t></r><r><fldChar fldCharType="end"/></r><r><t> and </t><drawing><docPr descr="A teapot"/><blip/></drawing><drawing><chart r:id="chart"/></drawing></r></p></sdtContent></sdt>`+
		`<tbl><tr><tc><tcPr><vMerge val="restart"/></tcPr><p><r><t>Tall</t></r></p></tc></tr><tr><tc><tcPr><vMerge/></tcPr><p/></tc></tr></tbl>`,
		"styles", `<styles><style styleId="1"><name val="heading 1"/></style></styles>`, "numbering", numbering("chineseCounting", "第%1条"),
		"chart", `<chartSpace><chart><ser><tx><v>Sales</v></tx><cat><pt idx="0"><v>May</v></pt><pt idx="1"><v>June</v></pt></cat><val><pt idx="1"><v>7</v></pt></val></ser></chart></chartSpace>`))
	r.expect(r.read("terms.docx"), "# 总则\n\n第一条 A\n   (i) B\n   (ii) C\n第二条 D\n   (i) E\n第五条 F", "[site](https://example.com/) and ![A teapot]()", "> Chart: Sales: June = 7", "| Tall |\n|-|\n| ↑ |")
}

func TestAnExponentIsNoMoreDigits(t *testing.T) {
	r := start(t)
	r.put("a.docx", sample.Word(`<w:p><w:r><w:t>10</w:t></w:r><w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>3</w:t></w:r>`+
		`<w:r><w:rPr><w:position w:val="1"/></w:rPr><w:t> m</w:t></w:r><w:r><w:rPr><w:position w:val="8"/></w:rPr><w:t>2</w:t></w:r></w:p>`))
	r.put("a.pptx", sample.Zip("_rels/.rels", sample.Relations("officeDocument", "deck.xml"), "_rels/deck.xml.rels", sample.Relations("slide", "slide.xml"),
		"deck.xml", `<presentation xmlns:r="r"><sldIdLst><sldId r:id="slide"/></sldIdLst></presentation>`,
		"slide.xml", `<sld><cSld><spTree><sp><txBody><p><r><t>CO</t></r><r><rPr baseline="-25000"/><t>2</t></r></p></txBody></sp></spTree></cSld></sld>`))
	r.expect(r.read("a.docx"), "10<sup>3</sup> m<sup>2</sup>")
	r.expect(r.read("a.pptx"), "CO<sub>2</sub>")
}

func TestBadFilesSayWhatIsWrong(t *testing.T) {
	r := start(t)
	must(0, excelize.NewFile().SaveAs(r.Dir+"/locked.xlsx", excelize.Options{Password: "tea"}))(t)
	r.expect(r.read("locked.xlsx"), "it is encrypted")

	var bomb bytes.Buffer
	w := zip.NewWriter(&bomb)
	must(must(w.Create("_rels/.rels"))(t).Write([]byte(sample.Relations("officeDocument", "a.xml"))))(t)
	must(w.CreateRaw(&zip.FileHeader{Name: "a.xml", Method: zip.Deflate, UncompressedSize64: 3 << 30}))(t)
	must(0, w.Close())(t)
	whole := sampleFile(t, "sales.xlsx")
	for want, content := range map[string]string{
		"too large to open (it unpacks to over 1024 MB)": bomb.String(),
		"too large to open (its XML is nested":           string(sample.Word(strings.Repeat("<w:p>", 1000))),
		"corrupt (it begins as a zip":                    whole[:len(whole)/2],
		"corrupt (its XML closes":                        string(sample.Word("<w:p></w:r>")),
		"corrupt (unexpected EOF":                        string(sample.Workbook("<worksheet><sheetData><row>", "")),
		"corrupt (a cell refers to text 9":               string(sample.Workbook(`<worksheet><sheetData><row><c t="s"><v>9</v></c></row></sheetData></worksheet>`, "")),
		"binary file (application/zip)":                  string(sample.Zip("a.txt", "tea")),
	} {
		r.Write("bad.xlsx", content)
		r.expect(r.read("bad.xlsx"), want)
	}
	must(0, os.Truncate(r.Dir+"/bad.xlsx", document.MaxFile+1))(t)
	r.expect(r.read("bad.xlsx"), "too large to open (the limit is 200 MB)")
}

func TestMemoryIsCapped(t *testing.T) {
	r := start(t, "sales.xlsx")
	// Each item of this small file's list has a marker of a megabyte.
	r.put("hungry.docx", sample.Word("<tbl><tr><tc>"+strings.Repeat(item(1, 0, "x"), 3000)+"</tc></tr></tbl>", "numbering", numbering("decimal", "%1"+strings.Repeat("-", 1<<20))))
	r.expect(r.read("hungry.docx"), "it is too large to open (it needs over 1024 MB")
	r.expect(r.read("sales.xlsx"), "Total")
}

func TestParserIsSealedAndEndsWithKeel(t *testing.T) {
	r := start(t)
	r.put("slow.docx", sample.Word(strings.Repeat("<w:p/>", 5<<20)))
	r.send("read", object{"path": "slow.docx"})
	var child string
	harness.Eventually(t, "a sealed parser has the file", func() bool {
		descriptors, _ := filepath.Glob("/proc/[0-9]*/fd/3")
		for _, descriptor := range descriptors {
			if file, _ := os.Readlink(descriptor); file == r.Dir+"/slow.docx" {
				child = strings.TrimSuffix(descriptor, "fd/3")
			}
		}
		status, _ := os.ReadFile(child + "status")
		return bytes.Contains(status, []byte("NoNewPrivs:\t1")) && bytes.Contains(status, []byte("Seccomp:\t2"))
	})
	r.expect(string(must(os.ReadFile(child+"environ"))(t)), "not KEEL")
	r.api.Kill()
	harness.Eventually(t, "it has ended", func() bool {
		_, err := os.Readlink(child + "fd/3")
		return err != nil
	})
}

func TestReferencesAndThePreviewRoute(t *testing.T) {
	r := start(t, "sales.xlsx")
	r.Write("cut.docx", sampleFile(t, "report.docx")[:2000])
	r.api.Ask(r.session, "Compare @sales.xlsx with @cut.docx")
	r.expect(string(r.Model.Requests()[0].Body), "¥1200.505", "It was not read: it is corrupt")

	route := "GET /api/sessions/" + r.session + "/document?path="
	part := harness.Call[document.Part](r.api, route+"sales.xlsx&from=3&limit=1", nil)
	if want := (document.Cell{Column: 3, Type: document.Number, Value: "0.07", Shown: "7%"}); part.Next != 6 || part.Sheets[0].Rows[0].Cells[2] != want {
		t.Errorf("row 3 is %+v", part)
	}
	for path, want := range map[string]int{"cut.docx": http.StatusUnprocessableEntity, "none.docx": http.StatusNotFound, r.Home + "/config.toml": http.StatusForbidden} {
		if got := r.api.Do(route+path, nil); got.Status != want {
			t.Errorf("%s gave %d, not %d", path, got.Status, want)
		}
	}
}
