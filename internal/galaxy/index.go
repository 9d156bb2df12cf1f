// Package galaxy installs packages from an index: a static JSON file that anyone can host.
package galaxy

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/mod/semver"

	"github.com/missive/missive/internal/download"
	"github.com/missive/missive/internal/library"
	"github.com/missive/missive/internal/refuse"
	"github.com/missive/missive/internal/script"
	"github.com/missive/missive/internal/store"
)

const (
	indexName     = "index.json"
	maxIndexBytes = 8 << 20
)

// Index lists releases by name, the newest of each first.
type Index struct {
	Packages []Release `json:"packages"`
}

// Release is one version of a package.
type Release struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description,omitempty"`
	// URL is that of its zip, and may be relative to the index's.
	URL    string `json:"url"`
	SHA256 string `json:"sha256"`
}

// Newer reports whether the release comes after a version.
func (r Release) Newer(version string) bool { return semver.Compare("v"+r.Version, "v"+version) > 0 }

func (index Index) sort() {
	slices.SortStableFunc(index.Packages, func(x, y Release) int {
		if x.Name == y.Name {
			return semver.Compare("v"+y.Version, "v"+x.Version)
		}
		return strings.Compare(x.Name, y.Name)
	})
}

func parse(text []byte) (index Index, _ error) {
	if err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &index); err != nil || index.Packages == nil {
		return index, errors.New("it is not JSON with a list of packages")
	}
	for i, r := range index.Packages {
		if library.BadName(r.Name) != nil || !semver.IsValid("v"+r.Version) || r.URL == "" || len(r.SHA256) != 2*sha256.Size {
			return index, fmt.Errorf("its entry %d needs a name, a version such as 1.2.0, a url and a sha256", i+1)
		}
	}
	index.sort()
	return index, nil
}

// Fetch reads the index at an address.
func Fetch(ctx context.Context, downloads *download.Downloader, address string) (Index, error) {
	base, err := url.Parse(strings.TrimSpace(address))
	if err != nil || address == "" {
		return Index{}, refuse.As(refuse.Conflict, "there is no package index; the operator sets its address as galaxy.index")
	}
	text, err := downloads.Get(ctx, address, maxIndexBytes)
	var index Index
	if _, refused := errors.AsType[*refuse.Error](err); refused {
		return index, err
	} else if err == nil {
		index, err = parse(text)
	}
	if err != nil {
		return index, refuse.As(refuse.Upstream, "cannot read the package index: %v", err)
	}
	for i, r := range index.Packages {
		if full, err := base.Parse(r.URL); err == nil { // a wrong one is refused when it is installed
			index.Packages[i].URL = full.String()
		}
	}
	return index, nil
}

// Latest returns the newest release of each package whose name or description has all of some words.
func (index Index) Latest(search string) []Release {
	latest := slices.CompactFunc(slices.Clone(index.Packages), func(x, y Release) bool { return x.Name == y.Name })
	return slices.DeleteFunc(latest, func(r Release) bool {
		text := strings.ToLower(r.Name + " " + r.Description)
		return slices.ContainsFunc(strings.Fields(strings.ToLower(search)), func(word string) bool { return !strings.Contains(text, word) })
	})
}

// Find returns a release. With no version, it is the newest.
func (index Index) Find(name, version string) (Release, error) {
	for _, r := range index.Packages {
		if r.Name == name && (version == "" || version == r.Version) {
			return r, nil
		}
	}
	return Release{}, refuse.As(refuse.NotFound, "the index has no such package or version")
}

// Build zips each package in a folder into another, and lists it in the index there, beside the releases that it has.
func Build(from, to string) (Index, error) {
	index := Index{Packages: []Release{}}
	if text, err := os.ReadFile(filepath.Join(to, indexName)); err == nil {
		if index, err = parse(text); err != nil {
			return index, fmt.Errorf("%s: %w", filepath.Join(to, indexName), err)
		}
	}
	entries, err := os.ReadDir(from)
	if err != nil {
		return index, err
	}
	written, found := map[string][]byte{}, false
	for _, entry := range entries {
		folder := filepath.Join(from, entry.Name())
		if !holdsScript(folder) || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		found = true
		release, archive, err := pack(folder)
		if err != nil {
			return index, fmt.Errorf("%s: %w", folder, err)
		}
		if old, err := index.Find(release.Name, release.Version); err != nil {
			index.Packages = append(index.Packages, release)
		} else if old.SHA256 != release.SHA256 {
			return index, fmt.Errorf("%s has changed since version %s was listed; give it a new version", folder, release.Version)
		}
		written[release.URL] = archive
	}
	if !found {
		return index, fmt.Errorf("%s holds no package: no folder in it has a %s", from, script.Main)
	}
	index.sort()
	text, err := json.Marshal(index, jsontext.WithIndent("  "))
	err = errors.Join(err, os.MkdirAll(to, 0o755))
	for name, archive := range written {
		err = errors.Join(err, store.ReplaceFile(filepath.Join(to, name), archive, 0o644))
	}
	if err != nil {
		return index, err
	}
	return index, store.ReplaceFile(filepath.Join(to, indexName), append(text, '\n'), 0o644)
}

func holdsScript(folder string) bool {
	entries, _ := os.ReadDir(folder) // a file has none
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return strings.EqualFold(entry.Name(), script.Main) })
}

func pack(folder string) (r Release, archive []byte, _ error) {
	files, err := library.ReadFolder(os.DirFS(folder))
	if r.Name = filepath.Base(folder); err == nil {
		err = errors.Join(library.BadName(r.Name), files.Check())
	}
	if err != nil {
		return r, nil, err
	}
	manifest, _ := files.Manifest() // checked above
	if manifest.Version == "" {
		return r, nil, errors.New("it needs a manifest.json with a version")
	}
	archive, err = files.Zip()
	return Release{r.Name, manifest.Version, manifest.Description, r.Name + "-" + manifest.Version + ".zip", checksum(archive)}, archive, err
}

func checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
