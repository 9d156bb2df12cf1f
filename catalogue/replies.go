package catalogue

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/missive/missive/protocol"
)

const maxReplies = 4

// knownReplies are the pairs that names alone do not give away.
var knownReplies = map[string][]string{
	"IdentificationRequest":     {"AuthenticationTicketAcceptedEvent", "AuthenticationTicketRefusedEvent"},
	"CharacterSelectionRequest": {"CharacterSelectionEvent", "CharacterLoadingCompleteEvent"},
	"ContextCreationRequest":    {"MapCurrentEvent", "ContextCreationEvent"},
	"MapInformationRequest":     {"MapComplementaryInformationEvent"},
	"MapChangeRequest":          {"MapCurrentEvent"},
	"PingRequest":               {"PongEvent"},
	"Ping":                      {"Pong"},
	"ChatChannelMessageRequest": {"ChatChannelMessageEvent", "ChatErrorEvent"},
	"ChatPrivateMessageRequest": {"ChatPrivateCopyMessageEvent", "ChatErrorEvent"},

	"AttackMonsterRequest":               {"FightStartingEvent"},
	"FightReadyRequest":                  {"FightHumanReadyStateEvent"},
	"FightTurnFinishRequest":             {"FightTurnEndEvent"},
	"GameActionFightCastOnTargetRequest": {"SequenceEndEvent"},
}

// Replies returns what the server is likely to answer a request with. Apart
// from a few known pairs, that is a guess from the names.
func (c *Catalogue) Replies(request *protocol.Message) []*protocol.Message {
	return c.replies()[request]
}

// LookupReceived is [Catalogue.Lookup] for a message that is awaited from the game server.
func (c *Catalogue) LookupReceived(name string) (*protocol.Message, error) {
	m, err := c.Lookup(name)
	if err == nil && (m.Kind == protocol.Request || m.Kind == protocol.Type || m.Login) {
		return nil, fmt.Errorf("%s never comes from the game server; expect an event or a response", m.Name)
	}
	return m, err
}

// Requests returns the requests that a message is a likely reply to.
func (c *Catalogue) Requests(reply *protocol.Message) []*protocol.Message {
	var requests []*protocol.Message
	for _, m := range c.build.Messages {
		if slices.Contains(c.Replies(m), reply) {
			requests = append(requests, m)
		}
	}
	return requests
}

// pairReplies gives each event and response to the requests of its package
// whose words it repeats most fully: MapMovementRefusedEvent to
// MapMovementRequest, and not to a MapRequest.
func (c *Catalogue) pairReplies() map[*protocol.Message][]*protocol.Message {
	const maxExtraWords = 2
	stems := stemmer{}
	words := map[*protocol.Message][]string{}
	requests := map[string][]*protocol.Message{}
	for _, m := range c.build.Messages {
		words[m] = slices.DeleteFunc(stems.stems(m.ShortName), func(stem string) bool {
			return stem == "request" || stem == "respons" || stem == "event"
		})
		if m.Kind == protocol.Request && len(words[m]) > 0 {
			requests[m.Package] = append(requests[m.Package], m)
		}
	}
	replies := map[*protocol.Message][]*protocol.Message{}
	for _, reply := range c.build.Messages {
		if reply.Kind != protocol.Event && reply.Kind != protocol.Response {
			continue
		}
		var best []*protocol.Message
		fewestExtra := maxExtraWords
		for _, request := range requests[reply.Package] {
			extra := len(words[reply]) - len(words[request])
			if extra > fewestExtra || extra > len(words[request]) || !containsAll(words[reply], words[request]) {
				continue
			}
			if extra < fewestExtra {
				best, fewestExtra = nil, extra
			}
			best = append(best, request)
		}
		for _, request := range best {
			replies[request] = append(replies[request], reply)
		}
	}
	for request, list := range replies {
		slices.SortFunc(list, func(x, y *protocol.Message) int {
			return cmp.Or(len(x.Name)-len(y.Name), strings.Compare(x.Name, y.Name))
		})
		replies[request] = list[:min(len(list), maxReplies)]
	}
	for name, replyNames := range knownReplies {
		for _, request := range c.names.Find(name) {
			replies[request] = nil
			for _, replyName := range replyNames {
				replies[request] = append(replies[request], c.names.Find(replyName)...)
			}
		}
	}
	return replies
}

func containsAll(all, some []string) bool {
	return !slices.ContainsFunc(some, func(word string) bool { return !slices.Contains(all, word) })
}
