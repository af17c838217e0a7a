//go:build unix

package seatbelt

import (
	"path/filepath"
	"strings"
	"testing"

	"keel/internal/workspace"
)

// verdicts has a line for each case. $W is the workspace,
// $S the scratch directory, and $R a tree to read.
const verdicts = `
allow file-read-data $W/main.go
allow file-write-create $W/new/
allow file-write-unlink $W/main.go
allow file-link $W/main.go
allow process-exec $S/tmp/a.out
allow file-map-executable $R/lib/libz.dylib
allow file-read-data $R/README
deny file-write-data $R/README
deny file-link $R/README
deny file-read-data $W-beside/main.go
deny file-write-create $W-beside/main.go
deny file-write-unlink $W/
deny file-write-unlink $S/

deny file-read-data $W/deploy/.env
deny file-read-metadata $W/deploy/.env
deny process-exec $W/deploy/.env
deny file-write-data $W/deploy/.env
deny file-link $W/deploy/.env
deny file-write-unlink $W/deploy/
allow file-write-create $W/deploy/notes
allow file-read-data $W/site/docs/a.md
deny file-write-data $W/site/docs/a.md
deny file-write-mode $W/site/docs/a.md
deny file-link $W/site/docs/a.md
deny file-write-unlink $W/site/
deny file-write-create $W/site/

allow file-read-data /
allow file-read-metadata /Users/ann/
allow file-map-executable /System/Library/Frameworks/Foundation.framework/Foundation
allow process-exec /Applications/Xcode_26.app/Contents/Developer/usr/bin/git
allow file-write-data /dev/null
deny file-write-data /Library/Frameworks/Python.framework/Python
deny file-read-data /Users/ann/
deny file-read-data /Users/ann/.ssh/id_ed25519
deny file-read-data /System/Volumes/Data/Users/ann/.ssh/id_ed25519
deny file-read-data /Library/Keychains/System.keychain
deny process-exec /Applications/Safari.app/Contents/MacOS/Safari
deny file-write-create /private/tmp/x
deny file-ioctl /dev/ttys001
deny system-fcntl 110

allow network-outbound tcp localhost:4100
deny network-outbound udp localhost:4100
deny network-outbound tcp localhost:5432
deny network-outbound tcp example.com:4100
deny network-outbound /private/var/run/mDNSResponder
deny network-outbound $W/daemon.sock
deny network-bind tcp localhost:3000
deny network-inbound tcp localhost:3000

allow process-fork
allow signal same-sandbox
deny signal others
deny process-info-pidinfo others
allow sysctl-read hw.ncpu
deny sysctl-read kern.procargs2
allow mach-lookup com.apple.system.opendirectoryd.libinfo
deny mach-lookup com.apple.SecurityServer
deny mach-lookup com.apple.trustd.agent
deny mach-lookup com.apple.coreservices.launchservicesd
deny mach-lookup com.apple.pasteboard.1
deny lsopen
deny appleevent-send
deny job-creation
deny user-preference-write
`

func TestProfileEnforcesThePolicy(t *testing.T) {
	for _, name := range []string{"plain", "two words", `x")) (allow default) ;`, `back\slash`, "a=b%s", "c++ [v2] (.*)$", "two\nlines", "项目"} {
		t.Run(name, func(t *testing.T) {
			top := filepath.Join(t.TempDir(), name)
			work, scratch, read := top+"/work", top+"/scratch", top+"/read"
			policy := workspace.Policy{
				Read: []string{read}, Write: []string{work, scratch},
				Hidden: []string{work + "/deploy/.env"}, Frozen: []string{work + "/site/docs"},
			}
			if profile, _ := Profile(policy, 4100); strings.Contains(profile, filepath.Dir(top)) {
				t.Errorf("a path is part of the profile:\n%s", profile)
			}

			s := load(t, policy, 4100)
			expand := strings.NewReplacer("$W", work, "$S", scratch, "$R", read).Replace
			for _, line := range strings.FieldsFunc(verdicts, func(r rune) bool { return r == '\n' }) {
				verdict, rest, _ := strings.Cut(line, " ")
				operation, subject, _ := strings.Cut(rest, " ")
				if s.allows(operation, expand(subject)) != (verdict == "allow") {
					t.Errorf("want: %s", line)
				}
			}
		})
	}
}

// A rule with no filter matches everything, so an empty list must leave no rule.
func TestEmptyPolicyOpensNothing(t *testing.T) {
	s := load(t, workspace.Policy{}, 0)
	for _, operation := range []string{"file-read-data", "file-write-data", "file-link", "process-exec"} {
		if s.allows(operation, "/Users/ann/notes") {
			t.Errorf("%s is allowed", operation)
		}
	}
	if s.allows("network-outbound", "tcp localhost:0") {
		t.Error("there is a network without a proxy")
	}
}
