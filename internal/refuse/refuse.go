// Package refuse is the one error type for a request that is turned down, with a
// closed set of reasons. The API maps those to statuses.
package refuse

import (
	"fmt"
	"regexp"
	"unicode/utf8"
)

// Reason is why a request is refused.
type Reason int

// The reasons.
const (
	Invalid Reason = iota
	NotFound
	Conflict
	Forbidden
	// Upstream is for a server that Missive asked in turn, and that failed.
	Upstream
	// NoRoom is for a write that the disk did not take.
	NoRoom
)

// Error is a refusal, in words for whoever asked.
type Error struct {
	Reason Reason
	text   string
}

func (e *Error) Error() string { return e.text }

// As returns a refusal.
func As(reason Reason, format string, args ...any) error {
	return &Error{reason, fmt.Sprintf(format, args...)}
}

var validName = regexp.MustCompile(`^[\pL\pN][\pL\pN_.-]*$`)

// BadName refuses a name that could not stand in a URL or as a folder's name.
func BadName(name string) error {
	if utf8.RuneCountInString(name) > 64 || !validName.MatchString(name) {
		return As(Invalid, "a name has up to 64 letters, digits, dots, dashes and underscores, and starts with a letter or a digit")
	}
	return nil
}

// BadNewName refuses a bad name, one that is taken, and one record too many.
func BadNewName(kind, name string, taken bool, count, limit int) error {
	switch {
	case taken:
		return As(Conflict, "the %s %s already exists", kind, name)
	case count >= limit:
		return As(Conflict, "there are already %d of these, which is the limit", limit)
	default:
		return BadName(name)
	}
}
