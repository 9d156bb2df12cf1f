package validate_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/protocol"
	"github.com/missive/missive/validate"
)

func check(build *protocol.Build, name, fields string) (validate.Checked, error) {
	return validate.New(catalogue.New(build)).Check(validate.Draft{Name: name, Fields: jsontext.Value(fields)})
}

func TestProblemsSayWhatWasFoundAndWhatFits(t *testing.T) {
	for _, c := range [][3]string{
		{"Scalars", `{"txet":"a"}`, `txet: ScalarsRequest has no such field; did you mean text?`},
		{"Tree", `{"zzz":1}`, `zzz: TreeRequest has no such field; use child, number, word, marks, branch, left or right`},
		{"Tree", `{"a.b":1,"child":{"@unknown":"00"}}`, `["a.b"]: TreeRequest has no such field; use child, number, word, marks, branch, left or right
child.@unknown: fields that the definitions lack cannot be checked, so they cannot be sent; leave it out`},
		{"Scalars", `{"text":5}`, `text: expected text, found the number 5; put it in quotes`},
		{"Scalars", "{\"text\":\"\xff\"}", `text: the text is not valid Unicode: it holds half a surrogate pair, or bytes that are not UTF-8`},
		{"Scalars", `{"flag":"true"}`, `flag: expected true or false, found the text "true"; leave out the quotes`},
		{"Scalars", `{"i32":[1]}`, `i32: expected a whole number (int32), found a list; this field takes one value`},
		{"Scalars", `{"u32":-1}`, `u32: the number -1 does not fit this uint32, which goes from 0 to 4294967295`},
		{"Scalars", `{"i64":1e99999999999}`, `i64: the number 1e99999999999 does not fit this int64, which goes from -9223372036854775808 to 9223372036854775807`},
		{"Scalars", `{"i32":1.0000000000000000001}`, `i32: expected a whole number (int32), found the number 1.0000000000000000001, which has a fraction`},
		{"Scalars", `{"single":1e39}`, `single: the number 1e39 is too large for a float`},
		{"Scalars", `{"blob":"a b"}`, `blob: expected base64 text, found the text "a b"`},
		{"Scalars", `{"colour":"dark-blue"}`, `colour: "dark-blue" fits several values of Colour; write DARK_BLUE or DARKBLUE`},
		{"Scalars", `{"renamed":null,"other":"a"}`, `other: renamed is given twice; keep one`},
		{"Legacy", `{"MAXHP":1}`, "MAXHP: this fits several fields of LegacyRequest; write max_hp or maxhp\nid: this field is required; give a whole number (int32)"},
		{"Tree", `{"word":"a","number":1}`, `number: word and number exclude each other (oneof choice); keep one`},
		{"Lists", `{"messages":[{},null]}`, `messages[1]: expected an object with the fields of ScalarsRequest, found null; leave it out`},
		{"Maps", `{"by_id":{"1":{},"1.0":{}}}`, `by_id["1.0"]: this key is given twice; keep one`},
		{"Maps", `{"by_text":{"a":true}}`, `by_text["a"]: expected a whole number (int32), found true`},
		{"Known", `{"any":{"word":1,"@type":"TreeRequest"}}`, `any.word: expected text, found the number 1; put it in quotes`},
		{"Known", `{"any":{"word":1}}`, `any.@type: an Any needs this key once, with the name of the message that it holds`},
		{"Known", `{"at":"noon"}`, `at: expected a Timestamp such as "2024-12-03T09:00:00Z", found the text "noon"`},
		{"Tree", `[]`, `expected an object with the fields of TreeRequest, found a list; this field takes one value`},
		{"Tree", "{\n\"marks\": [1,]}", `marks[1]: the JSON is broken at line 2, column 12: invalid character ',' at start of value`},
		{"Tree", `{"word":"a`, `word: the JSON ends too early, at column 11; a quote or a bracket is not closed`},
		{"Tree", `{} {}`, `more text follows the fields, at column 3`},
	} {
		if _, err := check(testkit.Types(t), c[0]+"Request", c[1]); err == nil || err.Error() != c[2] {
			t.Errorf("%s:\ngot  %v\nwant %s", c[1], err, c[2])
		}
	}
}

