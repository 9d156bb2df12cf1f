package secret_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/protocol"
	"github.com/missive/missive/secret"
	"github.com/missive/missive/validate"
)

func TestTextCannotBePrinted(t *testing.T) {
	value := struct{ Shown, unexported secret.Text }{secret.New("hunter2"), secret.New("hunter2")}
	printed := fmt.Sprintf("%v %+v %#v %s %q %x", value, &value, value, value.Shown, value.Shown, value.Shown) + string(testkit.Must(json.Marshal(value)))
	testkit.Lacks(t, printed, "hunter2", fmt.Sprintf("%x", "hunter2"))
	if value.unexported.Reveal() != "hunter2" {
		t.Error("the secret is lost")
	}
}

func frameOf(name, fields string) protocol.Frame {
	c := catalogue.New(protocol.Starter())
	m := testkit.Must(c.Lookup(name))
	return protocol.Frame{Kind: protocol.Event, Message: m, Payload: testkit.Must(validate.Encode(c, m, []byte(fields)))}
}

func TestSecretsInFramesAreBlanked(t *testing.T) {
	var keeper secret.Keeper
	keeper.Hold(secret.New("pw"))
	ticket := frameOf("SelectServerResponse", `{"success":{"token":"the-long-ticket","host":"pw"}}`)
	testkit.Contains(t, string(keeper.Witness(ticket).Decode().Fields), `"token":"***************","host":"**"`)
	testkit.Contains(t, string(ticket.Payload), "the-long-ticket") // what goes on the socket is untouched

	chat := frameOf("ChatChannelMessageEvent", `{"content":"see the-long-ticket!","sender_name":"pwned"}`)
	testkit.Contains(t, string(keeper.Mask(chat).Decode().Fields), `"see ***************!"`, `"pwned"`)
	chat.Message = nil
	testkit.Lacks(t, string(keeper.Mask(chat).Payload), "the-long-ticket")
	testkit.Contains(t, keeper.Scrub("bad ticket the-long-ticket"), "bad ticket ***************")

	cut := frameOf("IdentificationRequest", `{"ticket_key":"another-ticket"}`)
	cut.Payload = cut.Payload[:len(cut.Payload)-1]
	testkit.Lacks(t, string(keeper.Witness(cut).Payload), "another")

	wrapped := frameOf("Event", `{"content":{"@type":"IdentificationRequest","ticket_key":"short"}}`)
	testkit.Contains(t, string(keeper.Witness(wrapped).Decode().Fields), `"ticket_key":"*****"`)

	cells := frameOf("MapMovementEvent", `{"cells":[112,119]}`) // the bytes of "pw"
	testkit.Contains(t, string(keeper.Mask(cells).Decode().Fields), "[112,119]")
}

func TestSeenSecretsAreBoundedAndHeldOnesStay(t *testing.T) {
	var keeper secret.Keeper
	ticket := frameOf("IdentificationRequest", `{"ticket_key":"ticket-000000"}`)
	for i := range 20_002 {
		copy(ticket.Payload[2:], fmt.Sprintf("%06d-ticket", i))
		if keeper.Witness(ticket); i == 0 {
			keeper.Hold(secret.New("000000-ticket"))
		}
	}
	if got := keeper.Scrub("000000-ticket 000001-ticket 020001-ticket"); got != strings.Repeat("*", 13)+" 000001-ticket "+strings.Repeat("*", 13) {
		t.Error(got)
	}
}
