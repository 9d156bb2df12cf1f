package sandbox

import (
	"crypto/rand"
	"fmt"
	"hash/fnv"
	"net"
	"strings"
)

const (
	serverID   = 1
	maxTickets = 10_000
)

// account is made from a token, so that it is the same after a restart.
type account struct{ number int64 }

func accountOf(token string) account {
	hash := fnv.New32a()
	hash.Write([]byte(token))
	return account{int64(hash.Sum32()%9_000_000) + 1_000_000}
}

// characters are the same two for every account, under its number.
func (a account) characters() []*player {
	return []*player{
		newPlayer(a.number*10+1, fmt.Sprintf("Scout-%d", a.number)),
		newPlayer(a.number*10+2, fmt.Sprintf("Smith-%d", a.number)),
	}
}

var loginHandlers = map[string]handler{
	"Ping":                  handle(func(c *client, _ struct{}) { c.send("Pong", nil) }),
	"IdentificationRequest": handle((*client).identify),
	"SelectServerRequest":   handle((*client).selectServer),
}

type identification struct {
	With struct {
		Token string `json:"token"`
	} `json:"tokenRequest"`
}

// identify takes any token, except one that starts with "wrong".
func (c *client) identify(request identification) {
	if token := request.With.Token; token == "" || strings.HasPrefix(token, "wrong") {
		c.send("IdentificationResponse", fields{"error": fields{"reason": "WRONG_CREDENTIALS"}})
		return
	}
	c.account = new(accountOf(request.With.Token))
	c.send("IdentificationResponse", fields{"success": fields{
		"account_id":  c.account.number,
		"server_list": fields{"servers": []fields{{"server": fields{"id": serverID, "status": "ONLINE"}}}},
	}})
}

type serverChoice struct {
	Server int `json:"server"`
}

func (c *client) selectServer(request serverChoice) {
	s := c.server
	if c.account == nil || request.Server != serverID {
		c.send("SelectServerResponse", fields{"error": "REFUSED"})
		return
	}
	if len(s.tickets) >= maxTickets {
		clear(s.tickets)
	}
	ticket := rand.Text()
	s.tickets[ticket] = *c.account
	// The host that the client reached is one that it can reach again.
	host, _, _ := net.SplitHostPort(c.conn.LocalAddr().String())
	port := s.game.Addr().(*net.TCPAddr).Port
	c.send("SelectServerResponse", fields{"success": fields{"token": ticket, "host": host, "ports": []int{port}}})
}
