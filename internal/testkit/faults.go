package testkit

import (
	"bytes"
	"net"
	"sync/atomic"
)

// Fault is something that goes wrong with what a server writes.
type Fault int32

// The faults.
const (
	NoFault Fault = iota
	Drop          // the connection is closed
	Stall         // nothing arrives
	Split         // it arrives a byte at a time
	Corrupt       // nonsense arrives
)

// FaultyListener gives a server connections that can be made to misbehave.
type FaultyListener struct {
	net.Listener
	fault atomic.Int32
}

// Set chooses the fault of every write from now on.
func (l *FaultyListener) Set(fault Fault) { l.fault.Store(int32(fault)) }

// Accept implements [net.Listener].
func (l *FaultyListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return faultyConn{conn, l}, err
}

type faultyConn struct {
	net.Conn
	listener *FaultyListener
}

func (c faultyConn) Write(p []byte) (int, error) {
	switch Fault(c.listener.fault.Load()) {
	case Drop:
		return 0, c.Close()
	case Stall:
		return len(p), nil
	case Corrupt:
		return c.Conn.Write(bytes.Repeat([]byte{0xff}, len(p)))
	case Split:
		for i := range p {
			if _, err := c.Conn.Write(p[i : i+1]); err != nil {
				return i, err
			}
		}
		return len(p), nil
	default:
		return c.Conn.Write(p)
	}
}
