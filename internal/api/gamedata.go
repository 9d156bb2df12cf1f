package api

import (
	"context"
	"io"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/missive/missive/internal/gamedata"
	"github.com/missive/missive/mcp"
)

type tableList struct {
	Tables []gamedata.Table `json:"tables"`
}

type rowQuery struct {
	Name   string `path:"name"`
	Search string `query:"search" maxLength:"200" doc:"Words of a name, in any case and accents, or an id."`
	Cursor string `query:"cursor" doc:"The next of the last page."`
	Limit  int    `query:"limit" minimum:"1" maximum:"1000" default:"20"`
}

type rowPage struct {
	Columns []string `json:"columns"`
	Rows    [][]any  `json:"rows"`
	Next    string   `json:"next,omitempty"`
}

type statement struct {
	SQL string `json:"sql"`
}

type dataUpload struct {
	Name    string `path:"name" doc:"The table's name, or a language file's language."`
	content io.Reader
}

// Resolve takes the body as a stream, where huma would read it into memory.
func (u *dataUpload) Resolve(ctx huma.Context) []error {
	u.content = ctx.BodyReader()
	_ = ctx.SetReadDeadline(time.Now().Add(uploadTimeout)) // a call within the process has none
	return nil
}

func (s *server) addGameData() {
	add(s, operation{
		id: "get-game-data-tables", route: "GET /game-data/tables", groups: in(GameData),
		about: "List the tables that say what the game's ids mean, with their columns.",
	}, func(ctx context.Context, _ *nothing) (tableList, error) {
		tables, err := s.GameData.Tables(ctx)
		return tableList{tables}, err
	})

	add(s, operation{
		id: "get-game-data-table", route: "GET /game-data/tables/{name}", groups: in(GameData), Traits: mcp.Traits{Narrow: "search"},
		about: "Show a table's columns, and browse or search its rows.",
	}, s.browseTable)

	add(s, operation{
		id: "post-game-data-query", route: "POST /game-data/query", groups: in(GameData), Traits: mcp.Traits{ReadOnly: true, Narrow: "LIMIT"},
		about: "Run one SQLite SELECT on the game data. Nested values are JSON text; fold(text) drops case and accents.",
	}, func(ctx context.Context, in *struct{ Body statement }) (gamedata.Result, error) {
		return s.GameData.Query(ctx, in.Body.SQL)
	})

	add(s, operation{
		id: "delete-game-data-table", route: "DELETE /game-data/tables/{name}", groups: in(GameData), about: "Remove a table.",
	}, func(ctx context.Context, in *named) (deleted, error) {
		return deleted{in.Name}, s.GameData.Drop(ctx, in.Name)
	})

	add(s, operation{
		id: "post-game-data-import", route: "POST /game-data/tables/{name}/import", groups: in(GameData), streamsBody: true,
		about: "Import the body: a raw export, a language file, a JSON list of records, CSV or a SQLite file. " +
			"It replaces the tables that it names. download events tell the progress.",
	}, s.importData)
}

func (s *server) browseTable(ctx context.Context, q *rowQuery) (rowPage, error) {
	start, err := offset(q.Cursor)
	if err != nil {
		return rowPage{}, err
	}
	result, err := s.GameData.Browse(ctx, q.Name, q.Search, start, q.Limit+1)
	page := rowPage{Columns: result.Columns, Rows: result.Rows[:min(len(result.Rows), q.Limit)]}
	if len(result.Rows) > q.Limit || result.Note != "" {
		page.Next = strconv.Itoa(start + len(page.Rows))
	}
	return page, err
}

func (s *server) importData(ctx context.Context, in *dataUpload) (tableList, error) {
	step, end := s.Downloads.Track(in.Name)
	tables, err := s.GameData.Import(ctx, in.Name, in.content, step)
	end(err)
	return tableList{tables}, err
}
