package protocol

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

// OpenHex opens frames written in hex, one after another, each with its length
// prefix. Spaces, colons, commas, dashes and 0x may stand between the bytes. On
// error it also returns the frames before the fault.
func (e *Envelope) OpenHex(text []byte) ([]Frame, error) {
	data, err := hex.AppendDecode(nil, text)
	if err != nil {
		if data, err = parseSpacedHex(text); err != nil {
			return nil, err
		}
	}
	if len(data) == 0 {
		return nil, errors.New("there is no frame: the hex is empty")
	}
	var frames []Frame
	reader := FrameReader{bufio.NewReaderSize(bytes.NewReader(data), 0)}
	for {
		body, err := reader.Next()
		var frame Frame
		if err == nil {
			frame, err = e.Open(body)
		}
		switch {
		case errors.Is(err, io.EOF):
			return frames, nil
		case err != nil && len(frames) > 0:
			return frames, fmt.Errorf("frame %d: %w", len(frames)+1, err)
		case err != nil:
			return nil, err
		}
		frames = append(frames, frame)
	}
}

func parseSpacedHex(text []byte) (data []byte, err error) {
	const separators = " \t\r\n:,-\"\u00a0"
	for rest := text; ; {
		if rest = bytes.TrimLeft(rest, separators); len(rest) == 0 {
			return data, nil
		}
		rest = bytes.TrimPrefix(bytes.TrimPrefix(rest, []byte("0x")), []byte("0X"))
		digits := len(rest) - len(bytes.TrimLeft(rest, "0123456789abcdefABCDEF"))
		column := func() int { return utf8.RuneCount(text[:len(text)-len(rest)+digits]) }
		if next, _ := utf8.DecodeRune(rest[digits:]); digits < len(rest) && !bytes.ContainsRune([]byte(separators), next) {
			return nil, fmt.Errorf("%q at column %d is not a hex digit", next, column()+1)
		}
		if data, err = hex.AppendDecode(data, rest[:digits]); err != nil {
			return nil, fmt.Errorf("the hex has an odd number of digits, up to column %d", column())
		}
		rest = rest[digits:]
	}
}
