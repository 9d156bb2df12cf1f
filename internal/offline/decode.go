package offline

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/protocol"
)

// Decoding says how to read the input.
type Decoding struct {
	// Login is set for frames of the login server.
	Login bool
	// Name, if set, is the message whose bare payloads the input holds.
	Name string
}

type badLine struct {
	Line  int    `json:"line"`
	Error string `json:"error"`
}

type decoder struct {
	*printer
	Decoding
	catalogue *catalogue.Catalogue
}

// Decode decodes lines of hex, base64 or exported traffic, or a raw stream of
// frames. A broken line does not stop the rest.
func Decode(c *catalogue.Catalogue, how Decoding, in io.Reader, out Output) (err error) {
	d, buffered := decoder{out.printer(), how, c}, bufio.NewReader(in)
	if isRaw(buffered) {
		return d.finish(d.stream(buffered), "")
	}
	err = newInput(buffered).eachLine(block{}, d.printer, func(p *printer, number int, line []byte) {
		frames, err := d.line(bytes.TrimSpace(line))
		if err != nil && bytes.ContainsRune(line, '\r') {
			err = fmt.Errorf("%w; its lines end in CR alone, so save it with other line ends", err)
		}
		decoder{printer: p}.print(number, frames, err)
	})
	return d.finish(err, "there is no frame in the input")
}

// isRaw looks for the tags and lengths that every frame has, and no text.
func isRaw(in *bufio.Reader) bool {
	_, _ = in.Peek(1) // to fill the buffer, without waiting for a person to type more
	start, _ := in.Peek(in.Buffered())
	isUTF16 := bytes.HasPrefix(start, []byte{0xff, 0xfe}) || bytes.HasPrefix(start, []byte{0xfe, 0xff})
	return !isUTF16 && (bytes.ContainsAny(start, "\x01\x02\x08\x10\x12\x13\x18\x1a") || bytes.Contains(start, []byte("type.ankama.com/")))
}

func (d decoder) line(line []byte) ([]protocol.Frame, error) {
	login := d.Login
	if line[0] == '#' {
		return nil, nil
	}
	if line[0] == '{' || line[0] == '[' {
		var exported struct {
			Hex      string `json:"hex"`
			FrameHex string `json:"frameHex"`
			Login    bool   `json:"login"`
		}
		if json.Unmarshal(line, &exported) != nil || exported.Hex+exported.FrameHex == "" {
			return nil, errors.New(`a line of JSON must be an object with "hex"; write one frame a line, with no list around them`)
		}
		line, login = []byte(cmp.Or(exported.Hex, exported.FrameHex)), login || exported.Login
	}
	data, err := protocol.ParsePasted(line)
	if err != nil {
		return nil, err
	}
	return d.catalogue.Frames(data, d.Name, login)
}

// stream counts frames where a text has lines.
func (d decoder) stream(in io.Reader) error {
	if d.Name != "" {
		payload, err := io.ReadAll(io.LimitReader(in, protocol.MaxFrameBytes+1))
		frames, unknown := d.catalogue.Frames(payload, d.Name, d.Login)
		d.print(1, frames, unknown)
		return err
	}
	envelope, err := d.catalogue.Build().Envelope(d.Login)
	for reader, number := protocol.NewFrameReader(in), 1; err == nil; number++ {
		body, cut := reader.Next()
		if cut != nil {
			if !errors.Is(cut, io.EOF) {
				d.print(number, nil, cut)
			}
			break
		}
		if frame, err := envelope.OpenAnyLayout(body); err != nil {
			d.print(number, nil, err)
		} else {
			d.print(number, []protocol.Frame{frame}, nil)
		}
	}
	return err
}

func (d decoder) print(line int, frames []protocol.Frame, err error) {
	for _, frame := range frames {
		decoded := frame.Decode()
		d.result(decoded.Error == "", &decoded, func() { printDecoded(d, line, frame, decoded) })
	}
	if err != nil {
		d.result(false, badLine{line, err.Error()}, func() { fmt.Fprintf(d, "FAIL line %d: %v\n", line, err) })
	}
}

func printDecoded(w io.Writer, line int, frame protocol.Frame, d protocol.Decoded) {
	uid := ""
	if d.UID != nil && *d.UID != protocol.NoUID {
		uid = " uid=" + strconv.Itoa(int(*d.UID))
	}
	switch {
	case frame.Message == nil:
		fmt.Fprintf(w, "%s %q%s (not in the definitions) %s\n", d.Kind, d.Name, uid, cmp.Or(string(d.Raw), d.PayloadHex))
	case d.Error != "":
		fmt.Fprintf(w, "FAIL line %d: %s: %s; its payload is %s\n", line, d.Name, d.Error, d.PayloadHex)
	default:
		fmt.Fprintf(w, "%s %s%s %s\n", d.Kind, d.Name, uid, d.Fields)
	}
}
