// Package catalogue is the immutable index of one build's messages.
//
// [Catalogue.Lookup] finds a message by any spelling of its name, and
// [Catalogue.Search] by a few words. [Catalogue.Summarize], [Catalogue.Describe],
// [Example] and [Schema] say what it holds, in answers small enough for an
// assistant, who pays for each byte.
package catalogue

import (
	"fmt"
	"strings"
	"sync"

	"github.com/missive/missive/protocol"
)

// Catalogue indexes a build. It is safe for concurrent use.
type Catalogue struct {
	build  *protocol.Build
	names  Names[*protocol.Message]
	fields []Names[int]   // by Message.Index, to places in Message.Fields
	values []Names[int32] // by Enum.Index, to numbers

	// Checking and decoding rarely need these, so they are made on first use.
	endings func() *Names[*protocol.Message]
	words   func() *wordIndex
	replies func() map[*protocol.Message][]*protocol.Message
}

// New indexes a build.
func New(build *protocol.Build) *Catalogue {
	c := &Catalogue{
		build:  build,
		fields: make([]Names[int], len(build.Messages)),
		values: make([]Names[int32], len(build.Enums)),
	}
	for _, m := range build.Messages {
		c.names.Add(m.Name, m)
		c.names.Alias(m.FullName, m)
		for i := range m.Fields {
			c.fields[m.Index].Add(m.Fields[i].Name, i)
		}
		for i := range m.Fields {
			c.fields[m.Index].Alias(m.Fields[i].JSONName, i)
			c.fields[m.Index].Alias(m.Fields[i].WireName, i)
		}
	}
	for _, m := range build.Messages {
		c.names.Alias(m.WireName, m)
	}
	for _, enum := range build.Enums {
		for _, value := range enum.Values {
			c.values[enum.Index].Add(value.Name, value.Number)
		}
		for _, value := range enum.Values {
			c.values[enum.Index].Alias(value.WireName, value.Number)
		}
	}
	c.endings = sync.OnceValue(c.indexEndings)
	c.words = sync.OnceValue(func() *wordIndex { return indexWords(build, nil) })
	c.replies = sync.OnceValue(c.pairReplies)
	return c
}

// indexEndings indexes partly qualified names, such as chat.ChatErrorEvent.
func (c *Catalogue) indexEndings() *Names[*protocol.Message] {
	var endings Names[*protocol.Message]
	for _, m := range c.build.Messages {
		for ending := range protocol.Suffixes(m.FullName) {
			endings.Add(ending, m)
		}
	}
	return &endings
}

// Build returns the build that c indexes.
func (c *Catalogue) Build() *protocol.Build { return c.build }

// Lookup finds a message by its short name, full name, wire name or type URL,
// as [Names] matches them. The error is a [*NameError].
func (c *Catalogue) Lookup(name string) (*protocol.Message, error) {
	found := c.Find(name)
	if len(found) == 1 {
		return found[0], nil
	}
	err := &NameError{Name: name, Ambiguous: len(found) > 1}
	for _, m := range found {
		err.Candidates = append(err.Candidates, m.Name)
	}
	if !err.Ambiguous {
		c.explain(err, bareName(name))
	}
	return nil, err
}

// Find returns every message that a name may mean. The slice must not be changed.
func (c *Catalogue) Find(name string) []*protocol.Message {
	if found := c.names.Find(bareName(name)); len(found) > 0 {
		return found
	}
	return c.endings().Find(bareName(name))
}

func bareName(name string) string {
	return strings.TrimPrefix(strings.TrimSpace(name[strings.LastIndexByte(name, '/')+1:]), ".")
}

// explain says that a message was left out, or else offers near spellings or,
// failing that, messages with the same words.
func (c *Catalogue) explain(err *NameError, name string) {
	for _, omission := range c.build.Omissions {
		if strings.HasSuffix("."+omission.Name, "."+name) && name != "" {
			err.Omission = omission.String()
			return
		}
	}
	short := name[strings.LastIndexByte(name, '.')+1:]
	if err.Candidates = c.names.Nearest(short); len(err.Candidates) > 0 {
		// Any three letters are close to some wire name.
		err.Misspelt = !protocol.LooksObfuscated(short) && isTypo(short, err.Candidates[0])
		return
	}
	for _, m := range c.Search(short) {
		if err.Candidates = append(err.Candidates, m.Name); len(err.Candidates) == maxSuggestions {
			return
		}
	}
}

// Frames opens some bytes as frames of the game server or the login server or,
// given a message's name, as its bare payload.
func (c *Catalogue) Frames(data []byte, name string, login bool) ([]protocol.Frame, error) {
	if name != "" {
		m, err := c.Lookup(name)
		if err != nil {
			return nil, err
		}
		return []protocol.Frame{{Kind: m.Kind, UID: protocol.NoUID, Message: m, Payload: data}}, nil
	}
	envelope, err := c.build.Envelope(login)
	if err != nil {
		return nil, err
	}
	return envelope.OpenAll(data)
}

// Fields returns the names of a message's fields, which lead to their places
// in m.Fields.
func (c *Catalogue) Fields(m *protocol.Message) *Names[int] { return &c.fields[m.Index] }

// Values returns the names of an enum's values, which lead to their numbers.
func (c *Catalogue) Values(e *protocol.Enum) *Names[int32] { return &c.values[e.Index] }

// NameError says that a name means no message, or several.
type NameError struct {
	Name      string
	Ambiguous bool
	// Misspelt is set when the name is a slip or two away from a message's.
	Misspelt bool
	// Omission says why a message of that name was left out of the build.
	Omission string
	// Candidates are the messages that an ambiguous name fits, or else the nearest.
	Candidates []string
}

func (e *NameError) Error() string {
	switch {
	case e.Name == "":
		return `the message has no name; write it as {"name": "PingRequest", "fields": {}}`
	case e.Omission != "":
		return "the definitions of this message are broken: " + e.Omission
	case e.Ambiguous:
		return fmt.Sprintf("%s fits several messages; write %s", Quote(e.Name), Alternatives(e.Candidates))
	case len(e.Candidates) > 0:
		return fmt.Sprintf("no message is named %s; did you mean %s?", Quote(e.Name), Alternatives(e.Candidates))
	default:
		return fmt.Sprintf("no message is named %s; search the catalogue by what the message does", Quote(e.Name))
	}
}
