package gamedata

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/missive/missive/catalogue"
)

// layout is a table's columns, as a first reading of the file finds them.
type layout struct {
	columns []column
	places  map[string]int // by each spelling of a name, and in small letters as SQL compares them
	insert  *sql.Stmt
	values  []any
}

type column struct {
	name  string
	kinds kind
	row   int // the last that has it
	// doubt is a cell that is unsure, and stray the first word.
	doubt, stray   string
	numbers, words int // words leaves out those that are not quite numbers
}

// check refuses a column whose type would be a guess.
func (c column) check() error {
	const mostStrays = 0.2 // of its numbers
	switch {
	case c.kinds&(unsure|commaDecimal|text) == unsure, c.kinds&(unsurePoint|decimal|text) == unsurePoint:
		return fmt.Errorf("in the column %s, the mark in %s may be for decimals or thousands; save the file with commas between cells, decimal points and no grouping", c.name, c.doubt)
	case c.stray != "" && c.numbers > 0 && float64(c.words) <= mostStrays*float64(c.numbers):
		return fmt.Errorf("the column %s holds numbers, but also %s; empty or mend such cells, and remove a row of totals", c.name, catalogue.Quote(c.stray))
	default:
		return nil
	}
}

func survey(file source) (map[string]*layout, error) {
	layouts, row := map[string]*layout{}, 0
	err := file.scan(0, func(table string, cells []cell) error {
		if row++; layouts[table] == nil {
			layouts[table] = &layout{places: map[string]int{}}
		}
		return layouts[table].add(cells, row)
	})
	if err != nil {
		return nil, err
	}
	if len(layouts) == 0 {
		return nil, errors.New("the file has no rows")
	}
	for _, l := range layouts {
		if len(l.columns) == 0 {
			return nil, errors.New("the file's records have no fields")
		}
		for _, c := range l.columns {
			if err := c.check(); err != nil {
				return nil, err
			}
		}
	}
	return layouts, nil
}

func (l *layout) add(cells []cell, row int) error {
	for _, cell := range cells {
		place, known := l.places[cell.column]
		if !known {
			if place, known = l.places[strings.ToLower(cell.column)]; !known {
				place, l.columns = len(l.columns), append(l.columns, column{name: cell.column})
			}
			l.places[cell.column], l.places[strings.ToLower(cell.column)] = place, place
		}
		c := &l.columns[place]
		switch {
		case len(l.columns) > maxColumns:
			return fmt.Errorf("a table has at most %d columns", maxColumns)
		case c.row == row:
			return fmt.Errorf("two columns are named %s; letter case does not tell them apart", cell.column)
		case cell.kind&(unsure|unsurePoint) != 0:
			c.doubt = cell.text
		case cell.kind&word != 0:
			if c.stray = cmp.Or(c.stray, cell.text); !notQuiteNumber.MatchString(cell.text) {
				c.words++
			}
		case cell.kind&(integer|decimal|commaDecimal) != 0:
			c.numbers++
		}
		c.kinds, c.row = c.kinds|cell.kind, row
	}
	return nil
}

func (c column) sqlType() string {
	switch {
	case c.kinds == 0 || c.kinds&text != 0:
		return "TEXT"
	case c.kinds&^(integer|boolean) == 0:
		return "INTEGER"
	default:
		return "NUMERIC" // which keeps integers exact beside decimals
	}
}

func (c column) value(cell cell) (any, error) {
	switch {
	case cell.kind == 0:
		return nil, nil
	case c.kinds&text != 0:
		return cell.text, nil
	case cell.kind == integer:
		return strconv.ParseInt(cell.text, 10, 64)
	case cell.kind == boolean:
		return truths[strings.ToLower(cell.text)], nil
	default:
		return strconv.ParseFloat(strings.Replace(cell.text, ",", ".", 1), 64)
	}
}

// create makes the table anew. That of the texts stays, and loses only the file's language.
func (l *layout) create(ctx context.Context, tx *sql.Tx, table, language string) (err error) {
	var names, declarations []string
	for _, c := range l.columns {
		names, declarations = append(names, quoted(c.name)), append(declarations, quoted(c.name)+" "+c.sqlType())
	}
	if table == textsTable {
		_, err = tx.ExecContext(ctx, "DELETE FROM "+textsTable+" WHERE language = ?", language)
	} else if err = drop(ctx, tx, table); err == nil {
		_, err = tx.ExecContext(ctx, fmt.Sprintf("CREATE TABLE %s (%s)", quoted(table), strings.Join(declarations, ", ")))
	}
	if err != nil {
		return err
	}
	l.values = make([]any, len(names))
	l.insert, err = tx.PrepareContext(ctx, fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s)", quoted(table), strings.Join(names, ", "), strings.Repeat(", ?", len(names)-1)))
	return err
}

// insert reads the file a second time. The transaction closes its statements.
func insert(ctx context.Context, tx *sql.Tx, file source, layouts map[string]*layout) ([]string, error) {
	// The parts of an earlier export go with its records.
	parts, err := describe(ctx, tx, file.name+partsSuffix)
	if err == nil && layouts[file.name] != nil && parts.column(classColumn) != "" {
		err = drop(ctx, tx, parts.Name)
	}
	if err != nil {
		return nil, err
	}
	for table, l := range layouts {
		if err := l.create(ctx, tx, table, file.name); err != nil {
			return nil, err
		}
	}
	return slices.Collect(maps.Keys(layouts)), file.scan(1, func(table string, cells []cell) (err error) {
		l := layouts[table]
		clear(l.values)
		for _, cell := range cells {
			place := l.places[cell.column]
			value, failure := l.columns[place].value(cell)
			l.values[place], err = value, cmp.Or(err, failure)
		}
		if err == nil {
			_, err = l.insert.Exec(l.values...) // the source watches the context, for much less
		}
		return err
	})
}
