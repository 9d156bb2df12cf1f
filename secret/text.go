// Package secret keeps passwords, tokens and tickets out of what Missive shows.
// A [Text] cannot be printed, and a [Keeper] blanks secrets inside game
// messages and log lines.
package secret

import (
	"fmt"
	"io"
)

const hidden = "[hidden]"

// Text is a secret. Every way of printing or encoding it gives "[hidden]", or
// nothing when it is empty. The zero value is empty.
type Text struct {
	// A pointer, because fmt prints unexported fields without asking them.
	value *string
}

// New wraps a secret.
func New(value string) Text {
	if value == "" {
		return Text{}
	}
	return Text{&value}
}

// Reveal returns the secret, for the one place that needs it.
func (t Text) Reveal() string {
	if t.value == nil {
		return ""
	}
	return *t.value
}

// IsSet reports whether the secret is not empty.
func (t Text) IsSet() bool { return t.value != nil }

func (t Text) String() string {
	if t.IsSet() {
		return hidden
	}
	return ""
}

// Format implements [fmt.Formatter].
func (t Text) Format(state fmt.State, _ rune) { _, _ = io.WriteString(state, t.String()) }

// MarshalText implements [encoding.TextMarshaler].
func (t Text) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (t *Text) UnmarshalText(text []byte) error {
	*t = New(string(text))
	return nil
}
