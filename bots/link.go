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
	maxQueued      = 1024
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
	// The writer's count of bytes since it was last idle, and when it last wrote.
	recentBytes int
	lastWrite   time.Time

	mu          sync.Mutex
	cause       error
	queue       []outgoing
	queued      int // with those being written
	queuedBytes int
	awaited     []*expectation
}

type outgoing struct {
	frame  protocol.Frame
	wire   []byte
	expect *expectation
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

// enqueue takes all the messages or none. expect, if set, awaits the last one's reply.
func (l *link) enqueue(messages []validate.Checked, expect *expectation) error {
	batch, size := make([]outgoing, len(messages)), 0
	for i, message := range messages {
		if message.Envelope() != l.envelope {
			return wrongServer(message)
		}
		batch[i] = outgoing{frame: message.Frame(), wire: message.AppendWire(nil)}
		size += len(batch[i].wire)
	}
	if expect != nil {
		batch[len(batch)-1].expect = expect
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.cause != nil:
		return fmt.Errorf("%w: %w", ErrNotConnected, l.cause)
	case l.queued+len(batch) > maxQueued || l.queuedBytes+size > maxQueuedBytes:
		return fmt.Errorf("%w: it holds %d messages of %d bytes, and takes at most %d and 4 MiB; nothing was sent",
			ErrQueueFull, l.queued, l.queuedBytes, maxQueued)
	}
	l.queue, l.queued, l.queuedBytes = append(l.queue, batch...), l.queued+len(batch), l.queuedBytes+size
	signal(l.wake)
	return nil
}

func wrongServer(message validate.Checked) error {
	switch m := message.Frame().Message; {
	case m == nil:
		return fmt.Errorf("%w: it has not been checked", ErrWrongServer)
	case m.Login:
		return fmt.Errorf("%w: %s is for the login server, which a bot with an account talks to by itself", ErrWrongServer, m.Name)
	default:
		return fmt.Errorf("%w: %s was checked against other definitions than the bot connected with", ErrWrongServer, m.Name)
	}
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (l *link) write() {
	defer close(l.written)
	for {
		select {
		case <-l.wake:
		case <-l.ended:
		}
		l.mu.Lock()
		batch, cause := l.queue, l.cause
		l.queue = nil
		l.mu.Unlock()
		if cause == nil || errors.Is(cause, errDisconnected) {
			l.writeBatch(batch)
		} else {
			l.tellUnsent(batch, cause)
		}
		if cause != nil {
			return
		}
	}
}

// writeBatch tells of each message and arms its expectation before the write,
// since the reply may come before the write returns.
func (l *link) writeBatch(batch []outgoing) {
	if len(batch) == 0 {
		return
	}
	var wire []byte
	for _, out := range batch {
		wire = append(wire, out.wire...)
		l.tell(Traffic{Outgoing: true, Frame: out.frame})
		l.arm(out.expect)
	}
	n, err := 0, l.conn.SetWriteDeadline(time.Now().Add(stepTimeout))
	if err == nil {
		n, err = l.conn.Write(wire)
	}
	if time.Since(l.lastWrite) > stepTimeout {
		l.recentBytes = 0
	}
	l.recentBytes, l.lastWrite = l.recentBytes+n, time.Now()
	l.mu.Lock()
	l.queued, l.queuedBytes = l.queued-len(batch), l.queuedBytes-len(wire)
	l.mu.Unlock()
	if err == nil {
		return
	}
	if netErr, ok := errors.AsType[net.Error](err); ok && netErr.Timeout() {
		err = fmt.Errorf("the server has not read what was sent for %v", stepTimeout)
	}
	l.end(err)
	for len(batch) > 0 && n >= len(batch[0].wire) {
		n, batch = n-len(batch[0].wire), batch[1:]
	}
	l.tellUnsent(batch, l.err())
}

func (l *link) tellUnsent(batch []outgoing, cause error) {
	for _, out := range batch {
		l.tell(Traffic{Outgoing: true, Frame: out.frame, Err: fmt.Errorf("not sent: %w", cause)})
		if out.expect != nil {
			out.expect.unsent.Store(true)
		}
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
