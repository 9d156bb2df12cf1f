package rig

import (
	"bytes"
	"encoding/hex"
	"net"
	"os"

	"github.com/missive/missive/internal/testkit"
)

// Frames returns the recorded frames of August 2024, each with its length prefix.
func Frames() (frames [][]byte) {
	for line := range bytes.Lines(testkit.Must(os.ReadFile(Real("frames/2024-08.jsonl")))) {
		frames = append(frames, testkit.Must(hex.DecodeString(testkit.Parse[struct {
			Hex string `json:"hex"`
		}](line).Hex)))
	}
	return frames
}

// Connect adds a bot with an address, and returns the server's end of its socket.
func (s *Server) Connect(bot string) net.Conn {
	listener := testkit.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	s.Does("post-bot", `{"name":%q,"address":%q}`, bot, listener.Addr())
	s.Does("post-bot-connect", `{"name":%q}`, bot)
	conn := testkit.Must(listener.Accept())
	for !bytes.Contains(s.Does("get-bot", `{"name":%q}`, bot), []byte(`"connected"`)) {
		continue
	}
	return conn
}
