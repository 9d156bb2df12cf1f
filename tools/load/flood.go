package main

import (
	"fmt"
	"net"
	"slices"
	"time"

	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/tools/rig"
)

// flood sends the recorded frames to many bots at once. Half of the watchers
// follow one bot each, and half follow all of them.
func flood(service *rig.Server) {
	const bots, perSecond, watchers, tick = 50, 50_000, 20, 10 * time.Millisecond
	service.Does("delete-bot", `{"name":"demo"}`)
	var sockets []net.Conn
	for i := range bots {
		sockets = append(sockets, service.Connect(fmt.Sprint("b", i)))
	}
	var ofOne, ofAll [watchers / 2]watcher
	for i, after := 0, now(service); i < len(ofOne); i++ {
		for w, bot := range map[*watcher]string{&ofOne[i]: fmt.Sprint("b", i), &ofAll[i]: ""} {
			if i%2 == 0 {
				go w.stream(trafficURL(service, "events/stream", bot, after), func([]byte) {})
			} else {
				go w.poll(service, bot, after)
			}
		}
	}

	frames, each, start := rig.Frames(), 0, time.Now()
	var memory [10]int
	for due := time.Duration(0); due < *floodTime; due += tick {
		time.Sleep(time.Until(start.Add(due)))
		var wire []byte
		for ; each < int((due+tick).Seconds()*perSecond/bots); each++ {
			wire = append(wire, frames[each%len(frames)]...)
		}
		for _, socket := range sockets {
			testkit.Must(socket.Write(wire))
		}
		resident, _ := service.Memory()
		tenth := &memory[due*10 / *floodTime]
		*tenth = max(*tenth, resident)
	}
	await(func() bool { exact, _ := count(ofOne[:], each); return exact })
	late := time.Since(start) - *floodTime
	promise(late < 5*time.Second, "%d bots took %d frames in %v, and the last was accounted for %v later", bots, each*bots, *floodTime, late.Round(10*time.Millisecond))
	await(func() bool { exact, _ := count(ofAll[:], each*bots); return exact })
	exact, share := count(ofOne[:], each)
	promise(exact && share > 1, "%d watchers of one bot each got %.1f%%, and counted the rest as missed", len(ofOne), share)
	exact, share = count(ofAll[:], each*bots)
	promise(exact && share > 1, "%d watchers of all bots got %.1f%%, and counted the rest as missed", len(ofAll), share)
	promise(10*slices.Max(memory[5:]) <= 11*slices.Max(memory[:5]), "the peak MB in each tenth of the time: %v", memory)
}

// count reports whether each watcher accounts for every frame, and what percentage they got.
func count(group []watcher, frames int) (exact bool, share float64) {
	exact = true
	for i := range group {
		exact = exact && group[i].total() == int64(frames)
		share += 100 * float64(group[i].delivered.Load()) / float64(frames*len(group))
	}
	return exact, share
}
