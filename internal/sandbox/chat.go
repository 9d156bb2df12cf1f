package sandbox

import (
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

type chatLine struct {
	Content string         `json:"content"`
	Channel jsontext.Value `json:"channel"`
	Name    string         `json:"name"`
	Items   jsontext.Value `json:"object"`
}

// event returns the fields that every copy of the line has, and some more.
func (line chatLine) event(more fields) fields {
	more["content"], more["date"] = line.Content, time.Now().UTC().Format(time.RFC3339)
	if len(line.Items) > len("[]") {
		more["object"] = line.Items
	}
	return more
}

func (c *client) spoken(line chatLine, channel any) fields {
	return line.event(fields{"channel": channel, "sender_character_id": c.player.id, "sender_name": c.player.name})
}

// say reaches every player, on any channel.
func (c *client) say(line chatLine) {
	c.broadcast(func(*client) bool { return true }, "ChatChannelMessageEvent", c.spoken(line, line.Channel))
}

func (c *client) whisper(line chatLine) {
	if strings.EqualFold(line.Name, c.player.name) {
		c.send("ChatErrorEvent", fields{"error": "INTERIOR_MONOLOGUE"})
		return
	}
	for other := range c.server.clients {
		if other.player != nil && strings.EqualFold(other.player.name, line.Name) {
			other.send("ChatChannelMessageEvent", c.spoken(line, "PRIVATE"))
			c.send("ChatPrivateCopyMessageEvent", line.event(fields{"target_character_id": other.player.id, "target_name": other.player.name}))
			return
		}
	}
	c.send("ChatErrorEvent", fields{"error": "RECEIVER_NOT_FOUND"})
}
