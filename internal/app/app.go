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
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/missive/missive/bots"
	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/api"
	"github.com/missive/missive/internal/config"
	"github.com/missive/missive/internal/download"
	"github.com/missive/missive/internal/events"
	"github.com/missive/missive/internal/fleet"
	"github.com/missive/missive/internal/gamedata"
	"github.com/missive/missive/internal/library"
	"github.com/missive/missive/internal/logs"
	"github.com/missive/missive/internal/reference"
	"github.com/missive/missive/internal/sandbox"
	"github.com/missive/missive/internal/script"
	"github.com/missive/missive/internal/store"
	"github.com/missive/missive/internal/versions"
	"github.com/missive/missive/mcp"
	"github.com/missive/missive/secret"
	"github.com/missive/missive/validate"
)

// shutdownGrace is how long requests under way may take to finish.
const shutdownGrace = 2 * time.Second

// Options say what to start.
type Options struct {
	// Data is the data folder.
	Data string
	versions.Choice
	// Environment is as os.Environ gives it, and Set holds KEY=VALUE pairs.
	Environment, Set []string
	// Console takes the log.
	Console io.Writer
}

// Settings loads the settings that the options lead to.
func (o Options) Settings() (*config.Config, error) { return config.Load(o.Data, o.Environment, o.Set) }

// Catalogue compiles the definitions that the options name.
func (o Options) Catalogue() (*catalogue.Catalogue, error) {
	source, err := o.Source(o.Data)
	if err != nil {
		return nil, err
	}
	return source.Compile()
}

// App is the running service.
type App struct {
	api.Services

	log      *zap.Logger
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
	return launch(ctx, options, (*App).start)
}

// Maintain opens a data folder without listening or connecting any bot, for the
// commands that change what is stored when no service runs.
func Maintain(ctx context.Context, options Options) (*App, http.Handler, error) {
	mux := http.NewServeMux()
	a, err := launch(ctx, options, func(a *App, options Options) error {
		err := a.open(options)
		api.Register(mux, a.Services)
		return err
	})
	return a, mux, err
}

func launch(ctx context.Context, options Options, start func(*App, Options) error) (*App, error) {
	a := &App{}
	a.stopping, a.Shutdown = context.WithCancel(ctx)
	a.Secrets, a.Events = new(secret.Keeper), events.New()
	a.Runtime, a.Tools = a.runtime, a.offers
	a.Console = logs.New(options.Console, a.Secrets.Scrub)
	a.log = a.Console.Logger()
	a.Log = a.log.Named(api.Runtime)
	a.info = api.RuntimeInfo{Version: api.Version(), Started: time.Now().UTC().Truncate(time.Second), Data: absolute(options.Data)}
	if err := start(a, options); err != nil {
		a.Shutdown()
		return nil, errors.Join(err, a.close())
	}
	return a, nil
}

// open readies all that is stored.
func (a *App) open(options Options) (err error) {
	if a.Config, err = options.Settings(); err != nil {
		return err
	}
	var given *versions.Source
	if options.IsGiven() {
		source, err := options.Source(options.Data)
		if err != nil {
			return err
		}
		given = &source
	}
	if a.Store, err = store.Open(a.stopping, options.Data); err != nil {
		return err
	}
	a.closers = append(a.closers, a.Store.Close)
	if a.Versions, err = versions.Open(a.Store, given); err != nil {
		return err
	}
	if err := a.openKnowledge(options.Data); err != nil {
		return err
	}
	a.Stage = script.NewStage(a.stopping, a.Events, a.Secrets.Scrub)
	a.Downloads = download.New(a.stopping, func() []string { return config.DownloadHosts.Of(a.Config.Current()) }, a.Events)
	a.onClose(a.Downloads.Wait)
	if a.Cache, err = api.NewCache(); err != nil {
		return err
	}
	a.onClose(a.Cache.Close)
	a.followSettings()
	return nil
}

// openKnowledge opens what users have gathered about the game.
func (a *App) openKnowledge(folder string) (err error) {
	if a.Library, err = library.Open(folder); err != nil {
		return err
	}
	a.closers = append(a.closers, a.Library.Close)
	if err := a.Library.Mend(); err != nil {
		a.log.Named(api.Library).Warn("Cannot finish an interrupted write of a package", zap.Error(err))
	}
	if a.GameData, err = gamedata.Open(a.stopping, folder); err != nil {
		return err
	}
	a.closers = append(a.closers, a.GameData.Close)
	if a.Notes, err = reference.OpenNotes(a.Store); err != nil {
		return err
	}
	if a.Replies, err = reference.OpenReplies(a.Store); err != nil {
		return err
	}
	var saving sync.WaitGroup
	saving.Go(a.keepReplyCounts)
	a.onClose(saving.Wait)
	return nil
}

// keepReplyCounts saves now and then, and at the end: a crash loses only a few counts.
func (a *App) keepReplyCounts() {
	for a.stopping.Err() == nil {
		select {
		case <-time.After(time.Minute):
		case <-a.stopping.Done():
		}
		if err := a.Replies.Save(); err != nil {
			a.log.Named(api.Website).Warn("Cannot save the counts of replies", zap.Error(err))
		}
	}
}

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
	active := a.Versions.Active()
	info.Bots, info.GameVersion, info.Messages = len(a.Fleet.Bots()), active.Name, len(active.Catalogue.Build().Messages)
	return info
}

// LocalURL returns the URL by which this machine reaches a listening address.
func LocalURL(address string) string {
	if host, port, err := net.SplitHostPort(address); err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		address = net.JoinHostPort("127.0.0.1", port)
	}
	return "http://" + address
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil && path != "" {
		return full
	}
	return path
}
