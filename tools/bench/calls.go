package main

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/missive/missive/tools/rig"
)

const chatLine = `{"name":"ChatChannelMessageRequest","fields":{"content":"Selling ten wheat, whisper me","channel":"SALES"}}`

// calls times MCP calls. Each server is a process of its own, and one plain HTTP client calls them all.
func calls() {
	missive, sdk, mcpGo := rig.Serve(), rig.Start(rig.Peer, "sdk"), rig.Start(rig.Peer, "mcp-go")
	defer missive.Stop()
	defer sdk.Stop()
	defer mcpGo.Stop()
	go io.Copy(io.Discard, missive.Connect("quiet")) //nolint:errcheck // it ends with the service

	// The longest page of the catalogue that is answered whole.
	var page []byte
	var query string
	for limit := 1; ; limit++ {
		longer := fmt.Sprintf(`{"search":"request event","limit":%d}`, limit)
		answer := missive.Does("get-game-messages", longer)
		if len(answer) > 100_000 || len(answer) == len(page) {
			break
		}
		page, query = answer, longer
	}
	sdk.Tool("keep", string(page))()

	row("A call through MCP", "Missive", "the peer", "1 caller", "8 callers")
	for _, r := range []struct {
		name         string
		ours, theirs func()
		messages     int
	}{
		{"a checked send; SDK, nothing", missive.Tool("post-bot-message", `{"name":"quiet","body":`+chatLine+`}`), sdk.Tool("nothing", `{}`), 1},
		{"a message of 20; mcp-go, nothing", missive.Tool("post-bot-batch", `{"name":"quiet","messages":`+list(20, func(int) string { return chatLine })+`}`), mcpGo.Tool("nothing", `{}`), 20},
		{fmt.Sprintf("a cached page of %d KB; SDK, the same", (len(page)+500)/1000), missive.Tool("get-game-messages", query), sdk.Tool("kept", `{}`), 1},
	} {
		times, each := race(7, r.ours, r.theirs, together(r.ours), together(r.theirs)), time.Duration(r.messages)
		row("  "+r.name, times[0]/each, times[1], ratioOf(times[0]/each, times[1]), ratioOf(times[2]/each, times[3]))
	}
	fmt.Println()
}

func together(call func()) func() {
	return func() {
		var callers sync.WaitGroup
		for range 8 {
			callers.Go(func() {
				for range 25 {
					call()
				}
			})
		}
		callers.Wait()
	}
}
