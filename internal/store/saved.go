package store

import "github.com/go-json-experiment/json/jsontext"

// SavedMessage is a message kept for later, under a title.
type SavedMessage struct {
	Title  string         `json:"title"`
	Name   string         `json:"name"`
	Fields jsontext.Value `json:"fields"`
}

// SavedMessages returns them all, by title.
func (s *Store) SavedMessages() (list []SavedMessage, err error) {
	var m SavedMessage
	var fields string
	err = s.each(`SELECT title, name, fields FROM saved_messages ORDER BY title`, []any{&m.Title, &m.Name, &fields}, func() {
		m.Fields = jsontext.Value(fields)
		list = append(list, m)
	})
	return list, err
}

// Put adds or replaces the message.
func (m SavedMessage) Put() Write {
	return Write{`REPLACE INTO saved_messages (title, name, fields) VALUES (?, ?, ?)`, []any{m.Title, m.Name, string(m.Fields)}}
}

// Delete removes the message.
func (m SavedMessage) Delete() Write {
	return Write{`DELETE FROM saved_messages WHERE title = ?`, []any{m.Title}}
}
