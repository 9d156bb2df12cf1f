package library

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/missive/missive/internal/refuse"
	"github.com/missive/missive/internal/store"
)

// A package is written whole beside the old one, and the two change places. So
// after a crash there is the old package or the new, and never a mix.
const (
	newPrefix  = store.StagedPrefix
	oldPrefix  = ".old-"
	gonePrefix = ".gone-"
)

// walk calls visit for each file of a package, and for each thing in its folder that is no part of it.
func walk(folder fs.FS, visit func(name string, isPart bool) error) error {
	return fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir() && !isForeign(name):
			return err
		case entry.IsDir():
			if err := visit(name, false); err != nil {
				return err
			}
			return fs.SkipDir
		default:
			return visit(name, entry.Type().IsRegular() && !isForeign(name))
		}
	})
}

// ReadFolder reads a package from a folder. It passes over links and hidden files.
func ReadFolder(folder fs.FS) (Files, error) { return readFolder(folder, nil) }

// readFolder gives the discarded files as empty, and does not hold them to the limits.
func readFolder(folder fs.FS, discarded []string) (Files, error) {
	found, unread := collector{files: Files{}}, Files{}
	err := walk(folder, func(name string, isPart bool) error {
		switch {
		case !isPart:
		case slices.Contains(discarded, name):
			unread[name] = []byte{}
		default:
			return found.addFrom(folder, name)
		}
		return nil
	})
	maps.Copy(found.files, unread)
	return found.files, err
}

func (c *collector) addFrom(folder fs.FS, name string) error {
	if err := c.add(name, func() (io.ReadCloser, error) { return folder.Open(name) }); err != nil {
		return fmt.Errorf("cannot read %s: %w", name, err)
	}
	return nil
}

func (l *Library) folder(name string) fs.FS {
	folder, _ := fs.Sub(l.root.FS(), name) // names are checked before they come here
	return folder
}

func (l *Library) exists(name string) bool {
	_, err := l.root.Lstat(name)
	return err == nil
}

func (l *Library) swapIn(name string, files Files) error {
	err := l.settle(name)
	if err == nil && l.exists(name) {
		err = walk(l.folder(name), func(file string, isPart bool) error { return refuseClash(files, file, isPart) })
	}
	for file, content := range files {
		if err == nil {
			err = l.writeFile(path.Join(newPrefix+name, file), content, l.modeOf(path.Join(name, file)))
		}
	}
	if err == nil && l.exists(name) {
		err = l.root.Rename(name, oldPrefix+name)
	}
	if err == nil {
		err = l.root.Rename(newPrefix+name, name)
	}
	return l.conclude(name, err)
}

// conclude tidies up after a write. One that is in place has succeeded, even
// if the tidying must wait for the next write or the next start.
func (l *Library) conclude(name string, failure error) error {
	if err := l.settle(name); failure != nil {
		return errors.Join(failure, err)
	}
	return nil
}

// refuseClash keeps a write from taking the place of something that is no part of the package.
func refuseClash(files Files, existing string, isPart bool) error {
	for file := range files {
		if !isPart && file != originName && (strings.HasPrefix(existing+"/", file+"/") || strings.HasPrefix(file, existing+"/")) {
			return refuse.As(refuse.Conflict, "%s would take the place of %s, a link or a hidden file in the package's folder", file, existing)
		}
	}
	return nil
}

func (l *Library) modeOf(name string) fs.FileMode {
	if info, err := l.root.Lstat(name); err == nil && info.Mode().IsRegular() {
		return info.Mode().Perm()
	}
	return 0o600
}

func (l *Library) writeFile(name string, content []byte, mode fs.FileMode) error {
	if err := l.root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	file, err := l.root.OpenFile(name, os.O_CREATE|os.O_WRONLY|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	return store.Fill(file, content)
}

// settle finishes or undoes a change of places, wherever it stopped.
func (l *Library) settle(name string) error {
	old := oldPrefix + name
	if l.exists(old) && !l.exists(name) {
		if err := l.root.Rename(old, name); err != nil {
			return err
		}
	}
	if l.exists(old) {
		// What is no part of the package, such as .git, stays in its folder.
		err := walk(l.folder(old), func(file string, isPart bool) error {
			to := path.Join(name, file)
			if isPart || l.exists(to) {
				return nil
			}
			return errors.Join(l.root.MkdirAll(path.Dir(to), 0o700), l.root.Rename(path.Join(old, file), to))
		})
		if err != nil {
			return err
		}
	}
	return errors.Join(l.root.RemoveAll(old), l.root.RemoveAll(newPrefix+name), l.root.RemoveAll(gonePrefix+name))
}

// Mend finishes or undoes the writes that a crash has left. It is for the start.
func (l *Library) Mend() error {
	entries, err := fs.ReadDir(l.root.FS(), ".")
	for _, entry := range entries {
		for _, prefix := range []string{oldPrefix, newPrefix, gonePrefix} {
			if name, found := strings.CutPrefix(entry.Name(), prefix); found && name != "" {
				err = errors.Join(err, l.settle(name))
			}
		}
	}
	return err
}
