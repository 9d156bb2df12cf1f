package bots_test

import (
	"context"
	"fmt"

	"go.uber.org/zap"

	"github.com/missive/missive/bots"
	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/sandbox"
	"github.com/missive/missive/protocol"
	"github.com/missive/missive/validate"
)

type states chan bots.State

func (s states) State(_ string, state bots.State, _ error) { s <- state }
func (states) Traffic(string, bots.Traffic)                {}

func Example() {
	messages := catalogue.New(protocol.Starter())
	gate := validate.New(messages)
	server, _ := sandbox.Listen(gate.Catalogue, "127.0.0.1:0", "127.0.0.1:0", zap.NewNop())
	defer server.Close()

	sink := make(states, 8)
	route := bots.Route{Address: server.GameAddress(), Gate: func() *validate.Gate { return gate }}
	bot := bots.New("scout", bots.Options{Route: func() (bots.Route, error) { return route, nil }, Sink: sink})
	bot.Connect()
	defer bot.Disconnect()
	fmt.Println(<-sink, <-sink)

	ping, _ := gate.Check(validate.Draft{Name: "PingRequest", Fields: []byte(`{"quiet": true}`)})
	pong, _ := messages.Lookup("PongEvent")
	outcome, _ := bot.Ask(context.Background(), ping, pong)
	fmt.Println(outcome.Reply.Name(), outcome.Reply.Decode().Fields)
	// Output:
	// connecting connected
	// PongEvent {"quiet":true}
}
