package reference

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/missive/missive/bots"
	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/store"
	"github.com/missive/missive/protocol"
)

const (
	// A message counts for the last request if it comes within this time.
	window = time.Second
	// The first few count, since what the request caused comes before what else goes on.
	maxAfterOne = 16
	maxShown    = 6
	// sends stands where a reply's name would, for the number of sends.
	sends = ""
)

// Replies counts what came after each request. It is safe for concurrent use.
type Replies struct {
	store *store.Store

	mu      sync.Mutex
	counts  map[string]map[string]int
	unsaved map[string]bool
}

// OpenReplies loads the stored counts.
func OpenReplies(from *store.Store) (*Replies, error) {
	counts, err := from.RepliesSeen()
	return &Replies{store: from, counts: counts, unsaved: map[string]bool{}}, err
}

// Seen is what came after a request.
type Seen struct {
	Sent int `json:"sent"`
	// Replies has the most frequent. One that came after every send is likely the reply.
	Replies map[string]int `json:"replies" doc:"After how many of the sends each came."`
}

// After returns what came after a request, or nil if it was never sent.
func (r *Replies) After(request *protocol.Message) *Seen {
	r.mu.Lock()
	counts := maps.Clone(r.counts[catalogue.ClearName(request)])
	r.mu.Unlock()
	if counts == nil || request.Obfuscated() {
		return nil
	}
	seen := &Seen{counts[sends], counts}
	delete(counts, sends)
	names := slices.SortedFunc(maps.Keys(counts), func(x, y string) int { return cmp.Or(counts[y]-counts[x], cmp.Compare(x, y)) })
	for _, rare := range names[min(len(names), maxShown):] {
		delete(counts, rare)
	}
	return seen
}

func (r *Replies) count(request *protocol.Message, reply string) {
	name := catalogue.ClearName(request)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.counts[name] == nil {
		r.counts[name] = map[string]int{}
	}
	r.counts[name][reply]++
	r.unsaved[name] = true
}

// Save stores the counts that have changed. Those that it cannot store wait for the next time.
func (r *Replies) Save() error {
	var writes []store.Write
	r.mu.Lock()
	saving := r.unsaved
	for request := range saving {
		for reply, count := range r.counts[request] {
			writes = append(writes, store.ReplyCount{Request: request, Reply: reply, Count: count}.Put())
		}
	}
	r.unsaved = map[string]bool{}
	r.mu.Unlock()
	err := r.store.Save(writes...)
	if err != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		maps.Copy(r.unsaved, saving)
	}
	return err
}

// Follower returns what takes one bot's traffic.
func (r *Replies) Follower() func(bots.Traffic) {
	var mu sync.Mutex
	// Pings go on beside all else, so they are followed apart.
	var pings, others exchange
	return func(traffic bots.Traffic) {
		m := traffic.Frame.Message
		if m == nil || m.Obfuscated() || traffic.Err != nil {
			return
		}
		mu.Lock()
		defer mu.Unlock()
		last := &others
		if m.ShortName == "PingRequest" || m.ShortName == "PongEvent" {
			last = &pings
		}
		switch {
		case traffic.Outgoing:
			*last = exchange{m, time.Now(), last.replies[:0]}
			r.count(m, sends)
		case last.request != nil && len(last.replies) < maxAfterOne && !slices.Contains(last.replies, m) && time.Since(last.sent) < window:
			last.replies = append(last.replies, m)
			r.count(last.request, catalogue.ClearName(m))
		}
	}
}

type exchange struct {
	request *protocol.Message
	sent    time.Time
	replies []*protocol.Message
}
