// Package offline does the work of the commands that need no running service:
// messages, validate and decode.
package offline

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// ErrFailed says that some input did not pass. The output has said which.
var ErrFailed = errors.New("a check failed")

// Output is where results go, and in which form.
type Output struct {
	To io.Writer
	// JSON gives one JSON line a result.
	JSON bool
}

// printer buffers results, and keeps count of them.
type printer struct {
	Output
	bytes.Buffer
	encoder           jsontext.Encoder
	results, failures int
	err               error
}

var printers = sync.Pool{New: func() any { return new(printer) }}

// What is printed has no repeated names, and looking for them is slow.
var jsonOptions = json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

func (o Output) printer() *printer {
	p := printers.Get().(*printer)
	p.Output, p.results, p.failures, p.err = o, 0, 0, nil
	p.encoder.Reset(&p.Buffer, jsonOptions)
	return p
}

// result prints a result as JSON, or else as asText does.
func (p *printer) result(passed bool, value any, asText func()) {
	if p.results++; !passed {
		p.failures++
	}
	if p.JSON {
		p.err = cmp.Or(p.err, json.MarshalEncode(&p.encoder, value))
	} else {
		asText()
	}
	if p.To != nil && p.Len() > blockBytes {
		p.flush(&p.Buffer)
	}
}

// part returns a printer that keeps its results until p joins them.
func (p *printer) part() *printer { return Output{JSON: p.JSON}.printer() }

func (p *printer) join(part *printer) {
	p.results, p.failures, p.err = p.results+part.results, p.failures+part.failures, cmp.Or(p.err, part.err)
	p.flush(&part.Buffer)
	printers.Put(part)
}

func (p *printer) flush(text *bytes.Buffer) {
	if p.err == nil {
		_, p.err = text.WriteTo(p.To)
	}
	text.Reset()
}

// finish returns how the run went. With no result at all, that is ifEmpty.
func (p *printer) finish(inputErr error, ifEmpty string) error {
	p.flush(&p.Buffer)
	switch err := errors.Join(p.err, inputErr); {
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
