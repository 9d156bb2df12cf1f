// Package bots runs game clients on real TCP sockets.
//
// A [Bot] sends only [validate.Checked] messages, its own included. With a
// plain address it opens the socket and says nothing of its own. With an
// [Account] it logs in, keeps alive, follows where it is, and comes back when
// the link drops. All that it does is told to a [Sink].
package bots

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"

	"golang.org/x/time/rate"

	"github.com/missive/missive/protocol"
	"github.com/missive/missive/secret"
	"github.com/missive/missive/validate"
)

// State is how far a bot's connection has come.
type State string

// A bot with an address goes as far as Connected. One with an account stays
// Connecting until it is InGame.
const (
	Offline    State = "offline"
	Connecting State = "connecting"
	Connected  State = "connected"
	InGame     State = "in-game"
)

// Sink hears what bots do. Its methods must not block or call the bot back.
type Sink interface {
	// State tells a change of state, or a failure in the present one.
	State(bot string, state State, cause error)
	Traffic(bot string, traffic Traffic)
}

// Traffic is a frame on a bot's socket, with its secrets blanked.
type Traffic struct {
	Outgoing bool
	Envelope *protocol.Envelope
	Frame    protocol.Frame
	// Err says why a message was not sent, or a frame could not be opened.
	Err error
}

// Dialer opens sockets. A [net.Dialer] is one, and so is a SOCKS5 client.
type Dialer interface {
	DialContext(ctx context.Context, network, address string) (net.Conn, error)
}

// Route is where a bot goes, and how.
type Route struct {
	// Gate checks the bot's own messages. It must keep to one build, though its rules may change.
	Gate func() *validate.Gate
	// Address is the login server's when there is an Account, and else the game server's.
	Address string
	Account *Account
	// Dialer opens every socket of the route. The default dials directly.
	Dialer Dialer
}

// Account is what a bot logs in with.
type Account struct {
	Token secret.Text
	// Server is a game server's id. 0 means the first that is online.
	Server int
	// Character is a character's name. Empty means the first.
	Character     string
	ClientVersion string
}

// Options give a bot what it needs from the program around it. The functions
// are asked anew each time, so that what they return may change.
type Options struct {
	// Route is asked at each connection.
	Route func() (Route, error)
	Sink  Sink
	// RateLimit, if set, returns the most messages a second, or 0 for no limit.
	RateLimit func() int
	// Profile, if set, returns the spells to fight with. With none, the bot leaves fights alone.
	Profile func() []Spell
	// Secrets, if set, is shared with the rest of the program.
	Secrets *secret.Keeper
}

// Bot is one game client. It is safe for concurrent use.
type Bot struct {
	name    string
	options Options

	control sync.Mutex // one Connect or Disconnect at a time
	stop    context.CancelFunc
	running sync.WaitGroup

	mu      sync.Mutex
	state   State
	lastErr error
	link    *link // set while the bot takes messages
	limiter *rate.Limiter
	world   world
	moving  bool
	// listeners is replaced, never changed, so that the reader needs no lock to go through it.
	listeners []*listener
}

// New returns a bot that is offline.
func New(name string, options Options) *Bot {
	if options.Secrets == nil {
		options.Secrets = new(secret.Keeper)
	}
	return &Bot{name: name, options: options, state: Offline, stop: func() {}}
}

// Connect starts to connect, and returns at once. A first failure leaves the
// bot offline. If it is not offline, its state is told again.
func (b *Bot) Connect() { b.start(false) }

// Resume is Connect for a bot that was known to work: with an account, it keeps
// trying from the first failure on.
func (b *Bot) Resume() { b.start(true) }

func (b *Bot) start(persist bool) {
	b.control.Lock()
	defer b.control.Unlock()
	if b.retell(func(state State) bool { return state != Offline }) {
		return
	}
	b.stop()
	b.running.Wait()
	ctx, stop := context.WithCancel(context.Background())
	b.stop = stop
	b.setState(Connecting, nil, nil)
	b.running.Go(func() { b.run(ctx, persist) })
}

// Disconnect sends what is queued, closes the socket and waits for that.
func (b *Bot) Disconnect() {
	b.control.Lock()
	defer b.control.Unlock()
	b.retell(func(state State) bool { return state == Offline })
	b.stop()
	b.running.Wait()
}

// retell repeats the state when it already is as asked, for whoever waits for it.
func (b *Bot) retell(already func(State) bool) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if already(b.state) {
		b.options.Sink.State(b.name, b.state, nil)
	}
	return already(b.state)
}

func (b *Bot) setState(state State, l *link, cause error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.state, b.link = state, l; l == nil {
		b.world = world{}
	}
	if state == Offline {
		for _, listener := range b.listeners {
			listener.end(fmt.Errorf("%s went offline", b.name))
		}
	}
	b.tell(cause)
}

// tell reports the state. The caller holds b.mu, which keeps reports in order.
func (b *Bot) tell(cause error) {
	if cause != nil {
		// A server's words may be in it.
		cause = errors.New(b.options.Secrets.Scrub(cause.Error()))
		b.lastErr = cause
	}
	b.options.Sink.State(b.name, b.state, cause)
}

// Gate returns the gate of the build that the bot connected with, or nil when it takes no messages.
func (b *Bot) Gate() *validate.Gate {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.link == nil {
		return nil
	}
	return b.link.gate()
}

// Status is what is known of a bot.
type Status struct {
	State State
	// LastErr is the most recent failure, however old.
	LastErr error
	Surroundings
}

// Status returns what is known of the bot now.
func (b *Bot) Status() Status {
	b.mu.Lock()
	defer b.mu.Unlock()
	return Status{b.state, b.lastErr, b.world.surroundings()}
}
