// Package sandbox is the practice server: a login server and a game server on
// real TCP sockets. It knows messages by name, so it runs on any definitions
// that have them.
package sandbox

import (
	"errors"
	"net"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/missive/missive/catalogue"
)

// Server is a running practice server.
type Server struct {
	// catalogue is asked for each new client, who then keeps it.
	catalogue   func() *catalogue.Catalogue
	log         *zap.Logger
	game, login net.Listener
	running     sync.WaitGroup

	// mu guards the whole world; handlers run with it held, and never block.
	mu      sync.Mutex
	closed  bool
	clients map[*client]struct{}
	tickets map[string]account
	guests  int64
	// populations counts the clients of each copy of the world.
	populations []int
}

// Listen starts a server on two addresses.
func Listen(c func() *catalogue.Catalogue, gameAddress, loginAddress string, log *zap.Logger) (*Server, error) {
	game, err := net.Listen("tcp", gameAddress)
	if err != nil {
		return nil, err
	}
	login, err := net.Listen("tcp", loginAddress)
	if err != nil {
		game.Close()
		return nil, err
	}
	return Serve(c, game, login, log), nil
}

// Serve starts a server on two listeners, which it then owns.
func Serve(c func() *catalogue.Catalogue, game, login net.Listener, log *zap.Logger) *Server {
	s := &Server{catalogue: c, log: log, game: game, login: login, clients: map[*client]struct{}{}, tickets: map[string]account{}}
	s.running.Go(func() { s.accept(game, false, gameHandlers) })
	s.running.Go(func() { s.accept(login, true, loginHandlers) })
	return s
}

// GameAddress returns where the game server listens.
func (s *Server) GameAddress() string { return s.game.Addr().String() }

// LoginAddress returns where the login server listens.
func (s *Server) LoginAddress() string { return s.login.Addr().String() }

// Close drops every client and waits for that.
func (s *Server) Close() {
	s.game.Close()
	s.login.Close()
	s.mu.Lock()
	s.closed = true
	for c := range s.clients {
		c.conn.Close()
	}
	s.mu.Unlock()
	s.running.Wait()
}

func (s *Server) accept(listener net.Listener, isLogin bool, handlers map[string]handler) {
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // such as too many open files
			s.log.Warn("The practice server cannot accept a client", zap.Error(err))
			time.Sleep(time.Second)
			continue
		}
		c := &client{server: s, conn: conn, catalogue: s.catalogue(), wake: make(chan struct{}, 1)}
		c.envelope, err = c.catalogue.Build().Envelope(isLogin)
		s.mu.Lock()
		if s.closed || err != nil {
			conn.Close()
		} else {
			s.clients[c] = struct{}{}
			if !isLogin {
				s.admit(c)
			}
			s.running.Go(c.write)
			s.running.Go(func() { c.read(handlers) })
		}
		s.mu.Unlock()
	}
}
