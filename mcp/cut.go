package mcp

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxCuts bounds how many lists of one answer are shortened.
const maxCuts = 8

// fitter makes one answer fit the size limit.
type fitter struct {
	limit   int
	narrow  string // what makes the answer smaller
	cursor  string // the argument that continues a paged read
	changed bool   // the action had an effect
	// page is the list of a paged read as it was first answered, if it was then shrunk.
	page *cut
}

// cut records that a list lost entries from its end.
type cut struct {
	path        string
	kept, total int
}

// list is a JSON list inside an answer.
type list struct {
	path       string
	start, end int // offsets of its brackets
	entries    []jsontext.Value
}

// result returns an answer whole, or cut and followed by a notice, or else an error.
func (f *fitter) result(answer []byte) *sdk.CallToolResult {
	var cuts []cut
	if f.page != nil {
		cuts = append(cuts, *f.page)
	}
	size := len(answer)
	for round := 0; len(answer)+len(f.notice(cuts)) > f.limit; round++ {
		l := largestList(answer, "", round < maxCuts-1)
		if l == nil || round == maxCuts {
			return failed(f.tooLarge(size))
		}
		total := len(l.entries)
		if f.page != nil && f.page.path == l.path {
			total = f.page.total
		}
		cuts = slices.DeleteFunc(cuts, func(c cut) bool { return c.path == l.path || strings.HasPrefix(c.path, l.path+"[") })
		kept := f.mostThatFit(answer, l, cuts, total)
		answer, cuts = l.keep(answer, kept), append(cuts, cut{l.path, kept, total})
	}
	if len(cuts) == 0 {
		return texts(string(answer))
	}
	return texts(string(answer), f.notice(cuts))
}

// shrinkPage returns how many entries to ask for so that a page fits, or 0 when
// asking for fewer would not help.
func (f *fitter) shrinkPage(answer []byte) int {
	if f.page == nil && len(answer) <= f.limit {
		return 0
	}
	l := largestList(answer, "", false)
	if l == nil || strings.Contains(l.path, ".") {
		return 0
	}
	page := cut{l.path, len(l.entries), len(l.entries)}
	if f.page != nil {
		page.total = max(f.page.total, page.kept)
		f.page = &page
	}
	if page.kept == 1 || len(answer)+len(f.notice([]cut{page})) <= f.limit {
		return 0
	}
	f.page = &page
	return max(f.mostThatFit(answer, l, nil, page.total), 1)
}

// mostThatFit returns how many of a list's entries can stay, at most all but one.
func (f *fitter) mostThatFit(answer []byte, l *list, earlier []cut, total int) int {
	sizes := []int{len(answer) - (l.end - l.start - 1)}
	for i, entry := range l.entries {
		sizes = append(sizes, sizes[i]+len(entry)+min(i, 1))
	}
	tooMany := sort.Search(len(l.entries), func(kept int) bool {
		return sizes[kept]+len(f.notice(append(slices.Clip(earlier), cut{l.path, kept, total}))) > f.limit
	})
	return max(tooMany-1, 0)
}

func (l *list) keep(answer []byte, n int) []byte {
	kept := bytes.Clone(answer[:l.start+1])
	for i, entry := range l.entries[:n] {
		if i > 0 {
			kept = append(kept, ',')
		}
		kept = append(kept, entry...)
	}
	return append(kept, answer[l.end:]...)
}

// largestList finds the list with the most bytes, or nil when there is none with
// an entry. If that list has just one, a list inside it may be taken instead.
func largestList(value jsontext.Value, path string, lookInside bool) *list {
	var best *list
	tokens := jsontext.NewDecoder(bytes.NewBuffer(value), asGiven)
	for tokens.StackDepth() > 0 || tokens.InputOffset() == 0 {
		if tokens.PeekKind() != '[' {
			if _, err := tokens.ReadToken(); err != nil {
				return nil
			}
			continue
		}
		text, err := tokens.ReadValue()
		if err != nil {
			return nil
		}
		end := int(tokens.InputOffset()) - 1
		if isEmpty := len(bytes.TrimSpace(text[1:])) == 1; !isEmpty && (best == nil || len(text) > best.end-best.start+1) {
			best = &list{path: joinPath(path, tokens.StackPointer()), start: end - len(text) + 1, end: end}
		}
	}
	if best == nil || len(bytes.TrimSpace(tokens.UnreadBuffer())) > 0 {
		return nil
	}
	best.entries = entries(value[best.start : best.end+1])
	if lookInside && len(best.entries) == 1 {
		if inner := largestList(best.entries[0], best.path+"[0]", true); inner != nil {
			offset := best.start + 1 + bytes.Index(value[best.start+1:], best.entries[0])
			inner.start, inner.end = inner.start+offset, inner.end+offset
			return inner
		}
	}
	return best
}

func joinPath(path string, pointer jsontext.Pointer) string {
	for name := range pointer.Tokens() {
		path += "." + name
	}
	return strings.TrimPrefix(path, ".")
}

func (f *fitter) notice(cuts []cut) string {
	var parts []string
	for _, c := range cuts {
		if c.kept < c.total {
			parts = append(parts, fmt.Sprintf("%d of the %d entries of %s", c.total-c.kept, c.total, cmp.Or(clip(c.path, 120), "the list")))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	text := "Cut to fit: dropped the last " + strings.Join(parts, ", and the last ") + "."
	if f.changed {
		return text + " The action was carried out."
	}
	if f.page != nil {
		text += " Pass next as " + f.cursor + " to go on."
	}
	if f.narrow != "" {
		text += " Narrow it with " + f.narrow + "."
	}
	return text
}

func (f *fitter) tooLarge(size int) string {
	text := fmt.Sprintf("The answer has %d bytes, over the limit of %d, and cannot be cut.", size, f.limit)
	switch {
	case f.changed:
		return text + " The action was carried out; do not repeat it."
	case f.narrow != "":
		return text + " Make a narrower request, with " + f.narrow + "."
	default:
		return text + " Make a narrower request."
	}
}
