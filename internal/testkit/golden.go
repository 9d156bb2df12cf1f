package testkit

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Golden compares a text with a file of the repository. With UPDATE=1 in the
// environment, it writes the file instead.
func Golden(t testing.TB, name, text string) {
	t.Helper()
	if os.Getenv("UPDATE") != "" {
		Must(0, os.WriteFile(Path(name), []byte(text), 0o644))
	}
	if diff := cmp.Diff(string(Must(os.ReadFile(Path(name)))), text); diff != "" {
		t.Errorf("%s is out of date; run make generate and read the change:\n%s", name, diff)
	}
}
