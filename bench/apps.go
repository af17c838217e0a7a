//go:build linux

package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing/fstest"
	"time"

	"keel/internal/fakemodel"
)

// appSteps compares calls of an app's tools with one of read.
func appSteps(ctx context.Context, l *lab) (rows []row, err error) {
	a, err := l.serveKeel(ctx)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(a.workspace, "notes.txt"), []byte("An item\n"), 0o600); err != nil {
		return nil, err
	}
	step := func(call fakemodel.Reply, want string) (side, error) {
		s, err := a.newSession(ctx)
		return func() (time.Duration, error) { return s.stepWith(call, want) }, err
	}
	for _, size := range []int{10, 1_000_000} {
		id := fmt.Sprint("items", size)
		if err := writeApp(a, id, size); err != nil {
			return nil, err
		}
		if _, err := a.run(ctx, "app", "install", "--yes", id); err != nil {
			return nil, err
		}
		sides, err := each([]fakemodel.Reply{a.read("notes.txt"), fakemodel.Call("app__"+id+"__latest", object{}), fakemodel.Call("app__"+id+"__add", object{"text": "An item"})},
			func(call fakemodel.Reply) (side, error) { return step(call, "An item") })
		if err != nil {
			return nil, err
		}
		times, err := medians(forTurns, sides, side.take)
		if err != nil {
			return nil, err
		}
		for i, effect := range []string{"reads", "writes"} {
			rows = append(rows, row{
				name: fmt.Sprintf("app call that %s, %d rows", effect, size), baseline: "for read", unit: "ms",
				figures: []float64{times[i+1], times[0]}, target: ratioAtMost(2),
			})
		}
	}

	call, err := step(fakemodel.Call("app__items10__latest", object{}), "An item")
	if err != nil {
		return nil, err
	}
	cold := func() (time.Duration, error) {
		for _, on := range []bool{false, true} { // That ends its process.
			if err := callKeel(ctx, a, http.MethodPatch, "/api/apps/items10", object{"enabled": on}, new(struct{})); err != nil {
				return 0, err
			}
		}
		time.Sleep(pace)
		return call()
	}
	installs := 0
	install := func() (time.Duration, error) {
		installs++
		id := fmt.Sprint("new", installs)
		if _, err := a.run(ctx, "app", "new", id); err != nil {
			return 0, err
		}
		began := time.Now()
		_, err := a.run(ctx, "app", "install", "--yes", id)
		return time.Since(began), err
	}
	times, err := medians(plan{warmUp: 2, samples: 11}, []side{cold, install}, side.take)
	if err != nil {
		return nil, err
	}

	// Every app is installed and on, and none has been called since the start.
	a.stop()
	s, err := a.startSession(ctx)
	if err == nil {
		_, err = s.plainTurn()
	}
	if err != nil {
		return nil, err
	}
	used, err := a.service.usage()
	return append(rows,
		row{name: "call of a stopped app", baseline: alone, unit: "ms", figures: times[:1]},
		row{name: "keel app install", baseline: alone, unit: "ms", figures: times[1:]},
		row{name: "processes of stopped apps", baseline: alone, figures: []float64{float64(used.processes - 1)}, target: atMost(0)}), err
}

// writeApp writes one whose table has some rows. Each of its tools returns one of them.
func writeApp(a *agent, id string, size int) error {
	const (
		manifest = `{"id": %q, "version": "1", "name": "Items", "description": "Items", "server": "server.ts", "data_version": 1, "tools": [
			{"name": "latest", "description": "Get the latest item.", "effect": "read"},
			{"name": "add", "description": "Add an item.", "effect": "write", "schema": {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}}]}`
		migration = `CREATE TABLE items (id INTEGER PRIMARY KEY, text TEXT NOT NULL);
			WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT %d) INSERT INTO items SELECT i, 'An item' FROM n;`
		server = `import { db } from 'keel';
			export default { tools: {
				latest: () => db.get('SELECT * FROM items ORDER BY id DESC LIMIT 1'),
				add: ({ text }) => ({ id: db.run('INSERT INTO items (text) VALUES (?)', text).id, text }),
			} };`
	)
	return os.CopyFS(filepath.Join(a.workspace, id), fstest.MapFS{
		"app.json":             {Data: fmt.Appendf(nil, manifest, id)},
		"migrations/items.sql": {Data: fmt.Appendf(nil, migration, size)},
		"server.ts":            {Data: []byte(server)},
	})
}
