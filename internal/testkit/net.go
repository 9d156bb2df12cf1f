package testkit

import (
	"bytes"
	"net"
	"sync"
	"testing"
	"time"
)

// Patience bounds each wait for something that must happen.
const Patience = 20 * time.Second

// Listen returns a listener on loopback that closes with the test.
func Listen(t testing.TB) net.Listener {
	listener := Must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { listener.Close() })
	return listener
}

// Accept returns the next connection, which closes with the test.
func Accept(t testing.TB, listener net.Listener) net.Conn {
	Must(0, listener.(*net.TCPListener).SetDeadline(time.Now().Add(Patience)))
	conn := Must(listener.Accept())
	Must(0, conn.SetDeadline(time.Now().Add(Patience)))
	t.Cleanup(func() { conn.Close() })
	return conn
}

// ClosedAddress returns an address on loopback where nothing listens.
func ClosedAddress(t testing.TB) string {
	listener := Listen(t)
	defer listener.Close()
	return listener.Addr().String()
}

// Eventually waits until a condition holds.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Since(start) > Patience {
			t.Fatalf("timed out waiting until %s", what)
		}
	}
}

// Buffer is text that goroutines may write and read at once.
type Buffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *Buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *Buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

// Reset empties the buffer.
func (b *Buffer) Reset() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.text.Reset()
}
