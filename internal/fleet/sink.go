package fleet

import (
	"slices"

	"go.uber.org/zap"

	"github.com/missive/missive/bots"
	"github.com/missive/missive/internal/events"
	"github.com/missive/missive/protocol"
)

// StateChange is the data of a bot.state event.
type StateChange struct {
	State bots.State
	Cause error
}

// Traffic is the data of a bot.message event. Very many are kept, so the usual
// ones are packed, and none is decoded unless someone reads it.
type Traffic struct {
	message  *protocol.Message
	payload  string
	uid      int32
	kind     int8
	outgoing bool
	unusual  *bots.Traffic
}

var kinds = []protocol.Kind{protocol.Request, protocol.Response, protocol.Event}

// What an event's data takes, beside its text.
const packedBytes, wholeBytes = 48, 256

func pack(t bots.Traffic) (_ Traffic, size int) {
	f := t.Frame
	if t.Err != nil || f.Message == nil || t.Envelope != f.Message.Build().Game || len(f.Extra) > 0 {
		return Traffic{unusual: new(t)}, wholeBytes + len(f.Payload) + len(f.Extra) + len(f.WireName) + len(f.UUID)
	}
	return Traffic{f.Message, string(f.Payload), f.UID, int8(slices.Index(kinds, f.Kind)), t.Outgoing, nil}, packedBytes + len(f.Payload)
}

// Unpack returns the traffic as the bot told it.
func (t Traffic) Unpack() bots.Traffic {
	if t.unusual != nil {
		return *t.unusual
	}
	frame := protocol.Frame{Kind: kinds[t.kind], UID: t.uid, Message: t.message, Payload: []byte(t.payload)}
	return bots.Traffic{Outgoing: t.outgoing, Envelope: t.message.Build().Game, Frame: frame}
}

type sink struct {
	events *events.Log
	log    *zap.Logger
	follow func(bots.Traffic)
}

func (s sink) State(bot string, state bots.State, cause error) {
	s.events.Publish(events.Topic{Kind: events.BotState, Bot: bot}, StateChange{state, cause}, wholeBytes)
	level := zap.InfoLevel
	if cause != nil {
		level = zap.WarnLevel
	}
	s.log.Log(level, "Bot state", zap.String("bot", bot), zap.String("state", string(state)), zap.Error(cause))
}

func (s sink) Traffic(bot string, traffic bots.Traffic) {
	s.follow(traffic)
	topic, frame := events.Topic{Kind: events.BotMessage, Bot: bot}, traffic.Frame
	if frame.Message != nil {
		topic.Message = frame.Message.Name
	}
	packed, size := pack(traffic)
	s.events.Publish(topic, packed, size)
}
