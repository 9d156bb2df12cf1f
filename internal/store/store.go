// Package store holds the data folder, and keeps the service's records there in SQLite.
// A write that has returned is on disk.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // the driver
)

const (
	databaseName = "missive.db"
	lockName     = "missive.lock"
)

//go:embed migrations/*.sql
var migrations embed.FS

// ErrInUse is wrapped by the error for a folder that another server has open.
var ErrInUse = errors.New("another Missive is running on the data folder")

// Store is an open data folder. It is safe for concurrent use.
type Store struct {
	db   *sql.DB
	lock *flock.Flock
}

// Open makes a data folder, or brings it up to date, and holds it until Close.
func Open(ctx context.Context, folder string) (*Store, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the data folder: %w", err)
	}
	s := &Store{lock: flock.New(filepath.Join(folder, lockName))}
	if locked, err := s.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock the data folder: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("%w %s; stop it, or choose another folder with --data", ErrInUse, folder)
	}
	removeStaged(folder)
	path := filepath.Join(folder, databaseName)
	if err := s.open(ctx, path); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open %s: %w", path, Explain(err)), s.Close())
	}
	return s, nil
}

func (s *Store) open(ctx context.Context, path string) error {
	// SQLite would make the file readable by all, and gives its journal the same mode.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(os.Chmod(path, 0o600), file.Close()); err != nil {
		return err
	}
	if s.db, err = connect(path, "_pragma=foreign_keys(1)&_pragma=synchronous(EXTRA)&_pragma=secure_delete(1)"); err != nil {
		return err
	}
	steps, _ := fs.Sub(migrations, "migrations")
	provider, err := goose.NewProvider(goose.DialectSQLite3, s.db, steps)
	if err != nil {
		return err
	}
	if stored, known, err := provider.GetVersions(ctx); err != nil {
		return err
	} else if stored > known {
		return fmt.Errorf("a newer Missive wrote it (format %d; this one knows up to %d)", stored, known)
	}
	_, err = provider.Up(ctx)
	return err
}

func connect(path, options string) (*sql.DB, error) {
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(filepath.ToSlash(path))+"?_pragma=busy_timeout(5000)&"+options)
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}

// Close lets go of the folder.
func (s *Store) Close() error {
	var err error
	if s.db != nil {
		err = s.db.Close()
	}
	return errors.Join(err, s.lock.Unlock())
}

// Peek reads a folder's database, which a server may have open. The store is nil
// when there is none yet, or only one of an earlier format, which a start brings up to date.
func Peek(folder string, read func(*Store) error) (err error) {
	path := filepath.Join(folder, databaseName)
	if _, err := os.Stat(path); err != nil {
		return read(nil)
	}
	db, err := connect(path, "mode=rw&_pragma=query_only(1)") // rw, so that a journal left by a crash can be rolled back
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	var hasVersions bool
	if err := db.QueryRow(`SELECT count(*) FROM sqlite_schema WHERE name = 'versions'`).Scan(&hasVersions); err != nil {
		return fmt.Errorf("cannot read %s: %w", path, err)
	}
	if !hasVersions {
		return read(nil)
	}
	return read(&Store{db: db})
}

// Check verifies a folder's database, and says what it holds.
func Check(folder string) (summary string, err error) {
	summary = "none in this format yet, in " + folder
	err = Peek(folder, func(s *Store) error {
		if s == nil {
			return nil
		}
		var verdict string
		var bots, accounts int
		err := s.db.QueryRow(`SELECT quick_check, (SELECT count(*) FROM bots), (SELECT count(*) FROM accounts) FROM pragma_quick_check`).
			Scan(&verdict, &bots, &accounts)
		if summary = fmt.Sprintf("%s, bots=%d accounts=%d", folder, bots, accounts); err == nil && verdict != "ok" {
			err = errors.New(verdict)
		}
		return err
	})
	return summary, err
}
