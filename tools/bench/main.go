// Command bench times Missive beside protojson with dynamicpb and the stock MCP
// SDK, in one run, on the game's full definitions.
package main

import (
	"flag"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/protocol"
	"github.com/missive/missive/validate"
)

func main() {
	definitions := flag.String("protocol", testkit.Path("../shared/dofus/definitions/2024-08"), "the definitions of August 2024")
	flag.Parse()
	build := testkit.Load(*definitions)
	c, oracle := catalogue.New(build), testkit.NewOracle(build)
	all := workloads(c, oracle)

	table("JSON to checked bytes", all,
		func(s sample) { testkit.Must(validate.Encode(c, s.message, s.json)) },
		func(s sample) { testkit.Must(oracle.Encode(s.message, s.json)) })
	table("Bytes to JSON", all,
		func(s sample) { testkit.Must(s.message.AppendJSON(nil, s.payload)) },
		func(s sample) { testkit.Must(oracle.Decode(s.message, s.payload)) })

	service(*definitions)

	ours, theirs := race(
		func() { catalogue.New(testkit.Must(protocol.Load(*definitions))) },
		func() { testkit.Compile(*definitions) })
	fmt.Printf("Loading and indexing: %v, protocompile alone %v: %.2f times its time\n", ours, theirs, float64(ours)/float64(theirs))
}

func table(title string, workloads []workload, ours, theirs func(sample)) {
	fmt.Printf("%-36s %12s %12s %7s\n", title, "Missive", "protojson", "ratio")
	logSum := 0.0
	for _, w := range workloads {
		overAll := func(work func(sample)) func() {
			return func() {
				for _, s := range w.samples {
					work(s)
				}
			}
		}
		a, b := race(overAll(ours), overAll(theirs))
		ratio := float64(b) / float64(a)
		logSum += math.Log(ratio)
		fmt.Printf("  %-34s %12v %12v %6.1fx\n", w.name, a, b, ratio)
	}
	fmt.Printf("  %-60s %6.1fx\n\n", "geometric mean", math.Exp(logSum/float64(len(workloads))))
}

// race times two functions in turns, so that both meet the same noise, and
// returns the median time of a call of each.
func race(ours, theirs func()) (a, b time.Duration) {
	const rounds = 7
	var times [2][]time.Duration
	for range rounds {
		for i, work := range []func(){ours, theirs} {
			times[i] = append(times[i], timeOf(work))
		}
	}
	slices.Sort(times[0])
	slices.Sort(times[1])
	return times[0][rounds/2], times[1][rounds/2]
}

func timeOf(work func()) time.Duration {
	runtime.GC()
	start, calls := time.Now(), 0
	for batch := 1; time.Since(start) < 120*time.Millisecond; batch += batch/4 + 1 {
		for range batch {
			work()
		}
		calls += batch
	}
	return time.Since(start) / time.Duration(calls)
}
