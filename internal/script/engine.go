// Package script plays packages: JavaScript that drives one bot, through the
// same gate as any other sender. A script has no files, network or processes,
// because QuickJS has none until its host adds them.
package script

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"modernc.org/quickjs"
)

const (
	// Main is the file that a play runs.
	Main = "main.js"

	maxMemory = 64 << 20
	// maxBusy is how long a script may compute without waiting for anything.
	maxBusy = 5 * time.Second
)

// Files are a package's, by their paths with forward slashes.
type Files = map[string][]byte

// IsScript reports whether a file holds JavaScript.
func IsScript(name string) bool { return path.Ext(name) == ".js" || path.Ext(name) == ".mjs" }

// newEngine returns a bounded engine that imports from a package and from nowhere else.
func newEngine(files Files) (*quickjs.VM, error) {
	vm, err := quickjs.NewVM()
	if err != nil {
		return nil, err
	}
	// A play halts itself at maxMemory. At the engine's own limit there is no room left to say why.
	vm.SetMemoryLimit(maxMemory + maxMemory/2)
	vm.SetModuleLoader(
		func(_ *quickjs.VM, name string) (string, error) { return string(files[name]), nil },
		func(_ *quickjs.VM, from, name string) (string, error) {
			if resolved := path.Join(path.Dir(from), name); IsScript(resolved) && files[resolved] != nil {
				return resolved, nil
			}
			return "", fmt.Errorf("%s imports %q, which is not a .js file of the package", from, name)
		})
	return vm, vm.SetEvalTimeout(maxBusy)
}

// Check returns the syntax errors of a package's scripts, each with its file and line.
func Check(files Files) error {
	vm, err := newEngine(files)
	if err != nil {
		return err
	}
	var faults []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !IsScript(name) {
			continue
		}
		if _, err := vm.Compile("import "+strconv.Quote(name), quickjs.EvalModule); err != nil {
			faults = append(faults, locate(err, nil).Error())
		}
	}
	if err := vm.Close(); len(faults) == 0 {
		return err
	}
	slices.Sort(faults)
	return errors.New(strings.Join(slices.Compact(faults), "\n"))
}

// ownFrame matches a line of a stack that is in one of the package's files.
var ownFrame = regexp.MustCompile(`(?m)^\s*at (?:.*? \()?([^<\s].*\.m?js):(\d+)(?::\d+)?\)?$`)

var (
	errBusy   = fmt.Errorf("the script ran for %v without waiting for anything; in a long loop, await sleep(1)", maxBusy)
	errMemory = fmt.Errorf("the script needs more than its %d MiB of memory", maxMemory>>20)
)

// locate words an exception as file:line: what. halt, if set, is why the engine was interrupted.
func locate(err, halt error) error {
	thrown, ok := errors.AsType[*quickjs.Error](err)
	if !ok {
		return cmp.Or(halt, err)
	}
	what := thrown.Error()
	switch {
	case halt != nil:
		what = halt.Error()
	case what == "InternalError: out of memory":
		what = errMemory.Error()
	case what == "InternalError: interrupted":
		what = errBusy.Error()
	case strings.HasSuffix(what, "Error: stack overflow"):
		what = "the script's calls nest too deep; does a function call itself without end?"
	}
	if place := ownFrame.FindStringSubmatch(thrown.Stack); place != nil {
		return fmt.Errorf("%s:%s: %s", place[1], place[2], what)
	}
	return errors.New(what)
}
