// Package reference keeps what people and traffic have taught about messages:
// notes, and the replies seen. Both go by clear name, so that they outlive a patch.
package reference

import (
	"maps"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/refuse"
	"github.com/missive/missive/internal/store"
	"github.com/missive/missive/protocol"
)

const (
	maxNotes      = 10_000
	maxNoteLength = 2000
)

// Notes are users' notes on messages. They are safe for concurrent use.
type Notes struct {
	store *store.Store

	mu       sync.Mutex
	texts    map[string]string // replaced, never changed
	revision int
}

// OpenNotes loads the stored notes.
func OpenNotes(from *store.Store) (*Notes, error) {
	texts, err := from.Notes()
	return &Notes{store: from, texts: texts}, err
}

// All returns the notes by [catalogue.ClearName], and a number that changes whenever they do.
func (n *Notes) All() (_ map[string]string, revision int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.texts, n.revision
}

// Set writes a message's note.
func (n *Notes) Set(m *protocol.Message, text string) error {
	switch text = strings.TrimSpace(text); {
	case m.Obfuscated():
		return refuse.As(refuse.Invalid, "%s has no clear name, so a note on it would be lost at the next patch; map it first", m.Name)
	case text == "" || utf8.RuneCountInString(text) > maxNoteLength:
		return refuse.As(refuse.Invalid, "a note has from 1 to %d characters", maxNoteLength)
	}
	return n.change(store.Note{Name: catalogue.ClearName(m), Text: text})
}

// Delete removes the note that is stored under a name.
func (n *Notes) Delete(name string) error { return n.change(store.Note{Name: name}) }

func (n *Notes) change(note store.Note) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	texts, write := maps.Clone(n.texts), note.Put()
	if texts[note.Name] = note.Text; note.Text == "" {
		if n.texts[note.Name] == "" {
			return refuse.As(refuse.NotFound, "note not found")
		}
		delete(texts, note.Name)
		write = note.Delete()
	}
	if len(texts) > maxNotes {
		return refuse.As(refuse.Conflict, "there are already %d notes, which is the limit", maxNotes)
	}
	if err := n.store.Save(write); err != nil {
		return err
	}
	n.texts = texts
	n.revision++
	return nil
}
