package protocol

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Mapping pairs the wire names of an obfuscated build with clear names. Its keys
// are wire names; a nested type's is dotted, as in hvj.hvg.
type Mapping map[string]MappedType

// MappedType is the clear side of a message or an enum.
type MappedType struct {
	Name string `json:"name"`
	// Package is the clear type's, when Name does not say.
	Package string `json:"package,omitempty"`
	// Kind is for a message whose clear name does not tell it.
	Kind Kind `json:"kind,omitempty"`
	// Fields names fields and oneofs, or an enum's values, each by its wire name or its number.
	Fields map[string]string `json:"fields,omitempty"`
	// Evidence says why a proposed pair is believed.
	Evidence string `json:"evidence,omitempty"`
}

// written is an entry in any of the shapes that mappings come in.
type written struct {
	MappedType
	Values map[string]string  `json:"values,omitempty"`
	Types  map[string]written `json:"types,omitempty"`
	// In this shape the key is the clear name.
	Wire         string            `json:"obf_msg_namespace,omitempty"`
	FieldMapping map[string]string `json:"field_mapping,omitempty"`
}

// ParseMapping reads a mapping in any of the shapes in use; see docs/patch-day.md.
func ParseMapping(data []byte) (Mapping, error) {
	var entries map[string]jsontext.Value
	err := json.Unmarshal(decodeText(data), &entries)
	if inner := entries["messages"]; err == nil && inner.Kind() == '{' {
		entries = nil
		err = json.Unmarshal(inner, &entries)
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		line := 1 + strings.Count(string(data[:min(int(syntax.ByteOffset), len(data))]), "\n")
		return nil, fmt.Errorf("the mapping's JSON is broken at line %d, near %q: %w", line, syntax.JSONPointer.LastToken(), syntax.Err)
	}
	if err != nil {
		return nil, errors.New(`a mapping is one JSON object, such as {"hxr": "MapMovementEvent"}`)
	}
	mapping := Mapping{}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		var entry written
		if json.Unmarshal(entries[key], &entry.Name) != nil && json.Unmarshal(entries[key], &entry) != nil {
			return nil, fmt.Errorf("the mapping's entry %q is neither a name, nor an object with a name and fields", key)
		}
		if entry.Wire != "" {
			key, entry.Name = entry.Wire, key
		}
		if err := mapping.add(strings.Trim(key[strings.LastIndexByte(key, '/')+1:], ". "), entry); err != nil {
			return nil, err
		}
	}
	return mapping, nil
}

func (m Mapping) add(wire string, entry written) error {
	entry.Name, entry.Kind = strings.Trim(entry.Name, ". "), Kind(strings.ToLower(string(entry.Kind)))
	if earlier, taken := m[wire]; taken && earlier.Name != entry.Name {
		return fmt.Errorf("the mapping names %s both %s and %s", wire, earlier.Name, entry.Name)
	}
	fields := map[string]string{}
	for _, more := range []map[string]string{entry.Fields, entry.Values, entry.FieldMapping} {
		maps.Copy(fields, more)
	}
	entry.Fields = fields
	m[wire] = entry.MappedType
	for name, nested := range entry.Types {
		if err := m.add(wire+"."+name, nested); err != nil {
			return err
		}
	}
	return nil
}

// Merge adds the entries of another mapping, such as the login server's.
func (m Mapping) Merge(other Mapping) error {
	for _, wire := range slices.Sorted(maps.Keys(other)) {
		if err := m.add(wire, written{MappedType: other[wire]}); err != nil {
			return err
		}
	}
	return nil
}

// MarshalJSON writes the mapping by type URL, with nested types under "types".
func (m Mapping) MarshalJSON() ([]byte, error) {
	top, nestedIn := map[string]written{}, map[string]map[string]written{}
	for _, wire := range slices.Sorted(maps.Keys(m)) { // a type comes before those inside it
		entry := written{MappedType: m[wire], Types: map[string]written{}}
		nestedIn[wire] = entry.Types
		if dot := strings.LastIndexByte(wire, '.'); dot > 0 && nestedIn[wire[:dot]] != nil {
			nestedIn[wire[:dot]][wire[dot+1:]] = entry
		} else {
			top[typeURLPrefix+wire] = entry
		}
	}
	return json.Marshal(top, json.Deterministic(true))
}

// clearName splits the entry's name into its package and its last part.
func (t MappedType) clearName() (pkg, short string) {
	dot := strings.LastIndexByte(t.Name, '.')
	return cmp.Or(t.Name[:max(dot, 0)], t.Package), t.Name[dot+1:]
}
