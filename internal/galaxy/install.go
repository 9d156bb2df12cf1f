package galaxy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/missive/missive/internal/download"
	"github.com/missive/missive/internal/library"
	"github.com/missive/missive/internal/refuse"
)

// Edited reports whether a package is other than an index installed it.
func Edited(stored library.Stored) bool {
	return stored.Files != nil && stored.Origin != stored.Files.Digest()
}

// Install starts to download a release into a library. A package that was
// edited is refused, unless it is to be replaced: it is then copied first, and
// backup names the copy.
func Install(to *library.Library, downloads *download.Downloader, release Release, replace bool) (backup string, err error) {
	errEdited := refuse.As(refuse.Conflict, "the package %s has changes of its own; give replace to install over it, which keeps a copy of it", release.Name)
	before, err := to.Read(release.Name)
	if err != nil && to.Has(release.Name) { // its copy would lack files
		return "", err
	}
	if Edited(before) {
		if !replace {
			return "", errEdited
		}
		if backup, err = freeName(to, release.Name); err != nil {
			return "", err
		}
	}
	return backup, downloads.Start(release.Name, release.URL, library.MaxZipBytes, func(archive []byte) error {
		if !strings.EqualFold(checksum(archive), release.SHA256) {
			return fmt.Errorf("the zip's SHA-256 checksum is not the one in the index; %s is left as it was", release.Name)
		}
		files, err := library.Unzip(archive)
		if err == nil {
			err = files.Check()
		}
		if err == nil && backup != "" {
			err = to.Keep(backup, before.Files)
		}
		if err != nil {
			return err
		}
		_, err = to.Change(release.Name, nil, func(now library.Stored) (library.Stored, error) {
			if Edited(now) && now.Files.Digest() != before.Files.Digest() { // during the download
				return now, errEdited
			}
			return library.Stored{Files: files, Origin: files.Digest()}, nil
		})
		return err
	})
}

func freeName(in *library.Library, name string) (string, error) {
	names, err := in.Names()
	for n := 1; ; n++ {
		if free := fmt.Sprintf("%.50s-edited-%d", name, n); !slices.Contains(names, free) {
			return free, err
		}
	}
}
