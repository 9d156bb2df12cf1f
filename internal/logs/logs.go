// Package logs is the console: it writes each line as "message key=value", and
// keeps the recent ones for reading. A logger's name is the group of its lines.
package logs

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

const (
	maxLines      = 5000
	maxBytes      = 4 << 20
	maxLineBytes  = 8 << 10
	writePatience = 500 * time.Millisecond
)

// Line is one line of the log.
type Line struct {
	ID      int       `json:"id"`
	Time    time.Time `json:"time"`
	Level   string    `json:"level"`
	Group   string    `json:"group,omitempty"`
	Message string    `json:"message"`

	level zapcore.Level
}

// Console holds the recent lines. It is safe for concurrent use.
type Console struct {
	scrub func(string) string

	writing sync.Mutex
	out     io.Writer
	stuck   chan struct{} // closed when a write that took too long has ended
	skipped int

	mu    sync.Mutex
	lines []Line
	bytes int
	last  int
}

// New returns a console that writes to out, after passing each value through scrub.
func New(out io.Writer, scrub func(string) string) *Console { return &Console{out: out, scrub: scrub} }

// Logger returns the logger of the lines that belong to no group.
func (c *Console) Logger() *zap.Logger { return zap.New(core{zapcore.InfoLevel, c, ""}) }

// Query chooses lines.
type Query struct {
	Level zapcore.Level
	// Before is an id, to page back from; 0 means the newest.
	Before int
	Limit  int
	// Shows reports whether the reader may see a group's lines.
	Shows func(group string) bool
}

// Read returns lines, newest first, and whether there are older ones.
func (c *Console) Read(q Query) (lines []Line, more bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, line := range slices.Backward(c.lines) {
		if line.level < q.Level || q.Before > 0 && line.ID >= q.Before || line.Group != "" && !q.Shows(line.Group) {
			continue
		}
		if len(lines) == q.Limit {
			return lines, true
		}
		lines = append(lines, line)
	}
	return lines, false
}

func (c *Console) add(line Line) {
	c.mu.Lock()
	c.last++
	line.ID = c.last
	c.lines, c.bytes = append(c.lines, line), c.bytes+len(line.Message)
	for len(c.lines) > maxLines || c.bytes > maxBytes {
		c.lines, c.bytes = c.lines[1:], c.bytes-len(c.lines[0].Message)
	}
	c.mu.Unlock()
	c.print(fmt.Sprintf("%s %-5s %s\n", line.Time.Format(time.DateTime), line.level.CapitalString(), line.Message))
}

// print does not let an output that no one reads, such as a paused terminal,
// stop the bots: it skips lines until the output moves again.
func (c *Console) print(text string) {
	c.writing.Lock()
	defer c.writing.Unlock()
	if c.stuck != nil {
		select {
		case <-c.stuck:
			text = fmt.Sprintf("(%d lines were skipped here; read-logs has them)\n%s", c.skipped, text)
			c.stuck, c.skipped = nil, 0
		default:
			c.skipped++
			return
		}
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		fmt.Fprint(c.out, text)
	}()
	select {
	case <-done:
	case <-time.After(writePatience):
		c.stuck = done
	}
}

// core is the console as zap sees it.
type core struct {
	zapcore.LevelEnabler
	console *Console
	fields  string
}

func (c core) With(fields []zapcore.Field) zapcore.Core {
	c.fields += c.format(fields)
	return c
}

func (c core) Check(entry zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	if c.Enabled(entry.Level) {
		return checked.AddCore(entry, c)
	}
	return checked
}

func (c core) Write(entry zapcore.Entry, fields []zapcore.Field) error {
	message := entry.Message + c.fields + c.format(fields)
	if len(message) > maxLineBytes {
		message = strings.ToValidUTF8(message[:maxLineBytes], "") + "…"
	}
	c.console.add(Line{
		Time: entry.Time.Truncate(time.Millisecond), Level: entry.Level.String(), Group: entry.LoggerName, Message: message, level: entry.Level,
	})
	return nil
}

func (core) Sync() error { return nil }

// format quotes any value that could pass for another key or another line.
func (c core) format(fields []zapcore.Field) string {
	var text strings.Builder
	for _, field := range fields {
		if field.Type == zapcore.SkipType {
			continue
		}
		values, key := zapcore.NewMapObjectEncoder(), field.Key
		field.AddTo(values)
		value := c.console.scrub(fmt.Sprint(values.Fields[key]))
		if value == "" || strings.ContainsFunc(value, func(r rune) bool {
			return r == ' ' || r == '"' || r == '=' || !unicode.IsPrint(r) || r == unicode.ReplacementChar
		}) {
			value = strconv.Quote(value)
		}
		if key == "error" {
			key = "err"
		}
		text.WriteString(" " + key + "=" + value)
	}
	return text.String()
}
