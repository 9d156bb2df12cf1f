package protocol

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Dump is definitions that have been read, but not yet compiled. It is read-only.
type Dump struct {
	files []file
	units []*unit
	// unreadable are the files that could not be parsed.
	unreadable []Omission
}

// Load reads and compiles the definitions at a path, with no [Options].
func Load(name string) (*Build, error) {
	dump, err := Read(name)
	if err != nil {
		return nil, err
	}
	return dump.Compile(Options{})
}

// Read reads the definitions at a path: a folder, one .proto file with the files
// beside it that it imports, or anything that [ReadBytes] takes.
func Read(name string) (*Dump, error) {
	dump, err := read(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read the definitions at %s: %w", name, err)
	}
	return dump, nil
}

func read(name string) (*Dump, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, errors.Unwrap(err) // without "stat <name>"
	}
	if info.IsDir() {
		return ReadFS(os.DirFS(name))
	}
	var c collector
	folder := os.DirFS(filepath.Dir(name))
	if err := c.addFromFS(folder, filepath.Base(name)); err != nil {
		return nil, err
	}
	if !isProto(name) {
		return ReadBytes(c.files[0].data)
	}
	for next := 0; next < len(c.files); next++ {
		units, _ := parseFile(c.files[next]) // a fault shows when all are parsed
		for _, imported := range importsOf(units, path.Dir(c.files[next].name)) {
			if !isWanted(imported) || slices.ContainsFunc(c.files, func(f file) bool { return f.name == imported }) {
				continue
			}
			if err := c.addFromFS(folder, imported); errors.Is(err, errTooLarge) {
				return nil, err
			}
		}
	}
	return parseAll(c.files)
}

// importsOf returns where the imports of some files may lie.
func importsOf(units []*unit, folder string) (places []string) {
	for _, u := range units {
		for _, imported := range u.proto.GetDependency() {
			places = append(places, imported, path.Join(folder, imported), path.Base(imported))
		}
	}
	return places
}

// ReadFS reads every .proto file in fsys, under whatever import roots they lie.
// When there is none, it reads descriptors, as JSON or binary.
func ReadFS(fsys fs.FS) (*Dump, error) {
	var c collector
	if err := c.addFolder(fsys); err != nil {
		return nil, err
	}
	return parseAll(c.files)
}

// ReadBytes reads a zip or tar.gz of what [ReadFS] takes, a descriptor set,
// descriptors as JSON, or the text of one .proto file.
func ReadBytes(data []byte) (*Dump, error) {
	var c collector
	var err error
	switch {
	case bytes.HasPrefix(data, []byte("PK")):
		err = c.addZip(data)
	case bytes.HasPrefix(data, []byte{0x1f, 0x8b}):
		err = c.addTarGz(data)
	default:
		err = c.add(nameByContent(data), bytes.NewReader(data))
	}
	if err != nil {
		return nil, err
	}
	return parseAll(c.files)
}

func parseAll(files []file) (*Dump, error) {
	if slices.ContainsFunc(files, func(f file) bool { return isProto(f.name) }) {
		files = slices.DeleteFunc(files, func(f file) bool { return !isProto(f.name) })
	}
	slices.SortFunc(files, func(x, y file) int { return strings.Compare(x.name, y.name) })
	units, faults := make([][]*unit, len(files)), make([]*Omission, len(files))
	var parsing errgroup.Group
	parsing.SetLimit(runtime.GOMAXPROCS(0))
	for i, f := range files {
		parsing.Go(func() error {
			units[i], faults[i] = parseFile(f)
			return nil
		})
	}
	if err := parsing.Wait(); err != nil {
		return nil, err
	}
	d := &Dump{files: files, units: slices.Concat(units...)}
	for _, fault := range faults {
		if fault != nil {
			d.unreadable = append(d.unreadable, *fault)
		}
	}
	if len(d.units)+len(d.unreadable) == 0 {
		return nil, errors.New("it holds no .proto file and no descriptors")
	}
	return d, nil
}

// Zip returns the dump's files, untouched, as an archive that [ReadBytes] takes.
func (d *Dump) Zip() ([]byte, error) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, f := range d.files {
		entry, err := archive.Create(f.name)
		if err == nil {
			_, err = entry.Write(f.data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return data.Bytes(), err
}
