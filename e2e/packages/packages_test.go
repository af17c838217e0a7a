//go:build linux

// Package packages_test installs Keel as people do. `make packages` runs it.
package packages_test

import (
	"bytes"
	"cmp"
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
)

var dist = flag.String("dist", "", "the `directory` that GoReleaser has filled")

func needsPackages(t *testing.T) {
	if *dist == "" {
		t.Skip("it needs -dist")
	}
}

func run(t *testing.T, dir string, args ...string) []byte {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Stderr = dir, t.Output()
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(args, err)
	}
	return output
}

func TestEachPackageHasItsChecksumAndItsSystemsBinary(t *testing.T) {
	needsPackages(t)
	if checked := run(t, *dist, "sha256sum", "--check", "checksums.txt"); bytes.Count(checked, []byte(": OK")) != 7 {
		t.Errorf("five archives and two .deb files should have checksums:\n%s", checked)
	}
	binaryIn := func(name string) *bytes.Reader { return bytes.NewReader(run(t, *dist, "tar", "-xOf", name, "keel")) }
	for arch, machine := range map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64} {
		if f, err := elf.NewFile(binaryIn("keel_linux_" + arch + ".tar.gz")); err != nil || f.Machine != machine || f.Section(".interp") != nil {
			t.Errorf("Linux has no static binary for %s: %v", arch, err)
		}
	}
	for arch, cpu := range map[string]macho.Cpu{"amd64": macho.CpuAmd64, "arm64": macho.CpuArm64} {
		if f, err := macho.NewFile(binaryIn("keel_darwin_" + arch + ".tar.gz")); err != nil || f.Cpu != cpu {
			t.Errorf("macOS has no binary for %s: %v", arch, err)
		}
	}
	if f, err := pe.NewFile(bytes.NewReader(run(t, *dist, "unzip", "-p", "keel_windows_amd64.zip", "keel.exe"))); err != nil || f.Machine != pe.IMAGE_FILE_MACHINE_AMD64 {
		t.Errorf("Windows has no binary: %v", err)
	}
}

func TestTheDebChatsInTheWebApp(t *testing.T) {
	needsPackages(t)
	root := open(t)
	run(t, *dist, "dpkg-deb", "--extract", "keel_"+runtime.GOARCH+".deb", root)
	chats(t, root+"/usr/bin/keel")
}

func TestGoInstallInACloneChatsInTheWebApp(t *testing.T) {
	needsPackages(t)
	bin, clone := open(t), t.TempDir()
	checkout, _ := filepath.Abs("../..")
	run(t, clone, "git", "clone", "--quiet", "file://"+checkout, ".")
	run(t, clone, "env", "GOBIN="+bin, "CGO_ENABLED=0", "go", "install", "-trimpath", "-buildvcs=true", "./cmd/keel")
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}
	if version := run(t, bin, bin+"/keel", "--version"); !bytes.HasPrefix(version, []byte("keel version v")) {
		t.Errorf("it does not know its version: %s", version)
	}
	chats(t, bin+"/keel")
}

// open returns a directory that any user may use.
func open(t *testing.T) string {
	dir := t.TempDir()
	run(t, dir, "chmod", "777", dir, filepath.Dir(dir))
	return dir
}

// chats starts a program as an ordinary user with an empty home, and has it run a command from the web app.
func chats(t *testing.T, program string) {
	model := harness.Fake(t, fakemodel.Config{Script: func(r *fakemodel.Request) fakemodel.Reply {
		if r.Step() == 0 {
			return fakemodel.Call("bash", harness.Object{"command": `test "$(id -u)" != 0 && echo ordinary-$((6*7))`})
		}
		return fakemodel.Say("It printed " + r.Results()[0].Text)
	}})
	home := open(t)
	command := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "PATH=/usr/bin:/bin", "KEEL_BASE_URL=" + model.URL, "KEEL_MODEL=m", "KEEL_API_KEY=" + harness.Key}
		if os.Geteuid() == 0 {
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		return cmd
	}
	harness.Bare(t).ServeWith(command("serve", "--listen", "127.0.0.1:0"))
	link := strings.TrimSpace(harness.Start(t, command("link"))().Stdout)

	chromium, free := chromedp.NewExecAllocator(t.Context(), append(chromedp.DefaultExecAllocatorOptions[:], chromedp.WindowSize(1280, 900),
		chromedp.ExecPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium")), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	defer free()
	page, quit := chromedp.NewContext(chromium)
	defer quit()
	shows := func(words string) {
		t.Helper()
		var text string
		defer func() {
			if t.Failed() {
				t.Log("The page shows:", text)
			}
		}()
		harness.Eventually(t, "the page shows "+words, func() bool {
			text, _ = chromedp.Run(page, chromedp.Evaluate[string](`document.body.innerText`)) // It fails between two pages.
			return strings.Contains(text, words)
		})
	}
	do := func(action chromedp.Action[chromedp.Void]) {
		t.Helper()
		if err := chromedp.Do(page, action); err != nil {
			t.Fatal(err)
		}
	}
	do(chromedp.Navigate(link))
	shows("Sign in to Keel")
	do(chromedp.KeyEvent("\r"))
	shows("New chat")
	do(chromedp.SendKeys(chromedp.CSS("textarea"), "Who are you?"))
	do(chromedp.Click(chromedp.CSS(`button[aria-label="Send"]:enabled`))) // With no mouse, Enter breaks the line.
	shows("It printed ordinary-42")
}