func TestOnlyRequestsPass(t *testing.T) {
	for name, want := range map[string]string{
		"PongEvent":  "PongEvent is sent by the server, not to it; did you mean PingRequest?",
		"Request":    "a part of the envelope",
		"ObjectItem": "only ever a field",
		"":           "has no name",
	} {
		checked, err := check(protocol.Starter(), name, "")
		if err == nil || !strings.Contains(err.Error(), want) || len(checked.AppendWire(nil)) > 0 {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestProblemsStopAtFifty(t *testing.T) {
	_, err := check(testkit.Types(t), "ListsRequest", `{"packed":[`+strings.Repeat("true,", 100_000)+`1]}`)
	if refusal, _ := errors.AsType[*validate.Error](err); len(refusal.Problems) != 50 || refusal.Problems[49].Path != "packed[49]" {
		t.Errorf("got %v", err)
	}
}

func TestSizeLimits(t *testing.T) {
	chat := func(length int) (validate.Checked, error) {
		return check(protocol.Starter(), "ChatChannelMessageRequest", `{"content":"`+strings.Repeat("a", length)+`"}`)
	}
	const prefix = 3
	overhead := len(testkit.Must(chat(100_000)).AppendWire(nil)) - prefix - 100_000
	if _, err := chat(protocol.MaxSentBytes - overhead); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if _, err := chat(protocol.MaxSentBytes - overhead + 1); err == nil || !strings.Contains(err.Error(), "takes 131073 bytes") {
		t.Errorf("past the limit: %v", err)
	}
	if _, err := chat(validate.MaxJSONBytes); err == nil || !strings.Contains(err.Error(), "4 MiB") {
		t.Errorf("past the limit of JSON: %v", err)
	}
}

func TestCheckedCannotBeChanged(t *testing.T) {
	checked := testkit.Must(check(protocol.Starter(), "PingRequest", `{"quiet":true}`))
	before := fmt.Sprintf("%x %x", checked.AppendWire(nil), checked.Frame().Payload)
	clear(checked.AppendWire(nil))
	clear(checked.Frame().Payload)
	if after := fmt.Sprintf("%x %x", checked.AppendWire(nil), checked.Frame().Payload); after != before {
		t.Errorf("%s became %s", before, after)
	}
}

func TestUnmarshalNamesCauseAndPlace(t *testing.T) {
	for text, want := range map[string]string{
		"\uFEFF{\"name\":\"a\"}\r\n":          "",
		`{"name":"a","fields":{"x":1,"x":2}}`: "",
		`{"name":"a","feilds":{}}`:            `there is no key "feilds"; did you mean fields?`,
		`{"name":"a","quiet":true}`:           `there is no key "quiet"; a message's fields go inside "fields"`,
		`{"name":"a","name":"b"}`:             `the key "name" is given twice, at column 13`,
		`{"name":5}`:                          `"name" must be text`,
		`{"uid":1e10}`:                        `"uid" must be a whole number of 32 bits`,
		`[]`:                                  `the JSON must be an object`,
		`{'name':1}`:                          `the JSON is broken at column 2: invalid character '\'' at start of value`,
		``:                                    `the JSON ends too early, at column 1; a quote or a bracket is not closed`,
	} {
		if err := validate.Unmarshal([]byte(text), new(validate.Draft)); (err == nil) != (want == "") || err != nil && err.Error() != want {
			t.Errorf("%s:\ngot  %v\nwant %s", text, err, want)
		}
	}
}

func Example() {
	gate := validate.New(catalogue.New(protocol.Starter()))

	_, err := gate.Check(validate.Draft{Name: "ChatChannelMessageRequest", Fields: []byte(`{"contnet": "hi", "channel": "GILD"}`)})
	fmt.Println(err)

	checked, _ := gate.Check(validate.Draft{Name: "ChatChannelMessageRequest", Fields: []byte(`{"content": "hi", "channel": "GUILD"}`)})
	fmt.Printf("%x\n", checked.Frame().Payload)
	// Output:
	// contnet: ChatChannelMessageRequest has no such field; did you mean content?
	// channel: Channel has no value "GILD"; did you mean GUILD?
	// 0a0268691002
}

func TestARepeatedKeyHidesNoFault(t *testing.T) {
	var draft validate.Draft
	err := validate.Unmarshal([]byte(`{"name":"PingRequest","fields":{"quiet":true,"quiet":false},"fields":{}}`), &draft)
	testkit.Contains(t, fmt.Sprint(err), "is given twice")
}
