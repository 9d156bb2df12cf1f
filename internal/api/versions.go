package api

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/events"
	"github.com/missive/missive/internal/versions"
	"github.com/missive/missive/mcp"
	"github.com/missive/missive/protocol"
)

const maxWarningsShown = 50

// VersionInfo describes a version of the game.
type VersionInfo struct {
	Name     string   `json:"name"`
	Active   bool     `json:"active,omitzero"`
	Messages int      `json:"messages"`
	Unmapped int      `json:"unmapped,omitzero" doc:"How many messages have no clear name."`
	Warnings []string `json:"warnings,omitempty" doc:"What was left out or assumed, and which send rules do not apply."`
	More     int      `json:"moreWarnings,omitzero"`
}

// VersionList is the answer of get-game-versions.
type VersionList struct {
	Versions []VersionInfo `json:"versions"`
}

// VersionOptions say how a version is compiled.
type VersionOptions struct {
	Mapping jsontext.Value `json:"mapping,omitzero" doc:"Clear names for wire names, in any of the shapes in use."`
	Request *int           `json:"request,omitempty" doc:"The number of the envelope's field for requests, when a warning says that it was assumed."`
}

func (o VersionOptions) change() (func(*protocol.Options), error) {
	var mapping protocol.Mapping
	if o.Mapping != nil {
		var err error
		if mapping, err = protocol.ParseMapping(o.Mapping); err != nil {
			return nil, invalid("body.mapping", err)
		}
	}
	return func(options *protocol.Options) {
		if o.Mapping != nil {
			options.Mapping = mapping
		}
		if o.Request != nil {
			options.Request = *o.Request
		}
	}, nil
}

type versionByURL struct {
	Name string `json:"name"`
	URL  string `json:"url" doc:"A zip, a tar.gz or a descriptor set, on a host that the operator allows."`
	VersionOptions
}

type versionUpload struct {
	Name    string `path:"name"`
	RawBody []byte
}

func (s *server) addVersions() {
	add(s, operation{
		id: "get-game-versions", route: "GET /game/versions", groups: in(GameManager), about: "List the versions of the game's definitions.",
	}, func(context.Context, *nothing) (list VersionList, _ error) {
		names, err := s.Versions.Names()
		for _, name := range names {
			if version, err := s.Versions.Get(name); err == nil {
				list.Versions = append(list.Versions, s.showVersion(version))
			} else {
				list.Versions = append(list.Versions, VersionInfo{Name: name, Warnings: []string{err.Error()}})
			}
		}
		return list, err
	})

	add(s, operation{
		id: "post-game-version", route: "POST /game/versions", groups: in(GameManager),
		about: "Download a dump of the definitions and add it as a version. It answers at once; the last download event has done.",
	}, func(_ context.Context, in *struct{ Body versionByURL }) (Watching, error) {
		var options protocol.Options
		change, err := in.Body.change()
		if err = cmp.Or(err, s.Versions.CheckNew(in.Body.Name)); err != nil {
			return Watching{}, err
		}
		change(&options)
		return s.watching(events.Download), s.Downloads.Start(in.Body.Name, in.Body.URL, protocol.MaxDumpBytes, func(data []byte) error {
			_, err := s.Versions.Add(in.Body.Name, data, options)
			return err
		})
	})

	add(s, operation{
		id: "post-game-version-upload", route: "POST /game/versions/{name}/upload", groups: in(GameManager), maxBodyBytes: protocol.MaxDumpBytes,
		about: "Add a version from the body: a zip, a tar.gz, a descriptor set, descriptors as JSON, or one .proto file.",
	}, func(_ context.Context, in *versionUpload) (VersionInfo, error) {
		// huma reuses the body's memory.
		return s.shown(s.Versions.Add(in.Name, slices.Clone(in.RawBody), protocol.Options{}))
	})

	add(s, operation{
		id: "put-game-version", route: "PUT /game/versions/{name}", groups: in(GameManager), Traits: mcp.Traits{Destructive: true},
		about: "Replace a version's mapping, or say which envelope field has requests. Only the operator can.",
	}, func(ctx context.Context, in *namedWith[VersionOptions]) (VersionInfo, error) {
		change, err := in.Body.change()
		if err = cmp.Or(operatorOnly(ctx, "change a version's mapping"), err); err != nil {
			return VersionInfo{}, err
		}
		return s.shown(s.Versions.Change(in.Name, change))
	})

	add(s, operation{
		id: "post-game-version-activate", route: "POST /game/versions/{name}/activate", groups: in(GameManager),
		about: "Make a version the active one. A connected bot keeps its own until it reconnects. Only the operator can.",
	}, func(ctx context.Context, in *named) (VersionInfo, error) {
		if err := operatorOnly(ctx, "activate a version"); err != nil {
			return VersionInfo{}, err
		}
		return s.shown(s.Versions.Activate(in.Name))
	})

	add(s, operation{
		id: "delete-game-version", route: "DELETE /game/versions/{name}", groups: in(GameManager), about: "Remove a version that is not active.",
	}, func(_ context.Context, in *named) (deleted, error) {
		return deleted{in.Name}, s.Versions.Remove(in.Name)
	})
}

func (s *server) shown(version *versions.Version, err error) (VersionInfo, error) {
	if err != nil {
		return VersionInfo{}, err
	}
	return s.showVersion(version), nil
}

func (s *server) showVersion(v *versions.Version) VersionInfo {
	build := v.Catalogue.Build()
	warnings := append(s.RuleWarnings(v.Catalogue), build.Warnings()...)
	shown := min(len(warnings), maxWarningsShown)
	return VersionInfo{v.Name, v == s.Versions.Active(), len(build.Messages), catalogue.Unmapped(build), warnings[:shown], len(warnings) - shown}
}
