//go:build linux

package e2e

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"keel/e2e/harness"
)

// systemctl stands in for a user's systemd, and takes no other verbs. It starts nothing: the test reads the unit, and does.
const systemctl = `#!/bin/sh
unit=$HOME/.config/systemd/user/keel.service
case "$*" in
--version) echo systemd 252 ;;
"is-active keel.service --user") test -e "$HOME/started" && echo active || { echo inactive; exit 3; } ;;
"list-unit-files -t service keel.service --user") test -e "$unit" && echo keel.service enabled ;;
"enable --user keel.service" | "disable --user keel.service") test -e "$unit" ;;
"daemon-reload --user") ;;
"start --user keel.service") test -e "$unit" && : > "$HOME/started" ;;
"stop --user keel.service") rm -f "$HOME/started" ;;
*) echo "unknown: $*" >&2; exit 1 ;;
esac
`

// managed is an installation whose commands run as an ordinary user on a machine with systemd.
type managed struct {
	*harness.Keel
	t *testing.T
}

func withSystemd(t *testing.T) managed {
	t.Parallel()
	k, bin := harness.New(t, echo), t.TempDir()
	for name, script := range map[string]string{"systemctl": systemctl, "loginctl": "#!/bin/sh\nexit 1", "rpm-ostree": ""} { // The last implies systemd.
		equal(t, "writing "+name, os.WriteFile(filepath.Join(bin, name), []byte(script), 0o700), nil)
	}
	k.Home += " 100% $odd {{中}}"
	k.Env = append(k.Env, "PATH="+bin+":"+os.Getenv("PATH"), "KEEL_HOME="+k.Home, "MY_KEY="+harness.Key, "UNRELATED=x")
	m := managed{k, t}
	m.listenOn("127.0.0.1:0")
	return m
}

func (m managed) listenOn(address string) {
	m.Configure(fmt.Sprintf("listen = %q", address))
	m.WriteConfig(strings.Replace(m.Read(m.Home+"/config.toml"), harness.Key, "env:MY_KEY", 1))
}

func (m managed) service(args ...string) (wait func() harness.Exit) {
	cmd := m.Command(append([]string{"service"}, args...)...)
	if os.Geteuid() == 0 {
		ids := []syscall.SysProcIDMap{{ContainerID: 1000, Size: 1}}
		cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER, UidMappings: ids, GidMappings: ids}
	}
	return harness.Start(m.t, cmd)
}

func (m managed) unit() string { return m.Read(m.User + "/.config/systemd/user/keel.service") }

// launch runs the unit's command as systemd would, with none of the shell's variables.
func (m managed) launch() (*exec.Cmd, func() harness.Exit) {
	harness.Eventually(m.t, "the unit is started", func() bool { _, err := os.Stat(m.User + "/started"); return err == nil })
	var args []string
	for _, quoted := range regexp.MustCompile(`"[^"]*"`).FindAllString(m.unit(), -1) {
		word, _ := strconv.Unquote(strings.NewReplacer("%%", "%", "$$", "$", "%", "?", "$", "?").Replace(quoted))
		args = append(args, word)
	}
	cmd := exec.CommandContext(m.t.Context(), args[0], args[1:]...)
	cmd.Env = []string{"HOME=" + m.User}
	return cmd, harness.Start(m.t, cmd)
}

func TestTheServiceServesWithTheShellsVariables(t *testing.T) {
	harness.OneMachine(t)
	m := withSystemd(t)
	exits(t, m.service("status")(), 1, "not installed")
	installed := m.service("install")
	running, ended := m.launch()
	exits(t, installed(), 0, "variables: HOME, KEEL_TOKEN, LANG, MY_KEY, PATH\n", "enable-linger", "/sign-in#")
	contains(t, "the unit", m.unit(), "Restart=always", "WantedBy=default.target")
	omits(t, "the unit", m.unit(), harness.Key)
	saved, _ := os.Stat(m.Home + "/service.json")
	equal(t, "who reads the variables", saved.Mode(), 0o600)
	omits(t, "a backup", fmt.Sprint(unzipped(t, backedUp(t, m.Keel))), harness.Key)

	exits(t, m.service("status")(), 0, fmt.Sprintf("(pid %d) is serving %s at http://127.0.0.1:", running.Process.Pid, m.Home))
	exits(t, m.Run("ask", "hello"), 0, "re: hello")
	exits(t, m.service("logs")(), 0, "INFO the service is listening")
	equal(t, "stopping it", running.Process.Signal(syscall.SIGTERM), nil)
	equal(t, "how it ended", ended(), harness.Exit{})

	exits(t, m.service("uninstall")(), 0, "Your data stays")
	equal(t, "what is left", m.unit()+m.Read(m.Home+"/service.json"), "")
	contains(t, "the data", m.Run("session", "list").Stdout, "hello")
}

func TestAServiceThatCannotServeSaysWhy(t *testing.T) {
	m := withSystemd(t)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	equal(t, "taking a port", err, nil)
	defer taken.Close()
	m.listenOn(taken.Addr().String())
	installed := m.service("install")
	_, ended := m.launch()
	exits(t, ended(), 1, "Cannot listen")
	exits(t, installed(), 1, "keeps trying", "Cannot listen on "+taken.Addr().String())
	exits(t, m.service("status")(), 1, "Cannot listen")

	m.listenOn("127.0.0.1:0")
	other := m.Serve()
	m.launch()
	harness.Eventually(t, "it names the owner", func() bool { return strings.Contains(m.service("status")().Stderr, "keel serve (pid") })
	other.Stop()
	harness.Eventually(t, "it takes over", func() bool { return m.service("status")().Code == 0 })
}
