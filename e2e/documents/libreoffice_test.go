//go:build linux

package documents

import (
	"flag"
	"os/exec"
	"path/filepath"
	"testing"
)

var office = flag.Bool("office", false, "run the tests that need LibreOffice")

func needOffice(t *testing.T) {
	if !*office {
		t.Skip("it needs LibreOffice: run make office")
	}
}

// convert has LibreOffice save a file as another kind, in a folder of the workspace.
func (r *rig) convert(name, kind, folder string) {
	r.t.Helper()
	soffice := exec.Command("soffice", "-env:UserInstallation=file://"+r.User+"/office", "--headless", "--convert-to", kind, "--outdir", filepath.Join(r.Dir, folder), filepath.Join(r.Dir, name))
	if out, err := soffice.CombinedOutput(); err != nil {
		r.t.Fatalf("%v: %s", err, out)
	}
}

func TestLibreOfficeFilesReadRight(t *testing.T) {
	needOffice(t)
	r := start(t, "report.fodt", "sales.fods", "talk.fodp")
	for name, source := range map[string]string{"report.docx": "report.fodt", "report.pdf": "report.fodt", "sales.xlsx": "sales.fods", "talk.pptx": "talk.fodp"} {
		r.convert(source, filepath.Ext(name)[1:], ".")
		r.expect(r.read(name), readings[name]...)
	}
	for name, want := range map[string][2]string{
		"report.doc": {"report.fodt", "an old Word file"}, "sales.xls": {"sales.fods", "an old Excel file"},
		"talk.ppt": {"talk.fodp", "an old PowerPoint file"}, "sales.ods": {"sales.fods", "an OpenDocument file"},
	} {
		r.convert(want[0], filepath.Ext(name)[1:], ".")
		r.expect(r.read(name), want[1], "Convert it")
	}
}

func TestLibreOfficeOpensEditedFiles(t *testing.T) {
	needOffice(t)
	r := startEditing(t, "sales.xlsx", "report.docx", "talk.pptx")
	r.editSamples()
	for name, want := range editedText {
		r.convert(name, filepath.Ext(name)[1:], "saved")
		r.expect(r.read("saved/"+name), want...)
	}
	r.convert("sales.xlsx", "xlsx", "saved")
	r.expect(r.read("saved/sales.xlsx"), `| 3 | 2026-03-01 | ¥1500.25 | 7% | "=HYPERLINK("x") <茶>" |`, "| 4 | 2026-04-05 |",
		"=SUM(B3:B6) → ¥1300.25", "=销售!B7*2 → ¥2600.5", "1301.25 |")
}
