package bots

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/missive/missive/protocol"
	"github.com/missive/missive/validate"
)

const (
	maxQueued      = 16_384
	maxQueuedBytes = 4 << 20
	// flushTimeout is how long a closing link tries to send what is queued.
	flushTimeout = time.Second
	// Closing a socket while the server still talks resets it, and what the
	// server has not read is lost. So a link first says that it is done and
	// waits for the server to hang up: briefly, unless it has just written more
	// than a server is sure to have taken in.
	briefDrain, longDrain = 100 * time.Millisecond, 5 * time.Second
	surelyTakenBytes      = 32 << 10
)

var (
	errServerClosed = errors.New("the server closed the connection")
	errDisconnected = errors.New("the bot was disconnected")
)

// link is one socket, with a goroutine that reads and one that writes. A message
// belongs to the link that took it, so none is ever sent again on the next.
type link struct {
	bot      *Bot
	conn     net.Conn
	envelope *protocol.Envelope
	gate     func() *validate.Gate

	wake       chan struct{} // there is something to write
	mapChanged chan struct{}
	ended      chan struct{} // closed once cause is set
	written    chan struct{} // closed when the writer is done
	readEnded  chan struct{}
	received   atomic.Int64
	// The writer's count of bytes since it was last idle, when it last wrote, and how many messages it gave up.
	recentBytes int
	lastWrite   time.Time
	unsent      int

	mu          sync.Mutex
	cause       error
	queue       []outgoing
	queued      int // with those being written
	queuedBytes int
	awaited     []*expectation
}

func newLink(bot *Bot, conn net.Conn, envelope *protocol.Envelope, gate func() *validate.Gate) *link {
	l := &link{
		bot: bot, conn: conn, envelope: envelope, gate: gate,
		wake: make(chan struct{}, 1), mapChanged: make(chan struct{}, 1), ended: make(chan struct{}),
		written: make(chan struct{}), readEnded: make(chan struct{}),
	}
	go func() {
		defer close(l.readEnded)
		l.end(l.read())
	}()
	go l.write()
	return l
}

// end stops the link from taking messages. The first cause stands.
func (l *link) end(cause error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.cause == nil {
		l.cause = cause
		close(l.ended)
	}
}

func (l *link) err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.cause
}

func (l *link) wait(ctx context.Context) error {
	select {
	case <-l.ended:
		return l.err()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// close returns once every message taken is sent or told as not sent.
func (l *link) close() {
	l.end(errDisconnected)
	select {
	case <-l.written:
		l.drain()
	case <-time.After(flushTimeout):
	}
	l.conn.Close()
	<-l.written
	<-l.readEnded
}

func (l *link) drain() {
	conn, ok := l.conn.(interface{ CloseWrite() error })
	if !ok || !errors.Is(l.err(), errDisconnected) || conn.CloseWrite() != nil {
		return
	}
	patience := briefDrain
	if l.recentBytes > surelyTakenBytes && time.Since(l.lastWrite) < stepTimeout {
		patience = longDrain
	}
	select {
	case <-l.readEnded:
	case <-time.After(patience):
		if patience == longDrain {
			l.bot.mu.Lock()
			defer l.bot.mu.Unlock()
			l.bot.tell(fmt.Errorf("the server had not hung up %v after the bot did, so it may not have read the last messages", longDrain))
		}
	}
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// tell passes traffic to the sink, and returns the frame as the sink saw it.
func (l *link) tell(traffic Traffic) protocol.Frame {
	traffic.Envelope, traffic.Frame = l.envelope, l.bot.options.Secrets.Witness(traffic.Frame)
	l.bot.options.Sink.Traffic(l.bot.name, traffic)
	return traffic.Frame
}

func (l *link) read() error {
	frames := protocol.NewFrameReader(l.conn)
	for {
		body, err := frames.Next()
		if errors.Is(err, io.EOF) {
			return errServerClosed
		}
		if err != nil {
			return fmt.Errorf("cannot read from the server: %w", err)
		}
		l.received.Add(1)
		frame, err := l.envelope.Open(body)
		if err != nil {
			// The length prefix was sound, so the next frame can still be read.
			l.tell(Traffic{Frame: protocol.Frame{Kind: protocol.Unknown, WireName: "unreadable", Payload: body}, Err: err})
			continue
		}
		// The state is up to date by the time that anyone hears of the frame.
		self := l.bot.observe(l, frame)
		shown := l.tell(Traffic{Frame: frame})
		l.bot.pass(shown)
		l.deliver(frame, shown, self)
		l.bot.react(l, frame)
	}
}
