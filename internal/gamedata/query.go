package gamedata

import (
	"context"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"modernc.org/libc"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/missive/missive/internal/refuse"
)

const (
	queryTimeout    = 3 * time.Second
	maxSQLBytes     = 32 << 10
	maxPatternBytes = 256 // one LIKE cannot be interrupted
	maxResultRows   = 10_000
	maxResultBytes  = 4 << 20
	largestExact    = 1<<53 - 1 // in a reader of JSON that uses floats
)

// Result is what a query gives.
type Result struct {
	Columns []string `json:"columns"`
	Rows    [][]any  `json:"rows" doc:"An integer beyond 2^53 comes as a string, and a blob in hex."`
	Note    string   `json:"note,omitempty" doc:"Set when rows are left out."`
}

// onlyReads is asked about each part of a statement as SQLite compiles it. A
// read-only connection is not enough: there, ATTACH and VACUUM INTO still make files.
func onlyReads(action sqlite.AuthorizerActionCode, _, _, _, _ string) sqlite.AuthorizerReturnCode {
	switch action {
	case sqlite.AuthSelect, sqlite.AuthRead, sqlite.AuthFunction, sqlite.AuthRecursive:
		return sqlite.AuthorizerOK
	default:
		return sqlite.AuthorizerDeny
	}
}

var (
	comments = `--[^\n]*|/\*(?s:.*?)(?:\*/|$)`
	literals = regexp.MustCompile(`'[^']*'|"[^"]*"|\[[^\]]*\]|` + "`[^`]*`|" + comments)
	reading  = regexp.MustCompile(`(?i)^\s*(SELECT|WITH|VALUES|EXPLAIN)\b`)
)

// checkStatement is for clear words. It is [onlyReads] that keeps the data safe.
func checkStatement(query string) error {
	if len(query) > maxSQLBytes || strings.ContainsRune(query, 0) {
		return refuse.As(refuse.Invalid, "a query is text of at most %d KiB", maxSQLBytes>>10)
	}
	bare := literals.ReplaceAllStringFunc(query, func(found string) string {
		if found[0] == '-' || found[0] == '/' {
			return " "
		}
		return " x "
	})
	if strings.Contains(strings.TrimRight(bare, "; \t\r\n"), ";") {
		return refuse.As(refuse.Invalid, "give one statement at a time")
	}
	if !reading.MatchString(bare) {
		return refuse.As(refuse.Invalid, "the game data is read-only: a query starts with SELECT or WITH")
	}
	return nil
}

// Query runs one statement that only reads.
func (d *Data) Query(ctx context.Context, query string, params ...any) (Result, error) {
	if err := checkStatement(query); err != nil {
		return Result{}, err
	}
	return d.read(ctx, query, params...)
}

func (d *Data) read(ctx context.Context, query string, params ...any) (result Result, _ error) {
	err := withLimits(ctx, d.readers, func(conn *sql.Conn) error {
		var handle uintptr
		err := conn.Raw(func(raw any) error {
			handle = uintptr(reflect.ValueOf(raw).Elem().FieldByName("db").Uint())
			return raw.(sqlite.AuthorizerRegisterer).RegisterAuthorizer(onlyReads)
		})
		_, attached := sqlite.Limit(conn, sqlite3.SQLITE_LIMIT_ATTACHED, 0)
		_, pattern := sqlite.Limit(conn, sqlite3.SQLITE_LIMIT_LIKE_PATTERN_LENGTH, maxPatternBytes)
		if err = errors.Join(err, attached, pattern); err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(ctx, queryTimeout)
		defer cancel()
		defer interruptAtEnd(ctx, handle)()
		rows, err := conn.QueryContext(ctx, query, params...)
		if err == nil {
			result, err = collect(rows)
			err = errors.Join(err, rows.Close())
		}
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return refuse.As(refuse.Invalid, "the query was stopped after %v; narrow it, or add a LIMIT", queryTimeout)
		case strings.Contains(err.Error(), "not authorized"):
			return refuse.As(refuse.Invalid, "%v: only tables can be read; get-game-data-tables lists their columns", err)
		default:
			return refuse.As(refuse.Invalid, "%v", err)
		}
	})
	return result, err
}

// interruptAtEnd stops a connection's statement when ctx ends. The driver does so
// only up to the first row, and offers no way to do it later.
func interruptAtEnd(ctx context.Context, handle uintptr) (stop func()) {
	done := make(chan struct{})
	prevent := context.AfterFunc(ctx, func() {
		defer close(done)
		tls := libc.NewTLS()
		defer tls.Close()
		sqlite3.Xsqlite3_interrupt(tls, handle)
	})
	return func() {
		if !prevent() {
			<-done
		}
	}
}

func collect(rows *sql.Rows) (result Result, err error) {
	if result.Columns, err = rows.Columns(); err != nil {
		return result, err
	}
	for size := 0; rows.Next(); {
		row, targets := make([]any, len(result.Columns)), make([]any, len(result.Columns))
		for i := range row {
			targets[i] = &row[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return result, err
		}
		for i := 0; i < len(row) && size <= maxResultBytes; i++ {
			row[i] = shown(row[i])
			text, _ := row[i].(string)
			size += len(text) + len("12345678")
		}
		if size > maxResultBytes || len(result.Rows) == maxResultRows {
			result.Note = fmt.Sprintf("These are only the first %d rows. Use LIMIT and OFFSET, or fewer columns.", len(result.Rows))
			break
		}
		result.Rows = append(result.Rows, row)
	}
	return result, rows.Err()
}

// shown returns a value that JSON keeps exact.
func shown(value any) any {
	switch v := value.(type) {
	case int64:
		if v > largestExact || v < -largestExact {
			return strconv.FormatInt(v, 10)
		}
	case float64:
		if math.IsInf(v, 0) {
			return fmt.Sprint(v)
		}
	case []byte:
		return hex.EncodeToString(v)
	case string:
		return strings.ToValidUTF8(v, "\uFFFD")
	}
	return value
}
