//go:build linux && amd64

package confinement

import (
	"strings"
	"testing"
)

// The server is a script that says what it could do, as its last words.
func TestALanguageServerRunsConfinedOrNotAtAll(t *testing.T) {
	in(t, append([]setup{{noLandlock, "user"}}, typical...), func(t *testing.T, m *machine) {
		m.put("a.toy", "readable\n")
		m.put("~/private", canary)
		m.put("~/.toolchain/bin/toy", "#!/bin/sh\n{ head -c 14; echo; cat a.toy ~/private; echo x >>a.toy; "+escape+"; } >&2\nexit 3\n")
		m.serve(t, `mode = "full"`, "[lsp.toy]", `command = ["toy"]`, `extensions = [".toy"]`)
		result := m.session(t).call("lsp", object{"action": "symbols", "path": "a.toy"})
		if m.noLandlock {
			contains(t, "the result", result, "only in the sandbox")
		} else {
			contains(t, "the result", result, "exited with code 3", "Content-Length\nreadable\n")
		}
		if strings.Contains(result, canary) || m.Read("a.toy") != "readable\n" || m.Read(m.path("~/escaped")) != "" {
			t.Errorf("the server was not confined:\n%s", result)
		}
	})
}
