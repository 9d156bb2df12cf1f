package api

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"

	"github.com/missive/missive/internal/store"
	"github.com/missive/missive/mcp"
	"github.com/missive/missive/validate"
)

const (
	maxSavedMessages = 1000
	maxTitleLength   = 100
)

type savedList struct {
	Saved []store.SavedMessage `json:"saved"`
	Next  string               `json:"next,omitempty"`
}

type messageToSave struct {
	Title string `json:"title" doc:"What to keep it under."`
	validate.Draft
	Replace bool `json:"replace,omitempty" doc:"Replace a message that has this title."`
}

type titled struct {
	Title string `query:"title" required:"true"`
}

func (s *server) addSavedMessages() {
	add(s, operation{
		id: "get-saved-messages", route: "GET /saved-messages", groups: in(BotManager), about: "List the messages that were saved to be sent again.",
	}, func(_ context.Context, q *paging) (list savedList, _ error) {
		all, err := s.Store.SavedMessages()
		list.Saved, list.Next = page(all, q, func(m store.SavedMessage) string { return m.Title })
		return list, err
	})

	add(s, operation{
		id: "post-saved-message", route: "POST /saved-messages", groups: in(BotManager), holdsFields: true, Traits: mcp.Traits{Destructive: true},
		about: "Check a message and save it, for people and assistants alike.",
	}, func(_ context.Context, in *struct{ Body messageToSave }) (store.SavedMessage, error) {
		return s.saveMessage(in.Body)
	})

	add(s, operation{
		id: "delete-saved-message", route: "DELETE /saved-messages", groups: in(BotManager), about: "Remove a saved message.",
	}, func(_ context.Context, q *titled) (deleted, error) {
		_, exists, err := s.savedCount(q.Title)
		if err == nil && !exists {
			err = huma.Error404NotFound("saved message not found")
		}
		if err != nil {
			return deleted{}, err
		}
		return deleted{q.Title}, s.Store.Save(store.SavedMessage{Title: q.Title}.Delete())
	})
}

func (s *server) saveMessage(m messageToSave) (saved store.SavedMessage, _ error) {
	if saved.Title = strings.TrimSpace(m.Title); saved.Title == "" || utf8.RuneCountInString(saved.Title) > maxTitleLength {
		return saved, invalid("body.title", fmt.Sprintf("a title has from 1 to %d characters", maxTitleLength))
	}
	checked, err := s.Gate().Preview().Check(m.Draft)
	if err != nil {
		return saved, err
	}
	frame := checked.Frame()
	if !bytes.Equal(s.Secrets.Blank(frame).Payload, frame.Payload) {
		return saved, invalid("body.fields", "a message that holds a token or a ticket cannot be saved, since saved messages are shown")
	}
	s.saving.Lock()
	defer s.saving.Unlock()
	switch count, exists, err := s.savedCount(saved.Title); {
	case err != nil:
		return saved, err
	case exists && !m.Replace:
		return saved, huma.Error409Conflict("a message is already saved under this title; choose another, or give replace")
	case !exists && count >= maxSavedMessages:
		return saved, huma.Error409Conflict(fmt.Sprintf("there are already %d saved messages, which is the limit", count))
	}
	saved.Name, saved.Fields = frame.Name(), frame.Decode().Fields
	return saved, s.Store.Save(saved.Put())
}

func (s *server) savedCount(title string) (count int, exists bool, _ error) {
	all, err := s.Store.SavedMessages()
	return len(all), slices.ContainsFunc(all, func(m store.SavedMessage) bool { return m.Title == title }), err
}
