package events

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"
	"unique"
)

// pageBytes ends a page early, once its events hold this much.
const pageBytes = 2 << 20

// Beginning is the position before the first event of any log.
const Beginning = "0"

// ErrPosition is returned for text that is not a position of any log.
var ErrPosition = errors.New("this is not a position; pass the after of a watch, or the next of the last call")

// Filter chooses events.
type Filter struct {
	Kinds []string
	// Bot and Messages, when not empty, keep only the events about them.
	Bot      string
	Messages []string
	// Except leaves out the events about these messages.
	Except []string
}

func (f Filter) matches(t Topic) bool {
	return slices.Contains(f.Kinds, t.Kind) && (f.Bot == "" || f.Bot == t.Bot) &&
		(len(f.Messages) == 0 || slices.Contains(f.Messages, t.Message)) && !slices.Contains(f.Except, t.Message)
}

// Page is the answer to a watch.
type Page struct {
	Events []Event
	// After is where the page starts, and Next where the following one does.
	After, Next string
	// Missed counts the events between the two that match and were evicted.
	Missed int
	// Restarted says that the position was from an earlier run, so the page
	// starts at the beginning of this one.
	Restarted bool
	// Uncounted says that the position is too old for Missed to count them all.
	Uncounted bool
}

type watcher struct {
	filter Filter
	wake   chan struct{}
}

// Now returns the position after the newest event.
func (l *Log) Now() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.position(l.last)
}

// Position returns the position just after an event.
func (l *Log) Position(e Event) string { return l.position(e.number) }

func (l *Log) position(number uint64) string { return l.run + "-" + strconv.FormatUint(number, 10) }

// Watch returns up to limit events after a position, or after now when that is
// empty. With none to return, it waits for the first.
func (l *Log) Watch(ctx context.Context, after string, filter Filter, limit int, wait time.Duration) (Page, error) {
	if after == Beginning {
		after = l.position(0)
	}
	run, digits, _ := strings.Cut(cmp.Or(after, l.Now()), "-")
	from, err := strconv.ParseUint(digits, 10, 64)
	if err != nil || len(run) != len(l.run) {
		return Page{}, ErrPosition
	}
	restarted := run != l.run
	if restarted {
		from = 0
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if from > l.last {
		return Page{}, ErrPosition
	}
	page := l.read(from, filter, limit)
	if len(page.Events) == 0 && page.Missed == 0 && !page.Uncounted && !restarted && wait > 0 {
		l.wait(ctx, filter, wait)
		page = l.read(from, filter, limit)
	}
	page.Restarted = restarted
	return page, nil
}

// wait gives up the lock until a matching event comes, or there is no more time.
func (l *Log) wait(ctx context.Context, filter Filter, most time.Duration) {
	w := &watcher{filter, make(chan struct{})}
	l.watchers[w] = struct{}{}
	l.mu.Unlock()
	select {
	case <-w.wake:
	case <-time.After(most):
	case <-ctx.Done():
	case <-l.closed:
	}
	l.mu.Lock()
	delete(l.watchers, w)
}

// oldest returns, in order, the first events after a position that match: all, or more than limit.
func (l *Log) oldest(from uint64, filter Filter, limit int) (found []*record) {
	keepFirst := func() {
		slices.SortFunc(found, func(x, y *record) int { return cmp.Compare(x.number, y.number) })
		if len(found) > limit {
			found = found[:limit+1]
		}
	}
	last := l.last
	for _, kind := range filter.Kinds {
		streams := l.streams[kind]
		if filter.Bot != "" {
			streams = map[string]*stream{filter.Bot: cmp.Or(streams[filter.Bot], &stream{})}
		}
		for _, s := range streams {
			first := sort.Search(len(s.events), func(i int) bool { return s.events[i].number > from })
			for i := first; i < len(s.events) && s.events[i].number <= last; i++ {
				if filter.matches(s.events[i].topic.Value()) {
					found = append(found, &s.events[i])
				}
			}
			if len(found)/2 > limit { // so that many streams cost no more than a few
				keepFirst()
				last = found[limit].number
			}
		}
	}
	keepFirst()
	return found
}

func (l *Log) read(from uint64, filter Filter, limit int) Page {
	found := l.oldest(from, filter, limit)
	oldestCounted := l.last - uint64(len(l.history))
	page, to, size := Page{After: l.position(from), Uncounted: from < oldestCounted}, l.last, 0
	for i, event := range found {
		if i == limit || size > pageBytes {
			to = found[i-1].number
			break
		}
		page.Events, size = append(page.Events, event.event()), size+event.size
		if event.number > oldestCounted {
			page.Missed--
		}
	}
	page.Next = l.position(to)
	page.Missed += l.count(max(from, oldestCounted), to, filter)
	return page
}

// count returns how many of the events after from, up to to, match a filter.
func (l *Log) count(from, to uint64, filter Filter) (n int) {
	var previous unique.Handle[Topic]
	matches := false
	for i := from; i < to; i++ {
		if topic := l.history[i%historyEvents]; topic != previous {
			previous, matches = topic, filter.matches(topic.Value())
		}
		if matches {
			n++
		}
	}
	return n
}
