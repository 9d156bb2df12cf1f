package gamedata

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	maxNames  = 200 // of one message
	maxCached = 100_000
)

// idField matches the fields that hold an id of the game's data. An object_id or an
// item_id is often that of one stack, so it is left alone.
var idField = regexp.MustCompile(`(?:^|_)(?:(map|spell|monster)s?_(?:id|gid|generic_id)|gid|(?:item|object)_generic_id)s?$`)

// nameCache remembers lookups until the tables change.
type nameCache struct {
	mu      sync.Mutex
	queries map[string]string // by table
	names   map[[2]string]string
}

func (c *nameCache) forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.queries, c.names = nil, nil
}

// Names returns what the item, spell, monster and map ids in a message's fields mean, by their paths.
func (d *Data) Names(fields jsontext.Value) map[string]string {
	names := map[string]string{}
	if !bytes.Contains(fields, []byte("id")) {
		return names
	}
	decoder := jsontext.NewDecoder(bytes.NewReader(fields))
	var about []string // what idField makes of the last key
	for len(names) < maxNames {
		token, err := decoder.ReadToken()
		if err != nil {
			break
		}
		if token.Kind() != '"' && token.Kind() != '0' {
			continue
		}
		if in, count := decoder.StackIndex(decoder.StackDepth()); in == '{' && count%2 == 1 {
			about = idField.FindStringSubmatch(token.String())
		} else if about != nil {
			id, path := token.String(), pathOf(decoder.StackPointer())
			if name := d.name(tableOf(about[1], path), id); name != "" {
				names[path] = name
			}
		}
	}
	return names
}

func tableOf(subject, path string) string {
	if subject == "" && (strings.Contains(path, "monster") || strings.Contains(path, "creature")) {
		subject = "monster"
	}
	return cmp.Or(subject, "item") + "s"
}

// pathOf writes a place as problems do: object[1].item.gid.
func pathOf(pointer jsontext.Pointer) string {
	var path strings.Builder
	for step := range pointer.Tokens() {
		if numberKind(step) == integer {
			path.WriteString("[" + step + "]")
		} else {
			path.WriteString("." + step)
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}

// name is empty when the data does not tell, for whatever reason.
func (d *Data) name(table, id string) string {
	c := &d.names
	c.mu.Lock()
	defer c.mu.Unlock()
	if name, known := c.names[[2]string{table, id}]; known {
		return name
	}
	if c.names == nil || len(c.names) == maxCached {
		c.queries, c.names = map[string]string{}, map[[2]string]string{}
	}
	if _, known := c.queries[table]; !known {
		c.queries[table] = d.nameQuery(table)
	}
	var name sql.NullString
	if c.queries[table] != "" {
		_ = d.own.QueryRow(c.queries[table], spellings(id)...).Scan(&name)
	}
	c.names[[2]string{table, id}] = name.String
	return name.String
}

func (d *Data) nameQuery(name string) string {
	table, err := describe(context.Background(), d.own, name)
	if err != nil || table.idColumn() == "" {
		return ""
	}
	label := "NULL"
	if named := table.nameColumn(); named != "" {
		label = fmt.Sprintf(`iif(%[1]s LIKE '{%%' AND json_valid(%[1]s), coalesce(%[1]s->>'en', %[1]s->>'fr'), nullif(%[1]s, ''))`, quoted(named))
	}
	// Most maps have no name, and players know them by their place.
	if x, y := table.column("posx"), table.column("posy"); x != "" && y != "" {
		label = fmt.Sprintf(`concat_ws(' ', %s, '[' || %s || ',' || %s || ']')`, label, quoted(x), quoted(y))
	}
	return fmt.Sprintf("SELECT %s FROM %s WHERE %s IN (?, ?) LIMIT 1", label, quoted(name), quoted(table.idColumn()))
}
