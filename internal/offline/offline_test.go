package offline_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/offline"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/protocol"
	"github.com/missive/missive/validate"
)

var gate = validate.New(catalogue.New(protocol.Starter()))

func TestLinesKeepTheirOrderAndNumbersHoweverTheyAreRead(t *testing.T) {
	var in, want strings.Builder
	in.WriteString("\r\n{broken\r\n")
	for line := 3; line < 20_000; line++ {
		if line%7 == 0 {
			in.WriteString(" \r\n")
			continue
		}
		fmt.Fprintf(&in, `{"name":"ChatChannelMessageRequest","fields":{"content":"%05d"}}`+"\r\n", line)
		fmt.Fprintf(&want, `{"line":%d,"name":"ChatChannelMessageRequest","valid":true,"payloadHex":"0a05%x"}`+"\n", line, fmt.Sprintf("%05d", line))
	}
	text := strings.TrimSpace(in.String()[2:])
	for _, source := range []io.Reader{strings.NewReader("\r\n" + text), iotest.OneByteReader(strings.NewReader("\r\n" + text))} {
		var out strings.Builder
		err := offline.Validate(gate, source, offline.Output{To: &out, JSON: true})
		first, rest, _ := strings.Cut(out.String(), "\n")
		if !errors.Is(err, offline.ErrFailed) || !strings.HasPrefix(first, `{"line":2,`) || rest != want.String() {
			t.Errorf("%v, and %.300s", err, out.String())
		}
	}
}

func TestALineIsAnsweredBeforeTheNextComes(t *testing.T) {
	in, typing := io.Pipe()
	screen, out := io.Pipe()
	ended := make(chan error)
	go func() { ended <- offline.Validate(gate, in, offline.Output{To: out}) }()
	for answers, i := bufio.NewReader(screen), 0; i < 3; i++ {
		fmt.Fprintln(typing, `{"name":"PingRequest"}`)
		testkit.Contains(t, testkit.Must(answers.ReadString('\n')), "ok   PingRequest")
	}
	testkit.Must(0, errors.Join(typing.Close(), <-ended))
}

func TestAnOutputThatFailsEndsTheRun(t *testing.T) {
	in, typing := io.Pipe()
	defer in.Close() //nolint:errcheck // a pipe's cannot fail
	screen, out := io.Pipe()
	testkit.Must(0, screen.Close())
	go fmt.Fprintln(typing, `{"name":"PingRequest"}`)
	if err := offline.Validate(gate, in, offline.Output{To: out}); !errors.Is(err, io.ErrClosedPipe) {
		t.Error(err)
	}
}

func TestLinesThatEndInCRAloneAreNamed(t *testing.T) {
	var out strings.Builder
	_ = offline.Decode(gate.Catalogue(), offline.Decoding{}, strings.NewReader(`{"hex":"00"}`+"\r"+`{"hex":"00"}`), offline.Output{To: &out})
	testkit.Contains(t, out.String(), "end in CR alone")
}
