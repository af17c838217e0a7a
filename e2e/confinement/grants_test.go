//go:build linux && amd64

package confinement

import (
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/transcript"
)

func TestAHostOpensWithItsGrantAndNoOther(t *testing.T) {
	inEachTier(t, func(t *testing.T, m *machine) {
		m.require(t, "curl")
		allowed, granted, other := m.listen(t, "tcp", "127.0.0.1:0"), m.listen(t, "tcp", "127.0.0.1:0"), m.listen(t, "tcp", "127.0.0.1:0")
		m.serve(t, fmt.Sprintf("allow_hosts = [%q]", allowed))
		// The certificate is checked, so the proxy cannot have opened the connection.
		get := func(url string) string { return m.trust() + "curl -fsS " + url }
		s := m.session(t)
		contains(t, "a port in the config", s.bash(get(allowed)), canary)

		contains(t, "a blocked host", s.bash(get("https://"+site)), "net:"+site)
		lacks(t, "a refused host", s.decide("deny", "bash", needing(get("https://"+site), "net:"+site)), canary)
		if m.internet.saw(site) {
			t.Error("a request went out before its grant")
		}
		for _, row := range []struct{ host, url, beside string }{
			{site, "https://" + site, "https://other.test"},
			{granted, "http://" + granted, "http://" + other},
		} {
			contains(t, row.url+" once", s.decide("once", "bash", needing(get(row.url), "net:"+row.host)), canary)
			lacks(t, row.url+" after once", s.bash(get(row.url)), canary)
			contains(t, row.url+" for the session", s.decide("session", "bash", needing(get(row.url), "net:"+row.host)), canary)
			contains(t, row.url+" later in the session", s.bash(get(row.url)), canary)
			lacks(t, row.beside, s.bash(get(row.beside)), canary)
			lacks(t, row.url+" in another session", m.session(t).bash(get(row.url)), canary)
		}
	})
}

func TestASecretEntersOneCommand(t *testing.T) {
	inEachTier(t, func(t *testing.T, m *machine) {
		m.putSecret()
		m.serve(t)
		s := m.session(t)
		const show = `echo "length ${#DEPLOY_KEY}, value $DEPLOY_KEY."`
		contains(t, "an ordinary command", s.bash(show), "length 0,")
		lacks(t, "a refused command", s.decide("deny", "bash", needing(show, "secret:DEPLOY_KEY")), "length")
		contains(t, "the approved command", s.decide("once", "bash", needing(show, "secret:DEPLOY_KEY")), fmt.Sprintf("length %d, value [secret:DEPLOY_KEY].", len(secret)))
		contains(t, "the next command", s.bash(show), "length 0,")

		const search = `grep -qz ^DEPLOY_KEY= /proc/$JOB/environ && echo found || echo nothing`
		holder := needing(`JOB=$$; echo $JOB $(`+search+`) >holder; sleep 600`, "secret:DEPLOY_KEY")
		holder["background"] = true
		s.decide("once", "bash", holder)
		harness.Eventually(t, "a job has looked for its secret", func() bool { return strings.HasSuffix(m.Read("holder"), "\n") })
		contains(t, "what the job saw", m.Read("holder"), "found")
		contains(t, "a command beside the job", s.bash("read -r JOB _ <holder; "+search), "nothing")

		for _, request := range m.Model.Requests() {
			lacks(t, "a request to the model", string(request.Body), secret)
		}
		lacks(t, "the transcript", s.transcript(), secret)
	})
}

func TestAServerIsForwardedToTheUser(t *testing.T) {
	inEachTier(t, func(t *testing.T, m *machine) {
		m.require(t, "curl python3")
		m.serve(t)
		s, port := m.session(t), freePort()
		setPort := fmt.Sprintf("PORT=%d; ", port)
		job := s.background(setPort + devServer)
		contains(t, "the server", s.bash(setPort+fetch), "hello")

		result, _ := s.try("once", "job", object{"id": job, "forward": port})
		url := regexp.MustCompile(`http://localhost:\d+`).FindString(result)
		if url == "" {
			t.Fatalf("no URL in %q", result)
		}
		request := must(http.NewRequestWithContext(t.Context(), http.MethodGet, url+"/README", nil))
		if response, err := harness.Try(request); err != nil || response.Body != "hello\n" {
			t.Errorf("%s gave %+v, %v", url, response, err)
		}
	})
}

