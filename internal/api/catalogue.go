package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/reference"
	"github.com/missive/missive/mcp"
	"github.com/missive/missive/protocol"
	"github.com/missive/missive/validate"
)

// Without a limit, a page of search results ends at either of these.
const (
	searchPage      = 8
	searchPageBytes = 1950
	browsePage      = 50
)

type messageQuery struct {
	Name    string `query:"name" doc:"One message in full, with its types, enums and an example."`
	Search  string `query:"search" maxLength:"400" doc:"A few words, such as: private message."`
	Kind    string `query:"kind" enum:"request,response,event,type,unknown,sendable"`
	Package string `query:"package"`
	Schema  bool   `query:"schema" doc:"With name: add the JSON Schema."`
	Cursor  string `query:"cursor" doc:"The next of the last page."`
	Limit   int    `query:"limit" minimum:"1"`
}

type messageList struct {
	Messages []messageEntry `json:"messages"`
	Next     string         `json:"next,omitempty"`
	// text, if set, is the list as JSON, which an answer then need not write again.
	text []byte
}

type topicList struct {
	Topics []topic `json:"topics"`
}

type topic struct {
	Package  string `json:"package"`
	Messages int    `json:"messages"`
}

type messageEntry struct {
	catalogue.Entry
	Note   string          `json:"note,omitempty" doc:"What a user or an assistant has noted."`
	Seen   *reference.Seen `json:"seen,omitempty" doc:"What came within a second of it."`
	Denied bool            `json:"denied,omitzero" doc:"The operator does not allow it to be sent."`
	Rule   jsontext.Value  `json:"rule,omitzero" doc:"The operator's JSON Schema, which the fields must pass too."`
	Schema jsontext.Value  `json:"schema,omitzero"`
}

func (s *server) addCatalogue() {
	add(s, operation{
		id: "get-game-messages", route: "GET /game/messages", groups: in(GameManager, BotManager),
		about: "Find the game's messages. Use search: each result has its fields and likely replies, enough to send it. " +
			"With no argument it lists every sendable message, which is long.",
		Traits: mcp.Traits{Narrow: "name or search"},
	}, func(_ context.Context, q *messageQuery) (messageList, error) {
		if q.Name != "" {
			return s.oneMessage(s.Gate(), q)
		}
		start, err := offset(q.Cursor)
		if err != nil {
			return messageList{}, err
		}
		gate := s.Gate()
		_, revision := s.Notes.All()
		return remember(s.Cache, gate, fmt.Sprintf("page %d %#v", revision, *q), func() (messageList, int) {
			const bytesEach = 5 // of its text, with the entries
			list := s.pageOfMessages(gate, q, start)
			list.text = toJSON(list)
			return list, bytesEach * len(list.text)
		}), nil
	})

	add(s, operation{
		id: "get-game-topics", route: "GET /game/topics", groups: in(GameManager),
		about: "List the protobuf packages that the game's messages are grouped in. Pass one to get-game-messages as package.",
	}, func(context.Context, *nothing) (list topicList, _ error) {
		counts := map[string]int{}
		for _, m := range s.Gate().Catalogue().Build().Messages {
			if m.TopLevel() {
				counts[packageOf(m)]++
			}
		}
		for _, name := range slices.Sorted(maps.Keys(counts)) {
			list.Topics = append(list.Topics, topic{name, counts[name]})
		}
		return list, nil
	})
}

func packageOf(m *protocol.Message) string { return cmp.Or(m.Package, "(none)") }

func (q *messageQuery) keeps(m *protocol.Message) bool {
	switch {
	case q.Package != "" && (packageOf(m) != q.Package || !m.TopLevel()):
		return false
	case q.Kind == "sendable", q.Kind == "" && q.Search == "" && q.Package == "":
		return m.Kind.Sendable()
	default:
		return q.Kind == "" || string(m.Kind) == q.Kind
	}
}

func (s *server) oneMessage(gate *validate.Gate, q *messageQuery) (messageList, error) {
	c := gate.Catalogue()
	m, err := c.Lookup(q.Name)
	if nameErr, ok := errors.AsType[*catalogue.NameError](err); ok && nameErr.Ambiguous {
		return messageList{}, invalid("query.name", err)
	} else if err != nil {
		return messageList{}, huma.Error404NotFound(err.Error())
	}
	entry := s.joinOn(gate, m, remember(s.Cache, c, "entry "+m.FullName, func() (catalogue.Entry, int) {
		entry := c.Describe(m)
		return entry, len(toJSON(entry))
	}))
	if entry.Seen = s.Replies.After(m); q.Schema {
		entry.Schema = remember(s.Cache, c, "schema "+m.FullName, func() (jsontext.Value, int) {
			schema := catalogue.Schema(m)
			return schema, len(schema)
		})
	}
	return messageList{Messages: []messageEntry{entry}}, nil
}

func (s *server) pageOfMessages(gate *validate.Gate, q *messageQuery, start int) (list messageList) {
	c := gate.Catalogue()
	found := c.Build().Messages
	if q.Search != "" {
		found = s.search(c, q.Search)
	}
	found = slices.DeleteFunc(slices.Clone(found), func(m *protocol.Message) bool { return !q.keeps(m) })
	limit, room := q.Limit, 0
	switch {
	case limit > 0:
	case q.Search != "":
		limit, room = searchPage, searchPageBytes
	case q.Kind != "" || q.Package != "":
		limit = browsePage
	default:
		limit = len(found)
	}
	size := 0
	for i, m := range found[min(start, len(found)):] {
		entry := s.joinOn(gate, m, c.Summarize(m))
		if room > 0 {
			size += len(toJSON(entry)) + len(",")
		}
		if i == limit || i > 0 && size > room {
			list.Next = strconv.Itoa(start + i)
			break
		}
		list.Messages = append(list.Messages, entry)
	}
	return list
}

func (s *server) search(c *catalogue.Catalogue, words string) []*protocol.Message {
	const indexBytesEach = 1 << 10
	notes, revision := s.Notes.All()
	return remember(s.Cache, c, fmt.Sprint("index ", revision), func() (func(string) []*protocol.Message, int) {
		return c.SearchWith(notes), indexBytesEach * len(c.Build().Messages)
	})(words)
}

// joinOn adds what may change while the build does not.
func (s *server) joinOn(gate *validate.Gate, m *protocol.Message, entry catalogue.Entry) messageEntry {
	denied, rule := gate.Rule(m)
	notes, _ := s.Notes.All()
	return messageEntry{Entry: entry, Note: notes[catalogue.ClearName(m)], Denied: denied, Rule: rule}
}

func toJSON(value any) []byte {
	text, _ := json.Marshal(value, outputOptions) // entries hold only text and JSON that was checked
	return text
}

// Resources offers the catalogue's entries as MCP resources.
func Resources(gate func() *validate.Gate) []mcp.Resource {
	return []mcp.Resource{{
		Name: "message", Description: "One of the game's messages in full: fields, types, an example and likely replies.",
		Prefix: "missive://messages/", Action: "get-game-messages", Argument: "name",
		Complete: func(typed string) []string {
			var starting, others []string
			typed = strings.ToLower(typed)
			for _, m := range gate().Catalogue().Build().Messages {
				if name := strings.ToLower(m.Name); strings.HasPrefix(name, typed) {
					starting = append(starting, m.Name)
				} else if strings.Contains(name, typed) {
					others = append(others, m.Name)
				}
			}
			return append(starting, others...)
		},
	}}
}
