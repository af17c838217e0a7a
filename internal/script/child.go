package script

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"

	"modernc.org/quickjs"

	"keel/internal/sandbox"
)

const (
	// childName is the argv[0] by which the child knows what it is.
	childName = "keel-script"
	// deepest limits a script's recursion, in calls.
	deepest = 2000
)

//go:embed prelude.js
var prelude string

// Main must be called at the start of main. It returns at once, unless this process is a script's: then it never does.
func Main() {
	if len(os.Args) == 0 || os.Args[0] != childName {
		return
	}
	vm, err := newVM()
	sandbox.Converse(func(r request) (progress Progress) {
		if err == nil {
			progress, err = step(vm, r)
		}
		if err != nil {
			progress.Thrown = err.Error()
		}
		return progress
	})
}

func newVM() (*quickjs.VM, error) {
	if err := sandbox.Seal(); err != nil {
		return nil, fmt.Errorf("its process cannot be confined, so it was not run: %w", err)
	}
	vm, err := quickjs.NewVM()
	if err != nil {
		return nil, err
	}
	vm.SetMemoryLimit(Memory)
	vm.SetMaxStackSize(deepest)
	_, err = vm.Eval(prelude, quickjs.EvalGlobal)
	return vm, err
}

// step takes in a request, and runs all that follows from it.
func step(vm *quickjs.VM, r request) (progress Progress, err error) {
	if o := r.Outcome; o != nil {
		_, err = vm.Call("keel.settle", o.ID, o.Text, o.Failed)
	} else { // The code starts on line 1, so that errors name the lines as they were written.
		_, err = vm.Eval("keel.follow((async () => {"+r.Code+"\n})())", quickjs.EvalGlobal)
	}
	for jobs := 1; err == nil && jobs > 0; {
		jobs, err = vm.ExecutePendingJobs()
	}
	news, unread := vm.Call("keel.news")
	if text, ok := news.(string); ok {
		unread = json.Unmarshal([]byte(text), &progress)
	}
	return progress, cmp.Or(err, unread)
}
