package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/missive/missive/internal/refuse"
	"github.com/missive/missive/internal/store"
	"github.com/missive/missive/validate"
)

// FileName is the name of the settings' file in the data folder.
const FileName = "config.json"

// file is the settings' file as it was written, under dotted keys. What it holds
// is kept as it is until that very key is changed.
type file map[string]jsontext.Value

func readFile(path string) (file, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return file{}, nil
	}
	if err == nil {
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	}
	f := file{}
	if err == nil && len(bytes.TrimSpace(text)) > 0 {
		err = f.add("", text)
	}
	if err != nil {
		return nil, refuse.As(refuse.Conflict, "%s: %v; mend it or remove it", path, err)
	}
	return f, nil
}

// add takes both {"mcp.tags": …} and {"mcp": {"tags": …}}.
func (f file) add(prefix string, object []byte) error {
	var members map[string]jsontext.Value
	if err := validate.Unmarshal(object, &members); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		key, value := prefix+name, members[name]
		d, unknown := Find(key)
		if unknown != nil && prefix == "" && value.Kind() == '{' {
			if err := f.add(key+".", value); err != nil {
				return err
			}
			continue
		}
		if unknown == nil {
			key = d.Key
		}
		if f[key] != nil {
			return fmt.Errorf("%s is given twice", key)
		}
		f[key] = value
	}
	return nil
}

func (f file) write(path string) error {
	text, err := json.Marshal(f, json.Deterministic(true), jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	return store.ReplaceFile(path, append(text, '\n'), 0o600) // it holds secrets
}
