package parcel

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"keel/internal/lang"
	"keel/internal/sandbox"
	"keel/internal/sandbox/git"
	"keel/internal/transcript"
	"keel/internal/workspace"
)

// treePage matches the path of a page that shows part of a repository, as GitHub
// and GitLab have them: the repository, then a revision and a folder.
var treePage = regexp.MustCompile(`^(/[^/]+/.+?)(?:/-)?/(?:tree|blob)/(.+)$`)

// passed is what git gets of Keel's environment, to reach a server.
var passed = []string{
	"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY", "no_proxy", "NO_PROXY",
	"SSL_CERT_FILE", "SSL_CERT_DIR", "GIT_SSL_CAINFO", "SSH_AUTH_SOCK",
}

// repository unpacks one commit, or a folder of it: within is "REVISION/FOLDER", or
// empty. Nothing is checked out. Git only turns the commit into an archive, which
// is as little trusted as any other.
func (u *Unpacker) repository(ctx context.Context, scratch, address, within string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if err := runGit(ctx, scratch, nil, "init", "--bare", "--template="); err != nil {
		return err
	}
	go func() {
		for ctx.Err() == nil {
			if time.Sleep(100 * time.Millisecond); sizeOf(scratch) > maxDownload {
				cancel(u.tooLarge())
			}
		}
	}()
	// The name of a branch may hold slashes, so each way to cut within is tried.
	parts, err := strings.Split(cmp.Or(within, "HEAD"), "/"), error(nil)
	for n := 1; n <= min(len(parts), 3); n++ {
		failure := runGit(ctx, scratch, nil, "fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--", address, strings.Join(parts[:n], "/"))
		if err = cmp.Or(err, failure); failure == nil {
			return runGit(ctx, scratch, u.tar, "archive", "--format=tar", "FETCH_HEAD:"+strings.Join(parts[n:], "/"))
		}
	}
	return err
}

// runGit runs git on the repository in scratch, and gives its output to read.
func runGit(ctx context.Context, scratch string, read func(io.Reader) error, args ...string) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	cmd, err := git.Command(running, workspace.Workspace{}, scratch, args...)
	if err != nil {
		return err
	}
	cmd.Env = append(cmd.Env, "GIT_DIR="+filepath.Join(scratch, "repository"), "PATH=/usr/bin:/bin:/run/current-system/sw/bin",
		"GIT_ALLOW_PROTOCOL=https:ssh:file", "GIT_SSH_COMMAND=ssh -o BatchMode=yes")
	if strings.Contains(strings.Join(args, " "), " http://") { // One on this machine, which alone gets here.
		cmd.Env = append(cmd.Env, "GIT_ALLOW_PROTOCOL=http")
	}
	for _, name := range passed {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	var complaint sandbox.FirstBytes
	cmd.Stderr, cmd.WaitDelay = &complaint, time.Second
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	if read != nil {
		if err = read(output); err != nil {
			stop()
		}
		_, _ = io.Copy(io.Discard, output) // An archive ends in padding.
	}
	if failure := cmd.Wait(); failure != nil && err == nil {
		err = lang.Errorf("git failed: %s", transcript.Visible(strings.Join(strings.Fields(cmp.Or(string(complaint), failure.Error())), " ")))
	}
	return cmp.Or(context.Cause(ctx), err)
}

func sizeOf(dir string) (size int64) {
	_ = filepath.WalkDir(dir, func(_ string, e fs.DirEntry, err error) error { // Files come and go meanwhile.
		if err == nil {
			if info, err := e.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}
