package main

import (
	"bytes"
	"strings"
	"time"

	"github.com/missive/missive/tools/rig"
)

// crowd logs many bots in to the practice server, which runs in the same process.
func crowd(service *rig.Server) {
	const bots, mostMB = 2000, 500
	start := time.Now()
	for i := range bots {
		service.Does("post-account", `{"name":"a%d","address":"sandbox","token":"token-of-%[1]d"}`, i)
		service.Does("post-bot", `{"name":"b%d","account":"a%[1]d"}`, i)
		service.Does("post-bot-connect", `{"name":"b%d"}`, i)
	}
	inGame := func() int {
		return bytes.Count(service.Does("get-bots", `{"limit":10000}`), []byte(`"in-game"`)) - 1 // but for demo
	}
	entered := await(func() bool { return inGame() == bots })
	_, peak := service.Memory()
	promise(entered && peak <= mostMB, "%d bots entered the game in %v, in %d MB", inGame(), time.Since(start).Round(time.Second), peak)

	// Each bot's events fill up and turn over, as hours of play would have them.
	const batch, rounds = 100, 15
	whisper := `{"name":"ChatPrivateMessageRequest","fields":{"name":"nobody","content":"` + strings.Repeat("word ", 30) + `"}}`
	for i := range bots * rounds {
		service.Does("post-bot-batch", `{"name":"b%d","messages":[%s]}`, i%bots, whisper+strings.Repeat(","+whisper, batch-1))
	}
	_, peak = service.Memory()
	promise(inGame() == bots && peak <= mostMB, "%d are still there after %d whispers each, in %d MB at the peak", inGame(), batch*rounds, peak)
}
