//go:build unix

package permission

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"keel/internal/workspace"
	"keel/internal/workspace/workspacetest"
)

// outcome is a verdict in a few words, with the home directory as "~".
func outcome(ws workspace.Workspace, p Policy, targets ...Target) string {
	v, err := p.Judge(ws, targets)
	text := "runs"
	switch {
	case err != nil:
		return "refused"
	case len(v.Needs) > 0:
		text = fmt.Sprintf("asks, grants %s", v.Grants)
	case v.Host:
		text = "runs on the host"
	}
	return strings.ReplaceAll(text, workspace.Home(), "~")
}

func TestEachModeJudgesEachTarget(t *testing.T) {
	ws := workspacetest.New(t, map[string]string{"a": ""})
	workspacetest.Write(t, workspace.Home(), map[string]string{"docs/plan": ""})
	const runs, refused = "runs", "refused"
	for target, want := range map[Target][4]string{
		"read:a":               {runs, runs, runs, runs},
		"read:/usr/bin/env":    {runs, runs, runs, runs},
		"write:a":              {refused, "asks, grants [write:~/project/a]", runs, runs},
		"write:$TMPDIR/a":      {runs, runs, runs, runs},
		"read:~/docs/plan":     {"asks, grants [read:~/docs]", "asks, grants [read:~/docs]", "asks, grants [read:~/docs]", runs},
		"write:~/docs/new":     {refused, "asks, grants [write:~/docs]", "asks, grants [write:~/docs]", runs},
		"write:~/notes.txt":    {refused, "asks, grants [write:~/notes.txt]", "asks, grants [write:~/notes.txt]", runs},
		"write:~":              {refused, refused, refused, refused},
		"read:~/.ssh/id":       {refused, refused, refused, refused},
		"read:~/.keel/token":   {refused, refused, refused, refused},
		"read:/proc/self/maps": {refused, refused, refused, refused},
		"write:.git/hooks/x":   {refused, refused, refused, refused},
		"run:ls":               {runs, "asks, grants [run:ls]", runs, "runs on the host"},
		"host:ls":              {refused, "asks, grants [host:ls]", "asks, grants [host:ls]", "runs on the host"},
		"net:pypi.org":         {runs, runs, runs, runs},
		"net:https://A.com./x": {"asks, grants [net:a.com]", "asks, grants [net:a.com]", "asks, grants [net:a.com]", runs},
		"net:127.0.0.2":        {refused, refused, refused, refused},
		"net:localhost":        {refused, refused, refused, refused},
		"net:аpple.com":        {refused, refused, refused, refused},
		"secret:KEY":           {refused, "asks, grants [secret:KEY]", "asks, grants [secret:KEY]", runs},
		"other:x":              {refused, refused, refused, refused},
	} {
		for i, mode := range []Mode{ReadOnly, Ask, Auto, Full} {
			if got := outcome(ws, Policy{Mode: mode}, target); got != want[i] {
				t.Errorf("%s in %s mode %s; want %s", target, mode, got, want[i])
			}
		}
	}
}

func TestDenyAlwaysWins(t *testing.T) {
	ws := workspacetest.New(t, map[string]string{".env": "", "docs/a": ""})
	workspacetest.Must(t, os.Symlink(".env", ws.Dir+"/link"))
	for rule, targets := range map[Target][]Target{
		"read:.env":            {"read:.env", "write:.env", "read:link", "read:docs/../.env"},
		"write:docs":           {"write:docs/a", "write:docs/new/b"},
		"net:*.org":            {"net:pypi.org", "net:a.b.org:22"},
		"secret:AWS_*":         {"secret:AWS_KEY"},
		"run:rm* *.db":         {"run:rm -f data/a.db"},
		"secret:*":             {"secret:KEY"},
		"tool:Bash":            {"tool:bash"},
		"host:*":               {"host:ls"},
		"run:git push":         {"run:git push", "host:git push", "run:ls && /usr/bin/git -C . push origin", `run:g"it" \push`, "run:echo $(git push)", "run:if"},
		"run:rm -rf":           {"run:rm -fr a", "run:rm a -f -v -r"},
		"run:git push --force": {"run:git --no-pager push origin --force"},
		"run:rm *":             {"run:sudo -u x rm a", `run:bash -c 'ls; sh -c "rm a"'`, "run:find . -exec rm {} +", "run:for f in *; do rm $f; done"},
		"host:git push":        {"host:git push"},
	} {
		for _, target := range targets {
			for _, mode := range []Mode{Auto, Full} {
				if got := outcome(ws, Policy{Mode: mode, Deny: []Target{rule}, Granted: []Target{target, rule}}, target); got != "refused" {
					t.Errorf("with %s denied in %s mode, %s %s", rule, mode, target, got)
				}
			}
		}
	}
	p := Policy{Mode: Auto, Deny: []Target{"write:docs", "run:git push", "run:rm", "host:ls"}}
	for _, target := range []Target{"read:docs/a", "write:docs2", "run:git status", "run:git stash push", "run:git -C . commit -m push", "run:echo git push", "run:grep rm a", "run:ls"} {
		if got := outcome(ws, p, target); got != "runs" {
			t.Errorf("%s %s", target, got)
		}
	}
	p.Mode = Full
	if confined, host := outcome(ws, p, "run:pwd"), outcome(ws, p, "host:pwd"); confined != "runs" || host != "asks, grants [host:pwd]" {
		t.Errorf("in full mode with a path denied, a command %s, and one for the host %s", confined, host)
	}
}

