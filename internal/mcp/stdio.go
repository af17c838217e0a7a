package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"keel/internal/lang"
	"keel/internal/sandbox"
	"keel/internal/workspace"
)

// tailSize is how much of a program's standard error is kept.
const tailSize = 2 << 10

// A program is a server's running process.
type program struct {
	input  io.Closer
	output *io.PipeReader
	exited chan struct{}
	code   int
}

// launch starts the server's program for a link.
func (s *server) launch(l *link) (sdk.Transport, error) {
	dir, err := s.workDir()
	if err != nil {
		return nil, err
	}
	var args, env []string
	for _, argument := range s.settings.Command {
		args = append(args, workspace.ExpandHome(argument))
	}
	for name, value := range s.settings.Env {
		env = append(env, name+"="+value)
	}
	printed, stdout := io.Pipe()
	cmd := sandbox.Program(args, env, dir)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdout, &l.stderr, time.Second
	input, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	output, messages := io.Pipe()
	p := &program{input: input, output: output, exited: make(chan struct{})}
	l.program = p
	go func() {
		messages.CloseWithError(sift(printed, messages, &l.stderr))
		printed.Close()
	}()
	go func() {
		_ = cmd.Wait() // The code says it all.
		p.code = cmd.ProcessState.ExitCode()
		stdout.Close()
		close(p.exited)
	}()
	return &sdk.IOTransport{Reader: output, Writer: input}, nil
}

// workDir is by default one that no session can write, since a program such as
// npx runs what it finds there.
func (s *server) workDir() (string, error) {
	if s.settings.Dir == "" {
		dir := filepath.Join(s.hub.Dir, s.id)
		return dir, os.MkdirAll(dir, 0o700)
	}
	dir := workspace.ExpandHome(s.settings.Dir)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() || !filepath.IsAbs(dir) {
		return "", lang.Errorf("its dir must be the full path of a directory, which %s is not", dir)
	}
	return dir, nil
}

// stop returns the exit code once all that the program started has ended. A nil
// program has nothing to stop.
func (p *program) stop() int {
	if p == nil {
		return 0
	}
	p.input.Close()
	p.output.Close()
	<-p.exited
	return p.code
}

// sift parts a program's messages from the banners and logs that many print
// among them, any of which would end the connection.
func sift(from io.Reader, messages, rest io.Writer) error {
	lines := bufio.NewScanner(from)
	lines.Buffer(nil, sdk.DefaultMaxLineLength)
	for lines.Scan() {
		line, to := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF"))), rest
		if bytes.Contains(line, []byte(`"jsonrpc"`)) && json.Valid(line) {
			line, to = keepExact(line), messages
		}
		_, _ = to.Write(append(bytes.Clone(line), '\n')) // Its last words matter even when nobody reads its messages.
	}
	if lines.Err() != nil {
		return lang.Errorf("it sent a message of over %d MB", sdk.DefaultMaxLineLength>>20)
	}
	return nil
}

// A tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(more []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.text = append(t.text, more...); len(t.text) > tailSize {
		// It is cut between words, since half a secret would not be recognised.
		kept := t.text[len(t.text)-tailSize:]
		t.text = bytes.Clone(kept[cmp.Or(bytes.IndexAny(kept, " \n")+1, len(kept)):])
	}
	return len(more), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.ToValidUTF8(strings.TrimSpace(string(t.text)), "\uFFFD")
}
