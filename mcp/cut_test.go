package mcp

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/missive/missive/internal/testkit"
)

func randomJSON(r *rand.Rand, depth int) string {
	var parts []string
	switch kind := r.IntN(5); {
	case depth > 0 && kind < 2:
		for range []int{0, 1, 1, 3, 25}[r.IntN(5)] {
			parts = append(parts, randomJSON(r, depth-1))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case depth > 0 && kind < 4:
		for i := range r.IntN(4) {
			parts = append(parts, fmt.Sprintf(`"k%d":%s`, i, randomJSON(r, depth-1)))
		}
		return "{" + strings.Join(parts, ",") + "}"
	default:
		return []string{"null", "9007199254740993", "1.10e+2", `"a],[\"é"`, `"` + strings.Repeat("x", 60) + `"`}[r.IntN(5)]
	}
}

// losses checks that after is before with lists shortened from their ends, and
// returns what the notice must say of each.
func losses(t *testing.T, before, after jsontext.Value, path string) (phrases []string) {
	switch before.Kind() {
	case '{':
		was, is := testkit.Parse[map[string]jsontext.Value](before), testkit.Parse[map[string]jsontext.Value](after)
		if !slices.Equal(slices.Sorted(maps.Keys(was)), slices.Sorted(maps.Keys(is))) {
			t.Fatalf("%s became %s", before, after)
		}
		for key := range was {
			phrases = append(phrases, losses(t, was[key], is[key], strings.TrimPrefix(path+"."+key, "."))...)
		}
	case '[':
		was, is := testkit.Parse[[]jsontext.Value](before), testkit.Parse[[]jsontext.Value](after)
		if len(is) < len(was) {
			phrases = append(phrases, fmt.Sprintf("%d of the %d entries of %s", len(was)-len(is), len(was), path))
		}
		for i := range is {
			if len(was) > 1 && string(is[i]) != string(was[i]) {
				t.Fatalf("the entry %s became %s", was[i], is[i])
			}
			phrases = append(phrases, losses(t, was[i], is[i], path+"[0]")...)
		}
	default:
		if string(before) != string(after) {
			t.Fatalf("%s became %s", before, after)
		}
	}
	return phrases
}

func TestCuttingAnyJSONAtAnyLimit(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	outcomes := map[string]int{}
	for range 3000 {
		text := randomJSON(r, 4)
		limit := 1 + r.IntN(len(text)+20)
		result := (&fitter{limit: limit, narrow: "search"}).result([]byte(text))
		got := result.Content[0].(*sdk.TextContent).Text
		switch {
		case len(text) <= limit:
			if outcomes["whole"]++; got != text || len(result.Content) != 1 {
				t.Fatalf("%s fits %d, yet became %s", text, limit, got)
			}
		case result.IsError:
			if outcomes["refused"]++; text[0] == '[' && text[1] != '[' && text[1] != '{' && limit > 120 {
				t.Fatalf("%s could have been cut to %d", text, limit)
			}
		default:
			outcomes["cut"]++
			notice := result.Content[1].(*sdk.TextContent).Text
			phrases := losses(t, jsontext.Value(text), jsontext.Value(got), "")
			if len(got)+len(notice) > limit || strings.Count(notice, " entries of ") != len(phrases) {
				t.Fatalf("%s at %d became %s with %q", text, limit, got, notice)
			}
			testkit.Contains(t, notice, phrases...)
		}
	}
	if min(outcomes["whole"], outcomes["refused"], outcomes["cut"]) < 200 {
		t.Errorf("some outcomes are hardly tried: %v", outcomes)
	}
}

// FuzzCutting: an answer that is given at all is JSON within the limit, and has lost only the ends of lists.
func FuzzCutting(f *testing.F) {
	r := rand.New(rand.NewPCG(7, 8))
	for range 20 {
		f.Add([]byte(randomJSON(r, 3)), uint16(300))
	}
	f.Fuzz(func(t *testing.T, text []byte, limit uint16) {
		answer := jsontext.Value(bytes.Clone(text))
		if !answer.IsValid() || answer.Compact() != nil {
			return
		}
		result := (&fitter{limit: int(limit), narrow: "search"}).result(answer)
		if got := result.Content[0].(*sdk.TextContent).Text; !result.IsError {
			if losses(t, answer, jsontext.Value(got), ""); len(got) > int(limit) {
				t.Fatalf("%s at %d became %s", answer, limit, got)
			}
		}
	})
}
