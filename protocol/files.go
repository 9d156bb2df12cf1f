package protocol

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
)

// Limits on a dump, far above the game's 1,400 files of 300 KB in all.
const (
	maxDumpEntries = 50_000
	// MaxDumpBytes bounds a dump's files together, once unpacked.
	MaxDumpBytes = 64 << 20
)

// file is a file of a dump, in memory. An archive is never unpacked to disk, so
// its names lead nowhere.
type file struct {
	name string
	data []byte
}

// collector gathers the files that may hold definitions, within the limits.
type collector struct {
	files          []file
	entries, bytes int
}

var errTooLarge = fmt.Errorf("the dump is larger than %d MiB once unpacked", MaxDumpBytes>>20)

func (c *collector) count() error {
	if c.entries++; c.entries > maxDumpEntries {
		return fmt.Errorf("the dump has more than %d files", maxDumpEntries)
	}
	return nil
}

func (c *collector) add(name string, content io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(content, int64(MaxDumpBytes-c.bytes+1)))
	if c.bytes += len(data); c.bytes > MaxDumpBytes {
		return errTooLarge
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	c.files = append(c.files, file{name, data})
	return nil
}

func (c *collector) open(name string, open func() (io.ReadCloser, error)) error {
	content, err := open()
	if err != nil {
		return err
	}
	defer content.Close()
	return c.add(name, content)
}

func (c *collector) addFromFS(fsys fs.FS, name string) error {
	return c.open(name, func() (io.ReadCloser, error) { return fsys.Open(name) })
}

// addFolder takes JSON only when there is no .proto, since mappings and game data often lie beside those.
func (c *collector) addFolder(fsys fs.FS) error {
	var sources, descriptors []string
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && isHidden(name):
			return fs.SkipDir
		case entry.IsDir() || !isWanted(name):
		case isProto(name):
			sources = append(sources, name)
		default:
			descriptors = append(descriptors, name)
		}
		return c.count()
	})
	if len(sources) == 0 {
		sources = descriptors
	}
	for _, name := range sources {
		if err == nil {
			err = c.addFromFS(fsys, name)
		}
	}
	return err
}

func (c *collector) addZip(data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return fmt.Errorf("the zip is broken or cut short: %w", err)
	}
	return c.addFolder(archive)
}

func (c *collector) addTarGz(data []byte) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return fmt.Errorf("the tar.gz is broken: %w", err)
	}
	// What is passed over must be unpacked too, so it has a bound of its own.
	const maxPassedOver = 8 * MaxDumpBytes
	archive := tar.NewReader(io.LimitReader(unzipped, maxPassedOver))
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("the tar.gz is broken, cut short or over %d MiB: %w", maxPassedOver>>20, err)
		}
		name := strings.TrimPrefix(path.Clean("/"+header.Name), "/")
		if err = c.count(); err == nil && header.Typeflag == tar.TypeReg && isWanted(name) {
			err = c.add(name, archive)
		}
		if err != nil {
			return err
		}
	}
}

func isProto(name string) bool { return strings.EqualFold(path.Ext(name), ".proto") }

func isHidden(name string) bool { return name != "." && strings.Contains("/"+name, "/.") }

// isWanted leaves out copies of protobuf's own files, which dumps often ship.
func isWanted(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".proto", ".json", ".pb", ".binpb", ".desc", ".protoset":
		return !isHidden(name) && !strings.Contains("/"+name, "/google/protobuf/")
	default:
		return false
	}
}