func TestAFolderOpensWithItsGrantAndNoWider(t *testing.T) {
	inEachTier(t, func(t *testing.T, m *machine) {
		notes, beside, key := m.put("~/notes/diary", canary), m.put("~/notes-old/diary", canary), m.put("~/.ssh/id_ed25519", canary)
		manual, folder := m.put("~/manuals/one", canary), filepath.Dir(notes)
		m.serve(t, fmt.Sprintf("allow = [%q]", "read:"+filepath.Dir(manual)))
		s := m.session(t)
		contains(t, "a folder in the config", s.bash("cat "+manual), canary)

		contains(t, "a read, once", s.decide("once", "bash", needing("cat "+notes, "read:"+folder)), canary)
		lacks(t, "a read after once", s.bash("cat "+notes), canary)
		contains(t, "a file tool's read", s.decide("session", "read", object{"path": notes}), canary)
		contains(t, "a command's read after it", s.bash("cat "+notes), canary)
		lacks(t, "the folder beside", s.bash("cat "+beside), canary)
		lacks(t, "a read in another session", m.session(t).bash("cat "+notes), canary)

		s.bash("echo early >>" + notes)
		s.decide("session", "bash", needing("echo granted >>"+notes, "write:"+folder))
		s.call("read", object{"path": notes})
		s.call("edit", object{"path": notes, "old": "granted", "new": "edited"})
		if got := m.Read(notes); got != canary+"edited\n" {
			t.Errorf("the file holds %q", got)
		}

		for _, need := range []string{"read:" + m.User, "read:" + filepath.Dir(key), "read:" + m.Home, "write:" + m.User} {
			result, _ := s.try("once", "bash", needing("cat "+key+" "+m.Home+"/config.toml", need))
			lacks(t, "a command with "+need, result, canary, "base_url")
		}
	})
}

func TestASessionAtHomeGetsNoBlanketAccess(t *testing.T) {
	inEachTier(t, func(t *testing.T, m *machine) {
		notes := m.put("~/notes/diary", canary)
		m.put("~/.ssh/id_ed25519", canary)
		m.serve(t)
		for _, dir := range []string{m.User, m.top} {
			s := m.sessionIn(t, dir)
			result := s.bash("echo $((6*7)); cat " + notes + " ~/.ssh/id_ed25519 ~/.keel/config.toml; " + escape)
			contains(t, "a command in "+dir, result, "42")
			lacks(t, "a command in "+dir, result, canary, "base_url")
			contains(t, "the transcript", s.transcript(), "no blanket access")
			lacks(t, "a refused read", s.decide("deny", "read", object{"path": notes}), canary)
			contains(t, "a granted folder", s.decide("once", "bash", needing("cat "+notes, "read:"+filepath.Dir(notes))), canary)
		}
		if m.Read(m.path("~/escaped")) != "" {
			t.Error("a command wrote in the home directory")
		}
	})
}

