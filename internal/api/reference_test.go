package api_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/missive/missive/internal/api"
	"github.com/missive/missive/internal/config"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/mcp"
)

const generated = "<!-- Written by make generate. Change the declarations, not this page. -->\n\n"

func TestSettingsReferenceIsCurrent(t *testing.T) {
	var page strings.Builder
	page.WriteString("# Settings\n\n" + generated + `A setting takes its value from the last of these that gives one: its default, ` + "`config.json`" + ` in the data folder,
the environment, and ` + "`--set KEY=VALUE`" + `. A value is JSON or plain text; a list can be written ` + "`a,b`" + `.

` + "`put-config`" + ` checks a value and saves it to the file. It refuses a setting that the environment or a flag sets.
An edit of the file by hand is read at the next start. A wrong key or value stops the start and is named, except
under ` + "`mcp.`" + `, where it turns only the assistants' endpoint off, and under ` + "`borrow.`" + `, where it turns only borrowing off.
`)
	for _, d := range config.Declarations() {
		facts := []string{fmt.Sprintf("%s%s, by default `%s`", strings.ToUpper(d.Type[:1]), d.Type[1:], testkit.Must(json.Marshal(d.Default))), "`" + d.Env + "`"}
		if d.Restart {
			facts = append(facts, "Needs a restart")
		}
		if d.OperatorOnly {
			facts = append(facts, "Only the operator changes it")
		}
		fmt.Fprintf(&page, "\n## %s\n\n%s\n\n%s.\n", d.Key, d.Description, strings.Join(facts, ". "))
	}
	testkit.Golden(t, "docs/settings.md", page.String())
}

type argument struct {
	Type        string              `json:"type"`
	Description string              `json:"description"`
	Properties  map[string]argument `json:"properties"`
	Required    []string            `json:"required"`
}

func (a argument) rows(prefix string) (rows string) {
	for _, name := range slices.Sorted(maps.Keys(a.Properties)) {
		property, required := a.Properties[name], ""
		if slices.Contains(a.Required, name) {
			required = ", required"
		}
		if len(property.Properties) > 0 {
			rows += property.rows(prefix + name + ".")
		} else {
			rows += fmt.Sprintf("| `%s%s` | %s%s | %s |\n", prefix, name, property.Type, required, property.Description)
		}
	}
	return rows
}

func TestOperationsReferenceIsCurrent(t *testing.T) {
	var page strings.Builder
	page.WriteString("# Operations\n\n" + generated + `Each operation is an HTTP route, an MCP tool and a ` + "`missive call`" + `. The tables give the flat arguments of the
last two. Over HTTP, an argument goes in the path if the route names it, and otherwise in the query of a GET or
DELETE, or in the JSON body. ` + "`/api/openapi.json`" + ` has the answers' shapes.

Errors are RFC 9457 problems, whose ` + "`errors`" + ` each have a ` + "`location` and a `message`" + `. A list that has more
gives ` + "`next`, to pass as `cursor`" + `.
`)
	for _, action := range api.Actions() {
		fmt.Fprintf(&page, "\n## %s\n\n`%s %s` (%s)\n\n%s\n", action.Name, action.Operation.Method, action.Route, strings.Join(action.Operation.Tags, ", "), action.Description())
		if why := (mcp.Filter{}).WhyHidden(action); why != "" {
			fmt.Fprintf(&page, "\nNot offered to assistants: %s.\n", why)
		}
		if rows := testkit.Parse[argument](testkit.Must(json.Marshal(action.Arguments()))).rows(""); rows != "" {
			page.WriteString("\n| Argument | Type | |\n|---|---|---|\n" + rows)
		}
	}
	testkit.Golden(t, "docs/operations.md", page.String())
}
