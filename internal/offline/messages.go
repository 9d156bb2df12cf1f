package offline

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/protocol"
)

const searchResults = 15

// Messages shows the message with a name, the best matches of some words, or,
// with neither, every message that can be sent.
func Messages(c *catalogue.Catalogue, words string, out Output) error {
	p := out.printer()
	// A plain word such as "ping" is a search, even if a message is named so.
	if m, err := c.Lookup(words); err == nil && (words == m.Name || strings.Contains(words, ".") || hasKindInName(m)) {
		entry := c.Describe(m)
		p.result(true, entry, func() { printEntry(p, entry) })
		return p.finish(nil, "")
	}
	found := slices.DeleteFunc(slices.Clone(c.Build().Messages), func(m *protocol.Message) bool { return !m.Kind.Sendable() })
	if words != "" {
		found = c.Search(words)
		found = found[:min(len(found), searchResults)]
	}
	for _, m := range found {
		entry := c.Summarize(m)
		p.result(true, entry, func() {
			var names []string
			for _, f := range entry.Fields {
				names = append(names, f.Name)
			}
			fmt.Fprintf(p, "%-8s %s(%s)\n", entry.Kind, entry.Name, strings.Join(names, ", "))
		})
	}
	return p.finish(nil, "no message matches "+catalogue.Quote(words))
}

func hasKindInName(m *protocol.Message) bool {
	return strings.HasSuffix(strings.ToLower(m.Name), string(m.Kind))
}

func printEntry(w io.Writer, entry catalogue.Entry) {
	printFields := func(fields catalogue.Fields) {
		width := 0
		for _, f := range fields {
			width = max(width, len(f.Name))
		}
		for _, f := range fields {
			fmt.Fprintf(w, "  %-*s  %s\n", width, f.Name, f.Declaration)
		}
	}
	fmt.Fprintf(w, "%s %s\n", entry.Kind, entry.FullName)
	if entry.About != "" {
		fmt.Fprintln(w, entry.About)
	}
	printFields(entry.Fields)
	for _, name := range slices.Sorted(maps.Keys(entry.Types)) {
		fmt.Fprintf(w, "\ntype %s\n", name)
		printFields(entry.Types[name])
	}
	for _, name := range slices.Sorted(maps.Keys(entry.Enums)) {
		fmt.Fprintf(w, "\nenum %s\n  %s\n", name, strings.Join(entry.Enums[name], " "))
	}
	if len(entry.Replies) > 0 {
		fmt.Fprintf(w, "\nLikely replies: %s\n", strings.Join(entry.Replies, ", "))
	}
	fmt.Fprintf(w, "\nExample: {\"name\":%q,\"fields\":%s}\n", entry.Name, entry.Example)
}
