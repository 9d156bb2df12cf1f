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
	// totalBytes is shared evenly when there are many streams.
	totalBytes = 256 << 20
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
	size   int
}

// Log holds the recent events. It is safe for concurrent use.
type Log struct {
	// run tells this log's positions from those of an earlier start.
	run string

	mu      sync.Mutex
	last    uint64 // the number of the newest event; the first is 1
	streams map[streamKey]*stream
	// history is a ring of the topics of the newest events, evicted or not.
	history  []unique.Handle[Topic]
	watchers map[*watcher]struct{}
	closed   chan struct{}
}

type streamKey struct{ kind, bot string }

type stream struct {
	events []Event
	bytes  int
}

// New returns an empty log.
func New() *Log {
	return &Log{
		run:      strings.ToLower(rand.Text()[:6]),
		streams:  map[streamKey]*stream{},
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
	s := l.stream(streamKey{topic.Kind, topic.Bot})
	s.events = append(s.events, Event{topic, time.Now(), data, l.last, size})
	s.bytes += size
	s.trim(l.share())
	for w := range l.watchers {
		if w.filter.matches(topic) {
			close(w.wake)
			delete(l.watchers, w)
		}
	}
}

func (l *Log) stream(key streamKey) *stream {
	if l.streams[key] == nil {
		l.streams[key] = &stream{}
		for _, s := range l.streams {
			s.trim(l.share())
		}
	}
	return l.streams[key]
}

func (l *Log) share() int { return min(streamBytes, totalBytes/len(l.streams)) }

// trim evicts the oldest events, but never the newest.
func (s *stream) trim(maxBytes int) {
	for len(s.events) > streamEvents || s.bytes > maxBytes && len(s.events) > 1 {
		s.bytes -= s.events[0].size
		s.events[0] = Event{}
		s.events = s.events[1:]
	}
}

// Forget evicts the events of a bot that is gone.
func (l *Log) Forget(bot string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for key := range l.streams {
		if key.bot == bot {
			delete(l.streams, key)
		}
	}
}

// Close ends every wait, now and later. It may be called once.
func (l *Log) Close() { close(l.closed) }

// Closed is closed when the log is.
func (l *Log) Closed() <-chan struct{} { return l.closed }
