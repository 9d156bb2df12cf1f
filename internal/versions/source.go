package versions

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/store"
	"github.com/missive/missive/protocol"
)

// Source is what a version is compiled from.
type Source struct {
	Dump *protocol.Dump
	protocol.Options
}

// Compile compiles and indexes the source.
func (s Source) Compile() (*catalogue.Catalogue, error) {
	build, err := s.Dump.Compile(s.Options)
	if err != nil {
		return nil, err
	}
	return catalogue.New(build), nil
}

// Choice is definitions as the command line names them.
type Choice struct {
	// Protocol is a path or a stored version's name. Empty means the active version.
	Protocol string
	// Mappings are paths. With any, they take the place of the stored mapping.
	Mappings []string
	Request  int
}

// IsGiven reports whether the choice is other than the active version as it is.
func (c Choice) IsGiven() bool { return c.Protocol != "" || len(c.Mappings) > 0 || c.Request != 0 }

// Portable returns the choice with its paths made absolute.
func (c Choice) Portable() Choice {
	absolute := func(path string) string {
		if _, err := os.Stat(path); err == nil {
			path, _ = filepath.Abs(path) // it exists, so there is a working folder
		}
		return path
	}
	portable := Choice{Protocol: absolute(c.Protocol), Request: c.Request}
	for _, path := range c.Mappings {
		portable.Mappings = append(portable.Mappings, absolute(path))
	}
	return portable
}

// Source reads the chosen definitions. It only reads the data folder, so a server may be running there.
func (c Choice) Source(dataFolder string) (source Source, err error) {
	if _, err = os.Stat(c.Protocol); err == nil {
		source.Dump, err = protocol.Read(c.Protocol)
	} else {
		source, err = peekStored(dataFolder, c.Protocol)
	}
	if errors.Is(err, errNoVersion) {
		return source, fmt.Errorf("%s is not a stored version, and as a path: %w", c.Protocol, fs.ErrNotExist)
	}
	if source.Request = cmp.Or(c.Request, source.Request); err == nil && len(c.Mappings) > 0 {
		source.Mapping, err = ReadMappings(c.Mappings)
	}
	return source, err
}

// ReadMappings reads some mapping files as one.
func ReadMappings(paths []string) (protocol.Mapping, error) {
	all := protocol.Mapping{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		mapping, err := protocol.ParseMapping(text)
		if err == nil {
			err = all.Merge(mapping)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return all, nil
}

func peekStored(dataFolder, name string) (source Source, err error) {
	err = store.Peek(dataFolder, func(stored *store.Store) (err error) {
		if name == "" && stored != nil {
			_, name, err = stored.VersionNames()
		}
		if err == nil {
			source, err = readStored(stored, cmp.Or(name, Starter))
		}
		return err
	})
	return source, err
}

// readStored takes a nil store as one that holds nothing.
func readStored(stored *store.Store, name string) (source Source, err error) {
	if name == Starter {
		source.Dump, err = protocol.ReadStarter()
		return source, err
	}
	var record *store.Version
	if stored != nil {
		record, err = stored.Version(name)
	}
	if err != nil || record == nil {
		return source, cmp.Or(err, errNoVersion)
	}
	if source.Dump, err = protocol.ReadBytes(record.Dump); err == nil {
		source.Mapping, err = protocol.ParseMapping([]byte(record.Mapping))
	}
	source.Request = record.Request
	return source, err
}
