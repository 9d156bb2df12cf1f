package main

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/protocol"
	"github.com/missive/missive/tools/rig"
)

const senders, messagesEach = 64, 2000

// ledger holds what became of each sender's messages.
type ledger struct {
	sync.Mutex
	arrived, unsent     [senders][messagesEach]int
	next                [senders]int
	disordered, mangled int
}

func content(sender, number int) string {
	return fmt.Sprintf("%d %d %s", sender, number, strings.Repeat("x", (sender*number)%200))
}

type chat struct {
	Content string `json:"content"`
}

func (l *ledger) note(in *[senders][messagesEach]int, line chat) {
	l.Lock()
	defer l.Unlock()
	var sender, number int
	if _, err := fmt.Sscan(line.Content, &sender, &number); err != nil || line.Content != content(sender, number) {
		l.mangled++
		return
	}
	if in[sender][number]++; in == &l.arrived {
		if number < l.next[sender] {
			l.disordered++
		}
		l.next[sender] = number + 1
	}
}

func (l *ledger) sums() (arrived, unsent, astray int) {
	l.Lock()
	defer l.Unlock()
	for sender := range senders {
		for number := range messagesEach {
			came, told := l.arrived[sender][number], l.unsent[sender][number]
			if arrived, unsent = arrived+came, unsent+told; came+told != 1 {
				astray++
			}
		}
	}
	return arrived, unsent, astray
}

// manySenders has many senders use one bot, whose link ends again and again: in turn
// the server hangs up, and the operator disconnects.
func manySenders(service *rig.Server) {
	var l ledger
	var w watcher
	listener := testkit.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	service.Does("post-bot", `{"name":"shared","address":%q}`, listener.Addr())
	go w.stream(trafficURL(service, "events/stream", "shared", now(service)), func(event []byte) {
		if bytes.Contains(event, []byte(`"not sent`)) {
			l.note(&l.unsent, testkit.Parse[struct {
				Message struct {
					Fields chat `json:"fields"`
				} `json:"message"`
			}](event).Message.Fields)
		}
	})
	var sending sync.WaitGroup
	for sender := range senders {
		sending.Go(func() {
			for number := range messagesEach {
				send := service.REST("post-bot-message", fmt.Sprintf(`{"name":"shared","body":{"name":"ChatChannelMessageRequest","fields":{"content":%q}}}`, content(sender, number)))
				status, answer := send()
				for ; status == http.StatusConflict; status, answer = send() { // between two links
					time.Sleep(time.Millisecond)
				}
				if status != http.StatusOK {
					panic(string(answer))
				}
			}
		})
	}
	done := make(chan struct{})
	go func() { sending.Wait(); close(done) }()

	envelope, links := testkit.Load(rig.Definitions).Game, 0
	for finished := false; !finished; links++ {
		service.Does("post-bot-connect", `{"name":"shared"}`)
		conn := testkit.Must(listener.Accept()).(*net.TCPConn)
		var reading sync.WaitGroup
		reading.Go(func() {
			defer conn.Close() //nolint:errcheck // all was read
			for frames := protocol.NewFrameReader(conn); ; {
				body, err := frames.Next()
				if err != nil {
					return
				}
				l.note(&l.arrived, testkit.Parse[chat](testkit.Must(envelope.Open(body)).Decode().Fields))
			}
		})
		select {
		case <-done:
			finished = true
		case <-time.After(50 * time.Millisecond):
		}
		if links%2 == 0 {
			rig.Check(conn.CloseWrite())
			reading.Wait()
		}
		service.Does("post-bot-disconnect", `{"name":"shared"}`)
		reading.Wait()
	}
	await(func() bool { _, _, astray := l.sums(); return astray == 0 })
	arrived, unsent, astray := l.sums()
	promise(astray+l.disordered+l.mangled == 0 && arrived > unsent,
		"%d senders over %d links: %d messages arrived and %d were told as not sent; %d were lost or came twice, %d out of order, %d mangled",
		senders, links, arrived, unsent, astray, l.disordered, l.mangled)
}
