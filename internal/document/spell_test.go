package document

import (
	"strings"
	"testing"
)

func TestFormulasAreSpelledForAFileOrRefused(t *testing.T) {
	for formula, want := range map[string]string{
		`=sum('Q1 (2'!B2:B3)*5%`:        `=sum('Q1 (2'!B2:B3)*5%`,
		`Sales[[#This Row],[Qty]]*2`:    `=Sales[[#This Row],[Qty]]*2`,
		`=IF(A1="ifs(|×",#N/A,{1;2})`:   `=IF(A1="ifs(|×",#N/A,{1;2})`,
		`=SUM(filter(销售!A:A,B:B>0))`:    `=SUM(_xlfn._xlws.FILTER(销售!A:A,B:B>0))`,
		`=_xlfn.IFS(A1,quartile.inc())`: `=_xlfn.IFS(A1,_xlfn.QUARTILE.INC())`,
	} {
		if got, err := SpellFormula(formula); got != want {
			t.Errorf("%s is %s: %v", formula, got, err)
		}
	}
	for why, formulas := range map[string][]string{
		"reaches outside": {`=webservice(A1)`, `=WEBSERVICE (A1)`, `=_xlfn.IMAGE(A1)`, `=a|b!c`, `='C:\a\[b.xlsx]c'!A1`, `=[b.xlsx]c!A1`},
		"not closed":      {`=SUM(A1`, `="a`},
		"no operator":     {`=B2×C2`, `=SUM（A1:A2）`},
		"#This Row":       {`=[@Qty]*2`},
		"not complete":    {`=`, `=A1+`, `=> next`, `===`},
	} {
		for _, formula := range formulas {
			if _, err := SpellFormula(formula); err == nil || !strings.Contains(err.Error(), why) {
				t.Errorf("%s: %v", formula, err)
			}
		}
	}
}
