package main

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/protocol"
	"github.com/missive/missive/tools/rig"
)

type sample struct {
	message       *protocol.Message
	json, payload []byte
}

type workload struct {
	name    string
	samples []sample
}

func newSample(oracle testkit.Oracle, m *protocol.Message, fields []byte) sample {
	text := testkit.Must(jsontext.AppendFormat(nil, fields))
	return sample{m, text, oracle.Ordered(m, testkit.Must(oracle.Encode(m, text)))}
}

func item(i int) string {
	return fmt.Sprintf(`{"position":63,"item":{"uid":%d,"quantity":%d,"gid":"%d","effects":[
		{"action":125,"value_int":%d},{"action":118,"dice":{"num":"%d","side":6,"const":2}}]}}`,
		4_000_000+i, 1+i*37%99, i*7919%30_000, i*53%300, i*11%40)
}

func workloads(c *catalogue.Catalogue, oracle testkit.Oracle) []workload {
	one := func(title, name, fields string) workload {
		s := newSample(oracle, testkit.Must(c.Lookup(name)), []byte(fields))
		return workload{fmt.Sprintf("%s (%d B)", title, len(s.json)), []sample{s}}
	}
	actor := func(i int) string {
		return fmt.Sprintf(`{"actor_id":"%d","disposition":{"cell_id":%d,"direction":"DIRECTION_SOUTH_EAST"},"actor_information":{
			"look":{"bones_id":1,"skins":[120,2195,3042],"indexed_colors":[33541047,41234123,57123456],"scales":[140]},
			"role_play_actor":{"named_actor":{"name":"Player-%d","humanoid_information":{"gender":"FEMALE","account_id":"%d",
			"options":[{"title_option":{"title_id":12}}]}}}}}`, 30_000_000_000+i, i*41%560, i, 150_000_000+i)
	}
	recorded := workload{name: "the recorded frames"}
	for _, wire := range rig.Frames() {
		frame := testkit.Must(c.Frames(wire, "", false))[0]
		recorded.samples = append(recorded.samples, newSample(oracle, frame.Message, frame.Decode().Fields))
	}
	return []workload{
		one("a chat line", "ChatChannelMessageRequest", `{"content":"Anyone up for the dungeon tonight?","channel":"GUILD"}`),
		one("a move", "MapMovementRequest", `{"key_cells":[4396,4410,8534,12658],"map_id":"154010882"}`),
		one("chat with items", "ChatChannelMessageRequest", `{"content":"Selling these","channel":"SALES","object":`+list(9, item)+`}`),
		one("a map of 50 actors", "MapComplementaryInformationEvent", `{"subarea_id":450,"map_id":"154010882","actors":`+list(50, actor)+`}`),
		one("1,000 items", "InventoryContentEvent", `{"objects":`+list(1000, item)+`,"kamas":"125000"}`),
		{"one of every message", everyMessage(oracle, c)},
		recorded,
	}
}

// everyMessage returns a random instance of each of the game server's messages.
func everyMessage(oracle testkit.Oracle, c *catalogue.Catalogue) (samples []sample) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, m := range c.Build().Messages {
		if m.TopLevel() && !m.InEnvelope && !m.Login && m.Form == protocol.ObjectForm {
			samples = append(samples, newSample(oracle, m, testkit.Must(oracle.Decode(m, oracle.Random(random, m)))))
		}
	}
	return samples
}

func list(n int, element func(int) string) string {
	elements := make([]string, n)
	for i := range elements {
		elements[i] = element(i)
	}
	return "[" + strings.Join(elements, ",") + "]"
}
