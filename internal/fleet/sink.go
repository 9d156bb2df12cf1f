package fleet

import (
	"go.uber.org/zap"

	"github.com/missive/missive/bots"
	"github.com/missive/missive/internal/events"
)

// StateChange is the data of a bot.state event. That of a bot.message is a
// [bots.Traffic], which is decoded only if someone reads it.
type StateChange struct {
	State bots.State
	Cause error
}

// eventOverhead is about what an event costs beside its frame.
const eventOverhead = 256

type sink struct {
	events *events.Log
	log    *zap.Logger
	follow func(bots.Traffic)
}

func (s sink) State(bot string, state bots.State, cause error) {
	s.events.Publish(events.Topic{Kind: events.BotState, Bot: bot}, StateChange{state, cause}, eventOverhead)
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
	s.events.Publish(topic, traffic, eventOverhead+len(frame.Payload)+len(frame.Extra)+len(frame.WireName)+len(frame.UUID))
}
