// Package testkit holds what the tests and benchmarks of several packages share.
package testkit

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/missive/missive/protocol"
)

// Skip skips a test that lacks something. In CI, which has everything, it fails it.
func Skip(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal("CI may not skip: " + reason)
	}
	t.Skip(reason)
}

// Path returns a path relative to the top of the repository.
func Path(name string) string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(here), "..", "..", name)
}

// Shared returns a path in the folder of real game files that lies beside the
// repository, and skips the test when that is missing.
func Shared(t testing.TB, name string) string {
	t.Helper()
	path := Path(filepath.Join("..", "shared", name))
	if _, err := os.Stat(path); err != nil {
		Skip(t, "needs ../shared/"+name)
	}
	return path
}

var builds, sources sync.Map

// Load returns the definitions at a path, which it loads once.
func Load(path string) *protocol.Build {
	if _, loaded := builds.Load(path); !loaded {
		build := Must(protocol.Load(path))
		sources.Store(build, path)
		builds.LoadOrStore(path, build)
	}
	build, _ := builds.Load(path)
	return build.(*protocol.Build)
}

// Real returns the game's full definitions of August 2024.
func Real(t testing.TB) *protocol.Build {
	t.Helper()
	return Load(Shared(t, "dofus/definitions/2024-08"))
}

// Types returns definitions with every kind of field.
func Types(t testing.TB) *protocol.Build {
	t.Helper()
	return Load(Path("testdata/types"))
}

// EachBuild runs a subtest on the starter, on [Types] and on [Real].
func EachBuild(t *testing.T, test func(*testing.T, *protocol.Build)) {
	t.Run("starter", func(t *testing.T) { test(t, protocol.Starter()) })
	t.Run("types", func(t *testing.T) { test(t, Types(t)) })
	t.Run("real", func(t *testing.T) { test(t, Real(t)) })
}

// Lines reads a JSON Lines file of the shared folder.
func Lines[T any](t testing.TB, name string) []T {
	t.Helper()
	var values []T
	for line := range bytes.Lines(Must(os.ReadFile(Shared(t, name)))) {
		values = append(values, Parse[T](line))
	}
	return values
}

// Must is for set-up steps that fail only when the test itself is wrong.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Parse reads JSON that must be valid.
func Parse[T any, Text ~string | ~[]byte](text Text) T {
	var value T
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		panic(err.Error() + " in " + string(text))
	}
	return value
}

// DiffJSON compares two JSON texts by value, and returns "" when they are equal.
func DiffJSON[A, B ~string | ~[]byte](want A, got B) string {
	return cmp.Diff(Parse[any](want), Parse[any](got))
}
