// Package library keeps packages: folders of plain files, which people may also
// edit by hand. So it reads the disk each time, and remembers nothing.
package library

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/refuse"
	"github.com/missive/missive/internal/store"
)

const (
	folderName  = "packages"
	maxPackages = 1000

	// These lie beside the packages, for editors.
	typingsName = "missive.d.ts"
	projectName = "jsconfig.json"
	project     = `{
  "compilerOptions": {
    "checkJs": true,
    "strict": true,
    "target": "esnext",
    "module": "preserve",
    "moduleDetection": "force",
    "lib": ["esnext"],
    "types": []
  }
}
`
)

//go:embed examples
var examples embed.FS

// Library is the packages folder. It is safe for concurrent use.
type Library struct {
	mu   sync.RWMutex
	root *os.Root
}

// Open opens a data folder's packages. A new library has the examples.
func Open(dataFolder string) (*Library, error) {
	folder := filepath.Join(dataFolder, folderName)
	if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) {
		bundled, _ := fs.Sub(examples, "examples")
		staged := filepath.Join(dataFolder, newPrefix+folderName)
		if err = errors.Join(os.RemoveAll(staged), os.CopyFS(staged, bundled), os.Chmod(staged, 0o700)); err == nil {
			err = os.Rename(staged, folder)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot make %s: %w", folder, store.Explain(err))
		}
	}
	return Peek(dataFolder)
}

// Peek opens a data folder's packages to read them, while a service may have them open.
func Peek(dataFolder string) (*Library, error) {
	root, err := os.OpenRoot(filepath.Join(dataFolder, folderName))
	if err != nil {
		return nil, err
	}
	return &Library{root: root}, nil
}

// Close lets go of the folder.
func (l *Library) Close() error { return l.root.Close() }

// Names returns the packages' names, in order.
func (l *Library) Names() ([]string, error) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.names()
}

func (l *Library) names() (names []string, _ error) {
	entries, err := fs.ReadDir(l.root.FS(), ".")
	for _, entry := range entries {
		if entry.IsDir() && BadName(entry.Name()) == nil {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// BadName refuses a name that cannot be a package's.
func BadName(name string) error {
	if err := refuse.BadName(name); err != nil {
		return err
	}
	if checkPath(name) != nil || strings.EqualFold(name, typingsName) || strings.EqualFold(name, projectName) {
		return refuse.As(refuse.Invalid, "%s cannot be a folder's name here or on Windows; choose another", name)
	}
	return nil
}

// Stored is a package as it is on disk.
type Stored struct {
	// Files is nil when there is no such package.
	Files Files
	// Origin is the digest of what an index installed here, if one did.
	Origin string
}

const originName = ".origin"

// Read returns a package.
func (l *Library) Read(name string) (Stored, error) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	if l.has(name) {
		return l.read(name, nil)
	}
	names, err := l.names()
	var known catalogue.Names[bool]
	for _, other := range names {
		known.Add(other, true)
	}
	return Stored{}, cmp.Or(err, refuse.As(refuse.NotFound, "package not found; %s", known.Advise(name)))
}

// Has reports whether there is a package of a name.
func (l *Library) Has(name string) bool {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.has(name)
}

func (l *Library) has(name string) bool {
	info, err := l.root.Lstat(name)
	return err == nil && info.IsDir() && BadName(name) == nil
}

// Manifest reads a package's manifest alone.
func (l *Library) Manifest(name string) (Manifest, error) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	var found collector
	if info, err := l.root.Lstat(name + "/" + manifestName); err == nil && info.Mode().IsRegular() && l.has(name) {
		if err := found.addFrom(l.folder(name), manifestName); err != nil {
			return Manifest{}, err
		}
	}
	return found.files.Manifest()
}

func (l *Library) read(name string, discarded []string) (Stored, error) {
	files, err := readFolder(l.folder(name), discarded)
	origin, _ := l.root.ReadFile(name + "/" + originName) // most packages have none
	return Stored{files, string(origin)}, err
}

// Change gives a package, which may not exist yet, the files that change returns: all of them or none.
// The files that it is going to discard are not read, so that a package that has grown too large can be mended.
func (l *Library) Change(name string, discarded []string, change func(Stored) (Stored, error)) (Files, error) {
	return l.write(name, func(exists bool) (stored Stored, err error) {
		if exists {
			if stored, err = l.read(name, discarded); err != nil {
				return stored, err
			}
		}
		return change(stored)
	})
}

func (l *Library) write(name string, content func(exists bool) (Stored, error)) (Files, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	names, err := l.names()
	exists := slices.Contains(names, name)
	switch twin := slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) }); {
	case err != nil || exists:
	case twin >= 0:
		err = refuse.As(refuse.Conflict, "the package %s already exists, and names cannot differ by letter case alone", names[twin])
	default:
		err = cmp.Or(BadName(name), refuse.BadNewName("file", name, l.exists(name), len(names), maxPackages))
	}
	var stored Stored
	if err == nil {
		stored, err = content(exists)
	}
	if err == nil {
		err = stored.Files.Check()
	}
	if err != nil {
		return nil, err
	}
	files := maps.Clone(stored.Files)
	if stored.Origin != "" {
		files[originName] = []byte(stored.Origin)
	}
	return stored.Files, l.swapIn(name, files)
}

// Add stores a new package. One of that name is refused unless it is to be replaced.
func (l *Library) Add(name string, files Files, replace bool) error {
	_, err := l.write(name, func(exists bool) (Stored, error) {
		if exists && !replace {
			return Stored{}, refuse.As(refuse.Conflict, "the package %s already exists; choose another name, or give replace", name)
		}
		return Stored{Files: files}, nil
	})
	return err
}

// Keep stores files under a free name as they are, though they may not be a working package.
func (l *Library) Keep(name string, files Files) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := errors.Join(BadName(name), refuse.BadNewName("package", name, l.exists(name), 0, 1)); err != nil || len(files) == 0 {
		return err
	}
	return l.swapIn(name, files)
}

// Delete removes a package's folder.
func (l *Library) Delete(name string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if names, err := l.names(); err != nil {
		return err
	} else if !slices.Contains(names, name) {
		return refuse.As(refuse.NotFound, "package not found")
	}
	if err := l.settle(name); err != nil { // or an older one would take its place
		return err
	}
	return l.conclude(name, l.root.Rename(name, gonePrefix+name))
}

// Equip writes what lets an editor complete names and fields in every package.
func (l *Library) Equip(typings []byte) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	var err error
	if !l.exists(projectName) {
		err = store.ReplaceFile(filepath.Join(l.root.Name(), projectName), []byte(project), 0o600)
	}
	if old, _ := l.root.ReadFile(typingsName); !bytes.Equal(old, typings) {
		err = errors.Join(err, store.ReplaceFile(filepath.Join(l.root.Name(), typingsName), typings, 0o600))
	}
	return err
}

// Mention is a package whose scripts name some messages.
type Mention struct {
	Name     string   `json:"name"`
	Messages []string `json:"messages"`
}

// Mentioning returns the packages that name any of some messages.
func (l *Library) Mentioning(messages []string) (mentions []Mention, _ error) {
	names, err := l.Names()
	for _, name := range names {
		stored, _ := l.Read(name) // what could be read of it will do
		if found := stored.Files.Mentions(messages); found != nil {
			mentions = append(mentions, Mention{name, found})
		}
	}
	return mentions, err
}
