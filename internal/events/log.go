// Package events is the bounded log of what happened. Publishing never waits
// for a reader; a reader that falls behind is told exactly how much it missed.
package events

import (
	"crypto/rand"
	"strings"
	"sync"
	"time"
	"unique"
)

const (
	// Each kind of event, for each bot, has its own stream, so that a noisy
	// bot evicts no other's events.
	streamEvents = 500
	streamBytes  = 16 << 20
	// kindBytes is shared evenly when a kind has many streams.
	kindBytes = 96 << 20
	// recordBytes is about what a stream spends on an event, beside its data.
	recordBytes = 64
	// historyEvents is how far back evicted events can be counted.
	historyEvents = 1 << 21
)

// The kinds of event.
const (
	BotState    = "bot.state"
	BotMessage  = "bot.message"
	BotPlay     = "bot.play"
	Config      = "config"
	Download    = "download"
	GameVersion = "game.version"
)

// Topic is what a watcher can filter events by.
type Topic struct {
	Kind string
	Bot  string
	// Message is the name of the game message that the event is about.
	Message string
}

// Event is something that happened.
type Event struct {
	Topic
	Time time.Time
	Data any

	number uint64
}

// record is an event as it is kept. There may be a million.
type record struct {
	topic  unique.Handle[Topic]
	nanos  int64
	data   any
	number uint64
	size   int
}

func (r *record) event() Event {
	return Event{r.topic.Value(), time.Unix(0, r.nanos), r.data, r.number}
}

// Log holds the recent events. It is safe for concurrent use.
type Log struct {
	// run tells this log's positions from those of an earlier start.
	run string

	mu      sync.Mutex
	last    uint64                        // the number of the newest event; the first is 1
	streams map[string]map[string]*stream // by kind and bot
	// history is a ring of the topics of the newest events, evicted or not.
	history  []unique.Handle[Topic]
	watchers map[*watcher]struct{}
	closed   chan struct{}
}

type stream struct {
	events []record
	bytes  int
}

// New returns an empty log.
func New() *Log {
	return &Log{
		run:      strings.ToLower(rand.Text()[:6]),
		streams:  map[string]map[string]*stream{},
		watchers: map[*watcher]struct{}{},
		closed:   make(chan struct{}),
	}
}

// Publish adds an event. size is about how many bytes its data holds.
func (l *Log) Publish(topic Topic, data any, size int) {
	handle := unique.Make(topic)
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.history) < historyEvents {
		l.history = append(l.history, handle)
	} else {
		l.history[l.last%historyEvents] = handle
	}
	l.last++
	s := l.stream(topic)
	s.add(record{handle, time.Now().UnixNano(), data, l.last, recordBytes + size})
	s.trim(len(l.streams[topic.Kind]))
	for w := range l.watchers {
		if w.filter.matches(topic) {
			close(w.wake)
			delete(l.watchers, w)
		}
	}
}

func (l *Log) stream(topic Topic) *stream {
	if l.streams[topic.Kind] == nil {
		l.streams[topic.Kind] = map[string]*stream{}
	}
	ofKind := l.streams[topic.Kind]
	if ofKind[topic.Bot] == nil {
		ofKind[topic.Bot] = &stream{}
		for _, s := range ofKind {
			s.trim(len(ofKind))
		}
	}
	return ofKind[topic.Bot]
}

func (s *stream) add(r record) {
	if n := len(s.events); n == cap(s.events) { // append would leave far more room unused
		s.events = append(make([]record, 0, n+n/4+1), s.events...)
	}
	s.events, s.bytes = append(s.events, r), s.bytes+r.size
}

// trim evicts the oldest events of one of so many streams, but never the newest.
func (s *stream) trim(streams int) {
	for len(s.events) > streamEvents || s.bytes > min(streamBytes, kindBytes/streams) && len(s.events) > 1 {
		s.bytes -= s.events[0].size
		s.events[0] = record{}
		s.events = s.events[1:]
	}
}

// Forget evicts the events of a bot that is gone.
func (l *Log) Forget(bot string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, ofKind := range l.streams {
		delete(ofKind, bot)
	}
}

// Close ends every wait, now and later. It may be called once.
func (l *Log) Close() { close(l.closed) }

// Closed is closed when the log is.
func (l *Log) Closed() <-chan struct{} { return l.closed }
