package library

import (
	"bytes"
	"crypto/sha256"
	"encoding/json" // which writes the numbers that jsonschema reads
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/refuse"
	"github.com/missive/missive/internal/script"
	"github.com/missive/missive/validate"
)

const (
	manifestName = "manifest.json"

	maxFiles      = 200
	maxPathLength = 200
	// MaxBytes bounds a package's files together.
	MaxBytes = 8 << 20
)

var errTooLarge = refuse.As(refuse.Invalid, "a package has at most %d files, of %d MiB in all", maxFiles, MaxBytes>>20)

// Files are a package's, by their paths with forward slashes.
type Files script.Files

// Manifest is what a package says of itself.
type Manifest struct {
	Version     string         `json:"version,omitempty"`
	Description string         `json:"description,omitempty"`
	Settings    jsontext.Value `json:"settings,omitzero" doc:"The JSON Schema of its settings."`
}

// Manifest reads the manifest, which is empty when there is none.
func (f Files) Manifest() (Manifest, error) {
	var file struct {
		Manifest
		// People add these, and they do no harm.
		Name   any `json:"name"`
		Author any `json:"author"`
	}
	text, exists := f[manifestName]
	if !exists {
		return Manifest{}, nil
	}
	if err := validate.Unmarshal(text, &file); err != nil {
		return Manifest{}, fmt.Errorf("%s: %w", manifestName, err)
	}
	if file.Version != "" && !semver.IsValid("v"+file.Version) {
		return Manifest{}, fmt.Errorf("%s: the version must be like 1.2.0, not %s", manifestName, catalogue.Quote(file.Version))
	}
	return file.Manifest, nil
}

func (f Files) schema() (*jsonschema.Schema, error) {
	manifest, err := f.Manifest()
	if err != nil || manifest.Settings == nil {
		return nil, err
	}
	schema, err := validate.CompileSchema(manifest.Settings)
	if err != nil {
		return nil, fmt.Errorf("%s: settings %w", manifestName, err)
	}
	return schema, nil
}

// Settings checks the settings of a play, and fills in the defaults.
func (f Files) Settings(given jsontext.Value) (jsontext.Value, error) {
	schema, err := f.schema()
	if err != nil {
		return nil, err
	}
	settings := map[string]any{}
	if given != nil {
		parsed, err := jsonschema.UnmarshalJSON(bytes.NewReader(given))
		if settings, _ = parsed.(map[string]any); err != nil || settings == nil {
			return nil, errors.New("the settings must be an object")
		}
	}
	if schema == nil {
		return json.Marshal(settings)
	}
	for name, property := range schema.Properties {
		if _, isGiven := settings[name]; !isGiven && property.Default != nil {
			settings[name] = *property.Default
		}
	}
	if err := schema.Validate(settings); err != nil {
		_, problems, _ := strings.Cut(err.Error(), "\n") // the first line names the schema's address
		return nil, errors.New(problems)
	}
	return json.Marshal(settings)
}

// Check refuses files that are not a package that can be stored, on any system, and played.
func (f Files) Check() error {
	size, folded := 0, map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if err := checkPath(name); err != nil {
			return err
		}
		for part := name; part != "."; part = path.Dir(part) {
			if other, taken := folded[strings.ToLower(part)]; taken && other != part || part != name && f[part] != nil {
				return refuse.As(refuse.Invalid, "%s and %s cannot both be in one folder", other, name)
			}
			folded[strings.ToLower(part)] = part
		}
		if size += len(f[name]); size > MaxBytes || len(f) > maxFiles {
			return errTooLarge
		}
		if script.IsScript(name) && !utf8.Valid(f[name]) {
			return refuse.As(refuse.Invalid, "%s is not UTF-8; save it in that encoding", name)
		}
	}
	for _, name := range []string{script.Main, manifestName} {
		if other := folded[name]; other != "" && other != name {
			return refuse.As(refuse.Invalid, "%s must be named %s, in small letters", other, name)
		}
	}
	if f[script.Main] == nil {
		return refuse.As(refuse.Invalid, "a package needs a %s at its top", script.Main)
	}
	_, err := f.schema()
	if err = errors.Join(script.Check(f), err); err != nil {
		return refuse.As(refuse.Invalid, "%v", err)
	}
	return nil
}

func checkPath(name string) error {
	err := errors.Unwrap(module.CheckFilePath(name))
	switch {
	case err != nil:
	case len(name) > maxPathLength:
		err = fmt.Errorf("it is longer than %d bytes", maxPathLength)
	case isForeign(name):
		err = errors.New("hidden files and node_modules are no part of a package")
	default:
		return nil
	}
	return refuse.As(refuse.Invalid, "%s cannot be a path in a package: %v", catalogue.Quote(name), err)
}

// isForeign reports whether a path is what other programs leave in a folder or a zip.
func isForeign(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return strings.HasPrefix(part, ".") && part != "." && part != ".." ||
			slices.Contains([]string{"node_modules", "__MACOSX", "Thumbs.db", "desktop.ini", "Icon\r"}, part)
	})
}

// Digest changes whenever a file does.
func (f Files) Digest() string {
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(f)) {
		fmt.Fprintf(sum, "%q %x\n", name, sha256.Sum256(f[name]))
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

var word = regexp.MustCompile(`\w+`)

// Mentions returns those of some message names that stand in the scripts, in any spelling.
func (f Files) Mentions(names []string) (found []string) {
	var index catalogue.Names[string]
	for _, name := range names {
		index.Add(name[strings.LastIndex(name, ".")+1:], name)
	}
	for file, text := range f {
		if script.IsScript(file) {
			for _, w := range word.FindAllString(string(text), -1) {
				found = append(found, index.Find(w)...)
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
