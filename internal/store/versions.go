package store

import (
	"database/sql"
	"errors"
)

// Version is a build of the game, as it was added.
type Version struct {
	Name    string
	Dump    []byte
	Mapping string
	Request int
}

// VersionNames returns the names of all versions, and that of the active one, or "".
func (s *Store) VersionNames() (names []string, active string, err error) {
	var name string
	var isActive bool
	err = s.each(`SELECT name, active FROM versions ORDER BY name`, []any{&name, &isActive}, func() {
		if names = append(names, name); isActive {
			active = name
		}
	})
	return names, active, err
}

// Version returns a version, or nil when there is none of that name.
func (s *Store) Version(name string) (*Version, error) {
	v := &Version{Name: name}
	err := s.db.QueryRow(`SELECT dump, mapping, request FROM versions WHERE name = ?`, name).Scan(&v.Dump, &v.Mapping, &v.Request)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return v, err
}

// Put adds the version, or changes its mapping and request.
func (v Version) Put() Write {
	return Write{`INSERT INTO versions (name, dump, mapping, request) VALUES (?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET mapping = excluded.mapping, request = excluded.request`, []any{v.Name, v.Dump, v.Mapping, v.Request}}
}

// Activate makes the version the only active one. With a name that is not stored, none is.
func (v Version) Activate() Write {
	return Write{`UPDATE versions SET active = (name = ?)`, []any{v.Name}}
}

// Delete removes the version.
func (v Version) Delete() Write { return Write{`DELETE FROM versions WHERE name = ?`, []any{v.Name}} }
