package api

import (
	"context"
	"maps"
	"slices"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/mcp"
)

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
