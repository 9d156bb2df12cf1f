// Package offline does the work of the commands that need no running service:
// messages, validate and decode.
package offline

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxInputBytes bounds one line, and a JSON document that is not in lines.
const maxInputBytes = 64 << 20

// ErrFailed says that some input did not pass. The output has said which.
var ErrFailed = errors.New("a check failed")

// lines reads the lines of a text that are not blank.
type lines struct {
	scanner *bufio.Scanner
	number  int
}

func newLines(in io.Reader) *lines {
	scanner := bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	scanner.Buffer(make([]byte, 64<<10), maxInputBytes)
	return &lines{scanner: scanner}
}

// next returns the next line, valid until the following call, or nil at the end.
func (l *lines) next() []byte {
	for l.scanner.Scan() {
		if l.number++; len(bytes.TrimSpace(l.scanner.Bytes())) > 0 {
			return l.scanner.Bytes()
		}
	}
	return nil
}

func (l *lines) err() error {
	if errors.Is(l.scanner.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is longer than %d MiB", l.number+1, maxInputBytes>>20)
	}
	return l.scanner.Err()
}

// Output is where results go, and in which form.
type Output struct {
	To io.Writer
	// JSON gives one JSON line a result.
	JSON bool
}

// printer buffers results, and keeps count of them.
type printer struct {
	*bufio.Writer
	json              bool
	results, failures int
	err               error
}

func (o Output) printer() *printer {
	return &printer{Writer: bufio.NewWriterSize(o.To, 64<<10), json: o.JSON}
}

var jsonOptions = json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true))

// result prints a result as JSON, or else as asText does.
func (p *printer) result(passed bool, value any, asText func()) {
	if p.results++; !passed {
		p.failures++
	}
	if !p.json {
		asText()
		return
	}
	if err := json.MarshalWrite(p, value, jsonOptions); err != nil {
		p.err = err
	}
	fmt.Fprintln(p)
}

// finish returns how the run went. With no result at all, that is ifEmpty.
func (p *printer) finish(inputErr error, ifEmpty string) error {
	switch err := errors.Join(p.Flush(), p.err, inputErr); {
	case err != nil:
		return err
	case p.results == 0:
		return errors.New(ifEmpty)
	case p.failures > 0:
		return ErrFailed
	default:
		return nil
	}
}
