package api

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/docs"
	"github.com/missive/missive/internal/refuse"
	"github.com/missive/missive/mcp"
)

type manualQuery struct {
	Page   string `query:"page"`
	Search string `query:"search" maxLength:"400"`
	Limit  int    `query:"limit" minimum:"1" default:"3"`
}

type manualPages struct {
	Pages []docs.Page `json:"pages"`
}

type note struct {
	Name string `json:"name"`
	Note string `json:"note"`
}

type noteText struct {
	Note string `json:"note"`
}

type noteList struct {
	Notes []note `json:"notes"`
	Next  string `json:"next,omitempty"`
}

func manualPage(name string) (docs.Page, error) {
	var pages catalogue.Names[docs.Page]
	for _, page := range docs.Pages() {
		pages.Add(page.Name, page)
	}
	if found := pages.Find(strings.TrimSuffix(name, ".md")); len(found) == 1 {
		return found[0], nil
	}
	return docs.Page{}, refuse.As(refuse.NotFound, "page not found; %s", pages.Advise(name))
}

func (s *server) addManual() {
	add(s, operation{
		id: "get-manual", route: "GET /manual", groups: in(Website), Traits: mcp.Traits{Narrow: "search"},
		about: "Read Missive's manual: a page, or the sections that a search finds. With neither, it lists the pages.",
	}, func(_ context.Context, q *manualQuery) (manualPages, error) {
		switch {
		case q.Page != "":
			page, err := manualPage(q.Page)
			return manualPages{[]docs.Page{page}}, err
		case q.Search != "":
			found := docs.Search(q.Search)
			return manualPages{found[:min(len(found), q.Limit)]}, nil
		default:
			return manualPages{each(docs.Pages(), func(p docs.Page) docs.Page { return docs.Page{Name: p.Name, Title: p.Title} })}, nil
		}
	})

	addFile(s, operation{
		id: "get-manual-html", route: "GET /manual/{name}", groups: in(Website), about: "Download a page of the manual as HTML.",
	}, "text/html; charset=utf-8", func(_ context.Context, in *named) (string, []byte, error) {
		page, err := manualPage(in.Name)
		if err != nil {
			return "", nil, err
		}
		html, err := page.HTML()
		return page.Name + ".html", html, err
	})
}

func (s *server) addNotes() {
	add(s, operation{
		id: "get-notes", route: "GET /notes", groups: in(Website), about: "List the notes on messages.",
	}, func(_ context.Context, q *paging) (noteList, error) {
		texts, _ := s.Notes.All()
		names, next := page(slices.Sorted(maps.Keys(texts)), q, func(name string) string { return name })
		return noteList{each(names, func(name string) note { return note{name, texts[name]} }), next}, nil
	})

	add(s, operation{
		id: "put-note", route: "PUT /notes/{name}", groups: in(Website), Traits: mcp.Traits{Destructive: true},
		about: "Note what a message is for, in place of its last note. get-game-messages then shows and searches it.",
	}, func(_ context.Context, in *namedWith[noteText]) (note, error) {
		m, err := s.Gate().Catalogue().Lookup(in.Name)
		if err != nil {
			return note{}, invalid("path.name", err)
		}
		text := s.Secrets.Scrub(in.Body.Note)
		return note{catalogue.ClearName(m), text}, s.Notes.Set(m, text)
	})

	add(s, operation{
		id: "delete-note", route: "DELETE /notes/{name}", groups: in(Website), about: "Remove a message's note.",
	}, func(_ context.Context, in *named) (deleted, error) {
		name := in.Name // as it is, when the active version lacks the message
		if m, err := s.Gate().Catalogue().Lookup(name); err == nil {
			name = catalogue.ClearName(m)
		}
		return deleted{name}, s.Notes.Delete(name)
	})
}
