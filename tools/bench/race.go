package main

import (
	"fmt"
	"runtime"
	"slices"
	"time"
)

// race times some functions in turns, so that all meet the same noise, and
// returns the median time of a call of each.
func race(rounds int, runners ...func()) []time.Duration {
	times := make([][]time.Duration, len(runners))
	for range rounds {
		for i, work := range runners {
			times[i] = append(times[i], timeOf(work))
		}
	}
	medians := make([]time.Duration, len(runners))
	for i := range times {
		slices.Sort(times[i])
		medians[i] = times[i][rounds/2]
	}
	return medians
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

// ratio is above 1 when ours is faster.
type ratio float64

func ratioOf(ours, theirs time.Duration) ratio { return ratio(theirs) / ratio(ours) }

func (r ratio) String() string { return fmt.Sprintf("%.3gx", float64(r)) }

// row prints a line of a table, with times to three digits.
func row(name string, cells ...any) {
	fmt.Printf("%-44s", name)
	for _, cell := range cells {
		if d, ok := cell.(time.Duration); ok {
			unit := time.Duration(1)
			for ; d/unit >= 1000; unit *= 10 {
				continue
			}
			cell = d.Round(unit)
		}
		fmt.Printf(" %11v", cell)
	}
	fmt.Println()
}
