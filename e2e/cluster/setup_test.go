//go:build linux

package cluster_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/store/pgtest"
)

func TestMigrateMovesAnInstallationAndVerifiesIt(t *testing.T) {
	c := newCluster(t, pgtest.Shared())
	k := c.keel
	k.Configure("")
	k.Env = append(k.Env, "KEEL_SECRET_KEY=")
	alone := k.Serve()
	session := alone.Session()
	alone.Ask(session, "a wombat\x00 说中文")
	alone.Do("GET /api/search?q=wombat", nil)
	alone.Do("PUT /api/secrets/database", object{"value": "a-secret-of-ours"})
	harness.Call[object](alone, "POST /api/memories", object{"text": "I drink oolong tea"})
	harness.Call[object](alone, "POST /api/automations", object{"name": "Watering", "every": "1000w", "text": "Water"})
	k.Run("app", "new", "tally")
	k.Run("app", "install", "--yes", "tally")
	alone.Do("POST /api/apps/tally/tools/add", object{"text": "an entry"})
	waiting := alone.Await(alone.Send(session, `call bash {"command": "echo approved", "host": true}`)).ID

	c.contains("with no key", k.Run("migrate", "--to", c.url).Stderr, "KEEL_SECRET_KEY")
	k.Env = append(k.Env, "KEEL_SECRET_KEY="+harness.SecretKey)
	c.equal("while it runs", k.Run("migrate", "--to", c.url).Code, 73)
	alone.Stop()
	c.contains("to nowhere", k.Run("migrate", "--to", strings.Replace(c.url, "keel_", "absent_", 1)).Stderr, "Nothing was moved", "does not exist")
	c.contains("to nonsense", k.Run("migrate", "--to", "mysql://x:hunter2@y").Stderr, "postgres://USER")
	shop := pgtest.Shared().Database(t)
	pgtest.Query(t, shop, `CREATE TABLE customers (id int)`)
	c.contains("to another program's", k.Run("migrate", "--to", shop).Stderr, "another program's tables")
	c.equal("what that has", pgtest.Query(t, shop, `SELECT tablename FROM pg_tables WHERE schemaname = 'public'`), []string{"customers"})
	moved := k.Run("migrate", "--to", c.url)
	c.contains("moving", moved.Stdout+moved.Stderr, "Rows moved and verified", "keel.db.migrated")
	c.equal("where a secret is plain", append(k.Traces("a-secret-of-ours"), k.Traces("a-test-password")...), []string(nil))

	a, b := c.node("a"), c.node("b")
	c.contains("the transcript", fmt.Sprint(b.Turns(session)), "说中文")
	c.contains("a search", b.Do("GET /api/search?q=wombat", nil).Body, session)
	c.contains("the secret", b.Do("POST /api/secrets/database/reveal", nil).Body, "a-secret-of-ours")
	c.contains("removing the URL", k.Run("secret", "remove", "KEEL_DATABASE_URL").Stderr, "cannot start without it")
	c.contains("the automations", b.Do("GET /api/automations", nil).Body, "Watering")
	c.contains("the app", b.Do("POST /api/apps/tally/tools/list", object{}).Body, "an entry")
	harness.Call[object](a, "POST /api/memories", object{"text": "I keep bees"})
	c.contains("the memories", b.Do("GET /api/memories", nil).Body, "oolong", "bees")
	c.equal("approving", k.Run("approve", c.query(`SELECT code FROM waits`)[0]).Code, 0)
	c.contains("what waited", b.Await(waiting).Answer, "approved")
	for _, name := range []string{"KEEL_SECRET_KEY", "KEEL_DATABASE_URL", "database.url"} {
		c.contains("lending "+name, a.Ask(a.Session(), `call bash {"command": "true", "needs": ["secret:`+name+`"]}`).Answer, "never given to a command")
	}

	other := harness.New(t, nil)
	other.Configure("database.url = \"\"")
	other.Run("session", "list")
	other.Env = append(other.Env, "KEEL_SECRET_KEY="+harness.SecretKey)
	c.contains("into a database that is in use", other.Run("migrate", "--to", c.url).Stderr, "another Keel's")
}

func TestANodeWithTheWrongVolumeOrKeyIsRefused(t *testing.T) {
	c, _, _ := pair(t)
	c.contains("the doctor", c.keel.Run("doctor").Stdout, "These nodes share the volume: a, b.")
	c.contains("a backup", c.keel.Run("backup", "a.zip").Stderr, "pg_dump")
	c.contains("under a name that is taken", c.keel.Run("serve").Stderr, "set KEEL_NODE")
	starts := func(env ...string) string {
		cmd := c.keel.Command("session", "list")
		cmd.Env = append(append(slices.Clip(cmd.Env), "KEEL_NODE=c"), env...)
		return harness.Start(t, cmd)().Stderr
	}
	c.contains("with no key", starts("KEEL_SECRET_KEY="), "KEEL_SECRET_KEY must be set")
	c.contains("with another", starts("KEEL_SECRET_KEY="+strings.Repeat("x", 32)), "is not the key")

	copied := t.TempDir()
	c.keel.Write(copied+"/config.toml", `database.url = "secret:lost"`)
	c.contains("with no URL", starts("KEEL_HOME="+copied), "env:KEEL_DATABASE_URL")
	c.keel.Write(copied+"/config.toml", c.keel.Read(c.keel.Home+"/config.toml"))
	const plain = "NOTE = \"as its owner wrote it\"\n"
	c.keel.Write(copied+"/secrets.toml", plain)
	c.contains("on its own disk", starts("KEEL_HOME="+copied), "is not the volume")
	c.equal("the secrets of a node that was refused", c.keel.Read(copied+"/secrets.toml"), plain)
	c.keel.Write(copied+"/keel.db", "")
	c.contains("beside data that was not moved", starts("KEEL_HOME="+copied), "keel migrate")

	c.equal("removing that", os.Remove(copied+"/keel.db"), nil)
	c.keel.Write(copied+"/volume", c.keel.Read(c.keel.Home+"/volume"))
	cmd := c.keel.Command("serve", "--listen", "127.0.0.1:0")
	cmd.Env = append(slices.Clip(cmd.Env), "KEEL_NODE=c", "KEEL_HOME="+copied)
	c.keel.ServeWith(cmd)
	c.contains("the doctor, of a copy", c.keel.Run("doctor").Stdout, "The node c does not see a new file")
}

func TestACommandWithNoServerBesideItIsANodeForAMoment(t *testing.T) {
	c := newCluster(t, pgtest.Shared())
	c.contains("alone", c.keel.Run("ask", "one").Stdout, "re: ")
	b := c.node("b")
	session := b.Session()
	b.Ask(session, "two")
	c.contains("in another node's session", c.keel.Run("ask", "--session", session, "three").Stdout, "three")
}
