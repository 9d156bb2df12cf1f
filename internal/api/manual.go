package api

import (
	"context"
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
