package mcp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// schema is the part of JSON Schema that every client understands: no $ref, one
// type each, items on every list and properties on every object.
type schema struct {
	Type                 string             `json:"type"`
	Description          string             `json:"description,omitempty"`
	Enum                 []any              `json:"enum,omitempty"`
	Default              any                `json:"default,omitempty"`
	Minimum              *float64           `json:"minimum,omitempty"`
	Maximum              *float64           `json:"maximum,omitempty"`
	Items                *schema            `json:"items,omitempty"`
	Properties           map[string]*schema `json:"properties,omitzero"`
	Required             []string           `json:"required,omitempty"`
	AdditionalProperties any                `json:"additionalProperties,omitempty"`
}

// inline resolves references. A recursive type is an error, but the result is
// still of use: it has a bare object where the type comes back.
func inline(registry huma.Registry, from *huma.Schema, open []string) (s *schema, err error) {
	if from == nil {
		from = &huma.Schema{}
	}
	s = &schema{Description: from.Description}
	if ref := from.Ref; ref != "" {
		if slices.Contains(open, ref) {
			s.Type, s.Properties = huma.TypeObject, map[string]*schema{}
			return s, fmt.Errorf("the type %s is recursive", ref[strings.LastIndexByte(ref, '/')+1:])
		}
		from, open = registry.SchemaFromRef(ref), append(open, ref)
	}
	s.Type, s.Enum, s.Default, s.Minimum, s.Maximum = from.Type, from.Enum, from.Default, from.Minimum, from.Maximum
	nested := func(from *huma.Schema) *schema {
		s, nestedErr := inline(registry, from, open)
		if nestedErr != nil {
			err = nestedErr
		}
		return s
	}
	switch s.Type {
	case "":
		s.Type = huma.TypeString // a value of any type can be given as JSON text
	case huma.TypeArray:
		s.Items = nested(from.Items)
	case huma.TypeObject:
		s.Properties = map[string]*schema{}
		for name, property := range from.Properties {
			if !isHidden(from, name) {
				s.Properties[name] = nested(property)
			}
		}
		s.Required = slices.Clone(from.Required)
		if values, ok := from.AdditionalProperties.(*huma.Schema); ok && (values.Type != "" || values.Ref != "") {
			s.AdditionalProperties = nested(values)
		} else if len(s.Properties) == 0 {
			s.AdditionalProperties = true
		}
	}
	return s, err
}

// isHidden reports whether huma leaves a property out of the published schema,
// which it shows in no other way.
func isHidden(object *huma.Schema, name string) bool {
	alone := huma.Schema{Properties: map[string]*huma.Schema{name: object.Properties[name]}}
	text, err := alone.MarshalJSON()
	return err == nil && !strings.Contains(string(text), `"`+name+`":`)
}
