package mcp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/mcp"
)

func TestCutPagesSkipNothing(t *testing.T) {
	const limit = 400
	a := assistant(t, mcp.Options{MaxResponseBytes: limit})
	var all []string
	for cursor := "0"; cursor != ""; {
		answer := a.Call("get-items", `{"cursor":"`+cursor+`"}`)
		page := testkit.Parse[shelf](answer.Text)
		if answer.Size() > limit || len(page.Items) == 0 {
			t.Fatalf("%+v", answer)
		}
		if left := 300 - len(all); page.Next != "" {
			testkit.Contains(t, answer.Notice, fmt.Sprintf("dropped the last %d of the %d entries of items", left-len(page.Items), left), "next as cursor", "with search")
		}
		all, cursor = append(all, page.Items...), page.Next
	}
	for i := range 300 {
		if all[i] != fmt.Sprint("item-", i) {
			t.Fatalf("entry %d is %s", i, all[i])
		}
	}
}

func TestBigAnswers(t *testing.T) {
	a := assistant(t, mcp.Options{MaxResponseBytes: 200})
	long := strings.Repeat("x", 300)
	rows := strings.Repeat("9007199254740993,", 20) + "1"

	whole := `{"a":"` + long[:192] + `"}`
	if got := a.Call("post-query", `{"body":`+whole+`}`); got.Text != whole || got.Notice != "" {
		t.Errorf("at the limit: %+v", got)
	}
	got := a.Call("post-query", `{"body":{"columns":["id"],"result":{"rows":[`+rows+`]}}}`)
	testkit.Contains(t, got.Text, `{"columns":["id"],"result":{"rows":[9007199254740993,9007199254740993`)
	testkit.Contains(t, got.Notice, "of the 21 entries of result.rows", "Narrow it with LIMIT.")

	got = a.Call("post-query", `{"body":{"events":[{"cells":[`+rows+`]}],"next":"5"}}`)
	testkit.Contains(t, got.Text, `{"events":[{"cells":[9007199254740993`, `]}],"next":"5"}`)
	testkit.Contains(t, got.Notice, "entries of events[0].cells")

	a.IsRefused("post-query", `{"body":{"text":"`+long+`"}}`, "narrower request, with LIMIT")
	a.IsRefused("post-order", `{"name":"`+long+`"}`, "The action was carried out; do not repeat it.")
}
