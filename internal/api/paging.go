package api

import (
	"sort"
	"strconv"
)

// paging is the query of a list in the order of its names.
type paging struct {
	Cursor string `query:"cursor" doc:"The next of the last page."`
	Limit  int    `query:"limit" minimum:"1" default:"200"`
}

// page cuts a page from a sorted list. Its cursor is a name, so that additions
// and removals between two pages skip nothing.
func page[T any](all []T, q *paging, name func(T) string) (_ []T, next string) {
	rest := all[sort.Search(len(all), func(i int) bool { return name(all[i]) > q.Cursor }):]
	if len(rest) <= q.Limit {
		return rest, ""
	}
	return rest[:q.Limit], name(rest[q.Limit-1])
}

func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

// offset reads a cursor that is a number.
func offset(cursor string) (int, error) {
	n, err := strconv.ParseUint(cursor, 10, 31)
	if err != nil && cursor != "" {
		return 0, invalid("query.cursor", "this is not a cursor; pass the next of the last page")
	}
	return int(n), nil
}
