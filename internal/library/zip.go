package library

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/refuse"
)

// MaxZipBytes leaves room for what is passed over, such as a .git folder.
const MaxZipBytes = 4 * MaxBytes

// Zip packs the files. The same files give the same bytes, and so the same checksum.
func (f Files) Zip() ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)})
		if err == nil {
			_, err = entry.Write(f[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}

// Unzip reads a package from a zip, in memory, without the folders on top.
func Unzip(data []byte) (Files, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, refuse.As(refuse.Invalid, "this is not a zip, or one cut short: %v", err)
	}
	var found collector
	for _, entry := range archive.File {
		// Windows may write backslashes, and macOS writes accents apart from their letters.
		name := norm.NFC.String(strings.TrimPrefix(strings.ReplaceAll(entry.Name, `\`, "/"), "./"))
		if name == "" || strings.HasSuffix(name, "/") || isForeign(name) {
			continue
		}
		if strings.HasPrefix(name, "/") || slices.Contains(strings.Split(name, "/"), "..") {
			return nil, refuse.As(refuse.Invalid, "the zip's entry %s leads out of the package", catalogue.Quote(name))
		}
		if !entry.Mode().IsRegular() || found.files[name] != nil {
			return nil, refuse.As(refuse.Invalid, "the zip's entry %s is a link, or is there twice", catalogue.Quote(name))
		}
		if err := found.add(name, entry.Open); err != nil {
			return nil, refuse.As(refuse.Invalid, "cannot unpack %s: %v", catalogue.Quote(name), err)
		}
	}
	return withoutTopFolders(found.files), nil
}

func withoutTopFolders(files Files) Files {
	inner, tops := Files{}, map[string]bool{}
	for name, content := range files {
		top, rest, _ := strings.Cut(name, "/")
		if path.Dir(name) == "." {
			return files
		}
		inner[rest], tops[top] = content, true
	}
	if len(tops) != 1 {
		return files
	}
	return withoutTopFolders(inner)
}

// collector gathers files within the limits.
type collector struct {
	files Files
	bytes int
}

func (c *collector) add(name string, open func() (io.ReadCloser, error)) error {
	file, err := open()
	if err != nil {
		return err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, int64(MaxBytes-c.bytes+1)))
	if c.bytes += len(content); c.bytes > MaxBytes || len(c.files) == maxFiles {
		return errTooLarge
	}
	if c.files == nil {
		c.files = Files{}
	}
	c.files[name] = content
	return err
}
