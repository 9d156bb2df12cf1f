package protocol

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// maxListed bounds the mistakes that one error lists.
const maxListed = 20

// Options say how a dump is compiled. The zero value takes it as it is.
type Options struct {
	// Mapping gives an obfuscated dump its clear names, or a clear one its wire names.
	Mapping Mapping
	// Request is the number of the game envelope's field that carries requests,
	// for when names do not tell it from the one for responses.
	Request int
}

// Compile turns a dump into tables. Types that are broken, and those that need
// them, are left out and listed in [Build.Omissions].
func (d *Dump) Compile(options Options) (*Build, error) {
	b := link(d.units)
	b.Omissions = slices.Concat(d.unreadable, b.Omissions)
	b.apply(options.Mapping)
	b.index()
	if err := b.findEnvelopes(options.Request); err != nil {
		return nil, err
	}
	// A file that does not parse is borne only in what is still a game's set.
	if len(b.Messages) == 0 || len(d.unreadable) > 0 && b.Game == nil {
		return nil, unusable(b.Omissions)
	}
	b.assignKinds()
	b.assignNames()
	return b, nil
}

func unusable(omissions []Omission) error {
	if len(omissions) == 0 {
		return errors.New("the definitions hold no message")
	}
	lines := []string{"the definitions are broken:"}
	for _, o := range omissions[:min(len(omissions), maxListed)] {
		lines = append(lines, o.String())
	}
	return errors.New(strings.Join(lines, "\n"))
}

func (b *Build) index() {
	slices.SortFunc(b.Messages, func(x, y *Message) int { return cmp.Compare(x.FullName, y.FullName) })
	slices.SortFunc(b.Enums, func(x, y *Enum) int { return cmp.Compare(x.FullName, y.FullName) })
	for i, e := range b.Enums {
		e.Index, e.names = i, map[int32]string{}
		for _, value := range slices.Backward(e.Values) { // of several aliases, the first is the name
			e.names[value.Number] = value.Name
		}
	}
	b.byName = make(map[string]*Message, len(b.Messages))
	for i, m := range b.Messages {
		m.Index, b.byName[m.FullName] = i, m
		for j := range m.Fields {
			m.Fields[j].prepareJSON()
		}
	}
	for _, m := range b.Messages {
		b.byName[m.WireName] = m
	}
}

// Warnings returns what whoever loads the build should know: what was left out,
// which mapping entries did not fit, and what had to be assumed.
func (b *Build) Warnings() []string {
	var warnings []string
	for _, o := range b.Omissions {
		warnings = append(warnings, o.String())
	}
	warnings = append(warnings, b.Misfits...)
	if b.Game != nil && b.Game.Assumed {
		request, response := b.Game.lanes[0].field.Number, b.Game.lanes[1].field.Number
		warnings = append(warnings, fmt.Sprintf("the envelope's field %d is assumed to carry requests and %d responses, "+
			"from their order; if it is the other way round, set request to %d", request, response, response))
	}
	return warnings
}
