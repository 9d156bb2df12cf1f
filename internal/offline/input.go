package offline

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"runtime"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// maxInputBytes bounds one line, and a JSON document that is not in lines.
	maxInputBytes = 64 << 20
	blockBytes    = 128 << 10
)

// input reads a text in blocks of whole lines, as they come.
type input struct {
	scanner *bufio.Scanner
	lines   int
}

// block is some lines, and the number of the first.
type block struct {
	text  []byte
	first int
}

func newInput(in io.Reader) *input {
	source := bufio.NewReaderSize(in, blockBytes)
	scanner := bufio.NewScanner(transform.NewReader(source, unicode.BOMOverride(transform.Nop)))
	scanner.Buffer(make([]byte, blockBytes), maxInputBytes)
	scanner.Split(func(data []byte, atEnd bool) (int, []byte, error) {
		// A block grows while more is at hand, but never waits for it.
		switch {
		case atEnd && len(data) > 0:
			return len(data), data, nil
		case bytes.IndexByte(data, '\n') < 0, len(data) < blockBytes/2 && source.Buffered() > 0:
			return 0, nil, nil
		}
		whole := bytes.LastIndexByte(data, '\n') + 1
		return whole, data[:whole], nil
	})
	return &input{scanner: scanner}
}

// extend appends the next lines to a block, and reports whether there were any.
func (in *input) extend(b *block) bool {
	if !in.scanner.Scan() {
		return false
	}
	if b.text == nil {
		b.first = in.lines + 1
	}
	b.text = append(b.text, in.scanner.Bytes()...)
	in.lines += bytes.Count(in.scanner.Bytes(), []byte("\n"))
	return true
}

func (in *input) err() error {
	if errors.Is(in.scanner.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is longer than %d MiB", in.lines+1, maxInputBytes>>20)
	}
	return in.scanner.Err()
}

// lines yields those that are not blank, with their numbers.
func (b block) lines() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		number := b.first
		for line := range bytes.Lines(b.text) {
			if len(bytes.TrimSpace(line)) > 0 && !yield(number, bytes.TrimRight(line, "\r\n")) {
				return
			}
			number++
		}
	}
}

// eachLine works on a block that was read ahead and on the rest, on every core,
// and prints the results in the order of the lines.
func (in *input) eachLine(ahead block, out *printer, work func(p *printer, number int, line []byte)) error {
	parts, failed := make(chan chan *printer, runtime.GOMAXPROCS(0)), make(chan struct{})
	defer close(failed)
	go func() {
		defer close(parts)
		for b := ahead; b.text != nil || in.extend(&b); b = (block{}) {
			done := make(chan *printer, 1)
			select {
			case parts <- done:
			case <-failed:
				return
			}
			go func(b block) {
				part := out.part()
				for number, line := range b.lines() {
					work(part, number, line)
				}
				done <- part
			}(b)
		}
	}()
	for done := range parts {
		if out.join(<-done); out.err != nil {
			return nil // the printer tells that
		}
	}
	return in.err()
}
