package validate_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/validate"
)

func TestNoSpellingGetsAroundARule(t *testing.T) {
	gate, findings := validate.New(catalogue.New(testkit.Real(t))).With(validate.Rules{
		Deny: []string{"object_delete_request", "NoSuchRequest"},
		Schemas: map[string]jsontext.Value{
			"ExchangeMoveKamaRequest": []byte(`{"properties":{"quantity":{"minimum":1,"maximum":1000}}}`),
			"chatchannelmessagerequest": []byte(`{"properties":{"content":{"maxLength":256},"channel":{"not":{"const":"SALES"}},
				"object":{"items":{"properties":{"item":{"properties":{"gid":{"maximum":9007199254740992}}}}}}}}`),
		},
	})
	if len(findings) != 1 || findings[0].Name != "NoSuchRequest" || findings[0].Mistake {
		t.Fatal(findings)
	}
	for _, c := range [][3]string{
		{"ExchangeMoveKamaRequest", `{"quantity":"1000"}`, ""},
		{"ExchangeMoveKamaRequest", `{"quantity":"1001"}`, "quantity: the operator's rule refuses this: maximum: got 1,001, want 1,000"},
		{"exchange-move-kama-request", `{"Quantity":1e4}`, "quantity: the operator's rule"},
		{"ExchangeMoveKamaRequest", `{}`, "quantity: the operator's rule refuses this: minimum"},
		{"ChatChannelMessageRequest", `{"content":"` + strings.Repeat("é", 256) + `"}`, ""},
		{"ChatChannelMessageRequest", `{"CONTENT":"` + strings.Repeat(`\u0041`, 257) + `"}`, "content: the operator's rule"},
		{"ChatChannelMessageRequest", `{"channel":5}`, "channel: the operator's rule"},
		{"ChatChannelMessageRequest", `{"object":[{},{"item":{"gid":"9007199254740993"}}]}`, "object[1].item.gid: the operator's rule"},
		{"type.ankama.com/com.ankama.dofus.server.game.protocol.inventory.ObjectDeleteRequest", `{}`, "the operator does not allow ObjectDeleteRequest"},
	} {
		_, err := gate.Check(validate.Draft{Name: c[0], Fields: []byte(c[1])})
		if (err == nil) != (c[2] == "") || err != nil && !strings.HasPrefix(err.Error(), c[2]) {
			t.Errorf("%s %.40s: got %v, want %q", c[0], c[1], err, c[2])
		}
		if bad, ok := errors.AsType[*validate.Error](err); ok && (bad.Fault == validate.Denied) != strings.Contains(c[2], "not allow") {
			t.Errorf("%s has the fault %d", c[0], bad.Fault)
		}
	}
}

func TestARuleThatCouldNeverRefuseIsRefused(t *testing.T) {
	gate := validate.New(catalogue.New(testkit.Types(t)))
	for rule, want := range map[string]string{
		`{"properties":{"txet":{"maxLength":1}}}`:                `names the field "txet", which ScalarsRequest lacks; did you mean text?`,
		`{"allOf":[{"properties":{"text":{"maxLenght":1}}}]}`:    `unknown keyword "maxLenght"; did you mean maxLength?`,
		`{"properties":{"text":{"maximum":1}}}`:                  "has maximum on text, where it does nothing",
		`{"maxLength":1}`:                                        "has maxLength on ScalarsRequest",
		`{"properties":{"i64":{"not":{"const":"5"}}}}`:           "every integer is a number",
		`{"properties":{"colour":{"not":{"enum":["ROUGE"]}}}}`:   "not the name of a Colour",
		`{"properties":{"text":{"maxLength":"a lot"}}}`:          "is not a JSON Schema",
		`{"$ref":"file://` + testkit.Path("tools/go.mod") + `"}`: "no URLLoader",
	} {
		ruled, findings := gate.With(validate.Rules{Schemas: map[string]jsontext.Value{"ScalarsRequest": []byte(rule)}})
		_, err := ruled.Check(validate.Draft{Name: "ScalarsRequest"}) // denied meanwhile
		if len(findings) != 1 || !findings[0].Mistake {
			t.Errorf("%s: %v", rule, findings)
		}
		testkit.Contains(t, fmt.Sprint(err), "the rule for ScalarsRequest ", want)
	}
}
