package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"math"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/missive/missive/bots"
	"github.com/missive/missive/internal/events"
	"github.com/missive/missive/internal/fleet"
)

// exportedFrame is a line of a bot's exported traffic.
type exportedFrame struct {
	Time        time.Time `json:"time"`
	Direction   string    `json:"direction"`
	Name        string    `json:"name"`
	Login       bool      `json:"login,omitzero"`
	Hex         string    `json:"hex"`
	EnvelopeHex string    `json:"envelopeHex,omitempty"`
	Error       string    `json:"error,omitempty"`
}

func (s *server) addTrafficExport() {
	addFile(s, operation{
		id: "get-bot-traffic-export", route: "GET /bots/{name}/traffic", groups: in(BotManager),
		about: "Download a bot's recent frames, with their secrets blanked, as JSON Lines that missive decode reads.",
	}, "application/jsonl", func(ctx context.Context, in *named) (string, []byte, error) {
		_, _, err := s.Fleet.Bot(in.Name)
		var lines bytes.Buffer
		end := time.Now()
		for after := events.Beginning; err == nil; {
			var page events.Page
			page, err = s.Events.Watch(ctx, after, events.Filter{Kinds: []string{events.BotMessage}, Bot: in.Name}, math.MaxInt32, 0)
			if after = page.Next; len(page.Events) == 0 || page.Events[0].Time.After(end) {
				break
			}
			for _, e := range page.Events {
				err = cmp.Or(err, writeJSON(&lines, exportFrame(e)))
				lines.WriteByte('\n')
			}
		}
		return in.Name + ".jsonl", lines.Bytes(), err
	})
}

func exportFrame(e events.Event) exportedFrame {
	traffic := e.Data.(fleet.Traffic).Unpack()
	wire, unreadable := traffic.Envelope.AppendFrame(nil, traffic.Frame)
	if unreadable != nil {
		wire = protowire.AppendBytes(nil, traffic.Frame.Payload)
	}
	return exportedFrame{
		e.Time.UTC(), direction(traffic), traffic.Frame.Name(), traffic.Envelope.Message.Login,
		hex.EncodeToString(wire), hex.EncodeToString(traffic.Frame.Extra), errorText(traffic.Err),
	}
}

func direction(traffic bots.Traffic) string {
	if traffic.Outgoing {
		return "out"
	}
	return "in"
}
