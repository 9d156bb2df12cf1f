// Package api defines every operation, once. REST, the OpenAPI document, the
// MCP tools, missive call and the reference docs all come from here.
package api

import (
	"context"
	"io"
	"net/http"
	"reflect"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.uber.org/zap"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/config"
	"github.com/missive/missive/internal/download"
	"github.com/missive/missive/internal/events"
	"github.com/missive/missive/internal/fleet"
	"github.com/missive/missive/internal/gamedata"
	"github.com/missive/missive/internal/library"
	"github.com/missive/missive/internal/logs"
	"github.com/missive/missive/internal/reference"
	"github.com/missive/missive/internal/script"
	"github.com/missive/missive/internal/store"
	"github.com/missive/missive/internal/versions"
	"github.com/missive/missive/mcp"
	"github.com/missive/missive/secret"
	"github.com/missive/missive/validate"
)

// Prefix starts the path of every operation.
const Prefix = "/api"

// The groups of operations, events and log lines.
const (
	AccountManager = "AccountManager"
	BotManager     = "BotManager"
	Config         = "Config"
	Events         = "Events"
	FightProfiles  = "FightProfiles"
	Galaxy         = "Galaxy"
	GameData       = "GameData"
	GameManager    = "GameManager"
	Library        = "Library"
	Logger         = "Logger"
	ProxyManager   = "ProxyManager"
	Runtime        = "Runtime"
	Website        = "Website"
)

// Services is what the operations act on.
type Services struct {
	Versions *versions.Manager
	// RuleWarnings says which of the send rules do not apply to a build.
	RuleWarnings func(*catalogue.Catalogue) []string
	Downloads    *download.Downloader
	Cache        *Cache
	Fleet        *fleet.Fleet
	Library      *library.Library
	Stage        *script.Stage
	GameData     *gamedata.Data
	Notes        *reference.Notes
	Replies      *reference.Replies
	Store        *store.Store
	Events       *events.Log
	Console      *logs.Console
	Config       *config.Config
	Secrets      *secret.Keeper
	Log          *zap.Logger
	Runtime      func() RuntimeInfo
	Tools        func() []mcp.Offer
	Shutdown     func()
}

// Gate returns the active version's gate.
func (s *Services) Gate() *validate.Gate { return s.Versions.Active().Gate() }

type server struct {
	Services
	api    huma.API
	saving sync.Mutex // around a check of the store and the write that depends on it
}

func init() {
	huma.ValidateStrictCasing = true // or NAME would slip past the checks on name
	huma.DefaultArrayNullable = false
}

// Register adds every operation to a mux.
func Register(mux *http.ServeMux, services Services) huma.API {
	s := &server{Services: services}
	settings := huma.DefaultConfig("Missive", Version())
	settings.CreateHooks, settings.DocsPath, settings.SchemasPath = nil, "", ""
	settings.RejectUnknownQueryParameters = true
	settings.Transformers = []huma.Transformer{s.cleanProblem}
	format := huma.Format{Marshal: writeJSON, Unmarshal: validate.Unmarshal}
	settings.Formats = map[string]huma.Format{"application/json": format, "json": format}

	schemas := settings.Components.Schemas
	schemas.RegisterTypeAlias(reflect.TypeFor[jsontext.Value](), reflect.TypeFor[map[string]any]())
	schemas.RegisterTypeAlias(reflect.TypeFor[catalogue.Fields](), reflect.TypeFor[map[string]string]())

	s.api = humago.NewWithPrefix(mux, Prefix, settings)
	s.api.UseMiddleware(s.refuseBrokenQuery)
	s.addCatalogue()
	s.addChecks()
	s.addVersions()
	s.addComparisons()
	s.addTrafficExport()
	s.addBots()
	s.addSending()
	s.addSavedMessages()
	s.addProfiles()
	s.addPackages()
	s.addPlaying()
	s.addGalaxy()
	s.addGameData()
	s.addManual()
	s.addNotes()
	s.addAccounts()
	s.addProxies()
	s.addEvents()
	s.addLogs()
	s.addConfig()
	s.addRuntime()
	return s.api
}

// Actions describes the operations, for a client that has no services.
func Actions() []*mcp.Action { return mcp.Actions(Register(http.NewServeMux(), Services{})) }

// No answer has repeated names, and looking for them is slow.
var outputOptions = json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

func writeJSON(w io.Writer, value any) error {
	if list, ok := value.(messageList); ok && list.text != nil {
		_, err := w.Write(list.text)
		return err
	}
	return json.MarshalWrite(w, value, outputOptions)
}

func actorOf(ctx context.Context) fleet.Actor {
	if _, isAssistant := mcp.FilterOf(ctx); isAssistant {
		return fleet.Assistant
	}
	return fleet.Operator
}

// shows reports whether the caller may see what belongs to one of some groups.
func shows(ctx context.Context, groups ...string) bool {
	filter, _ := mcp.FilterOf(ctx)
	return filter.Offers(groups...)
}

func operatorOnly(ctx context.Context, what string) error {
	if actorOf(ctx) != fleet.Operator {
		return huma.Error403Forbidden("only the operator can " + what)
	}
	return nil
}
