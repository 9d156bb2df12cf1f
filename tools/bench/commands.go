package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/tools/rig"
)

// commands times whole runs of missive validate and decode, from start to exit.
func commands() {
	build := testkit.Load(rig.Definitions)
	var requests, frames [][]byte
	for _, s := range everyMessage(testkit.NewOracle(build), catalogue.New(build)) {
		if s.message.Kind.Sendable() {
			requests = append(requests, fmt.Appendf(nil, `{"name":%q,"fields":%s}`, s.message.Name, s.json))
		}
	}
	for _, frame := range rig.Frames() {
		frames = append(frames, fmt.Appendf(nil, "%x", frame))
	}
	folder := testkit.Must(os.MkdirTemp("", "missive"))
	row("A command", "Missive", "protojson", "on 1 core", "MB", "MB at 10x")
	for _, command := range []struct {
		name, input string
		lines       [][]byte
	}{{"validate", "requests", requests}, {"decode", "real frames", frames}} {
		ours := []string{rig.Missive, command.name, "--json", "--protocol", rig.Definitions, "--data", folder}
		usual, large := repeat(folder, command.lines, 100_000), repeat(folder, command.lines, 1_000_000)
		theirs, oneCore := []string{rig.Peer, command.name, rig.Definitions + "/game"}, []string{"env", "GOMAXPROCS=1"}
		var runners []func()
		for _, args := range [][]string{ours, theirs, slices.Concat(oneCore, ours), slices.Concat(oneCore, theirs)} {
			runners = append(runners, func() { run(usual, args...) })
		}
		times := race(5, runners...)
		row("  "+command.name+", 100,000 "+command.input, times[0], ratioOf(times[0], times[1]), ratioOf(times[2], times[3]), run(usual, ours...), run(large, ours...))
	}
	fmt.Println()
	rig.Check(os.RemoveAll(folder))
}

func repeat(folder string, lines [][]byte, count int) (path string) {
	var text bytes.Buffer
	for i := range count {
		fmt.Fprintf(&text, "%s\n", lines[i%len(lines)])
	}
	path = filepath.Join(folder, fmt.Sprint(count))
	rig.Check(os.WriteFile(path, text.Bytes(), 0o600))
	return path
}

// run runs a command on an input file, and returns its peak resident size. What
// wait says of that would count the memory of this process, which started it.
func run(input string, args ...string) (megabytes int) {
	command, file := exec.Command(args[0], args[1:]...), testkit.Must(os.Open(input))
	command.Stdin, command.Stderr = file, os.Stderr
	rig.Check(command.Start())
	ended := make(chan error)
	go func() { ended <- command.Wait() }()
	for {
		select {
		case err := <-ended:
			rig.Check(err)
			rig.Check(file.Close())
			return megabytes
		case <-time.After(20 * time.Millisecond):
			_, peak := rig.Memory(command.Process.Pid)
			megabytes = max(megabytes, peak)
		}
	}
}
