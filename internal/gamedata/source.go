package gamedata

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	sampleBytes = 64 << 10
	// maxAhead bounds the memory that one record can take while it is read.
	maxAhead = 16 * maxRowBytes
)

// source is a file of text to import.
type source struct {
	ctx context.Context
	*os.File
	size     int64
	name     string
	progress func(done, total int64)
}

// A kind is what a cell holds. A column has the kinds of all its cells.
type kind uint8

const (
	integer kind = 1 << iota
	boolean
	decimal
	// commaDecimal is as in 1,5. In 1,500 the comma might group thousands, so that is unsure.
	commaDecimal
	unsure
	unsurePoint
	text
	// word marks the text of a CSV that is more than digits. There, only a column's other cells tell its type.
	word
)

// cell has no kind when it is empty.
type cell struct {
	column string
	kind   kind
	text   string
}

// A sink takes a row of a table. It must not keep the cells.
type sink func(table string, cells []cell) error

// scan passes each row to a sink. The file is scanned twice, and pass says which time this is.
func (s source) scan(pass int64, take sink) error {
	in := bufio.NewReaderSize(transform.NewReader(&meter{source: s, pass: pass}, unicode.BOMOverride(transform.Nop)), sampleBytes)
	sample, err := in.Peek(sampleBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	switch start := bytes.TrimSpace(sample); {
	case len(start) == 0:
		return errors.New("the file is empty")
	case start[0] == '[' || start[0] == '{':
		return scanJSON(&bounded{in: in}, s.name, take)
	default:
		return scanCSV(&bounded{in: in}, sample, s.name, take)
	}
}

// meter reads a source from its start, and tells how far it is.
type meter struct {
	source
	pass, offset int64
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.ReadAt(p, m.offset)
	m.offset += int64(n)
	m.progress((m.pass*m.size+m.offset)/2, m.size)
	return n, err
}

// bounded fails when its parser holds too much that it has not finished with.
type bounded struct {
	in   io.Reader
	read int64
	// parsed is set by the parser.
	parsed func() int64
}

func (b *bounded) Read(p []byte) (int, error) {
	if b.read-b.parsed() > maxAhead {
		return 0, fmt.Errorf("%w, or a quote in it is not closed", errRowTooLarge)
	}
	n, err := b.in.Read(p)
	b.read += int64(n)
	return n, err
}
