//go:build linux

// Bench measures the keel binary from outside, against a model that answers at
// once. Each figure is taken in turns with the one that it is compared to, so a
// noisy machine disturbs both alike, and only from work whose outcome has been
// checked. A missed target is printed and is no failure.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"
)

// patience ends a measurement that hangs. The longest, which fills a large data directory, takes a good part of it.
const patience = time.Hour

// A measurement fills some rows of the report. It returns none if a program
// that it needs is not installed.
type measurement struct {
	name string
	take func(context.Context, *lab) ([]row, error)
}

var measurements = []measurement{
	{"turn", turnTime},
	{"cpu", turnCPU},
	{"syncs", turnSyncs},
	{"read", readStep},
	{"shell", shellStep},
	{"throughput", throughput},
	{"request", firstRequest},
	{"history", longHistory},
	{"ask", oneShot},
	{"start", startToReady},
	{"memory", idleMemory},
	{"grep", grepTree},
	{"checkpoint", checkpointTree},
	{"documents", readDocuments},
	{"web", webSteps},
	{"apps", appSteps},
	{"cluster", clusterTurns},
	{"list", sessionList},
	{"chat", chatTurn},
	{"schedule", schedule},
	{"teams", teams},
	{"recall", recall},
	{"search", searchSpeed},
	{"evidence", evidence},
	{"heavy", heavyUse},
}

func main() {
	var names []string
	for _, m := range measurements {
		names = append(names, m.name)
	}
	chosen := names
	keel := flag.String("keel", "", "`path` of the keel binary (default: build it)")
	picoclaw := flag.String("picoclaw", "", "`path` of a PicoClaw binary to compare with")
	flag.Func("only", "comma-separated `rows`, out of "+strings.Join(names, ","), func(list string) error {
		chosen = strings.Split(list, ",")
		for _, name := range chosen {
			if !slices.Contains(names, name) {
				return fmt.Errorf("there is no row %q", name)
			}
		}
		return nil
	})
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(*keel, *picoclaw, chosen); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(keel, picoclaw string, chosen []string) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	scratch, err := os.MkdirTemp("", "keel-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	products, err := gather(ctx, scratch, keel, picoclaw)
	if err != nil {
		return err
	}

	var report []row
	var failures []error
	for _, m := range measurements {
		if !slices.Contains(chosen, m.name) || ctx.Err() != nil {
			continue
		}
		fmt.Fprintln(os.Stderr, "measuring", m.name)
		rows, err := m.run(ctx, &lab{scratch: scratch, products: products})
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", m.name, err))
			continue
		}
		report = append(report, rows...)
	}
	printReport(os.Stdout, report)
	return errors.Join(failures...)
}

func (m measurement) run(ctx context.Context, l *lab) ([]row, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	rows, err := m.take(ctx, l)
	cancel()
	return rows, errors.Join(err, l.close())
}

// installed finds a program that a measurement needs, or says that it is missing.
func installed(program string) (path string, ok bool) {
	path, err := exec.LookPath(program)
	if err != nil {
		fmt.Fprintf(os.Stderr, "left out, as %s is not on PATH\n", program)
	}
	return path, err == nil
}
