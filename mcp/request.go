package mcp

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// NewRequest turns flat arguments into the HTTP request that they stand for,
// to a server at a URL such as http://127.0.0.1:7337.
func (a *Action) NewRequest(ctx context.Context, server string, arguments []byte) (*http.Request, error) {
	if a.Err != nil {
		return nil, fmt.Errorf("%s cannot be called this way: %w", a.Name, a.Err)
	}
	given, err := members(orEmpty(arguments))
	if err != nil {
		return nil, err
	}
	path, query := a.Route, url.Values{}
	var body jsontext.Value
	var spread []member
	seen := map[string]bool{}
	for _, m := range given {
		if seen[m.name] {
			return nil, fmt.Errorf("the argument %q is given twice", m.name)
		}
		seen[m.name] = true
		m.value = unwrapText(m.value, a.input.Properties[m.name])
		switch param := a.parameter(m.name); {
		case param != nil && param.In == "path":
			path = fillPath(path, m.name, plainText(m.value))
		case param != nil || a.body == nil:
			query.Add(m.name, plainText(m.value))
		case !a.wrapped:
			spread = append(spread, m)
		case m.name == bodyArgument:
			body = m.value
		default:
			return nil, fmt.Errorf("there is no argument %q; %s go inside body", m.name, strings.Join(slices.Sorted(maps.Keys(a.body.Properties)), ", "))
		}
	}
	if _, unfilled, found := strings.Cut(path, "{"); found {
		return nil, fmt.Errorf("the argument %s is required", unfilled[:strings.IndexByte(unfilled, '}')])
	}
	if a.body != nil && !a.wrapped {
		body = joinMembers(spread)
	}
	request, err := http.NewRequestWithContext(ctx, a.Operation.Method, server+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.URL.RawQuery = query.Encode()
	request.Header.Set("Content-Type", jsonType)
	return request, nil
}

func orEmpty(arguments []byte) []byte {
	if text := bytes.TrimSpace(arguments); len(text) == 0 || string(text) == "null" {
		return []byte("{}")
	}
	return arguments
}

// withoutBlanks drops the optional arguments that are null or "", which is how
// some clients leave one out. The members of "body" count as arguments.
func (a *Action) withoutBlanks(arguments jsontext.Value, s *schema) jsontext.Value {
	given, err := members(arguments)
	if err != nil {
		return arguments
	}
	given = slices.DeleteFunc(given, func(m member) bool {
		return (string(m.value) == "null" || string(m.value) == `""`) && !slices.Contains(s.Required, m.name)
	})
	for i, m := range given {
		if a.wrapped && s == a.input && m.name == bodyArgument && len(a.body.Properties) > 0 {
			given[i].value = a.withoutBlanks(unwrapText(m.value, a.body), a.body)
		}
	}
	return joinMembers(given)
}

// unwrapText undoes what clients do when they send a value as JSON text. It
// follows the schema, so it never reaches into an object of free form.
func unwrapText(value jsontext.Value, s *schema) jsontext.Value {
	if s == nil || s.Type == huma.TypeString {
		return value
	}
	if value.Kind() == '"' {
		if text, err := jsontext.AppendUnquote(nil, value); err == nil && jsontext.Value(text).IsValid(asGiven) {
			value = bytes.TrimSpace(text)
		}
	}
	switch {
	case value.Kind() == '{' && len(s.Properties) > 0:
		list, _ := members(value) // valid, as a part of valid arguments
		for i, m := range list {
			list[i].value = unwrapText(m.value, s.Properties[m.name])
		}
		return joinMembers(list)
	case value.Kind() == '[' && s.Items != nil && s.Items.Type == huma.TypeObject:
		var items [][]byte
		for _, item := range entries(value) {
			items = append(items, unwrapText(item, s.Items))
		}
		return slices.Concat([]byte("["), bytes.Join(items, []byte(",")), []byte("]"))
	default:
		return value
	}
}

// plainText writes a value for a path or a query: text bare, lists with commas.
func plainText(value jsontext.Value) string {
	switch value.Kind() {
	case 'n':
		return ""
	case '"':
		text, _ := jsontext.AppendUnquote(nil, value)
		return string(text)
	case '[':
		var texts []string
		for _, entry := range entries(value) {
			texts = append(texts, plainText(entry))
		}
		return strings.Join(texts, ",")
	default:
		return string(value)
	}
}

// fillPath puts a value into its segment, where it cannot lead to another route.
func fillPath(path, name, value string) string {
	if value == "" {
		return path
	}
	return strings.Replace(path, "{"+name+"}", strings.ReplaceAll(url.PathEscape(value), ".", "%2E"), 1)
}

// Refusal words an error answer for reading, such as "404 Not Found: bot not
// found", with a line for each of its details.
func Refusal(status int, body []byte) string {
	text := fmt.Sprintf("%d %s", status, http.StatusText(status))
	var problem huma.ErrorModel
	if json.Unmarshal(body, &problem) != nil {
		problem.Detail = strings.TrimSpace(string(body))
	}
	lines := []string{strings.TrimSuffix(text+": "+problem.Detail, ": ")}
	for _, detail := range problem.Errors {
		lines = append(lines, strings.TrimPrefix(detail.Location+": "+detail.Message, ": "))
	}
	return strings.Join(lines, "\n")
}
