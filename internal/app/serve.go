package app

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"go.uber.org/zap"

	"github.com/missive/missive/bots"
	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/api"
	"github.com/missive/missive/internal/config"
	"github.com/missive/missive/internal/events"
	"github.com/missive/missive/internal/fleet"
	"github.com/missive/missive/internal/sandbox"
	"github.com/missive/missive/internal/script"
	"github.com/missive/missive/internal/versions"
	"github.com/missive/missive/validate"
)

// shutdownGrace is how long requests under way may take to finish.
const shutdownGrace = 2 * time.Second

func (a *App) start(options Options) error {
	if err := a.open(options); err != nil {
		return err
	}
	if err := RuleMistakes(a.Versions.Active().Catalogue, a.Config.Started); err != nil {
		return err
	}
	a.adopt(a.Versions.Active())
	a.Versions.Activated = func(version *versions.Version) {
		a.log.Named(api.GameManager).Info("Version activated", zap.String("name", version.Name))
		a.adopt(version)
		a.Events.Publish(events.Topic{Kind: events.GameVersion}, api.VersionActivated(version.Name), len(version.Name))
	}
	listener, err := net.Listen("tcp", config.Listen.Of(a.Config.Started))
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	a.onClose(func() { listener.Close() })
	a.info.URL = LocalURL(listener.Addr().String())
	if err := a.startBots(); err != nil {
		return err
	}
	if err := a.announce(options); err != nil { // on a full disk, the settings still lead clients here
		a.log.Warn("Cannot note the service's address in the data folder", zap.Error(err))
	}
	a.serve(listener)
	return nil
}

// adopt does what a newly active version calls for.
func (a *App) adopt(version *versions.Version) {
	const mostLogged = 20
	if err := a.Library.Equip(script.Typings(version.Catalogue.Build())); err != nil {
		a.log.Named(api.Library).Warn("Cannot write the typings", zap.Error(err))
	}
	warnings := append(a.RuleWarnings(version.Catalogue), version.Catalogue.Build().Warnings()...)
	for _, warning := range warnings[:min(len(warnings), mostLogged)] {
		a.log.Named(api.GameManager).Warn("Definitions", zap.String("warning", warning))
	}
}

func (a *App) startBots() error {
	log := a.log.Named(api.BotManager)
	practice, err := sandbox.Listen(func() *catalogue.Catalogue { return a.Versions.Active().Catalogue }, "127.0.0.1:0", "127.0.0.1:0", log)
	if err != nil {
		return err
	}
	a.onClose(practice.Close)
	a.info.Sandbox = api.Sandbox{Game: practice.GameAddress(), Login: practice.LoginAddress()}

	position := a.Events.Now()
	a.Fleet, err = fleet.Open(fleet.Options{
		Store: a.Store, Secrets: a.Secrets, Events: a.Events, Log: log, Follower: a.Replies.Follower,
		Gate:        func() func() *validate.Gate { return a.Versions.Active().Gate },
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
		a.Stage.Stop("")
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
