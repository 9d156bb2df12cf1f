package validate_test

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/protocol"
	"github.com/missive/missive/validate"
)

// differences lists every intended disagreement with protojson. Where Missive
// refuses, says is a part of its problem.
var differences = []struct{ why, message, fields, says string }{
	{"an enum number must be defined", "ScalarsRequest", `{"colour":9}`, "is not a value of"},
	{"a bare integer from 2^53 up may have been rounded", "ScalarsRequest", `{"i64":9007199254740992}`, "write it as a string"},
	{"a number must not round to zero", "ScalarsRequest", `{"single":1e-60}`, "would become 0"},
	{"an exponent needs its digits, as in JSON", "ScalarsRequest", `{"i64":0E }`, "expecting digit"},
	{"messages nest at most 100 deep", "TreeRequest", strings.Repeat(`{"child":`, 100) + "{}" + strings.Repeat("}", 100), "limit of 100"},
	{"field names may differ in case, _ and -", "MapsRequest", `{"BY-TEXT":{}}`, ""},
	{"so may enum values", "ScalarsRequest", `{"colour":"red"}`, ""},
	{"so may the name in an Any", "KnownRequest", `{"any":{"@type":"treerequest"}}`, ""},
	{"a map key is read like any quoted integer", "MapsRequest", `{"by_count":{"1e3":""}}`, ""},
	{"null fields are no fields", "TreeRequest", `null`, ""},
}

func TestIntendedDifferences(t *testing.T) {
	build := testkit.Types(t)
	for _, d := range differences {
		m := build.Message("types." + d.message)
		_, ours := validate.Encode(catalogue.New(build), m, []byte(d.fields))
		_, theirs := testkit.NewOracle(build).Encode(m, []byte(d.fields))
		if (ours == nil) == (theirs == nil) || (ours == nil) != (d.says == "") || ours != nil && !strings.Contains(ours.Error(), d.says) {
			t.Errorf("%s: ours %v, protojson's %v", d.why, ours, theirs)
		}
	}
}

func intendedRefusal(err error) bool {
	for _, d := range differences {
		if d.says != "" && strings.Contains(err.Error(), d.says) {
			return true
		}
	}
	return false
}

func TestEncodingAgreesWithProtojson(t *testing.T) {
	testkit.EachBuild(t, func(t *testing.T, build *protocol.Build) {
		c, oracle, random := catalogue.New(build), testkit.NewOracle(build), rand.New(rand.NewPCG(3, 4))
		accepted, refused := 0, 0
		for range max(2, 1000/len(build.Messages)) {
			for _, m := range build.Messages {
				payload := oracle.Random(random, m)
				text := testkit.Must(oracle.Decode(m, payload))
				got, err := validate.Encode(c, m, text)
				if err != nil || !bytes.Equal(oracle.Ordered(m, got), payload) || !hasMap(build) && !bytes.Equal(got, payload) {
					t.Fatalf("%s %s:\ngot  %x, %v\nwant %x", m.Name, text, got, err, payload)
				}
				for range 4 {
					changed := mutate(random, text)
					got, ours := validate.Encode(c, m, changed)
					want, theirs := oracle.Encode(m, changed)
					switch {
					case string(changed) == "null":
					case ours != nil && (theirs != nil || intendedRefusal(ours)):
						refused++
					case ours == nil && theirs == nil && bytes.Equal(oracle.Ordered(m, got), oracle.Ordered(m, want)):
						accepted++
					default:
						t.Fatalf("%s %s:\nours   %x, %v\ntheirs %x, %v", m.Name, changed, got, ours, want, theirs)
					}
				}
			}
		}
		t.Logf("of the changed messages, %d were accepted and %d refused", accepted, refused)
		if accepted < 100 || refused < 100 {
			t.Error("the changes do not try both outcomes")
		}
	})
}

// hasMap reports whether the order of map entries can make equal payloads differ.
func hasMap(build *protocol.Build) bool { return build.Message("types.MapsRequest") != nil }

var oddValues = strings.Fields(`null true false 0 -0 1 -1 2 11 1.0 1.5 1e3 1E+2 120e-1 1e-60 1e39 1e400 2147483647 2147483648 -2147483649
	4294967296 9007199254740991 9007199254740993 "" "1" "-1" "01" "+1" "1e2" "1.5" "1,000" "0x10" "1\u0020" "\u0031" "true" "-Infinity" "inf"
	"9223372036854775807" "9223372036854775808" "-9223372036854775808" "18446744073709551615" "18446744073709551616"
	"AQID" "AQ==" "AQ" "-_8" "A" "é" [] [1] [null] ["1"] [[]] [{}] {} {"nope":1}`)

// mutate shuffles the keys on its way to one value, and puts an odd one there.
func mutate(random *rand.Rand, value jsontext.Value) jsontext.Value {
	switch descend := random.IntN(8) > 0; {
	case descend && value.Kind() == '{' && len(value) > 2:
		members := testkit.Parse[map[string]jsontext.Value](value)
		keys := slices.Sorted(maps.Keys(members))
		random.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
		key := keys[random.IntN(len(keys))]
		members[key] = mutate(random, members[key])
		for i, key := range keys {
			keys[i] = string(testkit.Must(json.Marshal(key))) + ":" + string(members[key])
		}
		return jsontext.Value("{" + strings.Join(keys, ",") + "}")
	case descend && value.Kind() == '[' && len(value) > 2:
		items := testkit.Parse[[]jsontext.Value](value)
		i := random.IntN(len(items))
		items[i] = mutate(random, items[i])
		return testkit.Must(json.Marshal(items))
	default:
		return jsontext.Value(oddValues[random.IntN(len(oddValues))])
	}
}
