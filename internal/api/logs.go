package api

import (
	"context"
	"strconv"
	"strings"

	"go.uber.org/zap/zapcore"

	"github.com/missive/missive/internal/logs"
	"github.com/missive/missive/mcp"
)

type logQuery struct {
	Level  string `query:"level" default:"info" doc:"From this level up: info, warn or error."`
	Cursor string `query:"cursor" doc:"The next of the last page, for older lines."`
	Limit  int    `query:"limit" minimum:"1" default:"50"`
}

type logPage struct {
	Logs []logs.Line `json:"logs"`
	Next string      `json:"next,omitempty"`
}

func (s *server) addLogs() {
	add(s, operation{
		id: "read-logs", route: "GET /logs", groups: in(Logger), Traits: mcp.Traits{Always: true, Narrow: "level or limit"},
		about: "Read the console's log, newest line first.",
	}, func(ctx context.Context, q *logQuery) (page logPage, _ error) {
		level, err := zapcore.ParseLevel(strings.TrimSpace(q.Level))
		if err != nil {
			return page, invalid("query.level", "the levels are info, warn and error")
		}
		before, err := offset(q.Cursor)
		if err != nil {
			return page, err
		}
		lines, more := s.Console.Read(logs.Query{
			Level: level, Before: before, Limit: q.Limit, Shows: func(group string) bool { return shows(ctx, group) },
		})
		if page.Logs = lines; more {
			page.Next = strconv.Itoa(lines[len(lines)-1].ID)
		}
		return page, nil
	})
}
