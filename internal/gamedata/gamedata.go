// Package gamedata keeps what the game's ids mean, in a SQLite database of its
// own. Users' SQL runs on it, so it holds nothing secret.
package gamedata

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/missive/missive/internal/store"
)

const (
	databaseName = "gamedata.db"
	uploadName   = "gamedata.upload"
	format       = 1

	// These hold for imports and queries alike, so that all that goes in can come out.
	maxRowBytes = 1 << 20
	maxColumns  = 256
	maxQueries  = 4
)

//go:embed seed.sql
var seed string

// Data is the game data of a data folder. It is safe for concurrent use.
type Data struct {
	folder          string
	writer, readers *sql.DB
	// own is for Missive's lookups, which must not wait behind users' queries.
	own *sql.DB

	importing sync.Mutex
	names     nameCache
}

func address(path, options string) string {
	return "file:" + url.PathEscape(filepath.ToSlash(path)) + "?" + options
}

// Open opens a data folder's game data. A new one has the practice server's few ids.
func Open(ctx context.Context, folder string) (*Data, error) {
	path := filepath.Join(folder, databaseName)
	d := &Data{folder: folder}
	err := d.open(ctx, path, "")
	if store.IsDiskFull(err) && runtime.GOOS != "windows" && d.Close() == nil {
		// This keeps the log's index in memory, which shuts other programs out of the file.
		err = d.open(ctx, path, "&vfs=unix-excl")
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open %s: %w", path, store.Explain(err)), d.Close())
	}
	d.emptyLog()
	return d, nil
}

// emptyLog gives back the room of the write-ahead log, which an import that failed may have filled the disk with.
func (d *Data) emptyLog() {
	// It does not wait for readers. The log stays valid, and the next write tries again.
	_, _ = d.writer.Exec("PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)")
	_, _ = d.writer.Exec("PRAGMA busy_timeout = 5000")
}

func (d *Data) open(ctx context.Context, path, moreOptions string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600) // SQLite would let all read it
	if err != nil {
		return err
	}
	err = errors.Join(file.Close(), os.RemoveAll(filepath.Join(d.folder, uploadName)))
	connect := func(most int, options string) *sql.DB {
		db, failure := sql.Open("sqlite", address(path, "_defensive=1&_dqs=0&_pragma=busy_timeout(5000)&_pragma=trusted_schema(0)&"+options+moreOptions))
		if err = errors.Join(err, failure); failure == nil {
			db.SetMaxOpenConns(most)
		}
		return db
	}
	// With a write-ahead log, queries see the old tables all through an import.
	d.writer = connect(1, "_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)")
	d.readers, d.own = connect(maxQueries, "mode=ro"), connect(2, "mode=ro")
	var stored int
	if err == nil {
		err = d.writer.QueryRowContext(ctx, "PRAGMA user_version").Scan(&stored)
	}
	switch {
	case err != nil || stored == format:
		return err
	case stored > format:
		return fmt.Errorf("a newer Missive wrote it (format %d; this one knows up to %d)", stored, format)
	default:
		_, err = d.writer.ExecContext(ctx, seed)
		return err
	}
}

// Close waits for what is under way.
func (d *Data) Close() (err error) {
	for _, db := range []*sql.DB{d.readers, d.own, d.writer} {
		if db != nil {
			err = errors.Join(err, db.Close())
		}
	}
	return err
}

// withLimits runs some work on a connection that has the limits.
func withLimits(ctx context.Context, db *sql.DB, work func(*sql.Conn) error) error {
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	_, length := sqlite.Limit(conn, sqlite3.SQLITE_LIMIT_LENGTH, maxRowBytes)
	_, columns := sqlite.Limit(conn, sqlite3.SQLITE_LIMIT_COLUMN, maxColumns)
	if err = errors.Join(length, columns); err == nil {
		err = work(conn)
	}
	if closing := conn.Close(); err == nil {
		return closing
	}
	return err
}

// quoted makes an identifier of any text.
func quoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// pairs returns the rows of a query of two texts.
func pairs(ctx context.Context, db querier, query string, args ...any) (list [][2]string, _ error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	for rows.Next() {
		var pair [2]string
		if err := rows.Scan(&pair[0], &pair[1]); err != nil {
			return nil, errors.Join(err, rows.Close())
		}
		list = append(list, pair)
	}
	return list, rows.Err()
}
