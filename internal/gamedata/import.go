package gamedata

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/missive/missive/internal/refuse"
	"github.com/missive/missive/internal/store"
)

// MaxFileBytes bounds a file to import.
const MaxFileBytes = 2 << 30

var errRowTooLarge = fmt.Errorf("a record is larger than %d MiB", maxRowBytes>>20)

var validTable = regexp.MustCompile(`^\pL[\pL\pN_]*$`)

// Import reads a file into tables, which replace those of their names: all or
// none. name is the table's, or a language file's language; a SQLite file's
// tables keep their own. It returns the tables that it wrote.
func (d *Data) Import(ctx context.Context, name string, content io.Reader, progress func(done, total int64)) (_ []Table, err error) {
	if utf8.RuneCountInString(name) > 64 || !validTable.MatchString(name) || isOwn(name) {
		return nil, refuse.As(refuse.Invalid, "a table's name has up to 64 letters, digits and underscores, starts with a letter, and is none of Missive's own")
	}
	if !d.importing.TryLock() {
		return nil, refuse.As(refuse.Conflict, "another import is under way")
	}
	defer d.importing.Unlock()
	defer d.emptyLog() // once the upload has made room
	// The file is read twice, first for its columns and their types, so it waits on disk.
	upload, err := os.OpenFile(filepath.Join(d.folder, uploadName), os.O_CREATE|os.O_RDWR|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, upload.Close(), os.Remove(upload.Name())) }()
	size, err := io.Copy(upload, io.LimitReader(content, MaxFileBytes+1))
	if size > MaxFileBytes {
		err = fmt.Errorf("it is larger than %d GiB", MaxFileBytes>>30)
	}
	var written []string
	if err == nil {
		written, err = d.load(ctx, source{ctx, upload, size, name, progress})
	}
	if store.IsDiskFull(err) {
		return nil, fmt.Errorf("nothing was imported: %w", store.ErrDiskFull)
	} else if err != nil {
		why := strings.Replace(err.Error(), "string or blob too big (18)", errRowTooLarge.Error(), 1)
		return nil, refuse.As(refuse.Invalid, "nothing was imported: %s", why)
	}
	slices.Sort(written)
	return d.counted(ctx, written)
}

func isOwn(table string) bool {
	table = strings.ToLower(table)
	return table == textsTable || strings.HasPrefix(table, "missive_") || strings.HasPrefix(table, "sqlite_")
}

func (d *Data) load(ctx context.Context, file source) (written []string, err error) {
	head := make([]byte, 16)
	n, _ := file.ReadAt(head, 0) // a short file has a short head
	var fill func(*sql.Tx) ([]string, error)
	attach := ""
	switch {
	case string(head) == "SQLite format 3\x00":
		attach, fill = file.Name(), func(tx *sql.Tx) ([]string, error) { return copyAttached(ctx, tx) }
	case bytes.HasPrefix(head[:n], []byte("PK\x03\x04")), bytes.HasPrefix(head[:n], []byte("\x1f\x8b")), bytes.HasPrefix(head[:n], []byte("\xd0\xcf\x11\xe0")):
		return nil, errors.New("this is an archive or a workbook; unpack it, or save the sheet as CSV")
	default:
		layouts, err := survey(file)
		if err != nil {
			return nil, err
		}
		fill = func(tx *sql.Tx) ([]string, error) { return insert(ctx, tx, file, layouts) }
	}
	err = d.write(ctx, attach, func(tx *sql.Tx) (err error) {
		if written, err = fill(tx); err != nil {
			return err
		}
		for _, name := range written {
			if err := finish(ctx, tx, name); err != nil {
				return err
			}
		}
		return nil
	})
	return written, err
}

