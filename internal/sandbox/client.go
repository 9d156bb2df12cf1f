package sandbox

import (
	"net"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.uber.org/zap"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/protocol"
	"github.com/missive/missive/validate"
)

// maxBacklog is how far a client may fall behind before it is dropped.
const maxBacklog = 16 << 20

// client is one socket. Its other fields are guarded by the server's lock.
type client struct {
	server    *Server
	conn      net.Conn
	catalogue *catalogue.Catalogue
	envelope  *protocol.Envelope
	wake      chan struct{}

	backlog []byte
	uuid    string // of the login request being answered
	account *account
	world   int
	player  *player // nil on the login server, and between the ticket and the selection
}

// handler answers a request, given its fields.
type handler func(*client, jsontext.Value)

// handle makes a handler of a function that takes the fields as a struct.
func handle[T any](answer func(*client, T)) handler {
	return func(c *client, text jsontext.Value) {
		var request T
		if err := json.Unmarshal(text, &request); err != nil {
			c.server.log.Warn("The practice server cannot read a request", zap.Error(err))
			return
		}
		answer(c, request)
	}
}

// read answers requests. Like the game, it ignores those that it has no use
// for, and hangs up on what is not a message.
func (c *client) read(handlers map[string]handler) {
	defer c.leave()
	frames := protocol.NewFrameReader(c.conn)
	for {
		body, err := frames.Next()
		if err != nil {
			return
		}
		frame, err := c.envelope.Open(body)
		if err != nil {
			return
		}
		if request := frame.Decode(); request.Fields != nil && frame.Kind == protocol.Request {
			if answer := handlers[frame.Message.ShortName]; answer != nil {
				c.server.mu.Lock()
				c.uuid = frame.UUID
				answer(c, request.Fields)
				c.server.mu.Unlock()
			}
		}
	}
}

func (c *client) leave() {
	c.conn.Close()
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	c.leaveMap()
	if delete(c.server.clients, c); !c.envelope.Message.Login {
		c.server.populations[c.world]--
	}
	close(c.wake)
}

func (c *client) write() {
	for range c.wake {
		c.server.mu.Lock()
		data := c.backlog
		c.backlog = nil
		c.server.mu.Unlock()
		if _, err := c.conn.Write(data); err != nil {
			c.conn.Close()
		}
	}
}

type fields = map[string]any

func (c *client) send(name string, values fields) { c.push(c.frame(name, values)) }

// broadcast sends an event to every player that hears it.
func (c *client) broadcast(hears func(*client) bool, name string, values fields) {
	wires := map[*catalogue.Catalogue][]byte{}
	for other := range c.server.clients {
		if other.player == nil || !hears(other) {
			continue
		}
		if _, encoded := wires[other.catalogue]; !encoded {
			wires[other.catalogue] = other.frame(name, values)
		}
		other.push(wires[other.catalogue])
	}
}

func (c *client) push(wire []byte) {
	if len(c.backlog) > maxBacklog {
		c.conn.Close()
		return
	}
	c.backlog = append(c.backlog, wire...)
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// frame encodes a message, or nothing when the definitions have it otherwise.
func (c *client) frame(name string, values fields) []byte {
	wire, err := c.encode(name, values)
	if err != nil {
		c.server.log.Warn("The practice server cannot answer with these definitions", zap.String("message", name), zap.Error(err))
	}
	return wire
}

func (c *client) encode(name string, values fields) ([]byte, error) {
	m, err := c.catalogue.Lookup(name)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(values)
	if err != nil {
		return nil, err
	}
	payload, err := validate.Encode(c.catalogue, m, text)
	if err != nil {
		return nil, err
	}
	return c.envelope.AppendFrame(nil, protocol.Frame{Kind: m.Kind, UUID: c.uuid, Message: m, Payload: payload})
}

// isNumber compares a decoded integer, which is text when it has 64 bits.
func isNumber(value any, n int64) bool {
	return value == float64(n) || value == strconv.FormatInt(n, 10)
}
