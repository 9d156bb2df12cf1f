package api

import (
	"bytes"
	"context"
	"encoding/hex"

	"github.com/missive/missive/mcp"
	"github.com/missive/missive/protocol"
	"github.com/missive/missive/validate"
)

type checkedMessage struct {
	Message
	PayloadHex string `json:"payloadHex"`
	FrameHex   string `json:"frameHex,omitempty" doc:"What would go on the socket, length prefix included."`
	Note       string `json:"note,omitempty"`
}

type hexFrames struct {
	Hex   string `json:"hex" doc:"One frame or several, in hex or base64."`
	Name  string `json:"name,omitempty" doc:"The bytes are not a frame, but a bare payload of this message."`
	Login bool   `json:"login,omitempty" doc:"They are from the login server's socket."`
	Names bool   `json:"names,omitempty" doc:"Add what the ids mean."`
}

type decodedList struct {
	Messages []*namedMessage `json:"messages"`
}

func (s *server) addChecks() {
	add(s, operation{
		id: "post-game-validate", route: "POST /game/validate", groups: in(GameManager, BotManager),
		about:  "Check a message and show its bytes, without sending it. Sending makes the same checks, so there is no need to call this first.",
		Traits: mcp.Traits{ReadOnly: true}, holdsFields: true,
	}, func(_ context.Context, in *struct{ Body validate.Draft }) (checkedMessage, error) {
		gate := s.Gate()
		checked, err := gate.Preview().Check(in.Body)
		if err != nil {
			return checkedMessage{}, err
		}
		frame := s.Secrets.Mask(checked.Frame())
		var wire []byte
		if envelope, lacking := gate.Catalogue().Build().Envelope(frame.Message.Login); lacking == nil {
			wire, err = envelope.AppendFrame(nil, frame)
		}
		out := checkedMessage{Message: understood(frame), PayloadHex: hex.EncodeToString(frame.Payload), FrameHex: hex.EncodeToString(wire)}
		if !bytes.Equal(frame.Payload, checked.Frame().Payload) {
			out.Note = "A secret that Missive holds is blanked here with *, in the hex too. It would be sent whole."
		}
		if why := gate.HoldsBack(frame.Message); why != "" {
			out.Note = "It is valid, but would not be sent: " + why + "."
		}
		return out, err
	})

	add(s, operation{
		id: "post-game-decode", route: "POST /game/decode", groups: in(GameManager),
		about:  "Decode frames that someone pasted. What the definitions lack is shown field by field.",
		Traits: mcp.Traits{ReadOnly: true, Narrow: "fewer frames"},
	}, func(_ context.Context, in *struct{ Body hexFrames }) (list decodedList, _ error) {
		data, err := protocol.ParsePasted([]byte(in.Body.Hex))
		var frames []protocol.Frame
		if err == nil {
			frames, err = s.Gate().Catalogue().Frames(data, in.Body.Name, in.Body.Login)
		}
		if err != nil {
			return list, invalid("body.hex", err)
		}
		for _, frame := range frames {
			list.Messages = append(list.Messages, s.decode(s.Secrets.Mask(frame), in.Body.Names))
		}
		return list, nil
	})
}

// namedMessage is a decoded message, and on request what its ids mean.
type namedMessage struct {
	protocol.Decoded
	Names map[string]string `json:"names,omitempty" doc:"What its ids mean, by their paths."`
}

func (s *server) decode(frame protocol.Frame, withNames bool) *namedMessage {
	m := &namedMessage{Decoded: frame.Decode()}
	if withNames {
		m.Names = s.GameData.Names(m.Fields)
	}
	return m
}
