package protocol_test

import (
	"bytes"
	"fmt"

	"github.com/missive/missive/protocol"
)

func Example() {
	build := protocol.Starter()
	pong := build.Message("com.ankama.dofus.server.game.protocol.connection.PongEvent")
	stream, _ := build.Game.AppendFrame(nil, protocol.Frame{Kind: protocol.Event, Message: pong, Payload: []byte{8, 1}})

	body, _ := protocol.NewFrameReader(bytes.NewReader(stream)).Next()
	frame, _ := build.Game.Open(body)
	decoded := frame.Decode()
	fmt.Println(decoded.Kind, decoded.Name, decoded.Fields)
	// Output: event PongEvent {"quiet":true}
}