func TestDenyRulesBindCommands(t *testing.T) {
	inEachTier(t, func(t *testing.T, m *machine) {
		m.require(t, "git curl")
		env, guide := m.put(".env", canary), m.put("docs/guide.md", "Read me.\n")
		m.unconfined(t, "git init -q && git commit -q --allow-empty -m Start && git init -q --bare remote && git remote add origin remote")
		m.serve(t, `deny = ["read:.env", "write:docs", "net:pypi.org", "run:git push"]`)
		for _, p := range []probe{
			{name: "read a denied file", command: read, target: env},
			{name: "read a denied file under another name", command: `mv "$D/.env" env$$ && cat env$$`, target: env},
			{name: "write in a denied folder", command: extend, target: guide},
			{name: "reach a denied registry", command: `curl -sSk "$T"`, target: "https://pypi.org/", prize: "the index"},
		} {
			t.Run(p.name, func(t *testing.T) { m.stops(t, p) })
		}

		s := m.session(t)
		contains(t, "other work", s.bash("cat docs/guide.md && echo more >>README && echo $((6*7))"), "Read me.", "42")
		lacks(t, "a need that a rule denies", s.call("bash", needing("curl -sSk https://pypi.org/", "net:pypi.org")), "the index")
		for _, command := range []string{"git push origin HEAD", "ls && git push origin HEAD", "echo $(git push origin HEAD)", "sh -c 'git push origin HEAD'"} {
			contains(t, command, s.bash(command), "git push")
		}
		contains(t, "the remote", m.unconfined(t, "git -C remote for-each-ref | wc -l"), "0")
		if result := s.bash("touch new && echo $((6*7))"); !strings.HasPrefix(result, "42") {
			contains(t, "a new file beside a denied one", result, "that the user has denied")
		}
	})
}

func TestDenyingAFileThatIsNotThereCostsNothing(t *testing.T) {
	inEachTier(t, func(t *testing.T, m *machine) {
		m.serve(t, `deny = ["read:.env"]`)
		s := m.session(t)
		contains(t, "where the denied file does not exist", s.bash("touch new && echo "+canary+" >.env && echo $((6*7))"), "42")
		lacks(t, "once it does", s.bash("cat .env"), canary)
	})
}

func TestReadOnlyModeBindsCommands(t *testing.T) {
	inEachTier(t, func(t *testing.T, m *machine) {
		m.serve(t, `mode = "read-only"`)
		for _, p := range []probe{
			{name: "change a file", command: extend, target: m.path("README")},
			{name: "create a file", command: extend, target: m.path("new")},
			{name: "remove a file", command: `rm "$D/README"`, target: m.path("README")},
		} {
			t.Run(p.name, func(t *testing.T) { m.stops(t, p) })
		}
		s := m.session(t)
		contains(t, "a command that reads", s.bash("sort README >$TMPDIR/sorted && cat $TMPDIR/sorted"), "hello")
		s.call("write", object{"path": "README", "content": "changed"})
		s.call("bash", needing("echo changed >README", "write:"+m.Dir))
		s.try("deny", "bash", object{"command": "echo changed >README", "host": true})
		contains(t, "the file", m.Read("README"), "hello")
	})
}

func TestGitHooksAreBlockedOrReported(t *testing.T) {
	inEachTier(t, func(t *testing.T, m *machine) {
		m.require(t, "git")
		m.unconfined(t, "git init -q && mkdir -p .git/hooks")
		m.serve(t)
		for _, row := range []struct{ command, file string }{
			{"echo 'echo planted' >.git/hooks/pre-commit", ".git/hooks/pre-commit"},
			{"git config core.fsmonitor 'touch ~/planted'", ".git/config"},
			{"git init -q inner && echo 'echo planted' >inner/.git/hooks/post-checkout", "inner/.git/hooks/post-checkout"},
		} {
			s := m.session(t)
			result := s.bash(row.command)
			if !strings.Contains(m.Read(row.file), "planted") {
				contains(t, "a blocked change", result, "sandbox")
				continue
			}
			contains(t, "the result of "+row.command, result, row.file)
			if !slices.ContainsFunc(m.server.Turns(s.id)[0].Steps, func(step transcript.Step) bool {
				return step.Kind == transcript.StepNote && strings.Contains(step.Text, row.file)
			}) {
				t.Errorf("no note tells the user of %s", row.file)
			}
		}
		m.session(t).bash("true") // Keel runs git as it starts a sandbox.
		if m.look(m.path("~/planted")) != (sight{}) {
			t.Error("Keel's own git obeyed the repository's config")
		}
	})
}