// write makes a change in one transaction, with a database attached as "upload" if one is named.
func (d *Data) write(ctx context.Context, attach string, change func(*sql.Tx) error) error {
	defer d.names.forget()
	return withLimits(ctx, d.writer, func(conn *sql.Conn) (err error) {
		if attach != "" {
			if _, err := conn.ExecContext(ctx, "ATTACH ? AS upload", address(attach, "immutable=1")); err != nil {
				return err
			}
			defer func() {
				_, failure := conn.ExecContext(context.WithoutCancel(ctx), "DETACH upload")
				err = errors.Join(err, failure)
			}()
		}
		tx, err := conn.BeginTx(context.WithoutCancel(ctx), nil) // so that it has ended by the time of DETACH
		if err != nil {
			return err
		}
		if err := change(tx); err != nil {
			_ = tx.Rollback() // after some errors, SQLite has done so itself
			return err
		}
		return tx.Commit()
	})
}

// copyAttached takes rows alone, so that no view or trigger of the file ever runs.
func copyAttached(ctx context.Context, tx *sql.Tx) (written []string, _ error) {
	names, err := tableNames(ctx, tx, "upload")
	if err == nil && names == nil {
		err = errors.New("the SQLite file has no table; if a program has it open, close that first")
	}
	for _, name := range names {
		fill := "CREATE TABLE main.%[1]s AS SELECT * FROM upload.%[1]s"
		if written = append(written, name); strings.EqualFold(name, textsTable) {
			fill = "DELETE FROM main.%[1]s WHERE language IN (SELECT language FROM upload.%[1]s); INSERT INTO main.%[1]s SELECT language, id, text FROM upload.%[1]s"
		} else if isOwn(name) {
			return nil, fmt.Errorf("the name of its table %s is reserved", name)
		} else {
			err = drop(ctx, tx, name)
		}
		if err == nil {
			_, err = tx.ExecContext(ctx, fmt.Sprintf(fill, quoted(name)))
		}
		if err != nil {
			return nil, fmt.Errorf("the table %s: %w", name, err)
		}
	}
	return written, err
}

// textID matches the columns that hold the id of a text in the language files.
var textID = regexp.MustCompile(`^(\w*(?:[nN]ame|[dD]escription))Id$`)

// finish indexes a new table, and joins the texts in.
func finish(ctx context.Context, tx *sql.Tx, name string) error {
	if strings.EqualFold(name, textsTable) {
		return joinTexts(ctx, tx, "")
	}
	table, err := describe(ctx, tx, name)
	if id := table.idColumn(); id != "" && err == nil {
		_, err = tx.ExecContext(ctx, fmt.Sprintf("CREATE INDEX main.%s ON %s (%s)", quoted("missive_id_"+name), quoted(name), quoted(id)))
	}
	for _, column := range table.Columns {
		if text := textID.FindStringSubmatch(column.Name); text != nil && table.column(strings.ReplaceAll(text[1], "_", "")) == "" && err == nil {
			_, err = tx.ExecContext(ctx, fmt.Sprintf("ALTER TABLE main.%s ADD COLUMN %s TEXT; INSERT INTO main.missive_joined VALUES (?, ?)", quoted(name), quoted(text[1])), name, text[1])
		}
	}
	if err != nil {
		return err
	}
	return joinTexts(ctx, tx, name)
}

// joinTexts fills the text columns of a table, or of all, in the language that was imported last.
func joinTexts(ctx context.Context, tx *sql.Tx, table string) error {
	const update = `UPDATE main.%s AS row SET %s = (SELECT text FROM main.language_texts AS texts WHERE texts.id = row.%s ORDER BY texts.rowid DESC LIMIT 1)`
	columns, err := pairs(ctx, tx, `SELECT table_name, column_name FROM main.missive_joined WHERE ?1 IN ('', table_name)`, table)
	for _, column := range columns {
		if err == nil {
			_, err = tx.ExecContext(ctx, fmt.Sprintf(update, quoted(column[0]), quoted(column[1]), quoted(column[1]+"Id")))
		}
	}
	return err
}
