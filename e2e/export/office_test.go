//go:build linux

package export

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var (
	office   = flag.Bool("office", false, "check the exports with LibreOffice and Poppler, in Debian's Chinese fonts")
	pictures = flag.String("pictures", "", "with -office, a directory in which to leave each page as a picture")
)

func (r *rig) run(program string, args ...string) string {
	r.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = r.Dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		r.Fatalf("%s: %v: %s", program, err, output)
	}
	return string(output)
}

// printed returns the text that Poppler finds in a PDF.
func (r *rig) printed(name string) string {
	r.Helper()
	if *pictures != "" {
		r.must(os.MkdirAll(*pictures, 0o700))
		r.lacks(r.run("pdftoppm", "-r", "60", "-png", name, filepath.Join(*pictures, strings.TrimSuffix(name, ".pdf"))), "Error")
	}
	text := r.run("pdftotext", "-layout", name, "-")
	r.lacks(text, "Error", "\ufffd")
	return text
}

func TestLibreOfficeOpensEachExport(t *testing.T) {
	if !*office {
		t.Skip("needs -office")
	}
	r := start(t, "")
	sources := map[string]string{"english": r.file("testdata/english.md") + ledger(45), "chinese": r.file("testdata/chinese.md")}
	wanted := map[string][]string{"english": {"Harbour Works", "Hire a barge", "$1,250.00", "12.5%", "2026-03-01", "007", "E45"}, "chinese": {"港口工程季度报告", "租用驳船", "13800138000", "43,750.00"}}
	convert := []string{"-env:UserInstallation=file://" + t.TempDir(), "--headless", "--convert-to", "pdf", "sums.xlsx"}
	r.has(r.do("export_document", object{"path": "sums.xlsx", "markdown": sums, "formulas": true}), "Wrote")
	for _, kind := range []string{"docx", "xlsx", "pptx"} {
		for language, source := range sources {
			convert = append(convert, language+"-"+kind+"."+kind)
			r.has(r.export(convert[len(convert)-1], source), "Wrote")
		}
	}
	r.run("soffice", convert...)
	r.has(r.printed("sums.pdf"), "42", "$13.00", "a-b")
	for _, kind := range []string{"docx", "xlsx", "pptx"} {
		for language := range sources {
			r.has(r.printed(language+"-"+kind+".pdf"), wanted[language]...)
		}
	}
}

func TestPopplerReadsChineseInEachKindOfFont(t *testing.T) {
	if !*office {
		t.Skip("needs -office")
	}
	for font, files := range map[string][]string{"NotoSansCJKSC": {"NotoSansCJK-*.ttc", "Liberation*.ttf"}, "WenQuanYiMicroHei": {"wqy-microhei.ttc"}} {
		t.Run(font, func(t *testing.T) {
			r := start(t, "", files...)
			r.has(r.export(font+".pdf", r.file("testdata/chinese.md")+"\n"+r.file("testdata/english.md")+ledger(45)), "Wrote", "🚀 → [rocket]")
			r.has(r.run("pdffonts", font+".pdf"), "+"+font)
			text := r.printed(font + ".pdf")
			r.has(text, "港口工程季度报告", "工欲善其事，必先利其器。", "naïve optimism", "E45")
			r.lacks(strings.ReplaceAll(text, " ", ""), "\n，", "\n。", "\n）", "（\n")
			if size := len(r.made(font + ".pdf")); size > 200<<10 {
				t.Errorf("it has %d bytes, so its fonts are no subsets", size)
			}
		})
	}
}
