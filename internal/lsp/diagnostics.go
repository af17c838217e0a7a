package lsp

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// A publication is waited for this long, or briefly from a server that has let that pass before.
	publishPatience, mutePatience = 20 * time.Second, time.Second
	// burst is the pause that shows that a server has published for all the files that it is going to.
	burst = 50 * time.Millisecond

	// tsserverRequest is typescript-language-server's way to ask. It publishes late, and not at all while a file stays sound.
	tsserverRequest = "typescript.tsserverRequest"
	severityWarning = 2
)

// A diagnostic is as the protocol has it. One with no severity is an error.
type diagnostic struct {
	Range    span
	Severity int
	Message  string
}

type publication struct {
	URI         string
	Version     int
	Diagnostics []diagnostic
}

// A problem is an error or a warning.
type problem struct {
	spot
	message string
	warning bool
	// anchor stays the same when lines are added above it.
	anchor string
}

// isFatal reports whether an error is more than a server's refusal of one request.
func isFatal(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || errors.Is(err, errBroken))
}

func (s *server) problemsOf(path string, diagnostics []diagnostic) (problems []problem) {
	for _, d := range diagnostics {
		p := problem{spot{path, d.Range.Start}, d.Message, d.Severity == severityWarning, strconv.Itoa(d.Range.Start.Line)}
		if open := s.documents[path]; open != nil {
			p.anchor = strings.TrimSpace(open.line(p.Line))
		}
		if d.Severity <= severityWarning {
			problems = append(problems, p)
		}
	}
	return problems
}

// publish takes in what a server says of a file by itself. The caller has the lock.
func (s *server) publish(p publication) {
	path := pathOf(p.URI)
	s.versioned = s.versioned || p.Version > 0
	if d := s.documents[path]; d != nil {
		if s.versioned && p.Version != d.version {
			return // It is of an earlier text.
		}
		d.answered, s.mute = true, s.mute && !s.versioned
	}
	if s.published[path], s.lastPublished = s.problemsOf(path, p.Diagnostics), time.Now(); len(s.published[path]) == 0 {
		delete(s.published, path)
	}
	if s.listener != nil {
		s.listener(s.allPublished())
	}
}

func (s *server) allPublished() []problem {
	return slices.Concat(slices.Collect(maps.Values(s.published))...)
}

func (s *server) lacksPackages() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.misses(s.complaint) || slices.ContainsFunc(s.allPublished(), func(p problem) bool { return s.misses(p.message) })
}

// diagnose returns the problems of some open files, and of any others that the server reports on. It may not have been heard from.
func (s *server) diagnose(ctx context.Context, paths []string) (problems []problem, heard bool, err error) {
	if s.narrates && slices.ContainsFunc(paths, func(path string) bool { return s.documents[path].first }) {
		// gopls loads a package that is new to it only after it has checked, so it takes a second round.
		if _, _, err := s.awaitPublished(ctx, paths); err != nil {
			return nil, false, err
		}
		s.advance()
	}
	if s.pull == nil {
		return s.awaitPublished(ctx, paths)
	}
	for _, path := range paths {
		diagnostics, err := s.pull(ctx, path)
		if err != nil {
			return nil, false, err
		}
		problems = append(problems, s.problemsOf(path, diagnostics)...)
	}
	return problems, true, nil
}

func (s *server) awaitPublished(ctx context.Context, paths []string) (problems []problem, heard bool, err error) {
	for _, path := range paths {
		if d := s.documents[path]; d.epoch != s.epoch {
			s.send(path, d.text) // So that there is an answer to wait for.
		}
	}
	began := time.Now()
	err = s.await(ctx, func() bool {
		patience := min(publishPatience, s.timeout()/3)
		if s.mute {
			patience = min(patience, mutePatience)
		}
		problems, heard = s.allPublished(), !slices.ContainsFunc(paths, func(path string) bool { return !s.documents[path].answered })
		switch {
		case s.narrates:
			return heard && !s.working()
		case time.Since(began) < patience:
			return heard && time.Since(s.lastPublished) > burst
		}
		s.mute = !heard && !s.versioned
		return true
	})
	return problems, heard, err
}

func (s *server) pullDiagnostics(ctx context.Context, path string) ([]diagnostic, error) {
	var report struct{ Items []diagnostic }
	err := s.ask(ctx, "textDocument/diagnostic", object{"textDocument": object{"uri": uriOf(path)}}, &report)
	return report.Items, err
}

func (s *server) pullFromTSServer(ctx context.Context, path string) (diagnostics []diagnostic, err error) {
	for _, command := range []string{"syntacticDiagnosticsSync", "semanticDiagnosticsSync"} {
		var response struct {
			Body []struct {
				Start          struct{ Line, Offset int }
				Text, Category string
			}
		}
		if err := s.call(ctx, "workspace/executeCommand", object{"command": tsserverRequest, "arguments": []any{command, object{"file": uriOf(path)}}}, &response); err != nil {
			return nil, err
		}
		for _, d := range response.Body {
			if severity := slices.Index([]string{"error", "warning"}, d.Category) + 1; severity > 0 {
				diagnostics = append(diagnostics, diagnostic{span{Start: position{d.Start.Line - 1, d.Start.Offset - 1}}, severity, d.Text})
			}
		}
	}
	return diagnostics, nil
}

// without returns the errors that are not among some known ones. Each of those accounts for one with its
// file and its words, since an edit may move or reword its line, but first for one on a line like its own.
func without(problems, known []problem) []problem {
	type key struct{ path, message, anchor string }
	problems, known = slices.DeleteFunc(slices.Clone(problems), func(p problem) bool { return p.warning }), slices.Clone(known)
	for _, keyOf := range []func(problem) key{
		func(p problem) key { return key{p.path, p.message, p.anchor} },
		func(p problem) key { return key{p.path, p.message, ""} },
	} {
		subtract := func(from, these []problem) []problem {
			counts := map[key]int{}
			for _, p := range these {
				counts[keyOf(p)]++
			}
			return slices.DeleteFunc(slices.Clone(from), func(p problem) bool {
				counts[keyOf(p)]--
				return counts[keyOf(p)] >= 0
			})
		}
		problems, known = subtract(problems, known), subtract(known, problems)
	}
	return problems
}
