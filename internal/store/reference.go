package store

// Note is a user's note on the message with a clear name.
type Note struct{ Name, Text string }

// Notes returns each note's text, by name.
func (s *Store) Notes() (map[string]string, error) {
	texts := map[string]string{}
	var n Note
	return texts, s.each(`SELECT name, text FROM notes`, []any{&n.Name, &n.Text}, func() { texts[n.Name] = n.Text })
}

// Put adds or replaces the note.
func (n Note) Put() Write {
	return Write{`REPLACE INTO notes (name, text) VALUES (?, ?)`, []any{n.Name, n.Text}}
}

// Delete removes the note.
func (n Note) Delete() Write { return Write{`DELETE FROM notes WHERE name = ?`, []any{n.Name}} }

// ReplyCount is how often one message came after another.
type ReplyCount struct {
	Request, Reply string
	Count          int
}

// RepliesSeen returns the counts, by request and reply.
func (s *Store) RepliesSeen() (map[string]map[string]int, error) {
	counts := map[string]map[string]int{}
	var c ReplyCount
	return counts, s.each(`SELECT request, reply, count FROM replies_seen`, []any{&c.Request, &c.Reply, &c.Count}, func() {
		if counts[c.Request] == nil {
			counts[c.Request] = map[string]int{}
		}
		counts[c.Request][c.Reply] = c.Count
	})
}

// Put adds or replaces the count.
func (c ReplyCount) Put() Write {
	return Write{`REPLACE INTO replies_seen (request, reply, count) VALUES (?, ?, ?)`, []any{c.Request, c.Reply, c.Count}}
}
