package library_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/missive/missive/internal/library"
	"github.com/missive/missive/internal/testkit"
)

type layout map[string]string

// open returns a library whose folder holds some files, and that folder.
func open(t *testing.T, files layout) (*library.Library, fs.FS) {
	data, tree := t.TempDir(), fstest.MapFS{}
	for name, text := range files {
		tree["packages/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	testkit.Must(0, os.CopyFS(data, tree))
	l := testkit.Must(library.Open(data))
	t.Cleanup(func() { testkit.Must(0, l.Close()) })
	return l, os.DirFS(filepath.Join(data, "packages"))
}

func contents(folder fs.FS) layout {
	files := layout{}
	testkit.Must(0, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = string(testkit.Must(fs.ReadFile(folder, name)))
		}
		return err
	}))
	return files
}

func TestMendingAfterAKill(t *testing.T) {
	for moment, c := range map[string]struct{ left, want layout }{
		"creating":        {layout{".missive-new-p/main.js": "ne"}, layout{}},
		"deleting":        {layout{".gone-p/lib.js": "old"}, layout{}},
		"writing typings": {layout{"missive.d.ts": "old", ".missive-new-missive.d.ts": "ne"}, layout{"missive.d.ts": "old"}},
		"between the renames": {
			layout{".old-p/main.js": "old", ".old-p/.origin": "old", ".missive-new-p/main.js": "new", ".missive-new-p/.origin": "new"},
			layout{"p/main.js": "old", "p/.origin": "old"},
		},
		"moving hidden files": {
			layout{"p/main.js": "new", "p/.origin": "new", "p/.env": "1", ".old-p/.origin": "old", ".old-p/lib/.env": "2", ".old-p/lib/gone.js": "old"},
			layout{"p/main.js": "new", "p/.origin": "new", "p/.env": "1", "p/lib/.env": "2"},
		},
	} {
		l, folder := open(t, c.left)
		testkit.Lacks(t, strings.Join(testkit.Must(l.Names()), " "), "-p", "missive")
		testkit.Must(0, l.Mend())
		if diff := cmp.Diff(c.want, contents(folder)); diff != "" {
			t.Errorf("%s: %s", moment, diff)
		}
	}
}

func TestADeleteNeverBringsBackAnOlderPackage(t *testing.T) {
	// The hidden file cannot move over, since lib is now a file.
	l, _ := open(t, layout{"p/main.js": "new", "p/lib": "", ".old-p/main.js": "old", ".old-p/lib/.env": ""})
	err := l.Delete("p")
	if stored, _ := l.Read("p"); err == nil || string(stored.Files["main.js"]) != "new" {
		t.Errorf("after %v, the package has %s", err, stored.Files)
	}
}

func TestAPackageThatGrewTooLarge(t *testing.T) {
	grown := layout{"p/main.js": "", "p/manifest.json": `{"version":"1.0.0"}`, "p/film.mp4": strings.Repeat("x", library.MaxBytes+1)}
	for way, mend := range map[string]func(*library.Library) error{
		"deleting it":  func(l *library.Library) error { return l.Delete("p") },
		"replacing it": func(l *library.Library) error { return l.Add("p", library.Files{"main.js": {}}, true) },
		"removing the file": func(l *library.Library) error {
			_, err := l.Change("p", []string{"film.mp4"}, func(stored library.Stored) (library.Stored, error) {
				delete(stored.Files, "film.mp4")
				return stored, nil
			})
			return err
		},
	} {
		l, folder := open(t, grown)
		_, err := l.Read("p")
		testkit.Contains(t, fmt.Sprint(err), "film.mp4", "8 MiB")
		testkit.Contains(t, testkit.Must(l.Manifest("p")).Version, "1.0.0")
		if err := mend(l); err != nil || contents(folder)["p/film.mp4"] != "" {
			t.Errorf("%s did not mend it: %v", way, err)
		}
	}
}
