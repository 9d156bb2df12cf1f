// Package app wires the service together, and starts and stops it in order.
package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/missive/missive/bots"
	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/api"
	"github.com/missive/missive/internal/config"
	"github.com/missive/missive/internal/events"
	"github.com/missive/missive/internal/fleet"
	"github.com/missive/missive/internal/logs"
	"github.com/missive/missive/internal/sandbox"
	"github.com/missive/missive/internal/store"
	"github.com/missive/missive/mcp"
	"github.com/missive/missive/protocol"
	"github.com/missive/missive/secret"
	"github.com/missive/missive/validate"
)

// shutdownGrace is how long requests under way may take to finish.
const shutdownGrace = 2 * time.Second

// Options say what to start.
type Options struct {
	// Data is the data folder.
	Data string
	// Protocol is the path of the definitions, or "" for the starter.
	Protocol string
	// Environment is as os.Environ gives it, and Set holds KEY=VALUE pairs.
	Environment, Set []string
	// Console takes the log.
	Console io.Writer
}

// Settings loads the settings that the options lead to.
func (o Options) Settings() (*config.Config, error) { return config.Load(o.Data, o.Environment, o.Set) }

// Catalogue loads the definitions that the options name.
func (o Options) Catalogue() (*catalogue.Catalogue, error) {
	if o.Protocol == "" {
		return catalogue.New(protocol.Starter()), nil
	}
	build, err := protocol.Load(o.Protocol)
	if err != nil {
		return nil, err
	}
	return catalogue.New(build), nil
}

// App is the running service.
type App struct {
	api.Services

	log      *zap.Logger
	gate     atomic.Pointer[validate.Gate]
	actions  []*mcp.Action
	endpoint *mcp.Endpoint
	info     api.RuntimeInfo
	stopping context.Context
	// closers undo the start, last first.
	closers []func() error
}

// Start starts the service. It runs until ctx ends or it is told to shut down;
// [App.Wait] then stops it.
func Start(ctx context.Context, options Options) (*App, error) {
	a := &App{}
	a.stopping, a.Shutdown = context.WithCancel(ctx)
	a.Secrets, a.Events, a.Gate = new(secret.Keeper), events.New(), a.gate.Load
	a.Runtime, a.Tools = a.runtime, a.offers
	a.Console = logs.New(options.Console, a.Secrets.Scrub)
	a.log = a.Console.Logger()
	a.Log = a.log.Named(api.Runtime)
	a.info = api.RuntimeInfo{Version: api.Version(), Started: time.Now().UTC().Truncate(time.Second)}
	if err := a.start(options); err != nil {
		a.Shutdown()
		return nil, errors.Join(err, a.close())
	}
	return a, nil
}

func (a *App) start(options Options) (err error) {
	if a.Config, err = options.Settings(); err != nil {
		return err
	}
	c, err := options.Catalogue()
	if err != nil {
		return err
	}
	if err := a.applySettings(c); err != nil {
		return err
	}
	a.info.Data, a.info.Protocol, a.info.Messages = Absolute(options.Data), Absolute(options.Protocol), len(c.Build().Messages)

	if a.Store, err = store.Open(a.stopping, options.Data); err != nil {
		return err
	}
	a.closers = append(a.closers, a.Store.Close)
	listener, err := net.Listen("tcp", config.Listen.Of(a.Config.Started))
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	a.onClose(func() { listener.Close() })
	a.info.URL = LocalURL(listener.Addr().String())

	if a.Cache, err = api.NewCache(); err != nil {
		return err
	}
	a.onClose(a.Cache.Close)
	if err := a.startBots(c); err != nil {
		return err
	}
	if err := a.announce(options); err != nil { // on a full disk, the settings still lead clients here
		a.log.Warn("Cannot note the service's address in the data folder", zap.Error(err))
	}
	a.serve(listener)
	return nil
}

func (a *App) startBots(c *catalogue.Catalogue) error {
	log := a.log.Named(api.BotManager)
	practice, err := sandbox.Listen(c, "127.0.0.1:0", "127.0.0.1:0", log)
	if err != nil {
		return err
	}
	a.onClose(practice.Close)
	a.info.Sandbox = api.Sandbox{Game: practice.GameAddress(), Login: practice.LoginAddress()}

	position := a.Events.Now()
	a.Fleet, err = fleet.Open(fleet.Options{
		Store: a.Store, Gate: a.Gate, Secrets: a.Secrets, Events: a.Events, Log: log,
		RateLimit:   func() int { return config.RateLimit.Of(a.Config.Current()) },
		SandboxGame: practice.GameAddress(), SandboxLogin: practice.LoginAddress(),
	})
	if err != nil {
		return err
	}
	a.awaitDemo(position)
	return nil
}

// awaitDemo gives the first bot a moment, so that a newcomer's first call finds it in the game.
func (a *App) awaitDemo(position string) {
	const name = "demo"
	ctx, cancel := context.WithTimeout(a.stopping, time.Second)
	defer cancel()
	bot, _, err := a.Fleet.Bot(name)
	for err == nil && ctx.Err() == nil && bot.Status().State == bots.Connecting {
		var page events.Page
		page, err = a.Events.Watch(ctx, position, events.Filter{Kinds: []string{events.BotState}, Bot: name}, 1, time.Second)
		position = page.Next
	}
}

func (a *App) serve(listener net.Listener) {
	server := &http.Server{
		Handler:           a.guard(a.routes()),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          zap.NewStdLog(a.Log),
	}
	if !a.needsCredentials() && !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		a.log.Warn("The MCP is reachable from the network without authentication", zap.Stringer("address", listener.Addr()))
	}
	served := make(chan error, 1)
	go func() {
		served <- server.Serve(listener)
		a.Shutdown()
	}()
	a.log.Info("Listening", zap.String("url", a.info.URL))

	a.closers = append(a.closers, func() error {
		// These end the waits of requests under way, which can then answer.
		a.Fleet.Close()
		a.Events.Close()
		ctx, cancel := context.WithTimeout(context.Background(), shutdownGrace)
		defer cancel()
		err := server.Shutdown(ctx)
		if err != nil {
			err = server.Close()
		}
		if cause := <-served; !errors.Is(cause, http.ErrServerClosed) {
			return cause
		}
		return err
	})
}

func (a *App) onClose(undo func()) {
	a.closers = append(a.closers, func() error { undo(); return nil })
}

// Wait blocks until the service is to stop, and stops it.
func (a *App) Wait() error {
	<-a.stopping.Done()
	a.log.Info("Shutting down")
	return a.close()
}

func (a *App) close() (err error) {
	for _, undo := range slices.Backward(a.closers) {
		err = errors.Join(err, undo())
	}
	return err
}

func (a *App) runtime() api.RuntimeInfo {
	info := a.info
	info.Bots = len(a.Fleet.Bots())
	return info
}

// LocalURL returns the URL by which this machine reaches a listening address.
func LocalURL(address string) string {
	if host, port, err := net.SplitHostPort(address); err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		address = net.JoinHostPort("127.0.0.1", port)
	}
	return "http://" + address
}

// Absolute makes a path absolute, unless it is empty.
func Absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil && path != "" {
		return full
	}
	return path
}
