package logs_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"go.uber.org/zap"

	"github.com/missive/missive/internal/logs"
	"github.com/missive/missive/internal/testkit"
)

func everything(string) bool { return true }

func TestValuesStayOnTheirLine(t *testing.T) {
	var out testkit.Buffer
	console := logs.New(&out, strings.NewReplacer("hunter2", "*").Replace)
	console.Logger().With(zap.Int("n", 1)).Warn("Said", zap.String("text", "a\nINFO \x1b[2J"), zap.Error(errors.New("hunter2")))
	if _, got, _ := strings.Cut(out.String(), "WARN  "); got != `Said n=1 text="a\nINFO \x1b[2J" err=*`+"\n" {
		t.Error(got)
	}
}

func TestTheLogIsBounded(t *testing.T) {
	for size, want := range map[int]int{1: 5000, 1 << 20: 511} {
		console := logs.New(io.Discard, func(text string) string { return text })
		message := strings.Repeat("x", size)
		for range 6000 {
			console.Logger().Info(message)
		}
		if lines, _ := console.Read(logs.Query{Limit: 10_000, Shows: everything}); len(lines) != want || lines[0].ID != 6000 {
			t.Errorf("of lines of %d bytes, %d are kept, want %d", size, len(lines), want)
		}
	}
}

func TestAnOutputThatNoOneReadsStopsNothing(t *testing.T) {
	reader, writer := io.Pipe()
	defer reader.Close() //nolint:errcheck // it frees the stuck write
	console := logs.New(writer, func(text string) string { return text })
	for range 1000 {
		console.Logger().Info("Line")
	}
	if lines, _ := console.Read(logs.Query{Limit: 10_000, Shows: everything}); len(lines) != 1000 {
		t.Errorf("%d lines are kept", len(lines))
	}
}
