package protocol

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// named is a message or an enum, as a mapping sees it.
type named struct {
	*Naming
	message *Message
	enum    *Enum
}

func (b *Build) types() []named {
	var all []named
	for _, m := range b.Messages {
		all = append(all, named{Naming: &m.Naming, message: m})
	}
	for _, e := range b.Enums {
		all = append(all, named{Naming: &e.Naming, enum: e})
	}
	slices.SortFunc(all, func(x, y named) int { return x.Declared - y.Declared })
	return all
}

func (b *Build) misfit(wire, format string, args ...any) {
	b.Misfits = append(b.Misfits, fmt.Sprintf("the mapping's entry %q ", wire)+fmt.Sprintf(format, args...))
}

// apply renames the types that a mapping knows by their wire names, and gives
// their wire names to those that it knows by their clear ones.
func (b *Build) apply(mapping Mapping) {
	if len(mapping) == 0 {
		return
	}
	all, byName := b.types(), map[string][]named{}
	for _, t := range all {
		local := strings.TrimPrefix(t.FullName, t.Package+".")
		if byName[t.FullName] = append(byName[t.FullName], t); local != t.FullName {
			byName[local] = append(byName[local], t)
		}
	}
	wires := slices.SortedFunc(maps.Keys(mapping), CompareWireNames)
	inClear := map[string][]named{}
	for _, wire := range wires {
		entry := mapping[wire]
		switch pkg, short := entry.clearName(); {
		case wire == entry.Name:
		case !isIdentifier(short) || !isIdentifier(strings.ReplaceAll(wire+pkg, ".", "")):
			b.misfit(wire, "has the name %q, and names must be identifiers", entry.Name)
		case len(byName[wire]) == 1:
			b.rename(byName[wire][0], wire, entry)
		case len(byName[join(pkg, short)]) > 0:
			inClear[wire] = byName[join(pkg, short)]
		default:
			b.misfit(wire, "fits nothing: the definitions have neither that name nor %s", entry.Name)
		}
	}
	b.giveWireNames(slices.DeleteFunc(wires, func(wire string) bool { return inClear[wire] == nil }), inClear, mapping)
	rebuildFullNames(all)
	if 2*len(b.Misfits) > len(mapping) && len(b.Misfits) > maxListed {
		b.Misfits = slices.Insert(b.Misfits, 0, "most of the mapping does not fit; if it is for another build, the names that it did give are wrong")
	}
}

// CompareWireNames orders names as the obfuscator hands them out.
func CompareWireNames(x, y string) int { return cmp.Or(len(x)-len(y), strings.Compare(x, y)) }

func (b *Build) rename(t named, wire string, entry MappedType) {
	members, fitting := t.members(), 0
	for key := range entry.Fields {
		if len(membersAt(members, key)) > 0 {
			fitting++
		}
	}
	if fitting == 0 && len(entry.Fields) > 0 {
		b.misfit(wire, "is passed over: none of its fields fits, so it is likely from another build")
		return
	}
	b.renameMembers(members, wire, entry.Fields)
	pkg, short := entry.clearName()
	if t.ShortName, t.Mapped = short, true; t.Parent == nil {
		t.Package = cmp.Or(pkg, t.Package)
	}
	if t.message != nil && slices.Contains([]Kind{Request, Response, Event, Type}, entry.Kind) {
		t.message.Kind = entry.Kind
	}
}

// member is a field, a field's oneof, or an enum value.
type member struct {
	name, wireName *string
	was, number    string
}

func (m member) isOneof() bool { return m.number == "" }

func (t named) members() (members []member) {
	if t.enum != nil {
		for i := range t.enum.Values {
			v := &t.enum.Values[i]
			members = append(members, member{&v.Name, &v.WireName, v.Name, strconv.Itoa(int(v.Number))})
		}
		return members
	}
	for i := range t.message.Fields {
		f := &t.message.Fields[i]
		if members = append(members, member{&f.Name, &f.WireName, f.Name, strconv.Itoa(int(f.Number))}); f.Oneof != "" {
			members = append(members, member{name: &f.Oneof, was: f.Oneof})
		}
	}
	return members
}

