package offline

import (
	"fmt"
	"io"
	"strconv"

	"github.com/missive/missive/protocol"
)

type badLine struct {
	Line  int    `json:"line"`
	Error string `json:"error"`
}

// Decode decodes frames written in hex, one or several a line. A broken line
// does not stop the rest.
func Decode(envelope *protocol.Envelope, in io.Reader, out Output) error {
	p, input := out.printer(), newLines(in)
	for line := input.next(); line != nil; line = input.next() {
		frames, err := envelope.OpenHex(line)
		for _, frame := range frames {
			decoded := frame.Decode()
			p.result(decoded.Error == "", &decoded, func() { printDecoded(p, input.number, frame, decoded) })
		}
		if err != nil {
			p.result(false, badLine{input.number, err.Error()}, func() { fmt.Fprintf(p, "FAIL line %d: %v\n", input.number, err) })
		}
	}
	return p.finish(input.err(), "there is no frame in the input")
}

func printDecoded(w io.Writer, line int, frame protocol.Frame, d protocol.Decoded) {
	uid := ""
	if d.UID != nil && *d.UID != protocol.NoUID {
		uid = " uid=" + strconv.Itoa(int(*d.UID))
	}
	switch {
	case frame.Message == nil:
		fmt.Fprintf(w, "%s %q%s (not in the definitions) %s\n", d.Kind, d.Name, uid, d.PayloadHex)
	case d.Error != "":
		fmt.Fprintf(w, "FAIL line %d: %s: %s; its payload is %s\n", line, d.Name, d.Error, d.PayloadHex)
	default:
		fmt.Fprintf(w, "%s %s%s %s\n", d.Kind, d.Name, uid, d.Fields)
	}
}
