package store

import (
	"errors"
	"runtime"
	"slices"
	"syscall"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/missive/missive/internal/refuse"
)

// IsDiskFull reports whether a write, to a file or to SQLite, failed for lack of room.
func IsDiskFull(err error) bool {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		// SQLite tells a quota from a failing disk no more closely than this.
		return slices.Contains([]int{sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE, sqlite3.SQLITE_IOERR_SHMOPEN}, failure.Code())
	}
	full := []syscall.Errno{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG}
	if runtime.GOOS == "windows" {
		full = []syscall.Errno{39, 112} // ERROR_HANDLE_DISK_FULL and ERROR_DISK_FULL
	}
	errno, _ := errors.AsType[syscall.Errno](err)
	return slices.Contains(full, errno)
}

// ErrDiskFull is what a user is told of such a write.
var ErrDiskFull = refuse.As(refuse.NoRoom, "the disk is full, or takes no more writes; make room, and try again")

// Explain returns [ErrDiskFull] for a write that failed so, and any other error as it is.
func Explain(err error) error {
	if IsDiskFull(err) {
		return ErrDiskFull
	}
	return err
}
