//go:build linux

package soak

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	_ "modernc.org/sqlite"

	"keel/e2e/harness"
	"keel/internal/doctor"
)

// checkRemains ends Keel, and looks at what it has left.
func (s *soak) checkRemains() {
	if checkup := insist[doctor.Checkup](s, "POST /api/doctor", nil); !checkup.OK {
		s.Errorf("the doctor finds %+v", checkup)
	}
	s.helpers = append(s.helpers, s.children()...)
	s.equal("the exit code", s.server.Load().Stop(), 0)
	s.until("no process is left", func() bool {
		return !slices.ContainsFunc(s.helpers, func(p process) bool { return p == processOf(p.id) }) &&
			!slices.ContainsFunc(s.workplaces(), func(dir string) bool { return harness.ProcessesIn(dir, "") > 0 })
	})
	if s.keel.Database != "" {
		return
	}
	db, err := sql.Open("sqlite", filepath.Join(s.keel.Home, "keel.db"))
	if err != nil {
		s.Fatal(err)
	}
	defer db.Close()
	var verdict string
	var orphans, open int
	err = db.QueryRow(`SELECT group_concat(integrity_check), (SELECT count(*) FROM pragma_foreign_key_check), (SELECT count(*) FROM runs WHERE ended_seq IS NULL)
		FROM pragma_integrity_check`).Scan(&verdict, &orphans, &open)
	s.equal("the database's integrity, orphans and open runs", []any{err, verdict, orphans, open}, []any{nil, "ok", 0, 0})
}

// A process is known by its start too, since ids are used again.
type process struct{ id, started string }

// processOf returns the zero value for one that has ended.
func processOf(id string) process {
	const state, started = 0, 19                    // Fields after the name.
	stat, _ := os.ReadFile("/proc/" + id + "/stat") // It may have ended.
	_, after, _ := strings.Cut(string(stat), ") ")
	if fields := strings.Fields(after); len(fields) > started && fields[state] != "Z" {
		return process{id, fields[started]}
	}
	return process{}
}

// children returns the present Keel's, which are its sandbox's helpers.
func (s *soak) children() (all []process) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", s.server.Load().Cmd.Process.Pid)) // The pattern is valid.
	for _, list := range lists {
		ids, _ := os.ReadFile(list) // Its thread may have ended.
		for id := range strings.FieldsSeq(string(ids)) {
			if p := processOf(id); p.id != "" {
				all = append(all, p)
			}
		}
	}
	return all
}
