package bots

import (
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/missive/missive/protocol"
	"github.com/missive/missive/validate"
)

type outgoing struct {
	frame  protocol.Frame
	wire   []byte
	expect *expectation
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
		l.unsent++ // so that the last says all, to whoever keeps only the newest
		l.tell(Traffic{Outgoing: true, Frame: out.frame, Err: fmt.Errorf("not sent: %w; that makes %d in a row", cause, l.unsent)})
		if out.expect != nil {
			out.expect.unsent.Store(true)
		}
	}
}
