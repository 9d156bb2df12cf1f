package catalogue_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/protocol"
)

const game = "com.ankama.dofus.server.game.protocol."

func names(messages []*protocol.Message) []string {
	var list []string
	for _, m := range messages {
		list = append(list, m.Name)
	}
	return list
}

func TestEveryMessageIsFoundByEachOfItsNames(t *testing.T) {
	testkit.EachBuild(t, func(t *testing.T, build *protocol.Build) {
		c := catalogue.New(build)
		for _, m := range build.Messages {
			for _, name := range []string{m.Name, m.FullName, "." + m.FullName, m.TypeURL(), strings.ToUpper(m.FullName)} {
				if got, err := c.Lookup(name); got != m {
					t.Errorf("%s: %v", name, err)
				}
			}
		}
	})
}

func TestLookup(t *testing.T) {
	c := catalogue.New(testkit.Real(t))
	for name, want := range map[string]string{
		"map_movement-request":      game + "gamemap.MapMovementRequest",
		"gamemap.MapCurrentEvent":   game + "gamemap.MapCurrentEvent",
		"IdentificationRequest":     game + "connection.IdentificationRequest",
		"ObjectEffect.MonsterCount": game + "common.ObjectEffect.MonsterCount",
		"SpellItem":                 `"SpellItem" fits several messages; write ` + game + "common.SpellItem or " + game + "spell.SpellItem",
		"MapMovmentRequest":         `no message is named "MapMovmentRequest"; did you mean MapMovementRequest?`,
		"ChatPrivateMessage":        `no message is named "ChatPrivateMessage"; did you mean ChatPrivateMessageRequest?`,
		"DropItemRequest":           `no message is named "DropItemRequest"; did you mean ObjectDropRequest`,
		"qqqq":                      `no message is named "qqqq"; search`,
	} {
		m, err := c.Lookup(name)
		if err == nil && m.FullName != want || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}

func TestSearchRanksTheRightMessageFirst(t *testing.T) {
	c := catalogue.New(testkit.Real(t))
	for query, want := range map[string]string{
		"private message":      "ChatPrivateMessageRequest",
		"privaet messgae":      "ChatPrivateMessageRequest",
		"whisper":              "ChatPrivateMessageRequest",
		"move":                 "MapMovementRequest",
		"moving":               "MapMovementRequest",
		"drop item":            "ObjectDropRequest",
		"dropping items":       "ObjectDropRequest",
		"delete a character":   "CharacterDeletionRequest",
		"create character":     "CharacterCreationRequest",
		"invite to party":      "PartyInvitationRequest",
		"key cells":            "MapMovementRequest",
		"interior monologue":   "ChatErrorEvent",
		"mapmovementevent":     "MapMovementEvent",
		"steril":               "MountSterilizeRequest",
		"attack monster":       "AttackMonsterRequest",
		"change map":           "MapChangeRequest",
		"add friend":           "FriendAddRequest",
		"end turn":             "FightTurnFinishRequest",
		"chat channel message": "ChatChannelMessageRequest",
		"reply to an NPC":      "NpcDialogReplyRequest",
		"buy from auction":     "ExchangeBidHouseBuyRequest",
	} {
		if got := names(c.Search(query)); len(got) == 0 || got[0] != want {
			t.Errorf("%q: got %v, want %s", query, got[:min(len(got), 4)], want)
		}
	}
	for _, query := range []string{"", "  ", "zzzzzz", strings.Repeat("q", 1<<20)} {
		if got := c.Search(query); len(got) > 0 {
			t.Errorf("%.20q finds %v", query, names(got))
		}
	}
}

func TestSearchReadsComments(t *testing.T) {
	if got := names(catalogue.New(protocol.Starter()).Search("keep alive")); got[0] != "PingRequest" {
		t.Errorf("got %v", got)
	}
}

func TestLikelyReplies(t *testing.T) {
	c := catalogue.New(testkit.Real(t))
	for request, want := range map[string][]string{
		"PingRequest":         {"PongEvent"},
		"MapMovementRequest":  {"MapMovementEvent", "MapMovementRefusedEvent"},
		"SelectServerRequest": {"SelectServerResponse"},
		"PresetRenameRequest": {"PresetRenameResponse"},
		"EmotePlayRequest":    {"EmotePlayEvent", "EmotePlayErrorEvent", "EmoteMassivePlayEvent"},
		"MapMovementEvent":    nil,
	} {
		if got := names(c.Replies(testkit.Must(c.Lookup(request)))); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", request, got, want)
		}
	}
}

func TestDescriptionsAreWholeAndFlatOnesSmall(t *testing.T) {
	testkit.EachBuild(t, func(t *testing.T, build *protocol.Build) {
		c := catalogue.New(build)
		for _, m := range build.Messages {
			entry := c.Describe(m)
			described, fields := []string{m.Name}, entry.Fields
			for name, nested := range entry.Types {
				described, fields = append(described, name), append(fields, nested...)
			}
			described = slices.AppendSeq(described, maps.Keys(entry.Enums))
			for _, f := range fields {
				declaration, _, _ := strings.Cut(f.Declaration, " //")
				name := strings.TrimSuffix(declaration[strings.LastIndex(declaration, " ")+1:], ">")
				if name != strings.ToLower(name) && !strings.HasPrefix(name, "google.") && !slices.Contains(described, name) {
					t.Errorf("%s lacks the type %s", m.Name, name)
				}
			}
			flatRequest := m.Kind == protocol.Request && len(entry.Types) == 0 && strings.HasPrefix(m.FullName, game)
			if size := len(testkit.Must(json.Marshal(entry))); flatRequest && size > 1024-len(`{"messages":[]}`) {
				t.Errorf("%s takes %d bytes", m.Name, size)
			}
		}
	})
}

func Example() {
	c := catalogue.New(protocol.Starter())
	entry := c.Describe(c.Search("walk")[0])
	fmt.Println(entry.Name, entry.Example, entry.Replies)
	// Output: MapMovementRequest {"key_cells":[1],"map_id":"1","cautious":true} [MapMovementEvent MapMovementRefusedEvent]
}