func TestACommandIsJudgedByItsParts(t *testing.T) {
	ws := workspacetest.New(t, nil)
	p := Policy{Mode: Auto, Allow: []Target{"host:ls *", "host:git status", "host:date > log", "host:find *"}}
	const free, once = "runs on the host", "asks, grants []"
	for command, want := range map[string]string{
		"ls":                       free,
		"ls -l 'a b' 2>&1":         free,
		"git   status && ls | ls":  free,
		"date >log # now":          free,
		"ls && rm x":               "asks, grants [host:rm x]",
		"ls\nrm x; rm y":           "asks, grants [host:rm x host:rm y]",
		"git status --short":       "asks, grants [host:git status --short]",
		"ls > ~/.bashrc":           "asks, grants [host:ls >~/.bashrc]",
		"LD_PRELOAD=x ls":          once,
		"ls $(rm x)":               once,
		"ls <(rm x)":               once,
		"cd / && ls":               "asks, grants [host:cd / && ls]",
		"PATH=.; ls":               once,
		"ls() { rm x; }; ls":       "asks, grants [host:ls() { rm x; }\nls]",
		"export PATH=.; ls":        once,
		"tee x <job":               once,
		"find . -name '*.go'":      free,
		"ls {a,b} *.go":            "asks, grants [host:ls {a,b} *.go]",
		"rm *":                     once,
		"python3.12 job.py":        once,
		"ls | /bin/sh":             once,
		"./job.sh":                 once,
		`"\/usr/bin/ls" a`:         once,
		"$X":                       once,
		"make":                     once,
		"echo $(node x)":           once,
		"git -c core.pager=x log":  once,
		"find . -exec rm {} +":     once,
		"ls 'open":                 once,
		"ls\r# ; rm x":             once,
		"ls # a \\\nrm x":          once,
		"# nothing but a comment ": once,
	} {
		if got := outcome(ws, p, Host.Of(command)); got != want {
			t.Errorf("%q %s; want %s", command, got, want)
		}
		// What a grant names is what it unlocks.
		if v, _ := p.Judge(ws, []Target{Host.Of(command)}); len(v.Grants) > 0 {
			if got := outcome(ws, Policy{Mode: Auto, Allow: p.Allow, Granted: v.Grants}, Host.Of(command)); got != free {
				t.Errorf("once granted, %q %s", command, got)
			}
		}
	}
}

func TestReach(t *testing.T) {
	p := Policy{Mode: Auto, Allow: []Target{"net:example.com", "net:*.corp.test:443", "net:localhost:5040"}, Deny: []Target{"net:pypi.org"}}
	everywhere := Policy{Mode: Auto, Allow: []Target{"net:*"}}
	for _, c := range []struct {
		p    Policy
		host string
		port int
		want bool
	}{
		{p, "EXAMPLE.com.", 22, true},
		{p, "www.example.com", 443, false},
		{p, "example.com.evil.test", 443, false},
		{p, "a.corp.test", 443, true},
		{p, "a.corp.test", 80, false},
		{p, "notcorp.test", 443, false},
		{p, "::1", 5040, true},
		{p, "::ffff:127.0.0.1", 5040, true},
		{p, "127.0.0.1", 5041, false},
		{p, "registry.npmjs.org", 443, true},
		{p, "pypi.org", 443, false},
		{p, "github.com", 443, false},
		{everywhere, "github.com", 443, true},
		{everywhere, "127.0.0.1", 80, false},
		{everywhere, "192.168.1.2", 80, false},
		{everywhere, "169.254.0.1", 80, false},
	} {
		if err := c.p.Reach(c.host, c.port); (err == nil) != c.want {
			t.Errorf("%s port %d with %s: %v", c.host, c.port, c.p.Allow, err)
		}
	}
}

func TestALinkCannotMoveWhatWasAllowed(t *testing.T) {
	ws := workspacetest.New(t, nil)
	home := workspace.Home()
	workspacetest.Write(t, home, map[string]string{"private/a": "", "real/a": ""})
	for link, target := range map[string]string{home + "/granted": "private", ws.Dir + "/planted": "../private", home + "/mine": "real"} {
		workspacetest.Must(t, os.Symlink(target, link))
	}
	p := Policy{Mode: Auto, Granted: []Target{Read.Of(home + "/granted")}, Allow: []Target{"read:planted", "read:~/mine"}}
	if private, mine := outcome(ws, p, "read:~/private/a"), outcome(ws, p, "read:~/mine/a"); private == "runs" || mine != "runs" {
		t.Errorf("behind planted links a read %s, and behind the user's own it %s", private, mine)
	}
}

func TestBadRulesAreRefused(t *testing.T) {
	for rule, want := range map[Target]string{
		"example.com": "is not read:PATH", "read:": "is not read:PATH", "read:*.env": "wildcard", "read: .env": "a space", "net:10.0.0.0/8": "a range", "net:https://a.com/b": "a path", "net:a b": "not a host", "net:a:0": "port",
		"net:127.0.0.1": "needs a port", "host:python3 *": "could run anything", "host:*": "could run anything", "host:npm test": "could run anything",
		"run:a && b": "not one command", "run:'": "not a shell command", "tool:bash": "may touch",
	} {
		if err := rule.Check(Allow); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", rule, err, want)
		}
	}
	if err := Target("run:npm test").Check(Allow); err != nil {
		t.Errorf("a build tool in the sandbox: %v", err)
	}
}
