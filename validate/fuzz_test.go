package validate_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/validate"
)

// FuzzMessageJSON: what is accepted is a payload that protobuf reads, and means what protojson takes the text to mean.
func FuzzMessageJSON(f *testing.F) {
	build := testkit.Types(f)
	c, oracle, random := catalogue.New(build), testkit.NewOracle(build), rand.New(rand.NewPCG(1, 2))
	for i, m := range build.Messages {
		for range 3 {
			f.Add(uint(i), testkit.Must(oracle.Decode(m, oracle.Random(random, m))))
		}
	}
	f.Fuzz(func(t *testing.T, index uint, text []byte) {
		m := build.Messages[index%uint(len(build.Messages))]
		got, ours := validate.Encode(c, m, text)
		want, theirs := oracle.Encode(m, text)
		switch {
		case ours != nil:
			if theirs == nil && !intendedRefusal(ours) && json.Valid(text) {
				t.Fatalf("%s %s is refused: %v", m.Name, text, ours)
			}
		case theirs == nil:
			// The bytes inside an Any may be in another order.
			if !bytes.Equal(testkit.Must(m.AppendJSON(nil, oracle.Ordered(m, got))), testkit.Must(m.AppendJSON(nil, oracle.Ordered(m, want)))) {
				t.Fatalf("%s %s:\nours   %x\ntheirs %x", m.Name, text, got, want)
			}
		default:
			if _, err := oracle.Decode(m, got); err != nil {
				t.Fatalf("%s %s gave %x: %v", m.Name, text, got, err)
			}
		}
	})
}
