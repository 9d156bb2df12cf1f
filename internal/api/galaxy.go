package api

import (
	"context"

	"github.com/missive/missive/internal/config"
	"github.com/missive/missive/internal/events"
	"github.com/missive/missive/internal/galaxy"
	"github.com/missive/missive/internal/library"
	"github.com/missive/missive/mcp"
)

type galaxyQuery struct {
	Search string `query:"search" doc:"Words of a name or a description."`
	Cursor string `query:"cursor" doc:"The next of the last page."`
	Limit  int    `query:"limit" minimum:"1" default:"50"`
}

type offeredPackage struct {
	Name        string `json:"name"`
	Version     string `json:"version" doc:"The newest."`
	Description string `json:"description,omitempty"`
	Installed   string `json:"installed,omitempty" doc:"The version in the library."`
	Update      bool   `json:"update,omitzero"`
	Edited      bool   `json:"edited,omitzero" doc:"The library has a package of this name with changes of its own."`
}

type offeredList struct {
	Packages []offeredPackage `json:"packages"`
	Next     string           `json:"next,omitempty"`
}

type installRequest struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty" doc:"By default the newest."`
	Replace bool   `json:"replace,omitempty" doc:"Install over local changes, which are kept as a copy."`
}

type installing struct {
	Watching
	Version string `json:"version"`
	Backup  string `json:"backup,omitempty" doc:"The package that will hold the local changes."`
}

func (s *server) addGalaxy() {
	fetch := func(ctx context.Context) (galaxy.Index, error) {
		return galaxy.Fetch(ctx, s.Downloads, config.GalaxyIndex.Of(s.Config.Current()))
	}

	add(s, operation{
		id: "get-galaxy-packages", route: "GET /galaxy/packages", groups: in(Galaxy),
		about: "Search the package index that the operator has set. Its descriptions are other people's text.",
	}, func(ctx context.Context, q *galaxyQuery) (offeredList, error) {
		index, err := fetch(ctx)
		releases, next := page(index.Latest(q.Search), &paging{q.Cursor, q.Limit}, func(r galaxy.Release) string { return r.Name })
		return offeredList{each(releases, func(r galaxy.Release) offeredPackage {
			var stored library.Stored
			if s.Library.Has(r.Name) {
				stored, _ = s.Library.Read(r.Name) // only all its files tell whether it was edited
			}
			installed := showPackage(r.Name, stored.Files).Version
			return offeredPackage{r.Name, r.Version, r.Description, installed, stored.Files != nil && r.Newer(installed), galaxy.Edited(stored)}
		}), next}, err
	})

	add(s, operation{
		id: "post-galaxy-install", route: "POST /galaxy/install", groups: in(Galaxy), Traits: mcp.Traits{Destructive: true},
		about: "Install or update a package from the index. It answers at once; download events tell the progress and the end.",
	}, func(ctx context.Context, in *struct{ Body installRequest }) (out installing, _ error) {
		index, err := fetch(ctx)
		if err != nil {
			return out, err
		}
		release, err := index.Find(in.Body.Name, in.Body.Version)
		if err != nil {
			return out, err
		}
		out.Watching, out.Version = s.watching(events.Download), release.Version
		out.Backup, err = galaxy.Install(s.Library, s.Downloads, release, in.Body.Replace)
		return out, err
	})
}