func membersAt(members []member, key string) []member {
	return slices.DeleteFunc(slices.Clone(members), func(m member) bool { return m.was != key && (m.number != key || key == "") })
}

// renameMembers passes over a name that two members would share. Oneofs have a
// namespace of their own.
func (b *Build) renameMembers(members []member, wire string, names map[string]string) {
	clearName := func(m member) string { return cmp.Or(names[m.was], names[m.number], m.was) }
	for _, key := range slices.Sorted(maps.Keys(names)) {
		found := membersAt(members, key)
		if len(found) == 0 {
			b.misfit(wire, "names the member %q, which the type lacks", key)
			continue
		}
		name, first := names[key], found[0]
		isTaken := slices.ContainsFunc(members, func(other member) bool {
			return other.was != first.was && other.isOneof() == first.isOneof() && (clearName(other) == name || other.was == name)
		})
		if isTaken || !isIdentifier(name) || name != clearName(first) {
			b.misfit(wire, "gives %q the name %q, which is contested or is not an identifier", key, name)
			continue
		}
		for _, m := range found {
			*m.name = name
		}
	}
}

// giveWireNames is for clear definitions. A short name may mean several types
// there. Wire names run in order through each package, so its neighbours tell which.
func (b *Build) giveWireNames(wires []string, candidates map[string][]named, mapping Mapping) {
	neighbour := func(i, step int) string {
		for ; 0 <= i && i < len(wires); i += step {
			if found := candidates[wires[i]]; len(found) == 1 {
				return found[0].Package
			}
		}
		return ""
	}
	for i, wire := range wires {
		found := candidates[wire]
		if len(found) > 1 {
			found = slices.DeleteFunc(slices.Clone(found), func(t named) bool { return t.Package != neighbour(i, -1) && t.Package != neighbour(i, 1) })
		}
		if len(found) != 1 || found[0].Mapped {
			b.misfit(wire, "is passed over: %s means several types, or has another entry; give its full name", mapping[wire].Name)
			continue
		}
		found[0].WireName, found[0].Mapped = wire, true
		members := found[0].members()
		for _, key := range slices.Sorted(maps.Keys(mapping[wire].Fields)) {
			same := membersAt(members, mapping[wire].Fields[key])
			switch _, notNumber := strconv.Atoi(key); {
			case len(same) == 0 || notNumber == nil && same[0].number != key:
				b.misfit(wire, "has %q as %q, which the definitions do not", key, mapping[wire].Fields[key])
			case notNumber != nil && !same[0].isOneof():
				*same[0].wireName = key
			}
		}
	}
}

// rebuildFullNames takes types in the order of declaration, outer ones first.
// Types that a mapping gave the same name keep their wire names in front of it.
func rebuildFullNames(all []named) {
	fullName := func(t named) string {
		if t.Parent != nil {
			return t.Parent.FullName + "." + t.ShortName
		}
		return join(t.Package, t.ShortName)
	}
	type key struct {
		parent    *Message
		pkg, name string
	}
	claims := map[key]int{}
	for _, t := range all {
		if t.Parent != nil {
			t.Package = t.Parent.Package
		}
		claims[key{t.Parent, t.Package, t.ShortName}]++
	}
	for _, t := range all {
		if t.FullName = fullName(t); claims[key{t.Parent, t.Package, t.ShortName}] > 1 && t.Mapped {
			t.FullName = t.WireName + "." + t.ShortName
		}
		if t.message != nil {
			for i := range t.message.Fields {
				if f := &t.message.Fields[i]; f.JSONName == f.WireName {
					f.JSONName = ""
				}
			}
		}
	}
}
