// Package store keeps accounts, proxies and bots in SQLite, in the data folder.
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
	path := filepath.Join(folder, databaseName)
	if err := s.open(ctx, path); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open %s: %w", path, err), s.Close())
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

// Check reads a folder's database, which a server may have open, and says what it holds.
func Check(ctx context.Context, folder string) (summary string, err error) {
	path := filepath.Join(folder, databaseName)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return "none yet in " + folder, nil
	}
	db, err := connect(path, "mode=ro")
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	var verdict string
	var bots, accounts int
	err = db.QueryRowContext(ctx, `SELECT quick_check, (SELECT count(*) FROM bots), (SELECT count(*) FROM accounts) FROM pragma_quick_check`).
		Scan(&verdict, &bots, &accounts)
	if err == nil && verdict != "ok" {
		err = errors.New(verdict)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return fmt.Sprintf("%s, bots=%d accounts=%d", path, bots, accounts), nil
}
