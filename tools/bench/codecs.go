package main

import (
	"fmt"
	"math"

	lite "github.com/aperturerobotics/protobuf-go-lite"
	litejson "github.com/aperturerobotics/protobuf-go-lite/json"
	"github.com/aperturerobotics/protobuf-go-lite/registry"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/protocol"
	"github.com/missive/missive/tools/rig"
	"github.com/missive/missive/validate"
)

// codecs times the libraries. Each runner finds its type by name, as a server would.
func codecs() {
	build := testkit.Load(rig.Definitions)
	c, oracle := catalogue.New(build), testkit.NewOracle(build)
	all := workloads(c, oracle)
	ours := func(s sample) *protocol.Message { return build.Message(s.message.FullName) }

	table("JSON to checked bytes", all,
		func(s sample) { testkit.Must(validate.Encode(c, ours(s), s.json)) },
		func(s sample) { testkit.Must(oracle.Encode(s.message, s.json)) },
		func(s sample) {
			m := generated(s)
			rig.Check(protojson.Unmarshal(s.json, m))
			testkit.Must(proto.Marshal(m))
		},
		func(s sample) {
			m := generatedLite(s)
			rig.Check(m.(lite.JSONMessage).UnmarshalJSON(s.json))
			testkit.Must(m.MarshalVT())
		})
	table("Bytes to JSON", all,
		func(s sample) { testkit.Must(ours(s).AppendJSON(nil, s.payload)) },
		func(s sample) { testkit.Must(oracle.Decode(s.message, s.payload)) },
		func(s sample) {
			m := generated(s)
			rig.Check(proto.Unmarshal(s.payload, m))
			testkit.Must(protojson.MarshalOptions{UseProtoNames: true, EmitDefaultValues: true}.Marshal(m))
		},
		func(s sample) {
			m := generatedLite(s)
			rig.Check(m.UnmarshalVT(s.payload))
			testkit.Must(litejson.MarshalerConfig{}.Marshal(m.(litejson.Marshaler)))
		})

	times := race(7,
		func() { catalogue.New(testkit.Must(protocol.Load(rig.Definitions))) },
		func() { testkit.Compile(rig.Definitions) })
	row("Loading, beside protocompile alone", times[0], ratioOf(times[0], times[1]))
	fmt.Println()
}

func generated(s sample) proto.Message {
	return testkit.Must(protoregistry.GlobalTypes.FindMessageByName(protoreflect.FullName(s.message.FullName))).New().Interface()
}

func generatedLite(s sample) lite.Message {
	m, _ := registry.NewByName(s.message.FullName)
	return m
}

func table(title string, workloads []workload, runners ...func(sample)) {
	row(title, "Missive", "dynamicpb", "generated", "go-lite")
	means := []float64{1, 1, 1}
	for _, w := range workloads {
		var overAll []func()
		for _, work := range runners {
			overAll = append(overAll, func() {
				for _, s := range w.samples {
					work(s)
				}
			})
		}
		times := race(7, overAll...)
		cells := []any{times[0]}
		for i, theirs := range times[1:] {
			r := ratioOf(times[0], theirs)
			cells, means[i] = append(cells, r), means[i]*math.Pow(float64(r), 1/float64(len(workloads)))
		}
		row("  "+w.name, cells...)
	}
	row("  geometric mean", "", ratio(means[0]), ratio(means[1]), ratio(means[2]))
	fmt.Println()
}
