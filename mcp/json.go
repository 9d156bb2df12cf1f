package mcp

import (
	"bytes"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Arguments are passed on as they came, so that the API alone judges them.
var asGiven = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

type member struct {
	name  string
	value jsontext.Value
}

// members lists an object's members in order, repeated names too.
func members(object jsontext.Value) ([]member, error) {
	tokens := jsontext.NewDecoder(bytes.NewBuffer(object), asGiven)
	_, err := tokens.ReadToken()
	var list []member
	for err == nil && tokens.PeekKind() == '"' {
		var name jsontext.Token
		if name, err = tokens.ReadToken(); err == nil {
			m := member{name: name.String()}
			m.value, err = tokens.ReadValue()
			list = append(list, m)
		}
	}
	if end, _ := tokens.ReadToken(); err != nil || end.Kind() != '}' || object.Kind() != '{' || len(bytes.TrimSpace(tokens.UnreadBuffer())) > 0 {
		return nil, errors.New("the arguments must be one JSON object")
	}
	return list, nil
}

func joinMembers(list []member) jsontext.Value {
	object := []byte{'{'}
	for i, m := range list {
		if i > 0 {
			object = append(object, ',')
		}
		object, _ = jsontext.AppendQuote(object, m.name) // broken text becomes U+FFFD, which names nothing
		object = append(append(object, ':'), m.value...)
	}
	return append(object, '}')
}

// entries returns the entries of a valid list, as slices of it.
func entries(list jsontext.Value) []jsontext.Value {
	tokens := jsontext.NewDecoder(bytes.NewBuffer(list), asGiven)
	var values []jsontext.Value
	for _, err := tokens.ReadToken(); err == nil && tokens.PeekKind() != ']'; {
		var value jsontext.Value
		value, err = tokens.ReadValue()
		values = append(values, value)
	}
	return values
}
