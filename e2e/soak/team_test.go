//go:build linux

package soak

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"keel/internal/project"
	"keel/internal/team"
)

// A crew is a project whose leader keeps hiring a worker for two tasks, and is replaced now and then.
type crew struct {
	*soak
	// path is the project's in the API.
	path    string
	leader  string
	leaders map[string]bool
	// hired has the workers' names, and owed the reports that they owe.
	hired, owed []string
}

func (s *soak) teamDir() string { return filepath.Join(s.keel.User, "project") }

func (s *soak) openTeam() *crew {
	s.keel.Write(filepath.Join(s.teamDir(), "effects"), "")
	p := insist[project.Project](s, "POST /api/projects", object{"path": s.teamDir()})
	return &crew{soak: s, path: "projects/" + p.ID, leader: p.LeaderID, leaders: map[string]bool{p.LeaderID: true}}
}

func (c *crew) team() team.Team { return insist[team.Team](c.soak, "GET /api/"+c.path+"/team", nil) }

func (c *crew) round(n int, random *rand.Rand) {
	name := fmt.Sprint("w", n)
	c.await(c.send(c.leader, "hire "+name, "queue"))
	c.hired = append(c.hired, name)
	for _, task := range []string{"run " + name + "a", "run " + name + "b"} {
		c.expect(task, "")
		c.owed = append(c.owed, name+" completed "+answerTo(task))
	}
	if random.IntN(3) == 0 {
		now := insist[team.Team](c.soak, "POST /api/"+c.path+"/leader", nil)
		c.leader = now.Leader.SessionID
		for _, leader := range append(now.Former, now.Leader) { // A request that was repeated has made two.
			c.leaders[leader.SessionID] = true
		}
	}
	workers := c.team().Workers
	if len(workers) != 1 {
		c.Errorf("after %s was hired, the workers are %+v", name, workers)
		return
	}
	c.include(workers[0].SessionID)
	c.await(workers[0].SessionID + "-2")
	c.await(c.send(c.leader, "dismiss "+name, "queue"))
	c.pause(random, 4**pace)
}

// check wants each card made once, and each report given once, to whichever leader.
func (c *crew) check() {
	c.until("the team is at rest", func() bool { now := c.team(); return now.Light != team.Running && now.Undelivered == 0 })
	var reports, cards []string
	for leader := range c.leaders {
		c.include(leader)
		for _, turn := range c.turns(leader) {
			for _, r := range turn.Input.Reports {
				reports = append(reports, fmt.Sprintf("%s %s %s", r.Worker, r.Status, r.Text))
			}
		}
	}
	for _, card := range list[team.ProjectCard](c.soak, c.path+"/cards") {
		cards = append(cards, card.Title)
	}
	for _, names := range [][]string{reports, c.owed, cards, c.hired} {
		slices.Sort(names)
	}
	c.equal("the reports", reports, c.owed)
	c.equal("the cards", cards, c.hired)
	c.Logf("%d leaders, %d workers, %d reports", len(c.leaders), len(c.hired), len(reports))
}
