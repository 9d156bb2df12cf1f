package protocol

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"sync"
	"unicode/utf8"
)

// ParsePasted reads bytes that were written as hex, with or without spaces,
// colons, commas, dashes and 0x between them, or else as base64.
func ParsePasted(text []byte) ([]byte, error) {
	data, err := hex.AppendDecode(nil, text)
	if err != nil {
		data, err = parseSpacedHex(text)
	}
	// Hex with a slip in it would also pass as base64, but has hardly any other letter.
	if err != nil && 4*len(bytes.Map(dropHexDigits, text)) > len(text) {
		text = bytes.Join(bytes.Fields(bytes.TrimRight(bytes.Trim(text, "\" \t\r\n"), "=")), nil)
		for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
			if data, notBase64 := encoding.AppendDecode(nil, text); notBase64 == nil {
				return data, nil
			}
		}
	}
	return data, err
}

func dropHexDigits(r rune) rune {
	if bytes.ContainsRune([]byte(hexDigits+separators+"xX"), r) {
		return -1
	}
	return r
}

// OpenAll opens frames that stand one after another, each with its length
// prefix, or one frame without. On error it also returns those before the fault.
func (e *Envelope) OpenAll(data []byte) ([]Frame, error) {
	if len(data) == 0 {
		return nil, errors.New("there is no frame: the text is empty")
	}
	var frames []Frame
	reader := FrameReader{bufio.NewReaderSize(bytes.NewReader(data), 0)}
	for {
		body, err := reader.Next()
		var frame Frame
		if err == nil {
			frame, err = e.OpenAnyLayout(body)
		}
		switch {
		case err == nil:
			frames = append(frames, frame)
		case errors.Is(err, io.EOF):
			return frames, nil
		case len(frames) > 0:
			return frames, fmt.Errorf("frame %d: %w", len(frames)+1, err)
		default:
			if bare, notBare := e.OpenAnyLayout(data); notBare == nil {
				return []Frame{bare}, nil
			}
			return nil, err
		}
	}
}

// OpenAnyLayout is Open for a frame that may be from another build. If a known
// layout of the game envelope fits better, it gives the frame's kind, uid and
// wire name. The payload then stays undecoded: that name means something else here.
func (e *Envelope) OpenAnyLayout(body []byte) (Frame, error) {
	best, err := e.Open(body)
	if e.Message.Login || err == nil && (best.Message != nil || len(best.Extra) == 0) {
		return best, err
	}
	for _, layout := range knownLayouts() {
		if frame, misfit := layout.Open(body); misfit == nil && (err != nil || len(frame.Extra) < len(best.Extra)) {
			best, err = frame, nil
		}
	}
	return best, err
}

// knownLayouts are those of 2024, of 3.6.10.10 and of late 2026.
var knownLayouts = sync.OnceValue(func() (layouts []*Envelope) {
	for _, numbers := range [][]any{{1, 2, 3, 1, 2}, {2, 3, 1, 2, 1}, {4, 1, 3, 1, 2}} {
		layouts = append(layouts, mustCompile(ReadBytes(fmt.Appendf(nil, `syntax = "proto3";
			message Envelope { oneof content { Paired request = %d; Paired response = %d; Lone event = %d; } }
			message Paired { int32 uid = %d; google.protobuf.Any content = %d; }
			message Lone { google.protobuf.Any content = 1; }`, numbers...))).Game)
	}
	return layouts
})

const (
	hexDigits  = "0123456789abcdefABCDEF"
	separators = " \t\r\n:,-\"\u00a0"
)

func parseSpacedHex(text []byte) (data []byte, err error) {
	for rest := text; ; {
		if rest = bytes.TrimLeft(rest, separators); len(rest) == 0 {
			return data, nil
		}
		rest = bytes.TrimPrefix(bytes.TrimPrefix(rest, []byte("0x")), []byte("0X"))
		digits := len(rest) - len(bytes.TrimLeft(rest, hexDigits))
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
