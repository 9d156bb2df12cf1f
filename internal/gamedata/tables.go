package gamedata

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"strconv"
	"strings"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/refuse"
)

const textsTable = "language_texts"

// Table describes a table.
type Table struct {
	Name    string           `json:"name"`
	Rows    int              `json:"rows"`
	Columns catalogue.Fields `json:"columns" doc:"Each column's type."`
}

// tableNames lists the tables of "main" or of the attached "upload" that hold users' rows.
func tableNames(ctx context.Context, db querier, schema string) (names []string, _ error) {
	list, err := pairs(ctx, db, `SELECT name, type FROM pragma_table_list
		WHERE schema = ? AND type = 'table' AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'missive_*' ORDER BY name`, schema)
	for _, pair := range list {
		names = append(names, pair[0])
	}
	return names, err
}

// Tables describes every table, by name.
func (d *Data) Tables(ctx context.Context) ([]Table, error) {
	names, err := tableNames(ctx, d.own, "main")
	if err != nil {
		return nil, err
	}
	return d.counted(ctx, names)
}

// counted describes some tables, with their numbers of rows.
func (d *Data) counted(ctx context.Context, names []string) (tables []Table, _ error) {
	for _, name := range names {
		table, err := describe(ctx, d.own, name)
		if err == nil {
			err = d.own.QueryRowContext(ctx, "SELECT count(*) FROM "+quoted(name)).Scan(&table.Rows)
		}
		if err != nil {
			return nil, err
		}
		tables = append(tables, table)
	}
	return tables, nil
}

// describe returns a table with no columns when there is none of that name.
func describe(ctx context.Context, db querier, name string) (Table, error) {
	table := Table{Name: name}
	columns, err := pairs(ctx, db, `SELECT name, type FROM pragma_table_info(?, 'main')`, name)
	for _, column := range columns {
		table.Columns = append(table.Columns, catalogue.Field{Name: column[0], Declaration: column[1]})
	}
	return table, err
}

func (d *Data) find(ctx context.Context, typed string) (Table, error) {
	names, err := tableNames(ctx, d.own, "main")
	if err != nil {
		return Table{}, err
	}
	var known catalogue.Names[string]
	for _, name := range names {
		known.Add(name, name)
	}
	if found := known.Find(typed); len(found) == 1 {
		return describe(ctx, d.own, found[0])
	}
	return Table{}, refuse.As(refuse.NotFound, "table not found; %s", known.Advise(typed))
}

// column returns the first of some columns that the table has, in any case and with any underscores.
func (t Table) column(names ...string) string {
	for _, name := range names {
		for _, column := range t.Columns {
			if strings.EqualFold(strings.ReplaceAll(column.Name, "_", ""), name) {
				return column.Name
			}
		}
	}
	return ""
}

func (t Table) idColumn() string {
	return t.column(strings.TrimSuffix(t.Name, "s")+"id", "id", "gid", "dofusid", "ankamaid")
}

// nameColumn may hold a JSON object, of a name in each language.
func (t Table) nameColumn() string { return t.column("name", "nameen", "namefr", "nom", "text") }

// Browse returns some rows of a table: those whose name has all of some words, or whose id they are.
func (d *Data) Browse(ctx context.Context, name, search string, offset, limit int) (Result, error) {
	table, err := d.find(ctx, name)
	if err != nil {
		return Result{}, err
	}
	query, params := "SELECT * FROM "+quoted(table.Name), []any{}
	if search = strings.TrimSpace(search); search != "" {
		var conditions []string
		if named := table.nameColumn(); named != "" {
			const text = `iif(%[1]s LIKE '{%%' AND json_valid(%[1]s), (SELECT group_concat(value, ' ') FROM json_each(row.%[1]s)), %[1]s)`
			conditions, params = append(conditions, fmt.Sprintf("has_words("+text+", ?)", quoted(named))), append(params, fold(search))
		}
		if id := table.idColumn(); id != "" {
			conditions, params = append(conditions, quoted(id)+" IN (?, ?)"), append(params, spellings(search)...)
		}
		if conditions == nil {
			return Result{}, refuse.As(refuse.Invalid, "%s has no column name or id to search; use SQL", table.Name)
		}
		query += " AS row WHERE " + strings.Join(conditions, " OR ")
	}
	return d.read(ctx, query+" LIMIT ? OFFSET ?", append(params, limit, offset)...)
}

// spellings returns an id as text and as a number, since a column with no type may hold either.
func spellings(id string) []any {
	if number, err := strconv.ParseInt(id, 10, 64); err == nil {
		return []any{id, number}
	}
	return []any{id, id}
}

// Drop removes a table. That of the language files is emptied.
func (d *Data) Drop(ctx context.Context, name string) error {
	table, err := d.find(ctx, name)
	if err != nil {
		return err
	}
	defer d.emptyLog()
	return d.write(ctx, "", func(tx *sql.Tx) error {
		if table.Name == textsTable {
			_, err := tx.ExecContext(ctx, "DELETE FROM "+textsTable)
			return cmp.Or(err, joinTexts(ctx, tx, ""))
		}
		return drop(ctx, tx, table.Name)
	})
}

func drop(ctx context.Context, tx *sql.Tx, table string) error {
	_, err := tx.ExecContext(ctx, "DROP TABLE IF EXISTS main."+quoted(table)+"; DELETE FROM main.missive_joined WHERE table_name = ?", table)
	return err
}
