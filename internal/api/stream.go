package api

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
)

const (
	streamBatch = 500
	// A quiet stream gets a comment this often, and a reader that takes longer
	// than this over one batch is dropped.
	streamBeat = 15 * time.Second
)

type streamQuery struct {
	EventQuery
	LastEventID string `header:"Last-Event-ID" doc:"What a reconnecting browser sends in place of after."`
}

func (s *server) addEventStream() {
	definition := operation{
		id: "get-event-stream", route: "GET /events/stream", groups: in(Events),
		about: "Follow the events as server-sent events. Each has its position as id. " +
			"One of the type gap, with missed and restarted, tells of events that are gone.",
	}.definition()
	definition.Responses = map[string]*huma.Response{
		"200": {Description: "The stream.", Content: map[string]*huma.MediaType{"text/event-stream": {}}},
	}
	huma.Register(s.api, definition, func(ctx context.Context, q *streamQuery) (*huma.StreamResponse, error) {
		filter, err := s.eventFilter(ctx, q.EventQuery)
		if err != nil {
			return nil, s.problem(err)
		}
		first, err := s.watch(ctx, cmp.Or(q.LastEventID, q.After), filter, streamBatch, 0)
		if err != nil {
			return nil, s.problem(err)
		}
		return &huma.StreamResponse{Body: func(c huma.Context) {
			_, w := humago.Unwrap(c)
			s.stream(ctx, w, filter, first)
		}}, nil
	})
}

func (s *server) stream(ctx context.Context, w http.ResponseWriter, filter eventChoice, page eventPage) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	control, text := http.NewResponseController(w), bufio.NewWriterSize(w, 32<<10)
	for control.SetWriteDeadline(time.Now().Add(streamBeat)) == nil && writePage(text, page) == nil && control.Flush() == nil {
		select {
		case <-ctx.Done():
			return
		case <-s.Events.Closed():
			return
		default:
		}
		var err error
		if page, err = s.watch(ctx, page.Next, filter, streamBatch, streamBeat); err != nil {
			return
		}
	}
}

func writePage(text *bufio.Writer, page eventPage) error {
	if page.Missed > 0 || page.Restarted {
		fmt.Fprintf(text, "event: gap\ndata: {\"missed\":%d,\"restarted\":%t}\n\n", page.Missed, page.Restarted)
	}
	for _, e := range page.Events {
		fmt.Fprintf(text, "id: %s\ndata: ", e.Position)
		if err := writeJSON(text, e); err != nil {
			return err
		}
		fmt.Fprint(text, "\n\n")
	}
	if len(page.Events) == 0 {
		fmt.Fprintf(text, ": alive\nid: %s\n\n", page.Next)
	}
	return text.Flush()
}
