// Package app wires the service together, and starts and stops it in order.
package app

import (
	"context"
	"errors"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/api"
	"github.com/missive/missive/internal/config"
	"github.com/missive/missive/internal/events"
	"github.com/missive/missive/internal/logs"
	"github.com/missive/missive/internal/versions"
	"github.com/missive/missive/mcp"
	"github.com/missive/missive/secret"
)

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

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil && path != "" {
		return full
	}
	return path
}
