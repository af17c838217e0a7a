package lsp

import (
	"context"
	"strings"

	"keel/internal/doctor"
	"keel/internal/lang"
	"keel/internal/sandbox"
)

// Examine says which servers there are. It starts none, since each needs a project. To have none is no fault.
func (p *Pool) Examine(context.Context) []doctor.Check {
	check := doctor.Check{Name: "lsp", OK: true}
	var found, absent, details []string
	for _, l := range p.languages() {
		switch program := l.find(); {
		case l.Disabled:
		case program != "":
			found = append(found, l.name+" ("+program+")")
		case len(p.Config.Config().LSP[l.name].Command) > 0:
			check.Warning = true
			details = append(details, lang.T("The command of [lsp.%s], %s, was not found. Install it, or correct the setting.", l.name, l.Command[0]))
		default:
			absent = append(absent, l.name+" (`"+dialectOf(l.name).install+"`)")
		}
	}
	if len(found) > 0 {
		details = append(details, lang.T("Language servers: %s.", strings.Join(found, ", ")))
		if sandbox.Available() != nil {
			check.Warning, details = true, append(details, lang.T("They run only in the sandbox, and there is none here."))
		}
	}
	if len(absent) > 0 {
		details = append(details, lang.T("Install those that your code needs: %s.", strings.Join(absent, ", ")))
	}
	if len(details) == 0 {
		return nil
	}
	check.Detail = strings.Join(details, " ")
	return []doctor.Check{check}
}
