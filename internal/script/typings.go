package script

import (
	"bytes"
	_ "embed"
	"fmt"
	"strconv"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/missive/missive/protocol"
)

//go:embed globals.d.ts
var globals string

// The interfaces that hold each message's fields, by its name.
const (
	sent     = "Sent"
	received = "Received"
)

// Typings returns the TypeScript declarations of what a script can use, with a build's messages.
func Typings(build *protocol.Build) []byte {
	out := bytes.NewBufferString(globals)
	var requests, events []*protocol.Message
	for _, m := range build.Messages {
		if m.Kind.Sendable() && !m.Login {
			requests = append(requests, m)
		}
		if m.Kind != protocol.Request && m.Kind != protocol.Type && !m.Login {
			events = append(events, m)
		}
	}
	declare(out, "RequestName", sent, requests)
	declare(out, "EventName", received, events)
	return out.Bytes()
}

// declare writes the names of some messages, and the fields of those and of all that they hold.
func declare(out *bytes.Buffer, union, side string, messages []*protocol.Message) {
	seen := map[*protocol.Message]bool{}
	fmt.Fprintf(out, "\ntype %s =\n  | never", union)
	for _, m := range messages {
		seen[m] = true
		fmt.Fprintf(out, "\n  | %q", m.Name)
	}
	fmt.Fprintf(out, ";\n\ninterface %s {\n", side)
	for i := 0; i < len(messages); i++ {
		m := messages[i]
		fmt.Fprintf(out, "  %s%q: {\n", comment(m.Comment), m.Name)
		if len(m.Fields) == 0 { // to TypeScript, {} is anything
			out.WriteString("    [none: string]: never;\n")
		}
		for _, f := range m.Fields {
			if inner := f.Value().Message; inner != nil && !seen[inner] {
				seen[inner], messages = true, append(messages, inner)
			}
			optional, kind := "", valueType(f.Value(), side)
			if side == sent || f.HasPresence {
				optional = "?"
			}
			if f.Map {
				kind = "{ [key: string]: " + kind + " }"
			} else if f.List {
				kind = "Array<" + kind + ">"
			}
			fmt.Fprintf(out, "    %s%q%s: %s;\n", comment(f.Comment), f.Name, optional, kind)
		}
		out.WriteString("  };\n")
	}
	out.WriteString("}\n")
}

func valueType(f *protocol.Field, side string) string {
	bits, _ := f.IntegerRange()
	switch {
	case f.Message != nil && f.Message.Form != protocol.ObjectForm:
		return "any"
	case f.Message != nil:
		return fmt.Sprintf("%s[%q]", side, f.Message.Name)
	case f.Enum != nil:
		names := []string{"number"}
		for _, value := range f.Enum.Values {
			names = append(names, strconv.Quote(value.Name))
		}
		return strings.Join(names, " | ")
	case f.Type == protoreflect.BoolKind:
		return "boolean"
	case bits == 64 && side == sent:
		return "string | number | bigint"
	case bits == 64, f.Type == protoreflect.StringKind, f.Type == protoreflect.BytesKind:
		return "string"
	default:
		return "number"
	}
}

func comment(text string) string {
	if text == "" {
		return ""
	}
	return "/** " + strings.ReplaceAll(text, "*/", "* /") + " */ "
}
