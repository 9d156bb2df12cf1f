// Package protocol turns a Dofus 3 build's protobuf definitions into tables,
// and uses them to read and write what crosses a socket.
//
// In the order that data flows:
//
//   - [Read] parses a dump in any of its forms, and [Dump.Compile] links it and
//     applies a [Mapping], giving a [Build]. [Load] does both, and [Starter] is built in.
//   - [FrameReader] cuts a byte stream into frame bodies.
//   - [Envelope.Open] finds the message in a body, and [Envelope.AppendFrame]
//     wraps one for sending.
//   - [Message.AppendJSON] and [Frame.Decode] turn wire bytes into JSON.
//
// The other direction, JSON to wire bytes, is package validate.
package protocol

// Limits that every part of Missive shares.
const (
	// MaxSentBytes is the largest message, envelope included, that the game accepts.
	MaxSentBytes = 131_072
	// MaxFrameBytes is the largest frame that is read.
	MaxFrameBytes = 8 << 20
	// MaxDepth is how deep messages may nest, in either direction.
	MaxDepth = 100
)
