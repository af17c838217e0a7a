package runner

import (
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"modernc.org/quickjs"

	"keel/internal/sandbox"
)

const (
	// childName is the argv[0] by which the child knows what it is.
	childName = "keel-app"
	// deepest limits recursion, in calls.
	deepest = 2000
)

// keelModule is 'keel', which also drives the app's own.
//
//go:embed keel.js
var keelModule string

// Main must be called at the start of main. It returns at once, unless this process is an app's: then it never does.
func Main() {
	if len(os.Args) == 0 || os.Args[0] != childName {
		return
	}
	var c child
	sandbox.Converse(func(r received) (p progress) {
		var err error
		if r.Setup != nil {
			err = c.prepare(*r.Setup)
		} else {
			p, err = c.turn(r)
		}
		if err != nil {
			return progress{Failure: err.Error()}
		}
		return p
	})
}

type child struct {
	vm     *quickjs.VM
	data   *database
	module string
	// These are the functions by which keel.js is driven. To call one by name would compile the name each time.
	start, settle, news quickjs.Value
}

// prepare opens the database, and is sealed before it looks at anything of the app's.
func (c *child) prepare(setup Setup) (err error) {
	if c.data, err = openDatabase(setup.Database); err != nil {
		return fmt.Errorf("its database cannot be opened: %w", err)
	}
	if err := errors.Join(sandbox.LimitMemory(memory), sandbox.SealWithFiles()); err != nil {
		return fmt.Errorf("its process cannot be confined, so it was not run: %w", err)
	}
	if err := c.data.migrate(setup.Migrations); err != nil {
		return err
	}
	if c.vm, err = quickjs.NewVM(); err != nil {
		return err
	}
	c.module = setup.Module
	c.vm.SetMemoryLimit(heap)
	c.vm.SetMaxStackSize(deepest)
	c.vm.SetModuleLoader(c.load, func(_ *quickjs.VM, _, name string) (string, error) { return name, nil })
	for name, function := range map[string]func(string) (string, error){"sql": c.data.query, "encode": encode, "decode": decode, "locate": c.locate} {
		err = errors.Join(err, c.vm.RegisterHostFunc("keel_"+name, func(args []any) (any, error) {
			text, _ := args[0].(string)
			return function(text)
		}))
	}
	if err == nil {
		_, err = c.vm.Eval(`import 'keel'`, quickjs.EvalModule)
	}
	for name, function := range map[string]*quickjs.Value{"start": &c.start, "settle": &c.settle, "news": &c.news} {
		if err == nil {
			*function, err = c.vm.EvalValue("keel_"+name, quickjs.EvalGlobal)
		}
	}
	return err
}

func (c *child) load(_ *quickjs.VM, name string) (string, error) {
	if source, ok := map[string]string{"keel": keelModule, "server": c.module}[name]; ok {
		return source, nil
	}
	return "", fmt.Errorf("there is no module %q", name)
}

// turn runs all that follows from a request, and keeps what that wrote unless its call has thrown.
func (c *child) turn(r received) (p progress, err error) {
	c.data.readOnly = r.ReadOnly
	if r.Start != nil {
		_, err = c.start.Call(quickjs.UndefinedValue, string(r.Start))
	} else {
		_, err = c.settle.Call(quickjs.UndefinedValue, string(r.Settle))
	}
	for jobs := 1; err == nil && jobs > 0; {
		jobs, err = c.vm.ExecutePendingJobs()
	}
	if err != nil {
		return p, err
	}
	news, err := c.news.Call(quickjs.UndefinedValue)
	if text, _ := news.(string); err == nil {
		err = json.Unmarshal([]byte(text), &p)
	}
	if err != nil {
		return p, err
	}
	threw := slices.ContainsFunc(p.Ended, func(e ending) bool { return e.ID == r.Call && e.Thrown != nil })
	wrote, err := c.data.finish(!threw)
	switch {
	case err != nil: // As on a full disk, or for a foreign key that was deferred.
		p.Ended = append(p.Ended, ending{ID: r.Call})
		p.disown(err.Error())
	case threw && wrote:
		p.disown("it waited for another call, which failed")
	case threw:
		p.Badge, p.Asks = nil, nil
	default:
		p.Changed = wrote
	}
	return p, nil
}

// disown fails each call that has ended well in a turn whose writes are dropped, since any may have made them.
func (p *progress) disown(why string) {
	p.Badge, p.Asks = nil, nil
	for i, end := range p.Ended {
		if end.Thrown == nil {
			p.Ended[i] = ending{ID: end.ID, Thrown: &Thrown{Message: "Nothing was saved: " + why}}
		}
	}
}

// locate returns the line of the app's module at which a stack was taken.
func (c *child) locate(stack string) (string, error) {
	match := regexp.MustCompile(`\bserver:(\d+)`).FindStringSubmatch(stack)
	if match == nil {
		return "", nil
	}
	number, _ := strconv.Atoi(match[1])
	lines, file := strings.Split(c.module, "\n"), ""
	lines = lines[:min(max(number, 1), len(lines))]
	for _, line := range lines {
		if name, ok := strings.CutPrefix(line, "// app:"); ok { // That is how esbuild heads each file.
			file = name + ": "
		}
	}
	return fmt.Sprintf(" (at %s%.200s)", file, strings.TrimSpace(lines[len(lines)-1])), nil
}

func encode(text string) (string, error) { return base64.StdEncoding.EncodeToString([]byte(text)), nil }

func decode(encoded string) (string, error) {
	data, err := base64.StdEncoding.DecodeString(encoded)
	return strings.TrimPrefix(strings.ToValidUTF8(string(data), "\uFFFD"), "\uFEFF"), err
}
